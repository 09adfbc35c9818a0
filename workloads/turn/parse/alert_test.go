package parse

import "testing"

func TestAlerts(t *testing.T) {
	all := meanings{
		"alerts summarise": `morning summary | give me the morning summary | what's my daily briefing | is there anything I should know
			| anything I need to know about | are there any alerts | what did I miss | does anything need my attention | did anything happen overnight`,
		"alerts mark_wrong":         "that was a false alarm | false alarm | that alert was wrong",
		"alerts mark_right":         "that alert was right | good catch",
		"alerts keep_quiet 1h0m0s":  "do not disturb | turn on quiet mode | don't disturb us for a while",
		"alerts keep_quiet 2h0m0s":  "quiet mode for two hours | no alerts for 2 hours | don't bother me until 2 pm | pause the alerts for two hours",
		"alerts keep_quiet 19h0m0s": "do not disturb until the morning",
		"alerts speak_up":           "turn off quiet mode | end do not disturb | resume alerts",
		"radio.muted=on":            "put the wireless in quiet mode",
	}
	all.check(t, false)
	all.check(t, true)
	for _, text := range []string{"don't disturb the cat", "set an alarm for seven", "alert me in ten minutes", "she said it was a false alarm"} {
		for _, step := range inSnug(text, true).Plan.Steps {
			if step.Alert != nil {
				t.Errorf("%q was read as %s", text, writtenStep(step))
			}
		}
	}
}
