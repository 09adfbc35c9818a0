package plan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/state"
	"nova.home.arpa/nova/workloads/home/workspace/plan"
)

func imported(id, name, zone string, capability *housev1.Capability) hass.Imported {
	kind, _, _ := strings.Cut(id, ".")
	return hass.Imported{Device: &housev1.Device{
		Id: id, EntityId: id, Kind: kind, Name: name, Zone: zone, Shown: true, Spoken: true, Available: true, Capabilities: []*housev1.Capability{capability},
	}}
}

var power = &housev1.Capability{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE}

func smallHouse() *hass.Inventory {
	return &hass.Inventory{
		Latitude: 51.48, Longitude: -0.01,
		Zones: []*housev1.Zone{{Id: "up", Name: "Upstairs"}, {Id: "study", Name: "Study", Parent: "up"}, {Id: "hall", Name: "Hall"}},
		Devices: []hass.Imported{
			imported("light.desk", "Study Lamp", "study", power), imported("light.spot", "Spot", "study", power),
			imported("light.hall", "Lantern", "hall", power), imported("switch.freezer", "Freezer", "hall", power),
			imported("lock.door", "Door", "hall", &housev1.Capability{Name: house.Locked, Shape: housev1.Shape_SHAPE_TOGGLE, Sensitive: true}),
			imported("number.boiler", "Boiler", "hall", &housev1.Capability{Name: house.Level, Shape: housev1.Shape_SHAPE_RANGE, Max: 90}),
		},
	}
}

// objects reads lines of "Kind name spec".
func objects(t *testing.T, lines string) []*resourcesv1.Object {
	t.Helper()
	var reader manifest.Reader
	for line := range strings.Lines(lines) {
		parts := strings.SplitN(strings.TrimSpace(line)+" ", " ", 3)
		reader.Read("", strings.NewReader(fmt.Sprintf("apiVersion: nova.home.arpa/v1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}", parts[0], parts[1], parts[2])))
	}
	if len(reader.Problems) > 0 {
		t.Fatal(reader.Problems)
	}
	return reader.Objects()
}

func changeOf(t *testing.T, inventory *hass.Inventory, before, after string) plan.Change {
	t.Helper()
	live := state.New(config.Learned{})
	if live.Configure(&resourcesv1.WatchResponse{}); inventory != nil {
		live.Imported(*inventory)
	}
	old := objects(t, before)
	change, compile := plan.Change{Preview: &resourcesv1.Preview{After: objects(t, after)}}, live.Compiler()
	change.Before.Compiled, change.Before.House = compile(&resourcesv1.WatchResponse{Objects: old})
	change.After.Compiled, change.After.House = compile(&resourcesv1.WatchResponse{Objects: change.Preview.GetAfter()})
	for _, object := range old {
		change.Preview.Before = append(change.Preview.Before, &resourcesv1.Record{Object: object})
	}
	seen := map[manifest.Key]bool{}
	for _, object := range slices.Concat(old, change.Preview.GetAfter()) {
		if key := manifest.KeyOf(object); !seen[key] {
			seen[key], change.Applied = true, append(change.Applied, &resourcesv1.Applied{Kind: key.Kind, Name: key.Name, Effect: "changed"})
		}
	}
	return change
}

// said marks each warning with "!".
func said(planned *workspacev1.Plan) (lines []string) {
	for _, consequence := range planned.GetConsequences() {
		lines = append(lines, map[bool]string{true: "! "}[consequence.GetWarning()]+consequence.GetText())
	}
	return lines
}

