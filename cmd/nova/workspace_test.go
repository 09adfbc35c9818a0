package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"
	"sigs.k8s.io/yaml"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/host"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// editor uses the workspace of a running demo house.
type editor struct {
	owner
	workspacev1.WorkspaceServiceClient
	running *host.Host
}

func newEditor(t *testing.T) editor {
	t.Helper()
	o, running := ownerOfDemoHouse(t)
	return editor{o, workspacev1.NewWorkspaceServiceClient(running.Home), running}
}

func (e editor) must(err error) {
	e.t.Helper()
	if err != nil {
		e.t.Fatal(err)
	}
}

func (e editor) path(name string) string { return filepath.Join(e.data, "manifests", name) }

func (e editor) write(name, text string) {
	e.t.Helper()
	e.must(os.MkdirAll(e.path(""), 0o755))
	e.must(os.WriteFile(e.path(name), []byte(text), 0o644))
}

func (e editor) read(name string) string {
	e.t.Helper()
	text, err := os.ReadFile(e.path(name))
	e.must(err)
	return string(text)
}

// resource is nil when none is listed.
func (e editor) resource(kind, name string) *workspacev1.Resource {
	e.t.Helper()
	listed, err := e.ListResources(e.t.Context(), &workspacev1.ListResourcesRequest{})
	e.must(err)
	for _, resource := range listed.GetResources() {
		if resource.GetKind() == kind && resource.GetName() == name {
			return resource
		}
	}
	return nil
}

// edit replaces the spec of the version that is listed now.
func (e editor) edit(kind, name, spec string) *workspacev1.Edit {
	e.t.Helper()
	edit := &workspacev1.Edit{Kind: kind, Name: name, Version: e.resource(kind, name).GetVersion(), Spec: &structpb.Struct{}}
	encoded, err := yaml.YAMLToJSON([]byte("{" + spec + "}"))
	e.must(err)
	e.must(edit.GetSpec().UnmarshalJSON(encoded))
	return edit
}

func (e editor) removal(kind, name string) *workspacev1.Edit {
	return &workspacev1.Edit{Kind: kind, Name: name, Version: e.resource(kind, name).GetVersion(), Remove: true}
}

// save returns the consequences or the problems, one a line.
func (e editor) save(edits ...*workspacev1.Edit) string {
	e.t.Helper()
	response, err := e.Save(e.t.Context(), &workspacev1.SaveRequest{Edits: edits})
	e.must(err)
	var lines []string
	for _, consequence := range response.GetPlan().GetConsequences() {
		lines = append(lines, consequence.GetText())
	}
	for _, problem := range response.GetProblems() {
		lines = append(lines, manifest.Describe(problem))
	}
	return strings.Join(lines, "\n")
}

func (e editor) conflicts(edits ...*workspacev1.Edit) {
	e.t.Helper()
	for _, dryRun := range []bool{true, false} {
		if _, err := e.Save(e.t.Context(), &workspacev1.SaveRequest{Edits: edits, DryRun: dryRun}); status.Code(err) != codes.Aborted {
			e.t.Errorf("got %v, want a conflict", err)
		}
	}
}

func wantText(t *testing.T, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("got\n%s\nwant %q in it", got, want)
		}
	}
}

func heldBy(resource *workspacev1.Resource, field string) *workspacev1.Hold {
	for _, hold := range resource.GetHolds() {
		if hold.GetField() == field {
			return hold
		}
	}
	return nil
}

