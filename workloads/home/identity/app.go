package identity

import (
	"slices"

	v1 "nova.home.arpa/nova/api/v1"
)

func (p person) mayOpen(app v1.App) bool {
	roles, people := app.Spec.Roles, app.Spec.People
	if len(roles)+len(people) == 0 {
		return p.adult()
	}
	return p.role == v1.RoleOwner || slices.Contains(roles, p.role) || slices.Contains(people, p.name)
}