func TestAPlanSaysWhatTheHouseWouldDoDifferently(t *testing.T) {
	const chill, mute = "Routine chill steps: [{set: {device: switch.freezer, capability: power, value: false}}]", "Device switch.freezer spoken: false\n"
	for name, c := range map[string]struct {
		before, after string
		want          []string
	}{
		"a new name has no side effects": {"", "Device light.spot displayName: Beam", nil},
		"a device under another id":      {"", "Device beam entity: light.spot", nil},
		"a zone moves with its devices": {"", "Zone hall parent: study", []string{
			"Study gains Boiler, Door, Freezer and Lantern.", "Upstairs gains Boiler, Door, Freezer and Lantern.",
		}},
		"a zone is excluded": {"", "Zone study excluded: true", []string{
			"“Turn everything off” no longer reaches Spot and Study Lamp.", "Broad commands to Upstairs no longer reach Spot and Study Lamp.",
		}},
		"the freezer joins everything": {"", "Device switch.freezer inEverything: true", []string{
			"! “Turn everything off” now reaches Freezer. Make sure that nothing there must stay on.",
		}},
		"a name is shared in one room, less the room's own word": {"", "Device light.spot aliases: [lamps]", []string{
			"! “lamps” becomes ambiguous in Study: it names Spot (light.spot) and Study Lamp (light.desk), so Nova has to guess, or ask which.",
		}},
		"a name is shared between rooms": {"", "Device light.hall aliases: [spot]", []string{
			"“Spot” names Lantern in Hall and Spot in Study. In one of those rooms Nova takes the one there, and elsewhere it may ask which.",
		}},
		"the verb tells a lamp from a lock": {"", "Device light.hall aliases: [door]", nil},
		"an old ambiguity is no news":       {"Device light.spot aliases: [lamp]", "Device light.spot aliases: [lamp, beam]", nil},
		"an ambiguity ends":                 {"Device light.spot aliases: [lamp]", "", []string{"“lamp” is no longer ambiguous."}},
		"zones share a name":                {"", "Zone hall aliases: [Study]", []string{"! “Study” becomes ambiguous: it names the zones Hall (hall) and Study (study)."}},
		"a lock becomes ordinary": {"", "Device lock.door risk: ordinary", []string{
			"! Door no longer needs an adult's tap. Where speech can name it, any voice will do, a television's too.",
		}},
		"a limit goes with its Device": {"Device number.boiler limits: {level: {max: 60}}", "", []string{
			"! The level of Boiler may be set from 0 to 90, where it was held from 0 to 60.",
		}},
		"a routine is read back": {"", `Routine dusk triggers: [{sun: {event: sunset, offsetMinutes: -20}}, {time: {at: "21:00"}}], conditions: [{days: [saturday, sunday]}], ` +
			`steps: [{id: lamp, set: {device: light.hall, capability: power, value: true}}, {atStart: true, wait: 90m}, {needs: [lamp], wait: 1s}]`, []string{
			"Dusk runs 20 minutes before sunset, or at 21:00 every day, but only at weekends. Its steps: turn on Lantern; " +
				"wait 1 hour and 30 minutes, at the start; wait 1 second, if step 1 worked.",
		}},
		"a routine is paused":  {"Routine tea steps: [{wait: 4m}]", "Routine tea paused: true, steps: [{wait: 4m}]", []string{"Tea no longer runs."}},
		"a routine is removed": {"Routine tea steps: [{wait: 4m}]", "", []string{"Tea no longer runs."}},
		"a routine would unlock": {"", "Routine open steps: [{set: {device: lock.door, capability: locked, value: false}}]", []string{
			`! Routine open would not work as written: spec.steps[0] sets locked of "lock.door", which needs an adult's tap, so a routine never does it; take the step out, or declare that Device's risk ordinary.`,
			"Open runs only when someone asks. Its steps: unlock Door.",
		}},
		"a routine loses its device": {chill, chill + "\nHousehold home import: {exclude: ['switch.*']}", []string{
			"! Nova no longer knows Freezer.",
			`! Routine chill would not work as written: spec.steps[0] names "switch.freezer", and there is no such device; use a name from nova discover.`,
			"Hall loses Freezer.",
		}},
		"a phrase reaches what speech cannot": {mute + chill, mute + chill + ", triggers: [{phrase: thaw}]", []string{
			"! Through Chill, speech comes to reach Freezer. Any voice will do, a television's too.",
			"Chill runs when someone says “thaw”. Its steps: turn off Freezer.",
		}},
		"lamps follow the day": {"", "Zone study lighting: {dimming: {nightPercent: 40}, white: {}}", []string{
			"In Study, lamps that are on dim from 20:00, to 40% between 22:00 and 06:00.",
			"In Study, white lamps that are on follow the sun, from 3000 K by day to 2000 K after dusk.",
		}},
		"lamps stop following it": {"Zone study lighting: {dimming: {}}", "", []string{"In Study, evening dimming is no longer set."}},
		"an import filter":        {"", "Household home import: {exclude: ['lock.*']}", []string{"! Nova no longer knows Door.", "Hall loses Door."}},
		"less is kept":            {"", "Household home retention: {journalDays: 7}", []string{"! Older activity is deleted for good."}},
	} {
		t.Run(name, func(t *testing.T) {
			planned := plan.Of(changeOf(t, smallHouse(), c.before, c.after))
			if diff := cmp.Diff(c.want, said(planned)); diff != "" {
				t.Errorf("(-want +got)\n%s", diff)
			}
			if again := plan.Of(changeOf(t, smallHouse(), c.before, c.after)); again.GetDigest() != planned.GetDigest() {
				t.Error("the same change has another digest")
			}
		})
	}
}

