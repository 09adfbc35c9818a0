package manifest_test

import (
	"encoding/json"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func rewrite(t *testing.T, text string, changes ...string) string {
	t.Helper()
	result, err := manifest.Rewrite([]byte(text), mustRead(t, documents(changes...)).Entries)
	if err != nil {
		t.Fatal(err)
	}
	return string(result)
}

func TestRewriteKeepsCommentsOrderAndOtherDocuments(t *testing.T) {
	const (
		head = "# Upstairs\n\napiVersion:   v1\nkind: Namespace\n\nmetadata: {name:   nova}\n"
		tail = "---\napiVersion: nova.home.arpa/v1\nkind: Zone\nmetadata:\n     name: loft   # cold"
	)
	before := head + `--- # The study
# Where we work.
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: study
  namespace: nova
spec:
  excluded: true
  # The children's words.
  aliases:
    - den # since 2019
    - office
  displayName: "Study" # on the door
`
	got := rewrite(t, before+tail, object("Zone", "study", "{displayName: 'On', aliases: [library, den], parent: loft}"), object("Zone", "hall", "{}"))
	want := head + `---
# The study
# Where we work.
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: study
  namespace: nova
spec:
  # The children's words.
  aliases:
    - library
    - den # since 2019
  displayName: "On" # on the door
  parent: loft
` + tail + "\n---\n" + object("Zone", "hall", "{}")
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRewriteKeepsAFilesForm(t *testing.T) {
	change := object("Zone", "cafe", "{parent: a}")
	if got := rewrite(t, strings.ReplaceAll(object("Zone", "cafe", "{}"), "\n", "\r\n"), change); strings.Count(got, "\n") != strings.Count(got, "\r\n") {
		t.Errorf("got %q, want CRLF throughout", got)
	}
	if got := rewrite(t, `{"apiVersion":"nova.home.arpa/v1","kind":"Zone","metadata":{"name":"cafe"}}`, change); !json.Valid([]byte(got)) || !strings.Contains(got, `"parent": "a"`) {
		t.Errorf("got %s, want JSON with the parent", got)
	}
	if got := rewrite(t, exported, change); !strings.Contains(got, "attic-gpu-0") || !strings.Contains(got, "parent: a") || strings.Contains(got, "status") {
		t.Errorf("got\n%s\nwant the list, with the parent and without that zone's status", got)
	}
}

func TestRewriteRefusesToChangeAnotherObjectThroughAnAnchor(t *testing.T) {
	const shared = "apiVersion: nova.home.arpa/v1\nkind: ZoneList\nitems:\n- {metadata: {name: a}, spec: &both {excluded: true}}\n- {metadata: {name: b}, spec: *both}\n"
	if _, err := manifest.Rewrite([]byte(shared), mustRead(t, object("Zone", "a", "{}")).Entries); err == nil {
		t.Error("got no error, though b would have changed too")
	}
}

func TestAnyNameSurvivesPrintingAndRewriting(t *testing.T) {
	awkward := rapid.SampledFrom([]string{"on", "No", "y", "~", "null", "010", "1e3", "0o7", "1_000", "12:30", "2026-01-05", "a: b", "# c", "a\n---\nb", "*a", "<<", "=", " a ", "\ta\n", "a\r\nb"})
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.OneOf(awkward, rapid.StringN(1, 20, -1)).Draw(r, "name")
		wire, err := manifest.Object(&v1.Zone{ObjectMeta: metav1.ObjectMeta{Name: "a"}, Spec: v1.ZoneSpec{DisplayName: name, Aliases: []string{name}}})
		if err != nil {
			r.Fatal(err)
		}
		var printed strings.Builder
		if err := manifest.Print(&printed, []*resourcesv1.Object{wire}); err != nil {
			r.Fatal(err)
		}
		set, problems := read(printed.String())
		if asJSON(set) != string(wire.GetJson()) {
			r.Fatalf("printed\n%s\nand read back %s %s", &printed, asJSON(set), describe(problems))
		}
		if _, err := manifest.Rewrite([]byte(object("Zone", "a", "{displayName: b, aliases: [c]}")), set.Entries); err != nil {
			r.Fatal(err)
		}
	})
}

