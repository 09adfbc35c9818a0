package manifest_test

import (
	"slices"
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func entry(t *testing.T, kind, name, spec string) manifest.Entry {
	t.Helper()
	return mustRead(t, object(kind, name, spec)).Entries[0]
}

func TestAnEditStandsUntilItsOwnPieceChanges(t *testing.T) {
	zone := func(spec string) *resourcesv1.Object { return entry(t, "Zone", "a", spec).Object }
	edits := manifest.Edits{}.Adding(zone("{aliases: [den, snug], excluded: true}"), zone("{aliases: [den, library], excluded: false}"))
	for spec, want := range map[string][]string{
		"{aliases: [library], parent: b}":            {"spec.aliases[library]", "spec.aliases[snug]", "spec.excluded"},
		"{aliases: [library, snug], excluded: true}": {"spec.aliases[library]"},
	} {
		if got := edits.Standing(zone(spec)).Paths(); !slices.Equal(got, want) {
			t.Errorf("in %s got %q, want %q", spec, got, want)
		}
	}
	if got := (manifest.Edits{}).Adding(nil, entry(t, "VoiceProfile", "a", "{voice: x}").Object).Paths(); !slices.Equal(got, []string{"spec.voice"}) {
		t.Errorf("got %q, want no default counted as an edit", got)
	}
}

func TestLeanDropsOnlyTheDefaultsThatNobodyWrote(t *testing.T) {
	full := entry(t, "Household", "home", "{retention: {transcriptHours: 0}}").Object
	for written, want := range map[string]string{
		"": `{"retention":{"transcriptHours":0}}`,
		`{"spec":{"retention":{"journalDays":5}}}`: `{"retention":{"journalDays":90,"transcriptHours":0}}`,
	} {
		lean := &resourcesv1.Object{Kind: "Household", Name: "home", Json: manifest.Lean("Household", full.GetJson(), []byte(written))}
		again, _ := manifest.Admit(lean)
		if got := string(manifest.Spec(lean)); got != want || string(again.GetJson()) != string(full.GetJson()) {
			t.Errorf("got %s, want %s, meaning the same as %s", got, want, full.GetJson())
		}
	}
}

func TestPanelsAppsAndPresetsNameWhatIsMissing(t *testing.T) {
	set := mustRead(t, documents(
		object("Theme", "sage", "{}"), object("Person", "sam", "{}"),
		object("Panel", "wall", "{zone: hall, theme: saeg}"),
		object("App", "photos", "{url: 'https://photos.home.arpa', people: [sam, sma]}"),
		object("Zone", "a", "{presets: [{name: Night, settings: [{kind: light, capability: power, value: false}, {device: light.x, capability: power, value: true}]}]}"),
	))
	problems, notes := set.Unresolved(nil)
	for _, want := range []string{
		`spec.zone: no Zone "hall"`, `spec.theme: no Theme "saeg" is declared; did you mean "sage"?`,
		`spec.people[1]: no Person "sma"`, `spec.presets[0].settings[1].device: no Device "light.x"`,
	} {
		if !strings.Contains(describe(notes), want) || len(notes) != 4 || len(problems) > 0 {
			t.Errorf("got %s %s, want a note with %q", describe(problems), describe(notes), want)
		}
	}
}
