package approval

import (
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

func TestOnlyWhatWasReadBackIsToldAsDone(t *testing.T) {
	for verdict, want := range map[housev1.Verdict]string{
		housev1.Verdict_VERDICT_VERIFIED:    "Approved. Door is unlocked.",
		housev1.Verdict_VERDICT_ALREADY:     "Approved. Door was already unlocked.",
		housev1.Verdict_VERDICT_MOVING:      "Approved. Door is on its way.",
		housev1.Verdict_VERDICT_UNVERIFIED:  "Approved. Door didn't confirm it.",
		housev1.Verdict_VERDICT_UNREACHABLE: "Approved. Door is unreachable.",
		housev1.Verdict_VERDICT_REFUSED:     "Approved. Door was left alone, as it is jammed.",
	} {
		outcome := &housev1.Outcome{DeviceName: "Door", Capability: house.Locked, Wanted: house.On(false), Verdict: verdict, Reason: "it is jammed"}
		if got := tell(house.New(nil, nil, nil), []*housev1.Outcome{outcome}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
