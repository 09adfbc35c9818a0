package panel_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/panel"
)

type capability = housev1.Capability

func toggle(name string, on bool) *capability {
	return &capability{Name: name, Shape: housev1.Shape_SHAPE_TOGGLE, Value: house.On(on)}
}

func level(name, unit string) *capability {
	return &capability{Name: name, Shape: housev1.Shape_SHAPE_RANGE, Unit: unit, Max: 100}
}

func choice(name string, choices ...string) *capability {
	return &capability{Name: name, Shape: housev1.Shape_SHAPE_CHOICE, Choices: choices}
}

func reading(name string, value *housev1.Value) *capability {
	return &capability{Name: name, Shape: housev1.Shape_SHAPE_READING, Value: value}
}

// device takes its kind and class as "kind/class".
func device(name, kind, zone string, capabilities ...*capability) *housev1.Device {
	kind, class, _ := strings.Cut(kind, "/")
	return &housev1.Device{Id: name, Name: name, Kind: kind, Class: class, Zone: zone, Shown: true, Available: true, Capabilities: capabilities}
}

func lamp(name, zone string, on bool) *housev1.Device {
	return device(name, "light", zone, toggle(house.Power, on), level(house.Brightness, "%"))
}

func product(name string, parts ...*housev1.Device) []*housev1.Device {
	for _, part := range parts {
		part.Product = name
	}
	return parts
}

func home(devices ...*housev1.Device) *house.House {
	return house.New([]*housev1.Zone{
		{Id: "attic", Name: "Attic"}, {Id: "nursery", Name: "Nursery", Parent: "up", Excluded: true}, {Id: "study", Name: "Study", Parent: "up"}, {Id: "up", Name: "Upstairs"},
	}, devices, &housev1.Link{Up: true})
}

func screenOf(now *house.House, zone string) *panelv1.Screen {
	screens := panel.Arrange(now, "Home").GetScreens()
	return screens[slices.IndexFunc(screens, func(s *panelv1.Screen) bool { return s.GetZone() == zone })]
}

// cards writes each as "Title: label WIDGET PLACE, …".
func cards(screen *panelv1.Screen) (all []string) {
	for _, section := range screen.GetSections() {
		for _, card := range slices.Concat(section.GetReadings(), section.GetCards()) {
			var controls []string
			for _, c := range card.GetControls() {
				place := map[panelv1.Place]string{panelv1.Place_PLACE_HEAD: " HEAD", panelv1.Place_PLACE_BODY: " BODY"}[c.GetPlace()]
				controls = append(controls, c.GetLabel()+" "+strings.TrimPrefix(c.GetWidget().String(), "WIDGET_")+place)
			}
			all = append(all, card.GetTitle()+": "+strings.Join(controls, ", "))
		}
	}
	return all
}