func TestOnlyNewDanglingReferencesAreNamed(t *testing.T) {
	const apps = "App a url: 'https://a.home.arpa', people: [sam]\nApp b url: 'https://b.home.arpa', people: [gone]"
	got := strings.Join(said(plan.Of(changeOf(t, smallHouse(), apps+"\nPerson sam", apps))), "\n")
	if !strings.Contains(got, "! App a would") || strings.Contains(got, "App b") || !strings.Contains(got, "! Person sam is removed") {
		t.Errorf("got\n%s", got)
	}
}

func TestASafeguardThatGoesIsWarnedOf(t *testing.T) {
	const grant = "grants: [{name: %s, capability: locked, devices: [lock.door]}]"
	before := "Device lock.door oneWayByVoice: true\nPerson kit limits: {zones: [hall]}, " + fmt.Sprintf(grant, "Old")
	got := strings.Join(said(plan.Of(changeOf(t, smallHouse(), before, "Person kit "+fmt.Sprintf(grant, "New")))), "\n")
	for _, want := range []string{"! Door is no longer one-way", "! Kit is no longer limited", "! The grant “New” lets Kit set “locked”", "Kit loses the grant “Old”"} {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %q in it", got, want)
		}
	}
}

func TestEnginesThatMoveOrNoLongerFitAreNamed(t *testing.T) {
	change := changeOf(t, smallHouse(), "", "Zone hall")
	seat := func(name, place, refusal string) *resourcesv1.Seat {
		return &resourcesv1.Seat{Kind: "TTSEngine", Name: name, Place: place, Refusal: refusal, Foreign: name == "theirs"}
	}
	change.Preview.SeatsBefore = []*resourcesv1.Seat{seat("a", "gpu-0", ""), seat("b", "gpu-0", ""), seat("c", "", "full"), seat("theirs", "gpu-1", "")}
	change.Preview.SeatsAfter = []*resourcesv1.Seat{seat("a", "gpu-1", ""), seat("b", "the CPU", "full"), seat("c", "", "fuller"), seat("theirs", "", "full")}
	if diff := cmp.Diff([]string{
		"! TTSEngine b no longer fits: full. It is started on the CPU.", "! Another household's engine no longer fits: full. It will not run.",
		"TTSEngine a moves from gpu-0 to gpu-1, where its model loads again.",
	}, said(plan.Of(change))); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestOnlyAChangeToAManagedFieldMayBeUndone(t *testing.T) {
	for after, want := range map[string]int{"displayName: Lobby": 1, "displayName: Hall, aliases: [foyer]": 0} {
		change := changeOf(t, smallHouse(), "Zone hall displayName: Hall", "Zone hall "+after)
		change.Preview.Before[0].Claims = []*resourcesv1.Claim{{Field: "spec.displayName", Manager: "Flux"}}
		if got := said(plan.Of(change)); len(got) != want || want > 0 && !strings.HasPrefix(got[0], "! Zone hall is managed by Flux.") {
			t.Errorf("for %s got %q", after, got)
		}
	}
}

func TestWithoutHomeAssistantAPlanSaysWhatItCannotKnow(t *testing.T) {
	if got := said(plan.Of(changeOf(t, nil, "", "Device light.spot zone: hall"))); len(got) != 1 || !strings.Contains(got[0], "has not answered") {
		t.Errorf("got %q", got)
	}
}

func TestALargeChangeIsSummedUp(t *testing.T) {
	inventory, after := smallHouse(), ""
	for i := range 300 {
		inventory.Devices = append(inventory.Devices, imported(fmt.Sprint("light.l", i), fmt.Sprint("Light ", i), "hall", power))
		after += fmt.Sprintf("Zone z%d\nDevice light.l%[1]d zone: z%[1]d\n", i)
	}
	got := said(plan.Of(changeOf(t, inventory, "", after)))
	if len(got) != 8 || got[0] != "Hall loses Light 0, Light 1, Light 10, Light 100 and 296 more." || !strings.Contains(got[7], "294 more") {
		t.Errorf("got %q", got)
	}
}

func TestAPlanWarnsOfAPresetsValueThatNoDeviceOfItsKindTakes(t *testing.T) {
	for setting, want := range map[string]string{
		`kind: number, capability: ` + house.Level + `, value: "30"`: "takes a number",
		`kind: light, capability: power, value: "on"`:                "takes on or off",
		`kind: number, capability: ` + house.Level + `, value: 300`:  "",
		`kind: light, capability: power, value: true`:                "",
		`kind: fan, capability: power, value: true`:                  "",
	} {
		got := strings.Join(said(plan.Of(changeOf(t, smallHouse(), "", "Zone hall presets: [{name: Calm, settings: [{"+setting+"}]}]"))), " ")
		if (got == "") != (want == "") || !strings.Contains(got, want) {
			t.Errorf("%s: the plan says %q, want %q", setting, got, want)
		}
	}
}
