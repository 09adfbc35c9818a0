package entity_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/proto"
	"sigs.k8s.io/yaml"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass/entity"
)

var (
	metric   = entity.Units{System: "°C"}
	imperial = entity.Units{System: "°C", Household: "°F"}
)

const (
	lamp       = "supported_color_modes: [color_temp, hs]"
	blind      = "supported_features: 15, device_class: blind"
	garage     = "supported_features: 15, device_class: garage"
	threeSpeed = "supported_features: 49, percentage_step: 33.333333333333336"
	thermostat = "supported_features: 1, hvac_modes: [heat, 'off'], min_temp: 7, max_temp: 30"
)

// parse reads "DOMAIN STATE ATTRIBUTES", the last in YAML.
func parse(t *testing.T, text string) *entity.Entity {
	t.Helper()
	parts := strings.SplitN(text+" ", " ", 3)
	e := &entity.Entity{ID: parts[0] + ".it", State: parts[1]}
	if err := yaml.Unmarshal([]byte("{"+parts[2]+"}"), &e.Attributes); err != nil {
		t.Fatal(err)
	}
	return e
}

func TestStatesReadAsCapabilities(t *testing.T) {
	for _, c := range []struct {
		entity string
		units  entity.Units
		want   string
	}{
		{"light off " + lamp, metric, "power=off brightness=0% color_temperature=K color="},
		{"light on color_mode: color_temp, brightness: 128, color_temp_kelvin: 2700, rgb_color: [255, 160, 80], " + lamp, metric,
			"power=on brightness=50% color_temperature=2700K color="},
		{"light on color_mode: hs, brightness: 1, rgb_color: [255, 0, 0], " + lamp, metric, "power=on brightness=1% color_temperature=K color=#ff0000"},
		{"light unknown supported_color_modes: [brightness]", metric, "power= brightness=%"},
		{"light on supported_color_modes: [onoff], supported_features: null, effect_list: 7", metric, "power=on"},
		{"cover opening current_position: 30, " + blind, metric, "open= position=30% stop=on moving"},
		{"cover open supported_features: 3, current_position: 100", metric, "open=on position=100%"},
		{"lock jammed", metric, "locked="},
		{"lock locking", metric, "locked= moving"},
		{"vacuum returning supported_features: 16", metric, "task=returning moving"},
		{"media_player idle supported_features: 20485, volume_level: 0.35", metric, "playback=stopped volume=35% media_title= media_artist="},
		{"climate heat temperature: 21, current_temperature: 19.5, " + thermostat, imperial, "power=on mode=heat target_temperature=69.8°F temperature=67.1°F"},
		{"weather sunny temperature: 68, temperature_unit: °F", metric, "condition=sunny temperature=68°F"},
		{"weather sunny temperature: 68, temperature_unit: °F", entity.Units{System: "°F", Household: "°C"}, "condition=sunny temperature=20°C"},
		{"sensor 20 unit_of_measurement: °C", imperial, "reading=68°F"},
		{"sensor 2 unit_of_measurement: °C, device_class: temperature_delta", imperial, "reading=2°C"},
		{"sensor unknown unit_of_measurement: W", metric, "reading=W"},
		{"sensor unavailable unit_of_measurement: W", metric, "reading=W"},
		{"sensor inf", metric, "reading=inf"},
		{"binary_sensor on", metric, "reading=on"},
		{"person not_home", metric, "reading=not_home"},
		{"camera recording", metric, "reading=recording"},
	} {
		device := entity.Describe(parse(t, c.entity), c.units, nil)
		var parts []string
		for _, capability := range device.GetCapabilities() {
			parts = append(parts, capability.GetName()+"="+house.Format(capability.GetValue())+capability.GetUnit())
		}
		if device.GetMoving() {
			parts = append(parts, "moving")
		}
		if got := strings.Join(parts, " "); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.entity, got, c.want)
		}
	}
}

func TestOnlyWhatIsSoHolds(t *testing.T) {
	for _, c := range []struct {
		entity, capability string
		wanted             *housev1.Value
		holds              bool
	}{
		{"light off " + lamp, house.Brightness, house.Number(1), false},
		{"light on brightness: 3, " + lamp, house.Brightness, house.Number(0), false},
		{"light on brightness: 124, " + lamp, house.Brightness, house.Number(50), true},
		{"light on brightness: 115, " + lamp, house.Brightness, house.Number(50), false},
		{"light on color_mode: color_temp, color_temp_kelvin: 6493, " + lamp, house.ColorTemperature, house.Number(6500), true},
		{"cover open current_position: 50, " + blind, house.Open, house.On(true), false},
		{"cover open current_position: 50, " + blind, house.Open, house.On(false), false},
		{"cover open current_position: 99, " + blind, house.Open, house.On(true), true},
		{"cover open current_position: 1, " + garage, house.Position, house.Number(0), false},
		{"fan on percentage: 33, " + threeSpeed, house.Speed, house.Number(50), false},
		{"fan on percentage: 66, " + threeSpeed, house.Speed, house.Number(50), true},
		{"fan on percentage: 33, " + threeSpeed, house.Speed, house.Number(0), false},
		{"fan off percentage: 33, " + threeSpeed, house.Speed, house.Number(33), false},
		{"climate heat temperature: 20, " + thermostat, house.TargetTemperature, house.Number(20.5), false},
		{"media_player playing supported_features: 4, volume_level: 0.5", house.Volume, house.Number(51), false},
	} {
		capability := house.Capability(entity.Describe(parse(t, c.entity), metric, nil), c.capability)
		if got := house.Holds(capability, c.wanted); got != c.holds || capability == nil {
			t.Errorf("%s: holds %s is %v, want %v (%v)", c.entity, house.Format(c.wanted), got, c.holds, capability)
		}
	}
}

