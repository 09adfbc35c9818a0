// Package accessv1 names the rights, and says which of them each role has.
package accessv1

import "strings"

// Word is the role as a manifest writes it.
func (r Role) Word() string { return strings.ToLower(strings.TrimPrefix(r.String(), "ROLE_")) }

// Word is the right as the command line writes it.
func (r Right) Word() string { return strings.ToLower(strings.TrimPrefix(r.String(), "RIGHT_")) }

// Rights is what a person in the role may do.
func (r Role) Rights() []Right {
	switch r {
	case Role_ROLE_OWNER:
		return append(Role_ROLE_ADULT.Rights(), Right_RIGHT_ADMINISTER)
	case Role_ROLE_ADULT:
		return append(OrdinaryRights(), Right_RIGHT_SENSITIVE, Right_RIGHT_ACTIVITY, Right_RIGHT_CONFIGURE)
	case Role_ROLE_CHILD, Role_ROLE_GUEST:
		return OrdinaryRights()
	default:
		return nil
	}
}

// OrdinaryRights is what anyone in the house may do, and so what a wall panel may.
func OrdinaryRights() []Right { return []Right{Right_RIGHT_VIEW, Right_RIGHT_CONTROL} }
