package manifest_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"nova.home.arpa/nova/internal/manifest"
)

const exported = `apiVersion: v1
items:
- apiVersion: nova.home.arpa/v1
  kind: Zone
  metadata:
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: |
        {"kind":"Zone"}
    creationTimestamp: "2026-01-05T10:00:00Z"
    generation: 3
    managedFields:
    - apiVersion: nova.home.arpa/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          .: {}
      manager: kubectl
      operation: Update
    name: cafe
    namespace: nova
    resourceVersion: "812"
    uid: 0b1c2d3e-0000-4000-8000-000000000000
  spec:
    displayName: Café 🍰
    excluded: true
  status:
    conditions: [{type: Ready, status: "True"}]
    fromANewerNova: 1
- apiVersion: nova.home.arpa/v1
  kind: Accelerator
  metadata: {name: attic-gpu-0}
- apiVersion: nova.home.arpa/v1
  kind: Device
  metadata: {name: lamp, namespace: nova}
  spec: {zone: cafe}
kind: List
metadata:
  resourceVersion: ""
`

func TestFilesAsPeopleSaveThemLoadAlike(t *testing.T) {
	zone, device := object("Zone", "cafe", "\n  displayName: Café 🍰\n  excluded: true"), object("Device", "lamp", "{zone: cafe}")
	clean := documents(zone, device)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	const (
		zoneJSON   = "{\n\t\"apiVersion\": \"nova.home.arpa\\/v1\", \"kind\": \"Zone\",\n\t\"metadata\": {\"name\": \"cafe\"}, \"spec\": {\"displayName\": \"Caf\\u00e9 \\ud83c\\udf70\", \"excluded\": true}}"
		deviceJSON = `{"apiVersion":"nova.home.arpa/v1","kind":"Device","metadata":{"name":"lamp"},"spec":{"zone":"cafe"}}`
	)
	want := asJSON(mustRead(t, clean))
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark": "\ufeff---\n" + clean,
		"UTF-16":          utf16,
		"no final break":  strings.TrimSpace(clean),
		"empty documents": "# Ours\n---\n\n---\n" + zone + "--- # lamps\n# none\n---\nnull\n---  \n" + device + "---",
		"end markers":     "%YAML 1.2\n---\n" + zone + "...\n" + device + "...\n",
		"yes for true":    strings.Replace(clean, "true", "yes", 1),
		"blank fields":    strings.Replace(clean, "  excluded", "  aliases:\n  parent: ~\n  excluded", 1),
		"JSON stream":     zoneJSON + "\n" + deviceJSON,
		"JSON list":       `{"apiVersion":"v1","kind":"List","items":[` + zoneJSON + "," + deviceJSON + "]}",
		"JSON in YAML":    documents(zone, deviceJSON),
		"kubectl get":     exported,
		"empty list":      documents(clean, "apiVersion: v1\nkind: List\nitems: []\n"),
		"merge key":       documents(object("Zone", "cafe", "\n  <<: {displayName: Café 🍰, excluded: false}\n  excluded: true"), device),
	} {
		t.Run(name, func(t *testing.T) {
			if got := asJSON(mustRead(t, text)); got != want {
				t.Errorf("got\n%s\nwant\n%s", got, want)
			}
		})
	}
}

func TestFoldersAreSearchedPastDroppingsAndLoops(t *testing.T) {
	const junk = "{{ not a manifest"
	dir := writeFiles(t, map[string]string{
		"a.yaml": object("Zone", "a", "{}"), "b.YML": object("Zone", "b", "{}"), "empty.yaml": "",
		"upstairs/c.json": `{"apiVersion":"nova.home.arpa/v1","kind":"Zone","metadata":{"name":"c"}}`,
		"a.yaml~":         junk, ".a.yaml.swp": junk, "#a.yaml#": junk, "._a.yaml": junk, "a.yaml.orig": junk,
		"kustomization.yaml": junk, ".github/ci.yml": junk, "README.md": junk,
	})
	elsewhere := writeFiles(t, map[string]string{"d.yaml": object("Zone", "d", "{}")})
	for link, target := range map[string]string{"upstairs/loop": dir, "z-linked": elsewhere, ".#a.yaml": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	set, problems := manifest.Load(dir, filepath.Join(dir, "a.yaml"))
	var names []string
	for _, entry := range set.Entries {
		names = append(names, entry.Name)
	}
	if want := []string{"a", "b", "c", "d"}; !slices.Equal(names, want) || len(problems) > 0 {
		t.Errorf("got %v, want %v\n%s", names, want, describe(problems))
	}
}

func TestAMissingPathIsAProblem(t *testing.T) {
	set, problems := manifest.Load(filepath.Join(t.TempDir(), "gone"))
	wantOne(t, problems, "gone: cannot be read: no such file", "check the path")
	if len(set.Unread) != 1 {
		t.Errorf("got unread %v, want the path", set.Unread)
	}
}

func TestOneBrokenDocumentHidesNoOther(t *testing.T) {
	set, problems := read(documents(object("Zone", "a", "[oops"), object("Zone", "b", "{}")))
	wantOne(t, problems, "not valid YAML")
	if len(set.Entries) != 1 || !slices.Equal(set.Unread, []string{"house.yaml"}) {
		t.Errorf("got entries %v and unread %v, want b and the file", set.Entries, set.Unread)
	}
}

func TestWhatOnlyAClusterNeedsIsSkippedWithANote(t *testing.T) {
	set := mustRead(t, documents(
		"apiVersion: v1\nkind: Namespace\nmetadata: {name: nova}\n",
		"apiVersion: v1\nkind: Secret\nmetadata: {name: home-assistant}\nstringData: {token: Hunter2}\n",
		object("Zone", "a", "{}"),
	))
	notes := describe(set.Notes)
	if len(set.Entries) != 1 || !strings.Contains(notes, ":1: Namespace nova: skipped") ||
		!strings.Contains(notes, "secrets/home-assistant/KEY") || strings.Contains(notes, "Hunter2") {
		t.Errorf("got %d entries and the notes\n%s", len(set.Entries), notes)
	}
}

func TestOversizeInputIsRefusedWithItsLimit(t *testing.T) {
	_, problems := read(strings.Repeat("#", manifest.MaxFileBytes+1))
	wantOne(t, problems, "32 MiB")
	_, problems = read(object("VoiceProfile", "default", "{settings: {a: "+strings.Repeat("x", manifest.MaxObjectBytes)+"}}"))
	wantOne(t, problems, "1 MiB")

	bomb, previous := "a: &a [x, x, x, x, x, x, x, x, x]\n", "a"
	for name := range strings.SplitSeq("bcdefghij", "") {
		bomb += name + ": &" + name + " [" + strings.Repeat("*"+previous+", ", 9) + "]\n"
		previous = name
	}
	_, problems = read(bomb)
	wantOne(t, problems, "excessive aliasing")
}