func TestASaveEditsTheFileItselfAndIsLiveAtOnce(t *testing.T) {
	e := newEditor(t)
	const profile = "# Ours.\n\napiVersion: nova.home.arpa/v1\nkind: VoiceProfile\n\nmetadata:\n    name: default\n\nspec:\n    pronouns: it/its   # agreed at dinner\n"
	e.write("voice.yaml", profile)
	if got := e.resource("VoiceProfile", "default"); len(got.GetSpec().GetFields()) != 1 || got.GetFile() != "voice.yaml" {
		t.Fatalf("got %v, want the spec as written", got)
	}
	wantText(t, e.save(e.edit("VoiceProfile", "default", "pronouns: it/its, assistantName: Juno, followUpSeconds: 10")), "answers to “Juno”")
	if got, want := e.read("voice.yaml"), profile+"    assistantName: Juno\n"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}

	if got := e.resource("Device", "light.floor-lamp"); got.GetVersion() != "" || got.GetInherited().AsMap()["zone"] != "living-room" || !slices.Contains(got.GetCapabilities(), "brightness") {
		t.Errorf("got %v, want the import", got)
	}
	wantText(t, e.save(e.edit("Zone", "nook", "parent: floor-upstairs"), e.edit("Device", "light.floor-lamp", "zone: nook")),
		"Nook gains Floor Lamp.", "Upstairs gains Floor Lamp.", "Living Room loses Floor Lamp.")
	if got := e.resource("Device", "light.floor-lamp"); got.GetSpec().AsMap()["zone"] != "nook" || got.GetInherited().AsMap()["zone"] != "living-room" || !got.GetVerdict().GetReady() {
		t.Errorf("got %v, want it moved and judged, with Home Assistant's area beneath", got)
	}
	wantText(t, e.save(e.removal("Zone", "nook")), `Device light.floor-lamp would not work as written: spec.zone is "nook"`)
	if got := e.resource("Zone", "nook"); got != nil {
		t.Errorf("got %v after its removal", got)
	}
}

func TestAConcurrentEditIsAConflict(t *testing.T) {
	e := newEditor(t)
	first, second := e.edit("Zone", "hall", "aliases: [lobby]"), e.edit("Zone", "hall", "aliases: [foyer]")
	e.save(first)
	e.conflicts(e.edit("Zone", "innocent", ""), second)
	if got := e.read("zones.yaml"); !strings.Contains(got, "lobby") || strings.Contains(got, "innocent") {
		t.Errorf("the second browser wrote\n%s", got)
	}
	for _, saved := range []string{manifestOf("Zone", "hall", "aliases: [porch]"), manifestOf("Zone", "hall", "alias: [typo]"), ""} {
		edit, removal := e.edit("Zone", "hall", "excluded: true"), e.removal("Zone", "hall")
		e.write("zones.yaml", saved)
		e.conflicts(edit)
		if e.conflicts(removal); e.read("zones.yaml") != saved {
			t.Errorf("got\n%s\nwant what the text editor saved:\n%s", e.read("zones.yaml"), saved)
		}
	}

	e.write("typo.yaml", manifestOf("Zone", "study", "alias: [den]"))
	wantText(t, e.save(e.edit("Zone", "study", "excluded: true")), "is declared in typo.yaml with a mistake")

	e.write("zones.yaml", manifestOf("Zone", "hall", ""))
	edit := e.edit("Zone", "hall", "excluded: true")
	e.write("zones.yaml", "# New.\n"+manifestOf("Zone", "hall", "")+manifestOf("Zone", "shed", ""))
	e.save(edit)
	wantText(t, e.read("zones.yaml"), "# New.", "name: shed", "excluded: true")
}

