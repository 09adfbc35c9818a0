package parse

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

var alertForms = []struct {
	key string
	op  plan.AlertOp
}{
	{"alert.summary", plan.Summarise}, {"alert.wrong", plan.MarkWrong}, {"alert.right", plan.MarkRight},
	{"alert.speak_up", plan.SpeakUp}, {"alert.keep_quiet", plan.KeepQuiet},
}

// alert reads a request about what Nova volunteers.
func (r *reader) alert(words []language.Word) (out outcome) {
	for _, form := range alertForms {
		if r.lang.Match(form.key, words, func(slots language.Slots) bool {
			a, long := plan.Alert{Op: form.op}, slots["long"]
			if form.op == plan.KeepQuiet {
				a.Length = aWhile
			}
			if len(long) > 0 {
				var length int
				if a.Length, length = r.muteLength(long); length != len(long) || a.Length == 0 {
					return false
				}
			}
			if r.namesADevice(words) {
				return false
			}
			out = done(plan.Step{Alert: &a})
			out.thin = form.op == plan.KeepQuiet && len(long) == 0
			return true
		}) {
			break
		}
	}
	return out
}

// namesADevice lets a household keep its own "do not disturb" switch or "morning briefing" routine.
func (r *reader) namesADevice(words []language.Word) bool {
	text := language.Join(words)
	return slices.ContainsFunc(r.House.Devices(), func(device *housev1.Device) bool {
		return device.GetSpoken() && slices.ContainsFunc(append([]string{device.GetName()}, device.GetAliases()...), func(name string) bool {
			return r.lang.Mentions(text, name)
		})
	})
}