func TestRiskyChangesAreSensitive(t *testing.T) {
	const alarm = " supported_features: 3"
	for _, c := range []struct {
		entity, capability string
		value              *housev1.Value
		sensitive          bool
	}{
		{"lock locked", house.Locked, house.On(false), true},
		{"lock unlocked", house.Locked, house.On(true), false},
		{"lock locked supported_features: 1", house.Unlatch, nil, true},
		{"cover closed " + garage, house.Open, house.On(true), true},
		{"cover closed " + garage, house.Position, house.Number(50), true},
		{"cover closing " + garage, house.Stop, nil, true},
		{"cover open " + garage, house.Open, house.On(false), false},
		{"cover open " + garage, house.Position, house.Number(0), false},
		{"cover closed supported_features: 3, device_class: gate", house.Open, house.On(true), true},
		{"cover closed supported_features: 128, device_class: door", house.Tilt, house.Number(10), true},
		{"cover closed " + blind, house.Open, house.On(true), false},
		{"alarm_control_panel disarmed" + alarm, house.Alarm, house.Text("armed_home"), false},
		{"alarm_control_panel armed_home" + alarm, house.Alarm, house.Text("armed_away"), false},
		{"alarm_control_panel armed_home" + alarm, house.Alarm, house.Text("disarmed"), true},
		{"alarm_control_panel armed_away" + alarm, house.Alarm, house.Text("armed_home"), true},
		{"alarm_control_panel triggered" + alarm, house.Alarm, house.Text("armed_away"), true},
		{"script off", house.Activate, nil, true},
		{"button unknown", house.Press, nil, true},
		{"input_button unknown", house.Press, nil, true},
		{"scene unknown", house.Activate, nil, false},
	} {
		capability := house.Capability(entity.Describe(parse(t, c.entity), metric, nil), c.capability)
		safe := slices.ContainsFunc(capability.GetSafeValues(), func(v *housev1.Value) bool { return proto.Equal(v, c.value) })
		if got := capability.GetSensitive() && !safe; got != c.sensitive || capability == nil {
			t.Errorf("%s: %s %s is sensitive: got %v, want %v", c.entity, c.capability, house.Format(c.value), got, c.sensitive)
		}
	}
}

func TestValuesBecomeServiceCalls(t *testing.T) {
	for _, c := range []struct {
		entity     string
		units      entity.Units
		capability string
		value      *housev1.Value
		want       string
	}{
		{"light off " + lamp, metric, house.Brightness, house.Number(50), `turn_on {"brightness":128}`},
		{"light off " + lamp, metric, house.Brightness, house.Number(0.2), `turn_on {"brightness":3}`},
		{"light on " + lamp, metric, house.Brightness, house.Number(0), `turn_off null`},
		{"light on " + lamp, metric, house.Color, house.RGB(1, 2, 3), `turn_on {"rgb_color":[1,2,3]}`},
		{"fan off " + threeSpeed, metric, house.Speed, house.Number(40), `set_percentage {"percentage":33}`},
		{"fan off " + threeSpeed, metric, house.Speed, house.Number(67), `set_percentage {"percentage":66}`},
		{"fan off " + threeSpeed, metric, house.Speed, house.Number(5), `set_percentage {"percentage":33}`},
		{"cover open supported_features: 4", metric, house.Open, house.On(false), `set_cover_position {"position":0}`},
		{"cover open supported_features: 48", metric, house.Open, house.On(false), `close_cover_tilt null`},
		{"climate off " + thermostat, metric, house.Power, house.On(true), `set_hvac_mode {"hvac_mode":"heat"}`},
		{"climate heat " + thermostat, imperial, house.TargetTemperature, house.Number(70), `set_temperature {"temperature":21}`},
		{"climate heat target_temp_step: 1, " + thermostat, metric, house.TargetTemperature, house.Number(20.7), `set_temperature {"temperature":21}`},
		{"number 1 unit_of_measurement: °C", imperial, house.Level, house.Number(50), `set_value {"value":10}`},
		{"input_datetime 07:00:00 has_date: false, has_time: true", metric, house.SetText, house.Text("06:30"), `set_datetime {"time":"06:30"}`},

		{"lock locked", metric, house.Locked, nil, `it cannot be set to ""`},
		{"lock locked", metric, house.Locked, house.Number(1), `it cannot be set to "1"`},
		{"alarm_control_panel disarmed", metric, house.Alarm, house.Text("armed_away"), `it cannot be set to "armed_away"`},
		{"media_player off supported_features: 256", metric, house.Power, house.On(true), "it cannot do that"},
		{"climate heat supported_features: 3", metric, house.TargetTemperatureLow, house.Number(18), "it keeps no range of temperatures in this mode"},
		{"sensor 5", metric, house.Reading, house.Number(1), "it has no such control"},
		{"group off entity_id: [cover.garage]", metric, house.Power, house.On(true), "its members are unknown"},
	} {
		call, err := entity.Set(parse(t, c.entity), c.units, c.capability, c.value)
		data, _ := json.Marshal(call.Data)
		got := call.Service + " " + string(data)
		if err != nil {
			got = err.Error()
		}
		if got != c.want {
			t.Errorf("%s: %s\n got %s\nwant %s", c.entity, c.capability, got, c.want)
		}
	}
}

