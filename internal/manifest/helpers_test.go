package manifest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// object puts the spec on line 5 and after.
func object(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: nova.home.arpa/v1\nkind: %s\nmetadata:\n  name: %s\nspec: %s\n", kind, name, spec)
}

func documents(each ...string) string { return strings.Join(each, "---\n") }

func read(text string) (manifest.Set, []*resourcesv1.Problem) {
	var reader manifest.Reader
	reader.Read("house.yaml", strings.NewReader(text))
	return reader.Finish()
}

func mustRead(t *testing.T, text string) manifest.Set {
	t.Helper()
	set, problems := read(text)
	if len(problems) > 0 {
		t.Fatalf("got problems, want none:\n%s", describe(problems))
	}
	return set
}

func describe(problems []*resourcesv1.Problem) string {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, manifest.Describe(problem))
	}
	return strings.Join(lines, "\n")
}

func asJSON(set manifest.Set) string {
	var lines []string
	for _, entry := range set.Entries {
		lines = append(lines, string(entry.Object.GetJson()))
	}
	return strings.Join(lines, "\n")
}

// wantOne checks that there is one problem, and that its description holds each part.
func wantOne(t *testing.T, problems []*resourcesv1.Problem, parts ...string) {
	t.Helper()
	got := describe(problems)
	if len(problems) != 1 || problems[0].GetRemedy() == "" {
		t.Fatalf("got %d problems, want one with a remedy:\n%s", len(problems), got)
	}
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("got %s\nwant it to hold %s", got, part)
		}
	}
}

func writeFiles(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}
