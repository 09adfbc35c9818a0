package directory_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/directory"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
)

func TestAMissingDirectoryServesAHouseholdAndIsReadOnceMade(t *testing.T) {
	h := newHousehold(t, nil).start()
	h.want("", "")
	if got := manifest.Text(h.served("Household", "home"), "spec.homeAssistant.tokenSecretRef.key"); got != "token" {
		t.Errorf("got the token's key %q, want a defaulted Household", got)
	}
	h.write("a.yaml", zone("a", ""))
	h.await("a@1", "")
}

func TestChangesGoLiveHoweverTheyAreSaved(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "")}).start()
	h.write("a.yaml", zone("a", "parent: x"))
	h.await("a@2<x", "")

	file, err := os.OpenFile(h.path("a.yaml"), os.O_APPEND|os.O_WRONLY, 0)
	h.must(err)
	_, err = file.WriteString(zone("b", ""))
	h.must(err)
	h.must(file.Close())
	h.await("a@2<x b@1", "")

	h.write("up/stairs/c.yml", zone("c", ""))
	h.await("a@2<x b@1 c@1", "")
	h.write("up/stairs/c.yml", zone("c", "parent: b"))
	h.await("a@2<x b@1 c@2<b", "")

	h.must(os.RemoveAll(h.path("up")))
	h.await("a@2<x b@1", "")
}

func TestALinkedFileIsFollowed(t *testing.T) {
	h := newHousehold(t, map[string]string{"../checkout/a.yaml": zone("a", ""), "empty.yaml": ""})
	h.must(os.Symlink(h.path("../checkout/a.yaml"), h.path("a.yaml")))
	h.start().write("../checkout/a.yaml", zone("a", "parent: x"))
	h.await("a@2<x", "")
}

func TestGenerationRisesOnlyWithTheSpec(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "parent: x, excluded: true")}).start()
	relabelled := strings.Replace(zone("a", "excluded: yes, parent: 'x'"), "  name:", "  labels: {wing: east}\n  name:", 1)
	h.write("a.yaml", "# moved about\n"+zone("b", "")+relabelled+"status: {observedGeneration: 9}\n")
	h.await("a@1<x b@1", "")
	if got := manifest.Text(h.served("Zone", "a"), "metadata.labels.wing"); got != "east" {
		t.Errorf("got the label %q, want east", got)
	}
}

func TestABadObjectKeepsItsLastVersionWhileTheRestGoLive(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "parent: x") + zone("b", "")}).start()
	h.write("a.yaml", zone("a", "parnet: y")+zone("b", "parent: a")+zone("c", "oops: 1"))
	h.await("a@1<x b@2<a", "a.yaml:6: Zone a: spec.parnet")

	h.stop()
	h.start().want("a@1<x b@2<a", "spec.parnet")

	h.write("a.yaml", zone("a", "parent: z"))
	h.await("a@2<z", "")
}

func TestAFileThatCannotBeUnderstoodDeletesNothing(t *testing.T) {
	for name, spoil := range map[string]func(*household){
		"syntax":        func(h *household) { h.write("up/a.yaml", "{{") },
		"encoding":      func(h *household) { h.write("up/a.yaml", "\x00\x00\x00") },
		"misspelt kind": func(h *household) { h.write("up/a.yaml", object("Zoen", "a", "")) },
		"misspelt name": func(h *household) { h.write("up/a.yaml", zone("A", "")) },
		"broken link": func(h *household) {
			h.must(os.Remove(h.path("up/a.yaml")))
			h.must(os.Symlink("nowhere", h.path("up/a.yaml")))
		},
		"broken link to a folder": func(h *household) {
			h.must(os.RemoveAll(h.path("up")))
			h.must(os.Symlink("nowhere", h.path("up")))
		},
		"renamed and broken": func(h *household) {
			h.must(os.Remove(h.path("up/a.yaml")))
			h.write("up/renamed.yaml", "{{")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newHousehold(t, map[string]string{"up/a.yaml": zone("a", ""), "b.yaml": zone("b", "") + zone("c", "")}).start()
			h.stop()
			spoil(h)
			h.write("b.yaml", zone("b", ""))
			h.start().want("a@1 b@1", "/up")
			h.stop()
			h.start().want("a@1 b@1", "/up")
		})
	}
}

func TestADirectoryThatGoesAwayDeletesNothing(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "")}).start()
	h.must(os.Rename(h.options.Dir, h.options.Dir+".old"))
	h.await("a@1", "make an empty directory")
	h.must(os.Mkdir(h.options.Dir, 0o755))
	h.await("", "")
}

func TestADuplicateCannotReplaceWhatWorks(t *testing.T) {
	h := newHousehold(t, map[string]string{"zones.yaml": zone("a", "parent: x")}).start()
	h.write("old copy.yaml", zone("a", "parent: stale"))
	h.await("a@1<x", "a duplicate")
}

