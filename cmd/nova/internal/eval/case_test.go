package eval

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t *testing.T, lines ...string) []*Case {
	t.Helper()
	path := write(t, filepath.Join(t.TempDir(), "cases.jsonl"), strings.Join(lines, "\n"))
	cases, err := Load([]string{path}, func(err error) { t.Error(err) })
	if err != nil {
		t.Fatal(err)
	}
	return cases
}

func TestCasesReadTheSameHoweverTheyWereSaved(t *testing.T) {
	const first, second = `{"id":"a","text":"café lights off","area":null,"ignore":{"light.x":"*"}}`, `{"id":"b","text":"hush"}`
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(first + "\r\n" + second + "\r\n")
	want := compact(load(t, first, second))
	for _, saved := range []string{"\uFEFF" + first + "\r\n \r\n\r\n" + second + "\r\n", utf16} {
		if got := compact(load(t, saved)); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestEveryBadLineIsNamed(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "mine.jsonl"), strings.Join([]string{
		`{"id":"a","text":"hush","expcet":{}}`, ``, `{"text":"hush",}`, `{"id":"a","text":"hush","expcet":{}}`, `{"id":"c"}`,
		`{"text":"hush","expect":{"light.x":{"state":true}}}`, `[]`,
	}, "\n"))
	var warnings []string
	_, err := Load([]string{path, path + ".missing"}, func(err error) { warnings = append(warnings, err.Error()) })
	for _, want := range []string{":3: write each case", `:4: the id "a" is also at`, ":5: nothing is said", ":6: expect.state cannot be a JSON bool", ":7: write", ".missing: no such file"} {
		if err == nil || !strings.Contains(err.Error(), path+want) {
			t.Errorf("%q is missing from: %v", want, err)
		}
	}
	if want := []string{path + `:1: unknown field "expcet" is ignored; check its spelling`}; !reflect.DeepEqual(warnings, want) {
		t.Errorf("got warnings %q, want %q", warnings, want)
	}
}

func TestCasesThatDoNotFitTheirHomeAreNamed(t *testing.T) {
	dir := filepath.Dir(write(t, filepath.Join(t.TempDir(), "homes", "flat.json"), `{"areas":[{"id":"den"}],"entities":[{"entity_id":"light.den"}]}`))
	_, err := loadHomes(dir, load(t,
		`{"text":"x","area":"den","expect":{"light.den":{}}}`, `{"text":"x","home":"barn"}`, `{"text":"x","area":"Attic"}`,
		`{"text":"x","also_ok":[{"light.dne":{}}]}`, `{"audio":"gone.wav"}`, `{"text":"x","given":{"timers":[{}]}}`))
	for _, want := range []string{`:2: there is no home "barn"`, `:3: the home flat has no area "Attic"`, `:4: the home flat has no entity "light.dne"`, ":5: stat", ":6: a given timer"} {
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), ":1:") {
			t.Errorf("want %q and nothing of line 1 in: %v", want, err)
		}
	}
}

func TestPartFollowsTheFirstByteOfTheDigest(t *testing.T) {
	// The digests of "b", "c" and "e" begin with 0x3e, 0x2e and 0x3f; those of "a" and "3" with 0xca and 0x4e.
	for id, want := range map[string]string{"b": HeldOut, "c": HeldOut, "e": HeldOut, "a": Tuning, "3": Tuning} {
		if got := (&Case{ID: id}).Part(); got != want {
			t.Errorf("%q is in %s, want %s", id, got, want)
		}
	}
}
