package routine

import (
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
)

// holds reports whether a state is so. Known is false while the device cannot be read.
func holds(view *house.House, state *v1.DeviceState) (so, known bool) {
	capability, wanted := config.ReadState(view, state)
	if !view.Link().GetUp() && !house.IsAdapted(view.Device(state.Device)) || capability.GetValue() == nil {
		return false, false
	}
	switch have := capability.GetValue().GetKind().(type) {
	case *housev1.Value_Number:
		if state.Above != nil || state.Below != nil {
			return (state.Above == nil || have.Number > *state.Above) && (state.Below == nil || have.Number < *state.Below), true
		}
	case *housev1.Value_Text:
		return wanted != nil && strings.EqualFold(have.Text, house.Format(wanted)), true
	}
	return house.Holds(capability, wanted), true
}

// unmet is a clause that gives the first condition which does not hold, or empty when all do.
func unmet(conditions []v1.RoutineCondition, view *house.House, a almanac, now time.Time) string {
	local := now.In(a.location)
	for _, condition := range conditions {
		met := onDay(condition.Days, local)
		switch {
		case condition.State != nil:
			var known bool
			if met, known = holds(view, condition.State); !known {
				return "it runs only " + config.ConditionWords(view, condition) + ", which cannot be read just now"
			}
		case condition.Time != nil:
			met = config.MinutesSince(condition.Time.From, local) < config.MinutesBetween(condition.Time.From, condition.Time.Until)
		case condition.Sun != "":
			met = a.place.Known() && a.place.Up(now) == (condition.Sun == v1.SunUp)
		}
		if !met {
			return "it runs only " + config.ConditionWords(view, condition)
		}
	}
	return ""
}
