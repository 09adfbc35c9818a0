package phone

import (
	"fmt"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// maxNamed keeps a sentence short enough to listen to.
const maxNamed = 3

func confirmed(outcome *housev1.Outcome) bool {
	return outcome.GetVerdict() == housev1.Verdict_VERDICT_VERIFIED || outcome.GetVerdict() == housev1.Verdict_VERDICT_ALREADY
}

// tell says that a change has held only when each device that it reached was read back.
func tell(zone string, changes []change, executed *housev1.ExecuteResponse) answer {
	var held, troubles []string
	var allFailed []*housev1.Outcome
	var partly bool
	for i, wanted := range changes {
		outcomes := slices.DeleteFunc(slices.Clone(executed.GetOutcomes()), func(o *housev1.Outcome) bool { return int(o.GetAction()) != i })
		failed := slices.DeleteFunc(slices.Clone(outcomes), confirmed)
		switch {
		case len(outcomes) == 0:
			// A later change reached the same devices, and has the last word.
		case len(failed) == 0:
			already := "already "
			if slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool { return o.GetVerdict() != housev1.Verdict_VERDICT_ALREADY }) {
				already = ""
			}
			held = append(held, strings.Replace(wanted.held, "{already}", already, 1))
		case failed[0].GetDevice() == "":
			troubles = append(troubles, fmt.Sprintf("Nothing in %s %s.", zone, lacking(wanted.action)))
		default:
			allFailed, partly = append(allFailed, failed...), partly || len(failed) < len(outcomes)
		}
	}
	troubles = append(troubles, troublesOf(allFailed)...)
	if partly {
		troubles = append(troubles, "The rest is done.")
	}
	var sentences []string
	if executed.GetRepeated() {
		sentences = append(sentences, "I had that request before, and this was the answer.")
	}
	if len(held) > 0 {
		sentences = append(sentences, "In "+zone+", "+list(held, "and")+".")
	}
	return answer{strings.Join(append(sentences, troubles...), " "), len(troubles) == 0}
}

func lacking(action *housev1.Action) string {
	switch action.GetCapability() {
	case house.Power:
		return "is a light that I can switch"
	case house.Brightness:
		return "can be dimmed"
	case house.TargetTemperature:
		return "takes a temperature"
	}
	return "takes that preset"
}

// troublesOf has one sentence for all the devices that fared alike.
func troublesOf(failed []*housev1.Outcome) []string {
	type wording struct{ before, after string }
	var order []wording
	names := map[wording][]string{}
	for _, outcome := range failed {
		words := wording{"I couldn't confirm the change to ", "."}
		switch outcome.GetVerdict() {
		case housev1.Verdict_VERDICT_MOVING:
			words = wording{"I'm still waiting for ", "."}
		case housev1.Verdict_VERDICT_UNREACHABLE:
			words = wording{"I can't reach ", "."}
		case housev1.Verdict_VERDICT_NEEDS_APPROVAL:
			words = wording{"An adult has to approve the change to ", " on Nova's screen."}
		case housev1.Verdict_VERDICT_REFUSED:
			words = wording{"I couldn't change ", strings.TrimSuffix(": "+outcome.GetReason(), ": ") + "."}
		}
		if names[words] == nil {
			order = append(order, words)
		}
		if !slices.Contains(names[words], outcome.GetDeviceName()) {
			names[words] = append(names[words], outcome.GetDeviceName())
		}
	}
	var sentences []string
	for _, words := range order {
		named := names[words]
		if len(named) > maxNamed {
			named = append(named[:maxNamed-1], fmt.Sprintf("%d others", len(named)-maxNamed+1))
		}
		sentences = append(sentences, words.before+list(named, "and")+words.after)
	}
	return sentences
}