func TestRewriteKeepsBlankLinesIndentationAndPadding(t *testing.T) {
	const before = `apiVersion: nova.home.arpa/v1
kind: Zone
metadata: { name: study }

spec:
  displayName:   Study    # on the door

  excluded: true

  aliases:
  - den

  presets:
  # For films.
  - name: Evening
    settings:
    - {kind: light, capability: brightness, value: 30} # any less flickers

`
	got := rewrite(t, before, object("Zone", "study", "{displayName: Study, aliases: [den, snug], presets: [{name: Evening, settings: [{kind: light, capability: brightness, value: 40}]}]}"))
	if want := strings.NewReplacer("  excluded: true\n\n", "", "- den\n", "- den\n  - snug\n", "30", "40").Replace(before); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestRewriteTakesBlankLinesInsideATextForPartOfIt(t *testing.T) {
	const before = "apiVersion: nova.home.arpa/v1\nkind: VoiceProfile\nmetadata: {name: default}\nspec:\n  style: |\n    Brief.\n\n    Kind.\n"
	if got := rewrite(t, before, object("VoiceProfile", "default", `{style: "Brief.\nKind.\n"}`)); !strings.Contains(got, `"Brief.\nKind.\n"`) {
		t.Errorf("got\n%s", got)
	}
}

func TestRewriteRemovesOneObjectAndNothingElse(t *testing.T) {
	a, b := object("Zone", "a", "{}"), object("Zone", "b", "{}")
	const list = "apiVersion: nova.home.arpa/v1\nkind: ZoneList\nitems:\n"
	const inJSON = `{"apiVersion":"nova.home.arpa/v1","kind":"Zone","metadata":{"name":"a"}}`
	for before, want := range map[string]string{
		"# Our zones.\n\n# Only a.\n" + a + "---\n# Only b.\n" + b: "# Our zones.\n\n---\n# Only b.\n" + b,
		b + "---\n" + a: b,
		list + "- metadata: {name: a}\n- metadata: {name: b} # stays\n": list + "- metadata: {name: b} # stays\n",
		inJSON: "",
		`{"apiVersion":"v1","kind":"List","items":[` + inJSON + `]}` + "\n": "{\n  \"apiVersion\": \"v1\",\n  \"items\": [],\n  \"kind\": \"List\"\n}\n",
	} {
		got, err := manifest.Rewrite([]byte(before), []manifest.Entry{{Key: manifest.Key{Kind: "Zone", Name: "a"}}})
		if err != nil || string(got) != want {
			t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
		}
	}
}

func TestRewriteKeepsEachCommentWithItsItem(t *testing.T) {
	const (
		head    = "apiVersion: nova.home.arpa/v1\nkind: Zone\nmetadata: {name: study}\nspec:\n"
		dim     = "{kind: light, capability: brightness, value: 30}"
		evening = "  presets:\n    # For films.\n    - name: Evening\n      settings:\n        - " + dim + " # any less flickers\n"
	)
	for name, c := range map[string]struct{ before, spec, want string }{
		"a renamed preset": {evening, "{presets: [{name: Film, settings: [" + dim + "]}]}", strings.Replace(evening, "Evening", "Film", 1)},
		"another preset in its place": {
			evening, "{presets: [{name: Work, settings: [{kind: light, capability: brightness, value: 90}]}]}",
			"  presets:\n    - name: Work\n      settings:\n        - kind: light\n          capability: brightness\n          value: 90\n",
		},
		"a note below the last field": {
			"  parent: loft\n  excluded: true # for now\n  # aliases: [den]\n", "{parent: loft}", "  parent: loft\n  # aliases: [den]\n",
		},
		"a note below the only field": {"  excluded: true\n  # aliases: [den]\n", "{parent: loft}", "  parent: loft\n  # aliases: [den]\n"},
		"a note below the last item": {
			"  aliases:\n    - den\n    - snug\n    # - office\n", "{aliases: [den]}", "  aliases:\n    - den\n    # - office\n",
		},
		"a note beside a list that is emptied": {"  aliases: # few\n    - den\n  parent: loft\n", "{aliases: [], parent: loft}", "  aliases: [] # few\n  parent: loft\n"},
		"a note beside an empty list":          {"  aliases: [] # none yet\n  parent: loft\n", "{aliases: [den], parent: loft}", "  aliases: # none yet\n    - den\n  parent: loft\n"},
	} {
		if got := rewrite(t, head+c.before, object("Zone", "study", c.spec)); got != head+c.want {
			t.Errorf("%s: got\n%s\nwant\n%s", name, got, head+c.want)
		}
	}
	if got := rewrite(t, head+"  excluded: true\n  # aliases: [den]\n", object("Zone", "study", "{}")); !strings.Contains(got, "# aliases: [den]") {
		t.Errorf("an emptied spec lost its note:\n%s", got)
	}
}
