package directory

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"testing"
)

// pendingEdits are one for each name, from "old" to "new".
func pendingEdits(t *testing.T, names ...string) (edits []edit) {
	t.Helper()
	dir := t.TempDir()
	for _, name := range names {
		change := edit{Path: filepath.Join(dir, name), Before: []byte("old"), After: []byte("new")}
		err := replace(change.Path, change.Before)
		if err == nil {
			change.judged, err = os.Stat(change.Path)
		}
		if err != nil {
			t.Fatal(err)
		}
		edits = append(edits, change)
	}
	return edits
}

func wantContents(t *testing.T, edits []edit, contents ...string) {
	t.Helper()
	for i, want := range contents {
		if got, err := os.ReadFile(edits[i].Path); string(got) != want {
			t.Errorf("%s holds %q (%v), want %q", edits[i].Path, got, err, want)
		}
	}
}

func TestAFileSavedAtTheLastMomentIsNotOverwritten(t *testing.T) {
	edits := pendingEdits(t, "a", "b")
	if err := os.WriteFile(edits[1].Path, []byte("own"), 0o644); err != nil {
		t.Fatal(err)
	}
	intent := filepath.Join(t.TempDir(), "intent")
	err := writeAll(edits, intent)
	if _, overtaken := errors.AsType[*overtakenError](err); !overtaken {
		t.Errorf("got %v, want a conflict", err)
	}
	if err := finishWrites(intent); err != nil {
		t.Fatal(err)
	}
	wantContents(t, edits, "old", "own")
}

func TestASaveThatACrashCutShortIsFinishedAtTheNextStart(t *testing.T) {
	edits := pendingEdits(t, "done", "waiting", "edited since")
	stateFile := filepath.Join(t.TempDir(), "state.json")
	intent, err := json.Marshal(edits)
	if err := errors.Join(err, replace(stateFile+".saving", intent), replace(edits[0].Path, edits[0].After), replace(edits[2].Path, []byte("own"))); err != nil {
		t.Fatal(err)
	}
	if _, err := New(Options{Dir: filepath.Dir(edits[0].Path), StateFile: stateFile}); err != nil {
		t.Fatal(err)
	}
	wantContents(t, edits, "new", "new", "own")
}
