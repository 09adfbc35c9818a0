// Package watch notices what may be wrong in the house. It decides nothing, and has no clock but the one that it is given.
package watch

import (
	"maps"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

// Finding is something that seems to be so. Its texts are sentences.
type Finding struct {
	Watch   v1.WatchName  `json:"watch"`
	Subject string        `json:"subject,omitempty"`
	Called  string        `json:"called,omitempty"`
	Zone    string        `json:"zone,omitempty"`
	Stakes  budget.Stakes `json:"stakes"`
	// Direct is a device's word on its own state, and not Nova's inference.
	Direct bool `json:"direct,omitempty"`
	// Source is whose word it is, and is empty when it is Home Assistant's or Nova's own.
	Source string `json:"source,omitempty"`

	Statement string `json:"statement"`
	// Question takes the statement's place while Nova is not sure, and Past once it is over.
	Question    string `json:"question,omitempty"`
	Past        string `json:"past,omitempty"`
	Advice      string `json:"advice,omitempty"`
	WouldChange string `json:"wouldChange,omitempty"`
	// Innocent is how it might be nothing.
	Innocent string `json:"innocent,omitempty"`

	Reports []corroborate.Report `json:"reports,omitempty"`
	Lasted  time.Duration        `json:"-"`
}

// Key is the same for as long as the same thing is so.
func (f Finding) Key() string { return Key(f.Watch, f.Subject) }

// Key names a watch on one subject.
func Key(name v1.WatchName, subject string) string { return string(name) + "/" + subject }

// Scene is all that one look sees.
type Scene struct {
	House *house.House
	Index *Index
	Now   time.Time
	// Passed is how long Nova has watched since the last look.
	Passed   time.Duration
	Declared []v1.Watch
	// Meter is the sensor for the whole house's power, if there is one.
	Meter string
	// Rain is set while it is likely within two hours.
	Rain *corroborate.Report
	// Open reports whether a finding stood at the last look, or before a restart.
	Open func(key string) bool
	// Patience scales how long something must be so.
	Patience func(key string) float64
}

// Memory is what is worth keeping across a restart.
type Memory struct {
	// Habits, and Spells for how long each thing has now been so, are by key.
	Habits map[string]*Habit        `json:"habits"`
	Spells map[string]time.Duration `json:"spells"`
	// Draws, and Answered for those that have been heard from, are by device.
	Draws    map[string]*Draw `json:"draws"`
	Answered map[string]bool  `json:"answered"`
}

// Watcher remembers what the watches need from one look to the next.
type Watcher struct {
	Memory
	// stirred and heated are when each zone last had motion, and each heater was last at work.
	stirred, heated map[string]time.Time
	// unread is how long the device of a spell has been out of reach.
	unread map[string]time.Duration
	// usualHumidity trails each hygrometer.
	usualHumidity map[string]float64
}

// New makes a watcher that has seen nothing.
func New() *Watcher {
	return &Watcher{
		Memory:  Memory{map[string]*Habit{}, map[string]time.Duration{}, map[string]*Draw{}, map[string]bool{}},
		stirred: map[string]time.Time{}, heated: map[string]time.Time{}, usualHumidity: map[string]float64{}, unread: map[string]time.Duration{},
	}
}

// Forget drops what is remembered of devices that the house no longer has.
func (m *Memory) Forget(view *house.House) {
	gone := func(key string) bool { return view.Device(key[strings.Index(key, "/")+1:]) == nil }
	maps.DeleteFunc(m.Habits, func(key string, _ *Habit) bool { return gone(key) })
	maps.DeleteFunc(m.Spells, func(key string, _ time.Duration) bool { return gone(key) })
	maps.DeleteFunc(m.Draws, func(id string, _ *Draw) bool { return gone(id) })
	maps.DeleteFunc(m.Answered, func(id string, _ bool) bool { return gone(id) })
}

// Look returns all that is so, but what Alarms does.
func (w *Watcher) Look(scene Scene) []Finding {
	for _, sensor := range scene.each(scene.Index.motion) {
		if isOn(sensor) {
			w.stirred[sensor.GetZone()] = scene.Now
		}
	}
	found := slices.Concat(w.leaks(scene), w.doors(scene), w.windows(scene), w.silences(scene), w.batteries(scene), w.draws(scene))
	return slices.DeleteFunc(found, func(f Finding) bool { return !SettingOf(f.Watch, scene.Declared).Covers(f.Subject) })
}

// Stirred is when there was last motion anywhere. It is zero in a house with no sign of any.
func (w *Watcher) Stirred() (last time.Time) {
	for _, at := range w.stirred {
		if at.After(last) {
			last = at
		}
	}
	return last
}

// each gives those of the devices whose state is current.
func (s Scene) each(ids []string) []*housev1.Device {
	devices := make([]*housev1.Device, 0, len(ids))
	for _, id := range ids {
		if device := s.House.Device(id); s.House.Live(device) {
			devices = append(devices, device)
		}
	}
	return devices
}

// about begins a finding that rests on a device's own word.
func about(name v1.WatchName, device *housev1.Device, stakes budget.Stakes) Finding {
	return Finding{
		Watch: name, Subject: device.GetId(), Called: device.GetName(), Zone: device.GetZone(), Stakes: stakes,
		Direct: true, Source: device.GetId(), Reports: []corroborate.Report{reportOf(device)},
	}
}

func reportOf(device *housev1.Device) corroborate.Report {
	report := corroborate.Report{Source: device.GetId(), Type: device.GetClass(), Upstreams: slices.Clone(device.GetMembers())}
	if device.GetProduct() != "" {
		report.Upstreams = append(report.Upstreams, "product/"+device.GetProduct())
	}
	return report
}

func against(device *housev1.Device) corroborate.Report {
	report := reportOf(device)
	report.Contradicts = true
	return report
}