func TestOnlyTheEditThatClosesACycleIsTakenBack(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "") + zone("b", "parent: a")}).start()
	h.write("a.yaml", zone("a", "parent: b")+zone("b", "parent: a, excluded: true")+zone("c", "parent: missing"))
	h.await("a@1 b@2<a c@1<missing", "a.yaml:6: Zone a: spec.parent: a cycle")
}

func TestPastALimitTheNewcomersWait(t *testing.T) {
	var satellites strings.Builder
	for i := range manifest.MaxSatellites {
		satellites.WriteString(object("Satellite", fmt.Sprint("s", i), "zone: a, paired: {}"))
	}
	h := newHousehold(t, map[string]string{"s.yaml": satellites.String()}).start()
	h.write("more.yaml", object("Satellite", "another", "zone: a, paired: {}"))
	h.await("", "Satellite another: there are 65 satellites")
	if got := len(h.last.GetObjects()); got != manifest.MaxSatellites+1 || h.served("Satellite", "another") != nil {
		t.Errorf("got %d objects, want the Household and the first 64 satellites", got)
	}
}

func TestStateThatIsDamagedOrAnotherDirectorysIsIgnored(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "")}).start()
	h.stop()
	h.options.Dir = filepath.Join(t.TempDir(), "other")
	h.start().want("", "")
	h.stop()
	h.must(os.WriteFile(h.options.StateFile, []byte(`{"Dir":`), 0o600))
	h.write("b.yaml", zone("b", ""))
	h.start().want("b@1", "")
}

func TestDefaultsStandInUntilAFileTakesTheirNameOrJob(t *testing.T) {
	engine := func(name, model string) string {
		return object("InferenceEngine", name, "role: recognition, hosted: {runtime: moonshine, model: "+model+"}")
	}
	for _, c := range []struct{ file, want string }{
		{"", "recognition=builtin"},
		{engine("recognition", "mine"), "recognition=mine"},
		{engine("ears", "mine"), "ears=mine"},
		{engine("ears", "mine") + object("Household", "home", "engines: {recognition: recognition}"), "ears=mine recognition=builtin"},
		{object("InferenceEngine", "chat", "role: language, hosted: {runtime: llama-server, model: mine}"), "chat=mine recognition=builtin"},
	} {
		h := newHousehold(t, map[string]string{"a.yaml": c.file})
		h.options.Defaults = declared(t, engine("recognition", "builtin"))
		var engines []string
		for _, object := range h.start().last.GetObjects()[1:] {
			engines = append(engines, object.GetName()+"="+manifest.Text(object, "spec.hosted.model"))
		}
		if got := strings.Join(engines, " "); got != c.want {
			t.Errorf("with\n%sgot %q, want %q", c.file, got, c.want)
		}
	}
}

func useAddress(url string) func(*v1.Household) {
	return func(household *v1.Household) {
		household.Spec.HomeAssistant.URL, household.Spec.Engines.Language = url, "from-flag"
	}
}

func TestTheOverrideWinsOverTheFileAndMustBeValid(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": object("Household", "home", "displayName: Ours, homeAssistant: {url: 'http://file'}")})
	h.options.Override = useAddress("http://flag")
	served := h.start().served("Household", "home")
	if got := manifest.Text(served, "spec.displayName") + " " + manifest.Text(served, "spec.homeAssistant.url"); got != "Ours http://flag" {
		t.Errorf("got %q", got)
	}
	h.options.Override = useAddress("ha:8123")
	if _, err := directory.New(h.options); err == nil || !strings.Contains(err.Error(), "http://homeassistant.local:8123") {
		t.Errorf("got %v, want an error that shows a good address", err)
	}
}

func TestWatchersLearnNewRoutes(t *testing.T) {
	h := newHousehold(t, nil)
	h.options.Routes = &latest.Value[[]*resourcesv1.EngineRoute]{}
	h.start().options.Routes.Set([]*resourcesv1.EngineRoute{{Name: "voice"}})
	if h.next(); len(h.last.GetRoutes()) != 1 || len(h.last.GetObjects()) != 1 {
		t.Errorf("got %v, want the route beside the Household", h.last)
	}
}

func TestOnlyHomeReportsAndNoVerdictReachesAFile(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "")}).start()
	report := &resourcesv1.ReportRequest{Verdicts: []*resourcesv1.Verdict{{Kind: "Zone", Name: "a", Generation: 1, Ready: true}}}
	_, err := h.client.Report(t.Context(), report)
	h.must(err)
	if got := h.read("a.yaml"); got != zone("a", "") {
		t.Errorf("the file became\n%s", got)
	}
	if _, err := h.dial(pki.CLI).Report(t.Context(), report); status.Code(err) != codes.PermissionDenied {
		t.Errorf("the CLI's report got %v, want a refusal", err)
	}
	if _, err := h.dial(pki.Satellite).Apply(t.Context(), &resourcesv1.ApplyRequest{}); status.Code(err) != codes.PermissionDenied {
		t.Errorf("a satellite's apply got %v, want a refusal", err)
	}
}
