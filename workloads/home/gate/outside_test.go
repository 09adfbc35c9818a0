package gate_test

import (
	"testing"

	"google.golang.org/grpc/codes"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

func TestOutsideTextMakesEvenAnOrdinaryActionWaitForItsOwnTap(t *testing.T) {
	inRig(t, func(_ *testing.T, r *rig) {
		ask := func() {
			request := spoken("hall", lampOn)
			request.OutsideText = true
			r.execute(request, "lamp NEEDS_APPROVAL")
		}
		ask()
		r.wantSent()
		r.approve(r.offered(), codes.OK)
		r.obey(hass.Command{EntityID: "lamp", Capability: house.Power, Value: off})
		ask()
		r.wantSent("lamp")
	})
}
