package approval

import (
	"fmt"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// maxTold characters fit in an announcement.
const maxTold = 480

// tell says of each step only what was read back.
func tell(view *house.House, outcomes []*housev1.Outcome) string {
	if len(outcomes) == 0 {
		return "That was approved, but there was nothing left to do."
	}
	sentences := []string{"Approved."}
	for _, outcome := range outcomes {
		sentences = append(sentences, outcome.GetDeviceName()+" "+result(view.Device(outcome.GetDevice()), outcome)+".")
	}
	if text := strings.Join(sentences, " "); len([]rune(text)) <= maxTold {
		return text
	}
	return "Approved. The screen shows what came of each step."
}

func result(device *housev1.Device, outcome *housev1.Outcome) string {
	switch outcome.GetVerdict() {
	case housev1.Verdict_VERDICT_VERIFIED:
		return state(device, outcome)
	case housev1.Verdict_VERDICT_ALREADY:
		return strings.Replace(state(device, outcome), "is ", "was already ", 1)
	case housev1.Verdict_VERDICT_MOVING:
		return "is on its way"
	case housev1.Verdict_VERDICT_UNREACHABLE:
		return "is unreachable"
	case housev1.Verdict_VERDICT_UNVERIFIED:
		return "didn't confirm it"
	default:
		return "was left alone, as " + strings.TrimRight(outcome.GetReason(), ".")
	}
}

func state(device *housev1.Device, outcome *housev1.Outcome) string {
	name := outcome.GetCapability()
	switch wanted := outcome.GetWanted().GetKind().(type) {
	case *housev1.Value_On:
		on, off, special := house.StateWords(device, name)
		if !wanted.On {
			on = off
		}
		if !special && name != house.Power {
			return fmt.Sprintf("has its %s %s", house.InWords(name), strings.ToLower(on))
		}
		return "is " + strings.ToLower(on)
	case *housev1.Value_Number:
		return "is at " + house.Amount(wanted.Number, house.Capability(device, name).GetUnit())
	case *housev1.Value_Text:
		if name == house.Alarm {
			return "is " + house.InWords(wanted.Text)
		}
	}
	return "has done it"
}
