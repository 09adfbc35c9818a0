package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/simhouse"
)

// owner runs commands against one data directory.
type owner struct {
	t    *testing.T
	data string
}

// run gives the command its input, and returns what it printed on standard output.
func (o owner) run(input string, args ...string) (string, error) {
	var out strings.Builder
	root := newRootCommand()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetIn(strings.NewReader(input))
	root.SetOut(&out)
	root.SetErr(o.t.Output())
	root.SetArgs(append(args, "--data", o.data))
	err := root.ExecuteContext(o.t.Context())
	return out.String(), err
}

func (o owner) succeeds(want, input string, args ...string) string {
	o.t.Helper()
	out, err := o.run(input, args...)
	if err != nil || !strings.Contains(out, want) {
		o.t.Fatalf("nova %v: got %v and\n%s\nwant success and %q", args, err, out, want)
	}
	return out
}

func (o owner) fails(want, input string, args ...string) string {
	o.t.Helper()
	out, err := o.run(input, args...)
	if err == nil || !strings.Contains(out+err.Error(), want) {
		o.t.Fatalf("nova %v: got %v and\n%s\nwant failure and %q", args, err, out, want)
	}
	return out
}

func ownerOfDemoHouse(t *testing.T) (owner, *host.Host) {
	t.Helper()
	options := host.Options{DataDir: t.TempDir(), NoSpeech: true}
	stop, err := options.Simulate(simhouse.New(simhouse.Demo()))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stop)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	running, err := host.Start(ctx, options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = running.Close() })
	if err := running.Settle(ctx); err != nil {
		t.Fatal(err)
	}
	return owner{t, options.DataDir}, running
}

func manifestOf(kind, name, spec string) string {
	return "---\napiVersion: nova.home.arpa/v1\nkind: " + kind + "\nmetadata: {name: " + name + "}\nspec: {" + spec + "}\n"
}

func TestValidateJudgesFilesAndInputTogetherWithNoNovaRunning(t *testing.T) {
	o := owner{t, t.TempDir()}
	floors := filepath.Join(t.TempDir(), "floors, all.yaml")
	if err := os.WriteFile(floors, []byte(manifestOf("Zone", "attic", "")), 0o644); err != nil {
		t.Fatal(err)
	}
	nook := manifestOf("Zone", "nook", "parent: attic")
	o.succeeds("2 objects, no problems", nook, "validate", "-f", floors, "-f", "-")
	o.succeeds(`"problems": []`, "", "validate", "-f", floors, "--json")
	o.fails(`stdin:5: Zone nook: spec.parent: the parent "attic" is missing`, nook, "validate", "-f", "-")
	o.fails("no Nova manifests found", "", "validate", "-f", t.TempDir())
	o.fails("filename", "", "validate")
	o.fails("start one with nova up", nook, "apply", "-f", "-")

	var result struct{ Problems []*resourcesv1.Problem }
	out := o.fails("1 problem", manifestOf("Zone", "nook", "alias: [den]"), "validate", "-f", "-", "--json")
	if err := json.Unmarshal([]byte(out), &result); err != nil || len(result.Problems) != 1 {
		t.Fatalf("got %v for\n%s", err, out)
	}
	if got, want := manifest.Describe(result.Problems[0]), `stdin:5: Zone nook: spec.alias: unknown field; did you mean "aliases"?`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAnAppliedZoneGoesLiveUnderAnImportedParent(t *testing.T) {
	o, running := ownerOfDemoHouse(t)
	nook := manifestOf("Zone", "nook", "displayName: Reading nook, parent: floor-upstairs")
	o.succeeds("no problems", nook, "validate", "-f", "-")
	o.fails(`did you mean "floor-upstairs"?`, strings.Replace(nook, "floor-", "", 1), "apply", "-f", "-")
	o.fails("stdin:10: Satellite s: spec.node: cannot be changed", nook+manifestOf("Satellite", "s", "zone: hall, node: {name: a}"), "apply", "-f", "-")
	o.succeeds("Zone nook would be created", nook, "apply", "-f", "-", "--dry-run")
	o.succeeds("Zone nook created\n", nook, "apply", "-f", "-")

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for view := range running.View().All(ctx) {
		if view.FindZone("reading nook").GetParent() == "floor-upstairs" {
			return
		}
	}
	t.Error("the zone never answered to its name")
}

func TestAnExportAppliesAgainUnchanged(t *testing.T) {
	o, _ := ownerOfDemoHouse(t)
	o.succeeds("created", manifestOf("VoiceProfile", "default", "pronouns: it/its"), "apply", "-f", "-")
	for _, args := range [][]string{{"export"}, {"export", "--json"}} {
		exported := o.succeeds("assistantName", "", args...)
		o.succeeds("Household home unchanged\nVoiceProfile default unchanged\n", exported, "apply", "-f", "-")
	}
}

func TestWhatIsDiscoveredValidatesWithNoNovaAndApplies(t *testing.T) {
	o, _ := ownerOfDemoHouse(t)
	offline := owner{t, t.TempDir()}
	discovered := o.succeeds("entity: light.kitchen_ceiling", "", "discover")
	if !strings.Contains(discovered, "#   sensor.freezer_plug_signal: ") {
		t.Errorf("no comment says why the diagnostic sensor is left out:\n%s", discovered)
	}
	offline.succeeds("no problems", discovered, "validate", "-f", "-")
	offline.succeeds("no problems", o.succeeds(`"leftOut"`, "", "discover", "--json"), "validate", "-f", "-")
	o.succeeds("Device light.kitchen-ceiling created", discovered, "apply", "-f", "-")
}

func TestDiscoveryStaysValidWhateverHomeAssistantCallsThings(t *testing.T) {
	var out strings.Builder
	err := printDiscovery(&out, &householdv1.DiscoverResponse{
		Objects: []*resourcesv1.Object{{Kind: "Zone", Name: "wordy", Json: []byte(`{"metadata":{"name":"wordy"},"spec":{"displayName":"` + strings.Repeat("x", 300) + `"}}`)}},
		LeftOut: []*householdv1.LeftOut{{SourceId: "light.a", Reason: "named\nkind: Zone\u2028spec: ["}},
	}, false)
	if err != nil || !strings.Contains(out.String(), "wordy: no manifest can hold its spec.displayName") {
		t.Fatalf("got %v and\n%s", err, &out)
	}
	owner{t, t.TempDir()}.succeeds("1 object, no problems", out.String(), "validate", "-f", "-")
}
