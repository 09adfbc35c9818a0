// Package camerav1 is the contract for cameras, and the rule for who may watch one.
package camerav1

import (
	"slices"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
)

// Admits reports whether a visitor may see the camera. Nil Viewers admit nobody. A nil visitor is
// a voice in the house, which sees what a wall panel does.
func (v *Viewers) Admits(visitor *accessv1.Visitor) bool {
	if v == nil || slices.Contains(v.GetBarred(), visitor.GetPerson()) {
		return false
	}
	return !v.GetAdultsOnly() || slices.Contains(visitor.GetRights(), accessv1.Right_RIGHT_ACTIVITY)
}
