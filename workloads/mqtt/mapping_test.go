package mqtt

import (
	"math"
	"testing"

	"google.golang.org/protobuf/proto"

	"nova.home.arpa/nova/api/adapterkit"
	adapterv1 "nova.home.arpa/nova/api/proto/nova/adapter/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

func TestAFieldIsFoundInAMessage(t *testing.T) {
	for _, c := range []struct {
		path, message, want string
		found               bool
	}{
		{"", " 21.5\r\n", "21.5", true},
		{"mist.level", "\ufeff" + `{"mist": {"level": 40}}`, "40", true},
		{"tanks.1", `{"tanks": [3, 4]}`, "4", true},
		{"pm2*", `{"pm25": 1, "pm2*": 2}`, "2", true},
		{"on", `{"on": true}`, "true", true},
		{"mist", `{"mist": null}`, "", true},
		{"mist", "", "", true},
		{"mist", `{"other": 1}`, "", false},
		{"mist", `{"mist": 4`, "", false},
	} {
		if got, found := extract(v1.MQTTField{Path: c.path}, []byte(c.message)); found != c.found || found && got != c.want {
			t.Errorf("%s of %q: got %q, %v, want %q, %v", c.path, c.message, got, found, c.want, c.found)
		}
	}
}

func TestACommandReadsBackAsWhatWasSet(t *testing.T) {
	toggle := func(on, off string) v1.MQTTCapability {
		return v1.MQTTCapability{Toggle: &v1.MQTTToggle{OnPayload: on, OffPayload: off}}
	}
	choice := v1.MQTTCapability{Choice: &v1.MQTTChoice{Options: []string{"desert", `the "bog"`}, Payloads: map[string]string{"desert": "2"}}}
	for _, c := range []struct {
		capability v1.MQTTCapability
		path       string
		value      *adapterv1.Value
		want       string
	}{
		{toggle("ON", "OFF"), "", adapterkit.On(false), "OFF"},
		{toggle("ON", "OFF"), "state", adapterkit.On(true), `{"state":"ON"}`},
		{toggle("true", "false"), "a.b", adapterkit.On(true), `{"a":{"b":true}}`},
		{toggle(`"1"`, `"0"`), "relay", adapterkit.On(true), `{"relay":"1"}`},
		{choice, "biome", adapterkit.Text("desert"), `{"biome":2}`},
		{choice, "biome", adapterkit.Text(`the "bog"`), `{"biome":"the \"bog\""}`},
		{v1.MQTTCapability{Range: &v1.MQTTRange{Min: -5, Max: 5, Step: 0.5}}, "", adapterkit.Number(-1.5), "-1.5"},
		{v1.MQTTCapability{Range: &v1.MQTTRange{Max: 100, FullScale: 254}}, "brightness", adapterkit.Number(40), `{"brightness":102}`},
	} {
		c.capability.Command = &v1.MQTTField{Path: c.path}
		message := encode(c.capability, c.value)
		text, _ := extract(*c.capability.Command, message)
		if back := decode(c.capability, text); string(message) != c.want || !proto.Equal(back, c.value) {
			t.Errorf("%v: got %s, which reads as %v; want %s", c.value, message, back, c.want)
		}
	}
}

func TestEveryLevelOfAScaledRangeCanBeVerified(t *testing.T) {
	for _, scale := range []int32{3, 7, 254, 1000} {
		c := v1.MQTTCapability{Range: &v1.MQTTRange{Max: 100, FullScale: scale}, Command: &v1.MQTTField{}}
		for level := range 101 {
			back := decode(c, string(encode(c, adapterkit.Number(float64(level))))).GetNumber()
			if math.Abs(back-float64(level)) > stepOf(c.Range)/2+1e-9 || back > 100 {
				t.Errorf("%d on a scale of %d read back as %v", level, scale, back)
			}
		}
	}
}

func TestAReportThatFitsNoMappingIsNeverTakenForAValue(t *testing.T) {
	c := v1.MQTTCapability{Name: "pump", Toggle: &v1.MQTTToggle{OnPayload: "ON", OffPayload: "OFF"}}
	described := describe(v1.MQTTDevice{Name: "pond", Capabilities: []v1.MQTTCapability{c}}).GetCapabilities()[0]
	for _, text := range []string{"0", "unavailable", "nan", ""} {
		if value := decode(c, text); adapterkit.Fits(described, value) {
			t.Errorf("%q was taken for %v", text, value)
		}
	}
}
