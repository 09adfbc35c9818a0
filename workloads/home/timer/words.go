package timer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
)

// maxTroubles is how many devices an announcement names before it counts the rest.
const maxTroubles = 3

func countdownDone(timer *timerv1.Timer) string {
	return fmt.Sprintf("Your %s timer is done.", cmp.Or(timer.GetName(), lengthAsAdjective(timer.GetDuration().AsDuration())))
}

func lengthAsAdjective(length time.Duration) string {
	var parts []string
	for _, unit := range []struct {
		name string
		size time.Duration
	}{{"day", 24 * time.Hour}, {"hour", time.Hour}, {"minute", time.Minute}, {"second", time.Second}} {
		if length >= unit.size {
			parts = append(parts, fmt.Sprintf("%d %s", length/unit.size, unit.name))
			length %= unit.size
		}
	}
	return strings.Join(parts, " ")
}

func alarmDue(alarm *timerv1.Timer) string {
	at := time.Date(0, 1, 1, int(alarm.GetTime().GetHour()), int(alarm.GetTime().GetMinute()), 0, 0, time.UTC)
	clock := strings.Replace(at.Format("3:04 PM"), ":00", "", 1)
	return fmt.Sprintf("This is your %s alarm.", strings.TrimSpace(clock+" "+alarm.GetName()))
}

func task(command *timerv1.Timer) string {
	return cmp.Or(command.GetName(), "carry out a delayed command")
}

func commandMissed(command *timerv1.Timer) string {
	return fmt.Sprintf("I didn't %s, because I couldn't reach the house at the time.", task(command))
}

// commandTrouble is empty when everything was verified.
func commandTrouble(command *timerv1.Timer, response *housev1.ExecuteResponse, err error) string {
	if err != nil {
		return fmt.Sprintf("Something went wrong when I tried to %s.", task(command))
	}
	if len(response.GetOutcomes()) == 0 {
		return fmt.Sprintf("I couldn't %s, because I found nothing to act on.", task(command))
	}
	var troubles []string
	for _, outcome := range response.GetOutcomes() {
		if trouble := outcomeTrouble(outcome); trouble != "" && !slices.Contains(troubles, trouble) {
			troubles = append(troubles, trouble)
		}
	}
	if len(troubles) == 0 {
		return ""
	}
	if more := len(troubles) - maxTroubles; more > 0 {
		troubles = append(troubles[:maxTroubles], fmt.Sprintf("I had trouble with %d more.", more))
	}
	return fmt.Sprintf("I tried to %s. %s", task(command), strings.Join(troubles, " "))
}

func outcomeTrouble(outcome *housev1.Outcome) string {
	name := cmp.Or(outcome.GetDeviceName(), "A device")
	switch outcome.GetVerdict() {
	case housev1.Verdict_VERDICT_VERIFIED, housev1.Verdict_VERDICT_ALREADY, housev1.Verdict_VERDICT_MOVING:
		return ""
	case housev1.Verdict_VERDICT_UNREACHABLE:
		return name + " is unreachable."
	case housev1.Verdict_VERDICT_NEEDS_APPROVAL:
		return name + " needs a tap on the panel."
	case housev1.Verdict_VERDICT_REFUSED:
		return fmt.Sprintf("%s didn't change: %s.", name, cmp.Or(outcome.GetReason(), "it was refused"))
	default:
		return name + " didn't confirm."
	}
}
