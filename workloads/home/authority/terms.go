package authority

import (
	"slices"
	"strings"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

// barredBy says why limits rule an act out, or is empty.
func barredBy(limits *v1.PersonLimits, act Act, at time.Time) string {
	switch {
	case limits == nil || act.Routine:
		return ""
	case len(limits.Zones) > 0 && !act.within(limits.Zones):
		return "it is outside your rooms"
	// Whatever was switched on in time must not be left running, nor a door left unlocked.
	case !act.SwitchesOff && !act.SecuresLater && !during(limits.Hours, at):
		return "it is outside your hours"
	default:
		return ""
	}
}

// grantFor finds a grant in force for an act, and prefers one whose uses are not counted. Failing
// that, lapse begins a sentence about one that is not in force.
func (a Asker) grantFor(act Act) (name, lapse string) {
	for _, grant := range a.Grants {
		named := slices.Contains(grant.Devices, act.Device) || act.Through != "" && slices.Contains(grant.Devices, act.Through)
		if grant.Capability != act.Capability || !named && !act.within(grant.Zones) {
			continue
		}
		switch fault := a.fault(grant); {
		case fault != "":
			lapse = "the grant " + grant.Name + " " + fault + ", and "
		case grant.Uses == nil:
			return grant.Name, ""
		case name == "":
			name = grant.Name
		}
	}
	if name != "" {
		return name, ""
	}
	return "", lapse
}

func (a Asker) fault(grant v1.Grant) string {
	switch {
	case grant.Until != nil && !a.At.Before(grant.Until.Time), !a.Until.IsZero() && !a.At.Before(a.Until):
		return "has expired"
	case grant.Uses != nil && a.Used == nil:
		return "cannot be counted just now"
	case grant.Uses != nil && a.Used[grant.Name] >= int(*grant.Uses):
		return "is used up"
	case !during(grant.Hours, a.At):
		return "does not hold at this time"
	default:
		return ""
	}
}

// within reports whether all that the act changes is known to lie in the zones.
func (act Act) within(zones []string) bool {
	return len(act.Places) > 0 && !slices.ContainsFunc(act.Places, func(place []string) bool {
		return !slices.ContainsFunc(place, func(zone string) bool { return slices.Contains(zones, zone) })
	})
}

// during reads the clock's face, so that hours keep their place when the clocks change.
func during(all []v1.Hours, at time.Time) bool {
	return len(all) == 0 || slices.ContainsFunc(all, func(hours v1.Hours) bool {
		since, began := config.MinutesSince(hours.From, at), at.Weekday()
		if since > at.Hour()*60+at.Minute() {
			began = (began + 6) % 7
		}
		return since < config.MinutesBetween(hours.From, hours.Until) &&
			(len(hours.Days) == 0 || slices.Contains(hours.Days, v1.RoutineDay(strings.ToLower(began.String()))))
	})
}
