package parse

import (
	"fmt"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// tuesdayNoon is when everything is said.
var tuesdayNoon = time.Date(2027, 3, 2, 12, 0, 0, 0, time.UTC)

func toggleOf(name string, on bool) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(on)}
}

func rangeOf(name, unit string, value, low, high, step float64) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_RANGE, Unit: unit, Value: house.Number(value), Min: low, Max: high, Step: step}
}

func percentOf(name string, value float64) *housev1.Capability {
	return rangeOf(name, "%", value, 0, 100, 1)
}

func choiceOf(name string, choices ...string) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_CHOICE, Value: house.Text(choices[0]), Choices: choices}
}

func commandOf(name string, takesText bool) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_COMMAND, TakesText: takesText}
}

func readingOf(name string, value *housev1.Value) *housev1.Capability {
	return &housev1.Capability{Name: name, Shape: housev1.Shape_SHAPE_READING, Value: value}
}

// deviceOf takes a sort of the form "kind" or "kind/class".
func deviceOf(id, name, zone, sort string, capabilities ...*housev1.Capability) *housev1.Device {
	kind, class, _ := strings.Cut(sort, "/")
	return &housev1.Device{Id: id, Name: name, Zone: zone, Kind: kind, Class: class, Capabilities: capabilities, Available: true, Shown: true, Spoken: true}
}

func cottage() *house.House {
	light := func(id, name, zone string) *housev1.Device {
		return deviceOf(id, name, zone, house.KindLight, toggleOf(house.Power, true), percentOf(house.Brightness, 50),
			rangeOf(house.ColorTemperature, "K", 3000, 2000, 6500, 1), &housev1.Capability{Name: house.Color, Shape: housev1.Shape_SHAPE_COLOR})
	}
	blind := func(id, name, zone string) *housev1.Device {
		return deviceOf(id, name, zone, "cover/blind", toggleOf(house.Open, true), percentOf(house.Position, 100))
	}
	hidden := light("strobe", "Strobe", "snug")
	hidden.Spoken = false
	return house.New([]*housev1.Zone{
		{Id: "below", Name: "Ground Floor"}, {Id: "above", Name: "First Floor"},
		{Id: "snug", Name: "Snug", Parent: "below"}, {Id: "scullery", Name: "Scullery", Parent: "below", Aliases: []string{"back kitchen"}},
		{Id: "nursery", Name: "Nursery", Parent: "above"}, {Id: "loft", Name: "Loft", Parent: "above"},
	}, []*housev1.Device{
		light("arc", "Arc Lamp", "snug"), light("wall", "Wall Light", "snug"), light("scullery", "Scullery Light", "scullery"),
		light("moon", "Moon Lamp", "nursery"), light("desk", "Desk Lamp", "loft"), hidden,
		blind("left", "Left Blind", "snug"), blind("right", "Right Blind", "snug"), blind("skylight", "Loft Blind", "loft"),
		deviceOf("fan", "Desk Fan", "loft", house.KindFan, toggleOf(house.Power, false), percentOf(house.Speed, 0)),
		deviceOf("fridge", "Fridge", "scullery", "switch/outlet", toggleOf(house.Power, true)),
		deviceOf("fire", "Space Heater", "loft", "switch/outlet", toggleOf(house.Power, false)),
		deviceOf("urn", "Coffee Machine", "scullery", "switch/outlet", toggleOf(house.Power, false)),
		deviceOf("door", "Yard Door", "scullery", house.KindLock, toggleOf(house.Locked, false)),
		deviceOf("stat", "Thermostat", "snug", house.KindClimate, choiceOf(house.Mode, "heat", "cool", "off"),
			rangeOf(house.TargetTemperature, "°C", 19, 7, 30, 0.5), readingOf(house.Temperature, house.Number(18))),
		deviceOf("radio", "Wireless", "snug", "media_player/speaker", toggleOf(house.Power, true), choiceOf(house.Playback, "playing", "paused"),
			percentOf(house.Volume, 40), toggleOf(house.Muted, false), commandOf(house.Next, false), commandOf(house.PlayMedia, true)),
		deviceOf("dusty", "Dusty", "scullery", house.KindVacuum, choiceOf(house.Task, "docked", "cleaning")),
		deviceOf("motion", "Loft Motion", "loft", "binary_sensor/motion", readingOf(house.Reading, house.On(false))),
		deviceOf("cell", "Loft Motion Battery", "loft", "sensor/battery", readingOf(house.Reading, house.Number(80))),
		deviceOf("supper", "Supper Time", "", house.KindScene, commandOf(house.Activate, false)),
		deviceOf("shop", "Groceries", "", house.KindTodo, commandOf(house.AddItem, true), commandOf(house.RemoveItem, true),
			commandOf(house.CompleteItem, true), readingOf(house.Items, house.Number(0))),
	}, &housev1.Link{Up: true})
}

