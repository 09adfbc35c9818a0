package watch

import (
	"cmp"
	"slices"
	"strings"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
)

// Kind is a watch as Nova ships it.
type Kind struct {
	Name v1.WatchName
	// For follows the words "watch for".
	For     string
	Purpose string
	Ceiling budget.Rung
	Urgency v1.Urgency
	// After is how long it must be so.
	After time.Duration
	// OptIn is for one that would often be wrong, and is on only where a household lists it.
	OptIn bool
}

// Kinds are all the watches, the gravest first.
var Kinds = []Kind{
	{Name: v1.WatchSmoke, For: "smoke", Purpose: "To get everyone out in time.", Ceiling: budget.Escalate, Urgency: v1.UrgencyLifeSafety},
	{Name: v1.WatchCarbonMonoxide, For: "carbon monoxide", Purpose: "To get everyone into fresh air in time.", Ceiling: budget.Escalate, Urgency: v1.UrgencyLifeSafety},
	{Name: v1.WatchGas, For: "gas", Purpose: "To get everyone out in time.", Ceiling: budget.Escalate, Urgency: v1.UrgencyLifeSafety},
	{Name: v1.WatchWaterLeak, For: "water leaks", Purpose: "To stop water before it does damage.", Ceiling: budget.Escalate, Urgency: v1.UrgencyWaking},
	{Name: v1.WatchLeftOpen, For: "doors left open", Purpose: "To keep the house shut when nobody meant it to be open.", Ceiling: budget.Recommend, After: 15 * time.Minute},
	{Name: v1.WatchWindowWhileHeating, For: "windows open while heating", Purpose: "To waste no heat.", Ceiling: budget.Mention, After: 20 * time.Minute},
	{Name: v1.WatchSilentDevice, For: "devices gone silent", Purpose: "To find a dead device before it is needed.", Ceiling: budget.Recommend, After: 6 * time.Hour},
	{Name: v1.WatchLowBattery, For: "low batteries", Purpose: "To change a battery before it is flat.", Ceiling: budget.Mention, After: time.Hour},
	{Name: v1.WatchUnusualPower, For: "unusual power draw", Purpose: "To catch an appliance that has failed or been left on.", Ceiling: budget.Recommend},
	{Name: v1.WatchRainOnOpenWindow, For: "rain on an open window", Purpose: "To keep the rain out.", Ceiling: budget.Ask, After: 10 * time.Minute, OptIn: true},
	{Name: v1.WatchMonitor, For: "monitors' changes", Purpose: "To tell whoever a monitor names.", Ceiling: budget.Mention},
	{Name: v1.WatchUnjournalledChange, For: "changes in Nova's name that it did not make", Purpose: "To notice if someone else has Nova's token.", Ceiling: budget.Recommend},
}

// Setting is a watch as a household has it.
type Setting struct {
	Kind
	// Declared is what the Household says of it.
	Declared v1.Watch
}

// SettingOf applies a household's changes to a watch. A name that is not among Kinds gives a zero Kind.
func SettingOf(name v1.WatchName, declared []v1.Watch) Setting {
	var s Setting
	if i := slices.IndexFunc(Kinds, func(kind Kind) bool { return kind.Name == name }); i >= 0 {
		s.Kind = Kinds[i]
	}
	if i := slices.IndexFunc(declared, func(watch v1.Watch) bool { return watch.Name == name }); i >= 0 {
		s.Declared = declared[i]
	}
	if s.Declared.Routine != "" {
		s.Ceiling = budget.Act
	}
	if s.Declared.Ceiling != "" {
		s.Ceiling = budget.Rung(judgementv1.Rung_value["RUNG_"+strings.ToUpper(string(s.Declared.Ceiling))])
	}
	s.Urgency = cmp.Or(s.Declared.Urgency, s.Urgency, v1.UrgencyPatient)
	s.After = cmp.Or(time.Duration(s.Declared.AfterMinutes)*time.Minute, s.After)
	return s
}

// Enabled reports whether the watch is on.
func (s Setting) Enabled() bool { return !s.Declared.Paused && (!s.OptIn || s.Declared.Name != "") }

// Covers reports whether the watch looks at a device or a monitor.
func (s Setting) Covers(subject string) bool {
	return s.Enabled() && !slices.Contains(s.Declared.Ignore, subject)
}