func TestProtectedFieldsAreLockedAndGitIsNamed(t *testing.T) {
	e := newEditor(t)
	e.write("house.yaml", manifestOf("Satellite", "attic", "zone: hall, node: {name: a}")+manifestOf("Zone", "hall", ""))
	e.write("loose.yaml", manifestOf("Zone", "shed", ""))
	for _, arguments := range [][]string{{"init", "-q"}, {"add", "house.yaml"}} {
		e.must(exec.CommandContext(t.Context(), "git", append([]string{"-C", e.path("")}, arguments...)...).Run())
	}
	if hold := heldBy(e.resource("Zone", "hall"), "spec"); hold.GetManager() != "git" || hold.GetLocked() || heldBy(e.resource("Zone", "shed"), "spec") != nil {
		t.Errorf("got %v, want git to hold the tracked file alone", hold)
	}
	wantText(t, e.save(e.edit("Zone", "hall", "aliases: [lobby]")), "written to house.yaml, which git tracks")

	for _, field := range [][3]string{{"Satellite", "attic", "spec.node"}, {"Household", "home", "spec.homeAssistant.url"}, {"Household", "home", "spec.cluster"}} {
		if !heldBy(e.resource(field[0], field[1]), field[2]).GetLocked() {
			t.Errorf("%v is not locked", field)
		}
	}
	wantText(t, e.save(e.edit("Satellite", "attic", "zone: hall, node: {name: b}")), "spec.node.name: cannot be changed")
	wantText(t, e.save(e.edit("Panel", "wall", "node: {name: b}")), "spec.node: cannot be changed")
	wantText(t, e.save(e.removal("Satellite", "attic")), "cannot be removed")
	wantText(t, e.save(e.edit("Household", "home", "homeAssistant: {url: 'http://other.home.arpa'}")), "spec.homeAssistant.url: cannot be changed")
	e.save(e.edit("Household", "home", "displayName: Ours"))
	if got := e.read("household.yaml"); !strings.HasSuffix(got, "spec:\n  displayName: Ours\n") {
		t.Errorf("got\n%s\nwant neither defaults nor the command line's address", got)
	}
	wantText(t, e.save(e.removal("Household", "home")), "cannot be removed")
}

func TestOnlyAnOwnerChangesPeopleAndApps(t *testing.T) {
	e := newEditor(t)
	sam := manifestOf("Person", "sam", "displayName: Sam")
	e.write("people.yaml", sam)
	credentials, err := pki.Open(host.TLSDir(e.data, pki.Dashboard))
	e.must(err)
	conn, err := rpc.Dial(e.running.Addresses.Home, credentials, pki.Home)
	e.must(err)
	defer conn.Close()
	page := workspacev1.NewWorkspaceServiceClient(conn)
	adult := rpc.ForVisitor(t.Context(), &accessv1.Visitor{Person: "sam", Rights: accessv1.Role_ROLE_ADULT.Rights()})

	for _, edit := range []*workspacev1.Edit{e.edit("Person", "sam", "displayName: Boss"), e.removal("Person", "sam"), e.edit("App", "photos", "url: 'https://photos.home.arpa'")} {
		if _, err := page.Save(adult, &workspacev1.SaveRequest{Edits: []*workspacev1.Edit{edit}}); status.Code(err) != codes.PermissionDenied {
			t.Errorf("saving %v: got %v, want a refusal", edit, err)
		}
	}
	shed := manifestOf("Zone", "shed", "")
	_, err = page.Import(adult, &workspacev1.ImportRequest{Content: []byte(shed + manifestOf("Person", "sam", "displayName: Boss"))})
	if status.Code(err) != codes.PermissionDenied || e.resource("Zone", "shed") != nil || e.read("people.yaml") != sam {
		t.Errorf("got %v, want the import refused whole", err)
	}
	if _, err = page.Import(adult, &workspacev1.ImportRequest{Content: []byte(shed + sam)}); err != nil || e.resource("Zone", "shed") == nil {
		t.Errorf("got %v for a file that leaves Sam as they are", err)
	}
	listed, err := page.ListResources(adult, &workspacev1.ListResourcesRequest{})
	e.must(err)
	if !slices.ContainsFunc(listed.GetResources(), func(r *workspacev1.Resource) bool { return r.GetName() == "sam" && heldBy(r, "spec").GetLocked() }) {
		t.Error("an adult sees Sam unlocked")
	}
	e.save(e.edit("Person", "sam", "displayName: Samuel"))
	wantText(t, e.read("people.yaml"), "Samuel")
}

