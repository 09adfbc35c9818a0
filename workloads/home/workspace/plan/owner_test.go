package plan_test

import (
	"strings"
	"testing"

	"nova.home.arpa/nova/workloads/home/workspace/plan"
)

func TestWhatWidensAnyonesReachNeedsAnOwner(t *testing.T) {
	const (
		kit    = "Person kit role: child, limits: {zones: [study]}\n"
		sam    = "Person sam grants: [{name: In, capability: locked, zones: [up]}]\n"
		lockUp = "Routine night steps: [{set: {device: lock.door, capability: locked, value: true}}]"
		quiet  = "Device switch.freezer spoken: false\n"
		cosy   = "Routine cosy triggers: [{phrase: get cosy}], steps: [{preset: {name: Cosy, zone: study}}]\n"
	)
	for name, c := range map[string]struct{ before, after, want string }{
		"a new room":                {"", "Zone den displayName: Den, parent: up, aliases: [snug]", ""},
		"a lamp is named and moved": {"", "Device light.spot entity: light.spot, displayName: Beam, zone: hall", ""},
		"speech reaches less":       {"", quiet + "Zone hall excluded: true", ""},
		"a routine for lamps":       {"", "Routine dusk steps: [{set: {kind: light, capability: power, value: true}}]", ""},
		"a preset for lamps":        {"", "Zone hall presets: [{name: Cosy, settings: [{kind: light, capability: power, value: true}]}]", ""},
		"a theme and a name":        {"", "Theme sage radius: 3\nHousehold home displayName: Ours\nVoiceProfile default style: Brief", ""},

		"a person with no fields":      {"", "Person kit", "who may do what"},
		"a person is removed":          {kit, "", "who may do what"},
		"an app":                       {"", "App photos url: 'https://photos.example'", "who may open an app"},
		"a risk is lowered":            {"", "Device lock.door risk: ordinary", "whether it needs an adult's tap"},
		"a risk is raised":             {"", "Device switch.freezer risk: sensitive", "whether it needs an adult's tap"},
		"a Device with a risk goes":    {"Device switch.freezer risk: sensitive", "", "whether it needs an adult's tap"},
		"a limit goes":                 {"Device number.boiler limits: {level: {max: 60}}", "", "how far it can be turned"},
		"speech reaches more":          {quiet, "", "whether any voice can work it"},
		"an exclusion is lifted":       {"Zone hall excluded: true", "Zone hall", "whether broad commands reach it"},
		"everything reaches more":      {"", "Device switch.freezer inEverything: true", "“everything”"},
		"a door is called a lamp":      {"", "Device lock.door displayName: Lamp", "Door has a safeguard"},
		"an id changes hands":          {"", "Device light.spot entity: light.hall", "which device that name stands for"},
		"a device that is not there":   {"", "Device lock.shed displayName: Lamp", "cannot tell what it is"},
		"no wake word":                 {"", "Zone hall wakeless: act", "wake word"},
		"a common word wakes it":       {"", "VoiceProfile default wakeWords: [please]", "which words wake it"},
		"a lamp joins a child's room":  {kit, kit + "Device light.hall zone: study", "limits or grants of Kit come to cover Lantern"},
		"a door moves under a grant":   {sam, sam + "Zone hall parent: up", "Sam come to cover Boiler, Door"},
		"locking up stops":             {lockUp, "", "reaches Door"},
		"a routine reaches a door":     {"", "Routine out steps: [{set: {kind: lock, capability: locked, value: false}}]", "reaches Door"},
		"a preset reaches a door":      {"", "Zone study presets: [{name: Cosy, settings: [{device: lock.door, capability: locked, value: false}]}]", "“Cosy” in Study reaches Door"},
		"a phrase reaches by a preset": {quiet + cosy, quiet + cosy + "Zone study presets: [{name: Cosy, settings: [{device: switch.freezer, capability: power, value: false}]}]", "speech comes to reach Freezer"},
		"words go to another server":   {"", "InferenceEngine chat role: language, external: {protocol: openai, address: 'http://attic/v1'}", "which server"},
		"history is cut short":         {"", "Household home retention: {journalDays: 1}", "how long records are kept"},
		"a field that nothing lists":   {"", "Panel hall zone: hall", "no token changes this"},
	} {
		change := changeOf(t, smallHouse(), c.before, c.after)
		reasons := strings.Join(plan.Of(change).GetNeedsOwner(), "\n")
		if (reasons == "") != (c.want == "") || !strings.Contains(reasons, c.want) {
			t.Errorf("%s: got %q, want %q", name, reasons, c.want)
		}
	}
}

func TestWithoutHomeAssistantEvenANewRoomNeedsAnOwner(t *testing.T) {
	if reasons := plan.Of(changeOf(t, nil, "", "Zone den")).GetNeedsOwner(); len(reasons) != 1 {
		t.Errorf("got %q, want one reason", reasons)
	}
}

func TestANewMappingIsReadBack(t *testing.T) {
	mapping := func(name string) string {
		return "DeviceAdapter mqtt mqtt: {broker: 'attic:1883', devices: [{name: " + name + ", zone: study, capabilities: [" +
			"{name: mist_level, sensitive: true, range: {min: 0, max: 9}, state: {topic: a}, command: {topic: a/set}}, {name: tank, reading: {}, state: {topic: b}}]}]}"
	}
	got := strings.Join(said(plan.Of(changeOf(t, smallHouse(), mapping("pond"), mapping("terrarium")))), "\n")
	const want = "The MQTT device terrarium in Study has a control for mist level, sent to a/set after an adult's tap; a reading of tank.\nThe MQTT device pond goes."
	if !strings.Contains(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestANewLeaveToActIsWarnedOf(t *testing.T) {
	const permitted = "Household home alerts: {watches: [{name: waterLeak, routine: dusk}]}"
	for before, want := range map[string]bool{"": true, permitted: false} {
		got := strings.Join(said(plan.Of(changeOf(t, smallHouse(), before, permitted))), "\n")
		if strings.Contains(got, "may run the routine dusk unasked") != want {
			t.Errorf("after %q the plan is %q", before, got)
		}
	}
}