var (
	home   = cottage()
	parser = New(language.English())
)

// inSnug reads a text that was typed, or heard, in the snug.
func inSnug(text string, heard bool) Result {
	return parser.Parse(Input{Text: text, House: home, Zone: "snug", Now: tuesdayNoon, Heard: heard})
}

// written puts a plan in the few words that the tests' tables use.
func written(p plan.Plan) string {
	switch {
	case p.Ask != nil && p.Ask.For == plan.MissingConsent:
		return "offer " + written(plan.Plan{Steps: p.Ask.Offer})
	case p.Ask != nil:
		return strings.Join(append(append([]string{"ask", string(p.Ask.For)}, p.Ask.Zones...), p.Ask.Devices...), " ")
	case p.Problem != nil:
		return "cannot " + string(p.Problem.Kind)
	}
	var steps []string
	if p.Undo {
		steps = append(steps, "undo")
	}
	for _, step := range p.Steps {
		steps = append(steps, writtenStep(step))
	}
	return strings.Join(steps, "; ")
}

func writtenStep(s plan.Step) string {
	var parts []string
	note := func(label string, value any, said bool) {
		if said {
			parts = append(parts, fmt.Sprint(label, value))
		}
	}
	for _, a := range s.Actions {
		parts = append(parts, a.Device+"."+a.Capability+strings.TrimSuffix("="+house.Format(a.Value), "="))
	}
	note("in ", s.After, s.After > 0)
	note("for ", s.For, s.For > 0)
	note("", s.Social, s.Social != "")
	if q := s.Query; q != nil {
		parts = append(append(parts, "?"+string(q.Kind)), s.Devices()...)
		note("", q.State, q.State != "")
	}
	if t := s.Timer; t != nil {
		note("timer ", t.Op, true)
		note("", t.Length, t.Length > 0)
		note("called ", t.Name+t.Which.Name, t.Name+t.Which.Name != "")
		note("of ", t.Which.Length, t.Which.Length > 0)
		note("in ", t.Which.Zone, t.Which.Zone != "")
	}
	if a := s.Alarm; a != nil {
		note("alarm ", a.Op, true)
		note("", a.At.Format("Mon 15:04"), !a.At.IsZero())
		note("", a.Days, a.Days != nil)
	}
	if r := s.Reminder; r != nil {
		note(map[plan.Op]string{plan.OpStart: "remind", plan.OpSnooze: "snooze"}[r.Op], "", r.Op == plan.OpStart || r.Op == plan.OpSnooze)
		note("reminder ", r.Op, r.Op != plan.OpStart && r.Op != plan.OpSnooze)
		note("#", r.ID, r.ID != "")
		note("", r.Text, r.Text != "")
		note("", r.Start.Format("01-02 15:04"), !r.Start.IsZero())
		note("", r.Length, r.Length > 0)
		note("", r.Rule, r.Rule != "")
		note("in ", r.Zone, r.Zone != "")
	}
	if r := s.Routine; r != nil {
		note("routine ", strings.TrimSpace(string(r.Op)+" "+r.Name), true)
	}
	if c := s.Climate; c != nil {
		note("climate ", string(c.Op)+" "+strings.Join(c.Zones, " "), true)
	}
	if a := s.Alert; a != nil {
		note("alerts ", a.Op, true)
		note("", a.Length, a.Length > 0)
	}
	if m := s.Mute; m != nil {
		note("mute ", fmt.Sprintf("%s %q", m.Op, m.Zones), true)
		note("", m.Length, m.Length > 0)
	}
	if r := s.Report; r != nil {
		parts = append(append(parts, "?"+string(r.Topic)), r.Zones...)
		note("", r.Subject, r.Subject != "")
		first, last := r.Span.From.Format("01-02"), r.Span.Until.Add(-time.Second).Format("01-02")
		note("", first, !r.Span.IsZero())
		note("to ", last, !r.Span.IsZero() && r.Span.Period != plan.Day)
		note("", r.Span.Part, r.Span.Part != "")
	}
	if m := s.Message; m != nil {
		note("say ", fmt.Sprint(m.Zones, " ", m.Text), true)
	}
	return strings.Join(parts, " ")
}