func TestAnExportImportsAgainHoweverItWasSaved(t *testing.T) {
	from, to := newEditor(t), newEditor(t)
	from.save(
		from.edit("Zone", "cafe", "displayName: 'Café <b>', presets: [{name: 'On', settings: [{kind: light, capability: brightness, value: 40}]}]"),
		from.edit("Theme", "sage", "light: {accent: '#3d7a5c'}"), from.edit("Panel", "wall", "zone: cafe, theme: sage"), from.edit("Person", "sam", ""),
	)
	exported, err := from.Export(t.Context(), &workspacev1.ExportRequest{})
	from.must(err)
	text := exported.GetYaml()
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(text, "\n", "\r\n"))

	shown, err := to.Import(t.Context(), &workspacev1.ImportRequest{Content: []byte("\ufeff" + text), DryRun: true})
	if to.must(err); len(shown.GetProblems()) > 0 || to.resource("Zone", "cafe") != nil {
		t.Fatalf("a dry run got %v", shown)
	}
	to.save(to.edit("Theme", "sage", "radius: 4"))
	agreed := &workspacev1.ImportRequest{Content: []byte(wide), Digest: shown.GetPlan().GetDigest()}
	if _, err := to.Import(t.Context(), agreed); status.Code(err) != codes.Aborted {
		t.Errorf("got %v, want a plan that is out of date refused", err)
	}
	shown, err = to.Import(t.Context(), &workspacev1.ImportRequest{Content: []byte(text), DryRun: true})
	to.must(err)
	agreed.Digest = shown.GetPlan().GetDigest()
	_, err = to.Import(t.Context(), agreed)
	to.must(err)
	if again, err := to.Export(t.Context(), &workspacev1.ExportRequest{}); again.GetYaml() != text || !strings.Contains(text, "Café") {
		t.Errorf("got %v and\n%s\nwant\n%s", err, again.GetYaml(), text)
	}

	for content, want := range map[string]string{
		"":                                      "mine.yaml: holds no Nova manifests",
		"\x89PNG\x00":                           "mine.yaml: the file is not Unicode text",
		manifestOf("Zone", "a", "parent: nowt"): `mine.yaml:5: Zone a: spec.parent: the parent "nowt" is missing`,
		manifestOf("Panel", "a", "node: {name: b}"): "mine.yaml:5: Panel a: spec.node: cannot be changed",
	} {
		response, err := to.Import(t.Context(), &workspacev1.ImportRequest{Content: []byte(content), File: "mine.yaml"})
		if err != nil || len(response.GetProblems()) != 1 {
			t.Fatalf("got %v, %v for %q", response, err, content)
		}
		wantText(t, manifest.Describe(response.GetProblems()[0]), want)
	}
}

func TestAnAnsweredDoubtDoesNotComeBack(t *testing.T) {
	e := newEditor(t)
	e.save(e.edit("Device", "switch.freezer", "aliases: [icebox]"))
	doubts := func() map[string]*workspacev1.Doubt {
		response, err := e.ListDoubts(t.Context(), &workspacev1.ListDoubtsRequest{})
		e.must(err)
		byDevice := map[string]*workspacev1.Doubt{}
		for _, doubt := range response.GetDoubts() {
			byDevice[doubt.GetDevice()] = doubt
		}
		return byDevice
	}
	asked := doubts()
	if asked["switch.freezer"].GetZoneName() != "Kitchen" || asked["input-button.dinner-bell"] == nil || asked["light.floor-lamp"] != nil {
		t.Fatalf("got %v", asked)
	}
	wantText(t, e.save(asked["switch.coffee-maker"].GetAnswers()[1].GetEdit()), "“Turn everything off” now reaches Coffee Maker")
	wantText(t, e.save(asked["input-button.dinner-bell"].GetAnswers()[1].GetEdit()), "Dinner Bell no longer needs an adult's tap")
	var cautious []*workspacev1.Edit
	for _, doubt := range doubts() {
		cautious = append(cautious, doubt.GetAnswers()[0].GetEdit())
	}
	if e.save(cautious...); len(cautious) != len(asked)-2 || len(doubts()) > 0 {
		t.Errorf("answered %d of %d, and got %v", len(cautious)+2, len(asked), doubts())
	}
	wantText(t, e.read("devices.yaml"), "icebox")
}