func TestEverySetpointReadsBackInEitherUnit(t *testing.T) {
	for _, c := range []struct {
		units    entity.Units
		limits   string
		from, to float64
	}{
		{imperial, "min_temp: 7, max_temp: 30", 45, 86},
		{imperial, "min_temp: 7, max_temp: 30, target_temp_step: 1", 45, 86},
		{metric, "min_temp: 7, max_temp: 30, target_temp_step: 1", 7, 30},
		{entity.Units{System: "°F", Household: "°C"}, "min_temp: 45, max_temp: 90", 8, 30},
	} {
		e := parse(t, "climate heat supported_features: 1, "+c.limits)
		for degrees := c.from; degrees <= c.to; degrees += 0.5 {
			call, err := entity.Set(e, c.units, house.TargetTemperature, house.Number(degrees))
			e.Attributes["temperature"] = call.Data["temperature"]
			target := house.Capability(entity.Describe(e, c.units, nil), house.TargetTemperature)
			if err != nil || !house.Holds(target, house.Number(degrees)) || target.GetTolerance() >= target.GetStep() {
				t.Errorf("%v, %s: set %v, got %v, %v", c.units, c.limits, degrees, target, err)
			}
		}
	}
}

func TestMarksMoveOnlyWithTheirEffect(t *testing.T) {
	const player = "supported_features: 4194848"
	for _, c := range []struct {
		capability, from, to string
		moves                bool
	}{
		{house.Next, "media_player playing media_title: A, " + player, "media_player playing media_title: B, " + player, true},
		{house.Next, "media_player playing media_title: A, " + player, "media_player paused media_title: A, " + player, false},
		{house.Next, "media_player playing media_title: A, " + player, "media_player off " + player, false},
		{house.PlayMedia, "media_player paused media_title: A, " + player, "media_player playing media_title: A, " + player, true},
		{house.PlayMedia, "media_player playing media_title: A, " + player, "media_player idle " + player, false},
		{house.Unlatch, "lock locked supported_features: 1", "lock open supported_features: 1", true},
		{house.Unlatch, "lock locked supported_features: 1", "lock jammed supported_features: 1", false},
		{house.Activate, "scene unknown", "scene 2031-03-14T06:45:00", true},
	} {
		before := entity.Describe(parse(t, c.from), metric, nil)
		later := parse(t, c.to)
		later.Changed = time.Unix(1, 0)
		was, is := house.Capability(before, c.capability).GetValue(), house.Capability(entity.Describe(later, metric, before), c.capability).GetValue()
		if was == nil || is == nil || proto.Equal(was, is) == c.moves {
			t.Errorf("%s to %s: the mark of %s went from %v to %v, want moved = %v", c.from, c.to, c.capability, was, is, c.moves)
		}
	}
}

func TestAnUnreachableGarageStaysAGarage(t *testing.T) {
	before := entity.Describe(parse(t, "cover closed current_position: 0, "+garage), metric, nil)
	device := entity.Describe(parse(t, "cover unavailable"), metric, before)
	if open := house.Capability(device, house.Open); device.GetAvailable() || !open.GetSensitive() || open.GetValue() != nil {
		t.Errorf("got %v, want it unavailable, sensitive and without values", device)
	}
	if house.Capability(before, house.Open).GetValue() == nil {
		t.Error("the earlier description was changed")
	}
}

func TestSecretsStayOutOfDevices(t *testing.T) {
	for _, text := range []string{
		"text hunter2 mode: password",
		"media_player playing supported_features: 32, media_content_id: 'http://radio.example/?key=hunter2'",
	} {
		if device := fmt.Sprint(entity.Describe(parse(t, text), metric, nil)); strings.Contains(device, "hunter2") {
			t.Errorf("got %s", device)
		}
	}
}