func TestControlsComeFromCapabilitiesAlone(t *testing.T) {
	radio := device("Awning", "cover", "study", toggle(house.Open, true))
	radio.Assumed = true
	for name, test := range map[string]struct {
		devices []*housev1.Device
		want    []string
	}{
		"a camera is left to its own page": {[]*housev1.Device{device("Cot", "camera", "study", reading(house.Reading, house.Text("idle")))}, nil},
		"an inverter air conditioner is one card, with its timer and damper": {product("Inverter",
			device("Inverter Timer", "number", "study", level(house.Level, "min")),
			device("Study Inverter", "climate", "study", toggle(house.Power, true), choice(house.Mode, "heat", "cool", "dry", "fan_only", "auto"),
				level(house.TargetTemperature, "°C"), choice(house.FanMode, "low", "high")),
			device("Inverter Damper", "cover/damper", "study", toggle(house.Open, true), level(house.Position, "%")),
		), []string{"Inverter: Power SWITCH HEAD, Mode MENU, Target STEPPER BODY, Fan SEGMENTS, Damper SWITCH, Damper: position SLIDER, Timer STEPPER"}},
		"a plug-in heater is on and off": {[]*housev1.Device{device("Heater", "switch", "study", toggle(house.Power, false))}, []string{"Heater: Power SWITCH HEAD"}},
		"a kind that nobody foresaw": {[]*housev1.Device{device("Trough", "trough", "study", level("feed_rate", "kg"), toggle("lid", true))},
			[]string{"Trough: Feed rate STEPPER BODY, Lid SWITCH"}},
		"a one-way device offers both directions": {[]*housev1.Device{radio}, []string{"Awning: Open BUTTONS HEAD"}},
		"the sockets of a strip stay apart, in a person's order": {product("Strip",
			device("Study 10", "switch", "study", toggle(house.Power, true)), device("Study 2", "switch", "study", toggle(house.Power, true)),
		), []string{"Study 2: Power SWITCH HEAD", "Study 10: Power SWITCH HEAD"}},
		"a fan's light stays in sight": {product("Fan",
			device("Fan", "fan", "study", toggle(house.Power, true), level(house.Speed, "%"), toggle(house.Oscillate, true)), lamp("Fan Light", "study", true),
		), []string{"Fan Light: Power SWITCH HEAD, Brightness SLIDER BODY", "Fan: Power SWITCH HEAD, Speed SLIDER BODY, Oscillate SWITCH"}},
	} {
		if got := cards(screenOf(home(test.devices...), "study")); !slices.Equal(got, test.want) {
			t.Errorf("%s:\ngot  %q\nwant %q", name, got, test.want)
		}
	}
}

func TestNothingMovesWhenStateChanges(t *testing.T) {
	before := panel.Arrange(home(lamp("A", "study", false), lamp("B", "study", true)), "Home")
	dead := lamp("B", "study", false)
	dead.Available = false
	if after := panel.Arrange(home(lamp("A", "study", true), dead), "Home"); !proto.Equal(before, after) {
		t.Errorf("the layout went from %v to %v", before, after)
	}
}