func TestSchemasAndMachinesAreDescribed(t *testing.T) {
	e := newEditor(t)
	schemas, err := e.ListSchemas(t.Context(), &workspacev1.ListSchemasRequest{})
	e.must(err)
	for _, kind := range v1.HouseholdKinds() {
		if schemas.GetSpecs()[kind].GetFields()["properties"] == nil {
			t.Errorf("%s has no schema", kind)
		}
	}
	wantText(t, e.save(e.edit("TTSEngine", "mine", "hosted: {runtime: piper, model: m}")), "TTSEngine mine starts on the CPU.", "Nova uses mine for synthesis")
	machines, err := e.GetMachines(t.Context(), &workspacev1.GetMachinesRequest{})
	e.must(err)
	if engines := machines.GetEngines(); len(engines) != 1 || !engines[0].GetActive() || engines[0].GetAnswering() || engines[0].GetProblem() == "" {
		t.Errorf("got %v, want one engine that is switched off", engines)
	}
	if hosts := machines.GetHosts(); len(hosts) != 1 || hosts[0].GetMemory().GetUsedMib() == 0 || hosts[0].GetDisk().GetTotalMib() == 0 || hosts[0].Load == nil {
		t.Errorf("got %v, want this host's figures", hosts)
	}
}

func TestAPlanSaysWhichWorkspaceEditsAFileWouldRevert(t *testing.T) {
	e := newEditor(t)
	file := manifestOf("Zone", "study", "aliases: [den], excluded: true") + manifestOf("Zone", "shed", "")
	e.succeeds("created", file, "apply", "-f", "-")
	e.save(e.edit("Zone", "study", "aliases: [den, library]"), e.removal("Zone", "shed"))
	before := e.read("zones.yaml")

	wantText(t, e.succeeds("1 to create, 1 to change, 0 unchanged", file, "apply", "--dry-run", "-f", "-"),
		`spec.aliases: ["den","library"] → ["den"]`, "spec.excluded: unset → true",
		"warning: This reverts what was set in the workspace for Zone study: spec.aliases[library] and spec.excluded.",
		"warning: This brings back Zone shed", "note: Broad commands to Upstairs no longer reach")
	if out := e.succeeds("changed", manifestOf("Zone", "study", "aliases: [library, snug]"), "apply", "--dry-run", "--json", "-f", "-"); strings.Contains(out, "revert") || !json.Valid([]byte(out)) {
		t.Errorf("got\n%s\nfor a file that keeps the workspace's alias", out)
	}
	e.fails("stdin:5: Panel p: spec.node: cannot be changed", manifestOf("Panel", "p", "node: {name: a}"), "apply", "--dry-run", "-f", "-")
	if got := e.read("zones.yaml"); got != before {
		t.Errorf("a plan wrote\n%s", got)
	}

	e.succeeds("changed", file, "apply", "-f", "-")
	if out := e.succeeds("1 to change", manifestOf("Zone", "study", ""), "apply", "--dry-run", "-f", "-"); strings.Contains(out, "revert") {
		t.Errorf("got\n%s\nthough the workspace's edits are gone already", out)
	}
}

func TestNovaAsksWhichExactlyWhereAPlanWarnedOfAmbiguity(t *testing.T) {
	for name, c := range map[string]struct {
		edits           [][2]string
		warns, asksHere bool
	}{
		"one room":          {[][2]string{{"light.reading-lamp", "Glow Worm"}, {"light.shelf-strip", "glow-worms"}}, true, true},
		"two rooms":         {[][2]string{{"light.reading-lamp", "Glow Worm"}, {"light.hall-ceiling", "Glow Worm"}}, false, false},
		"a lamp and a lock": {[][2]string{{"light.reading-lamp", "Glow Worm"}, {"lock.front-door", "Glow Worm"}}, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t)
			var edits []*workspacev1.Edit
			for _, edit := range c.edits {
				edits = append(edits, e.edit("Device", edit[0], "aliases: ["+edit[1]+"]"))
			}
			said := e.save(edits...)
			e.must(e.running.Settle(t.Context()))
			reply, _ := e.run("", "say", "--zone", "living-room", "turn on the glow worm")
			if strings.Contains(said, "becomes ambiguous") != c.warns || strings.Contains(reply, "?") != c.asksHere || reply == "" {
				t.Errorf("the plan said %q, and Nova %q", said, reply)
			}
		})
	}
}
