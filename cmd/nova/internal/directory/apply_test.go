package directory_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// apply returns the effects, or else the problems.
func (h *household) apply(objects []*resourcesv1.Object, dryRun bool) string {
	response, err := h.client.Apply(h.t.Context(), &resourcesv1.ApplyRequest{Objects: objects, DryRun: dryRun})
	if err != nil {
		return err.Error()
	}
	var effects []string
	for _, applied := range response.GetApplied() {
		effects = append(effects, applied.GetName()+" "+applied.GetEffect())
	}
	return strings.Join(effects, ", ") + describe(response.GetProblems())
}

// contents is everything in the directory, hidden files too.
func (h *household) contents() string {
	h.t.Helper()
	entries, err := os.ReadDir(h.options.Dir)
	h.must(err)
	var all strings.Builder
	for _, entry := range entries {
		all.WriteString(entry.Name() + ":\n" + h.read(entry.Name()))
	}
	return all.String()
}

func TestApplyWritesWhereAnObjectLivesAndDryRunWritesNothing(t *testing.T) {
	const note = "# Keep this.\n"
	h := newHousehold(t, map[string]string{"mine.yaml": note + zone("a", "excluded: true") + zone("b", "")}).start()
	h.must(os.Chmod(h.path("mine.yaml"), 0o600))
	sent, before := declared(t, zone("a", "parent: b")+zone("b", "")+zone("c", "")), h.contents()
	const effects = "a changed, b unchanged, c created"

	if got := h.apply(sent, true); got != effects || h.contents() != before {
		t.Fatalf("a dry run got %q and left\n%s", got, h.contents())
	}
	if got := h.apply(sent, false); got != effects || h.served("Zone", "c") == nil {
		t.Fatalf("got %q, want %q and c served at once", got, effects)
	}
	if got, want := h.contents(), "mine.yaml:\n"+note+zone("a", "parent: b")+zone("b", "")+"zones.yaml:\n"+zone("c", ""); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	if info, err := os.Stat(h.path("mine.yaml")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("got %v, %v; want the file's mode kept", info, err)
	}
	h.await("a@2<b b@1 c@1", "")
}

func TestApplyRefusesABadSetWhole(t *testing.T) {
	good := declared(t, object("Device", "lamp", ""))
	for want, bad := range map[string][]*resourcesv1.Object{
		"unknown field":           {{Kind: "Zone", Name: "c", Json: []byte(`{"metadata":{"name":"c"},"spec":{"oops":1}}`)}},
		"not a valid name":        {{Kind: "Zone", Name: "../c", Json: []byte(`{"metadata":{"name":"../c"}}`)}},
		"a duplicate":             good,
		"Zone a: spec.parent":     declared(t, zone("a", "parent: b")),
		"spec.homeAssistant.url":  declared(t, object("Household", "home", "homeAssistant: {url: 'http://other'}")),
		"spec.node":               declared(t, object("Satellite", "s", "zone: a, node: {name: attic}")),
		"declared in both":        declared(t, zone("twice", "excluded: true")),
		"zones.yaml: cannot be r": declared(t, zone("new", "")),
	} {
		h := newHousehold(t, map[string]string{
			"a.yaml": zone("a", "") + zone("b", "parent: a") + zone("twice", ""), "b.yaml": zone("twice", ""), "zones.yaml": "half: [typed",
		}).start()
		before := h.contents()
		if got := h.apply(append(good[:1:1], bad...), false); !strings.Contains(got, want) || h.contents() != before {
			t.Errorf("got %q, want %q and nothing written:\n%s", got, want, h.contents())
		}
	}
}

func TestApplyMendsABadObjectInItsFile(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "parent: x")}).start()
	h.write("a.yaml", zone("a", "parnet: x"))
	if got := h.apply(declared(t, zone("a", "parent: x")), false); got != "a changed" || h.read("a.yaml") != zone("a", "parent: x") {
		t.Errorf("got %q and\n%s", got, h.contents())
	}
}

func TestApplyWritesThroughALink(t *testing.T) {
	h := newHousehold(t, map[string]string{"../checkout/a.yaml": zone("a", ""), "empty.yaml": ""})
	h.must(os.Symlink(h.path("../checkout/a.yaml"), h.path("a.yaml")))
	h.start().apply(declared(t, zone("a", "parent: x")), false)
	if got := h.read("../checkout/a.yaml"); !strings.Contains(got, "parent: x") {
		t.Errorf("the link's target holds\n%s", got)
	}
}

func TestAFailedWriteChangesNoFile(t *testing.T) {
	// This name leaves no room for that of a temporary file beside it, whoever runs the test.
	long := strings.Repeat("z", 246) + ".yaml"
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", ""), long: zone("z", "")}).start()
	before := h.contents()
	if got := h.apply(declared(t, zone("a", "parent: x")+zone("z", "parent: x")), false); !strings.Contains(got, "write manifests") || h.contents() != before {
		t.Errorf("got %q and\n%s", got, h.contents())
	}
}

func TestAnExportAppliesAgainWithoutTheCommandLinesSettings(t *testing.T) {
	h := newHousehold(t, nil)
	h.options.Override = useAddress("http://flag")
	exported := h.start().last.GetObjects()
	if got := h.apply(exported, false); got != "home unchanged" {
		t.Fatalf("got %q", got)
	}
	edited := declared(t, object("Household", "home", "displayName: Ours, homeAssistant: {url: 'http://flag'}, engines: {language: from-flag}"))
	if got := h.apply(edited, false); got != "home changed" || strings.Contains(h.read("household.yaml"), "flag") {
		t.Fatalf("got %q and\n%s", got, h.contents())
	}
	if got := manifest.Text(h.served("Household", "home"), "spec.displayName"); got != "Ours" {
		t.Errorf("got the name %q, want Ours", got)
	}
}

func TestConcurrentAppliesLoseNothing(t *testing.T) {
	h := newHousehold(t, nil).start()
	var applying sync.WaitGroup
	for i := range 5 {
		sent := declared(t, zone(fmt.Sprint("z", i), ""))
		applying.Go(func() { h.apply(sent, false) })
	}
	applying.Wait()
	h.await("z0@1 z1@1 z2@1 z3@1 z4@1", "")
}

func TestTheWorkspacesEditsAreRememberedAcrossARestart(t *testing.T) {
	h := newHousehold(t, map[string]string{"a.yaml": zone("a", "") + zone("b", "")}).start()
	_, err := h.client.Apply(t.Context(), &resourcesv1.ApplyRequest{
		Objects: declared(t, zone("a", "excluded: true, displayName: A")), Removals: []*resourcesv1.Ref{{Kind: "Zone", Name: "b"}}, FromWorkspace: true,
	})
	h.must(err)
	h.stop()
	h.write("a.yaml", zone("a", "excluded: true, displayName: Another"))
	response, err := h.start().client.Apply(t.Context(), &resourcesv1.ApplyRequest{DryRun: true, Preview: true})
	h.must(err)
	preview := response.GetPreview()
	if edited, removed := preview.GetBefore()[1].GetEdited(), preview.GetRemovedInWorkspace(); fmt.Sprint(edited) != "[spec.excluded]" || len(removed) != 1 {
		t.Errorf("got the edits %q and the removals %v", edited, removed)
	}
}