func TestZonesNestAndOfferOnlyWhatTheyReach(t *testing.T) {
	now := home(lamp("Night light", "nursery", true), device("Bulb", "light", "attic", toggle(house.Power, false)), device("Door", "lock", "study", toggle(house.Locked, true)))
	var got []string
	for _, screen := range panel.Arrange(now, "Home").GetScreens() {
		line := screen.GetTitle()
		for _, shortcut := range append([]*panelv1.Shortcut{screen.GetOn(), screen.GetOff()}, screen.GetPresets()...) {
			line = strings.TrimSpace(line + " " + shortcut.GetLabel())
		}
		got = append(got, line)
	}
	if want := []string{"Home On Off", "Upstairs", "Nursery On Off Bright Soft", "Study", "Attic On Off"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := cards(screenOf(now, "")); !slices.Equal(got, []string{"Door: Locked SWITCH HEAD"}) {
		t.Errorf("the house's screen has %q, want the door", got)
	}
}

func TestASummaryLeadsWithWhatMatters(t *testing.T) {
	group := lamp("Both", "study", true)
	group.Members = []string{"Desk"}
	thermometer := func(name, zone string) *housev1.Device {
		return device(name, "sensor/temperature", zone, reading(house.Reading, house.Number(20.46)))
	}
	summaries := panel.Summarise(home(group, lamp("Desk", "study", false), lamp("Night light", "nursery", true), thermometer("Air", "study"),
		thermometer("Oven", "attic"), thermometer("Eaves", "attic"),
		device("Pipe", "binary_sensor/moisture", "nursery", reading(house.Reading, house.On(true))),
		device("Hatch", "cover/door", "nursery", &capability{Name: house.Position, Value: house.Number(30)})))
	for zone, want := range map[string]*panelv1.Summary{
		"study":   {Text: "Lights off · 20.5°"},
		"nursery": {Text: "Leak · 1 open · 1 light on", Lit: true, Attention: true},
		// Its Off would not reach the nursery, so its switch does not stand at on.
		"up":    {Text: "Leak · 1 open · 1 light on", Attention: true},
		"attic": {Text: "2 devices"},
	} {
		if !proto.Equal(summaries[zone], want) {
			t.Errorf("%s: got %v, want %v", zone, summaries[zone], want)
		}
	}
}

func clock(text string) time.Time {
	at, _ := time.Parse(time.DateTime, "2027-03-01 "+text+":00")
	return at
}

func TestDarkFollowsTheSunAndDimFollowsTheClock(t *testing.T) {
	sun := func(state string) *house.House {
		return home(device("sun", "sun", "", reading(house.Reading, house.Text(state))))
	}
	for name, test := range map[string]struct {
		house     *house.House
		panels    v1.PanelDefaults
		at        string
		dark, dim bool
	}{
		"a winter afternoon":          {sun("below_horizon"), v1.PanelDefaults{}, "16:00", true, false},
		"a midsummer night":           {sun("above_horizon"), v1.PanelDefaults{}, "22:00", false, true},
		"no sun: the clock stands in": {home(), v1.PanelDefaults{}, "06:30", true, false},
		"a stale sun does not count":  {sun("above_horizon").Updated(nil, &housev1.Link{}), v1.PanelDefaults{}, "03:00", true, true},
		"a night worker":              {home(), v1.PanelDefaults{DimFrom: "8:00", DimUntil: "15:00"}, "12:00", false, true},
		"never":                       {home(), v1.PanelDefaults{DimFrom: "0:00", DimUntil: "00:00"}, "00:00", true, false},
	} {
		if got := panel.Glance(test.house, &v1.HouseholdSpec{Panels: test.panels}, nil, clock(test.at)); got.GetDark() != test.dark || got.GetDim() != test.dim {
			t.Errorf("%s: got %v, want dark %v and dim %v", name, got, test.dark, test.dim)
		}
	}
}

func TestTheGlanceHasTheWeatherAndWhatIsDueWithinADay(t *testing.T) {
	at := clock("23:00")
	in := func(wait time.Duration) *timestamppb.Timestamp { return timestamppb.New(at.Add(wait)) }
	got := panel.Glance(home(device("Sky", "weather", "", reading(house.Condition, house.Text("partlycloudy")), reading(house.Temperature, house.Number(-0.3)))),
		&v1.HouseholdSpec{}, []*timerv1.Timer{
			{Id: "1", Kind: timerv1.Kind_KIND_COUNTDOWN, Name: "éclairs", Zone: "study", DueAt: in(time.Minute)},
			{Id: "2", Kind: timerv1.Kind_KIND_ALARM, DueAt: in(8 * time.Hour)},
			{Id: "3", Kind: timerv1.Kind_KIND_ALARM, DueAt: in(48 * time.Hour)},
			{Id: "4", Kind: timerv1.Kind_KIND_COUNTDOWN, Paused: true, Remaining: durationpb.New(time.Second)},
		}, at)
	want := &panelv1.Glance{Dark: true, Dim: true, Weather: &panelv1.Weather{Icon: "cloud-moon", Temperature: "0°", Words: "Partly cloudy"}, Due: []*panelv1.Due{
		{Id: "1", Title: "Éclairs", Icon: "timer", ZoneName: "Study", At: in(time.Minute), CountsDown: true},
		{Id: "2", Title: "Alarm", Icon: "alarm-clock", At: in(8 * time.Hour)},
		{Id: "4", Title: "Timer", Icon: "timer", PausedWith: durationpb.New(time.Second), CountsDown: true},
	}}
	if !proto.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTheGlanceHasTheWeatherThatTheHouseholdNames(t *testing.T) {
	here, there := device("Here", "weather", "", reading(house.Condition, house.Text("sunny"))), device("There", "weather", "", reading(house.Condition, house.Text("rainy")))
	named := &v1.HouseholdSpec{Weather: &v1.WeatherSettings{Device: there.GetId()}}
	if got := panel.Glance(home(here, there), named, nil, clock("12:00")).GetWeather().GetWords(); got != "Rainy" {
		t.Errorf("got %q, want Rainy", got)
	}
}
