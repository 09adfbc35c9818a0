package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nova.home.arpa/nova/internal/program"
)

func TestEvalRunsTheManualsExample(t *testing.T) {
	manual, err := os.ReadFile("../../docs/phrase-tests.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```jsonl?\n(.*?)```").FindAllSubmatch(manual, 2)
	homes := t.TempDir()
	phrases, wrong := filepath.Join(homes, "phrases.jsonl"), filepath.Join(homes, "wrong.jsonl")
	for path, content := range map[string][]byte{
		filepath.Join(homes, "flat.json"): blocks[0][1], phrases: blocks[1][1], wrong: []byte(`{"text":"arc lamp on","expect":{}}`),
	} {
		if err := os.WriteFile(path, content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	evaluate := func(args ...string) (output string, code int) {
		var out strings.Builder
		root := newRootCommand()
		root.SetArgs(append([]string{"eval", "--homes", homes}, args...))
		root.SetOut(&out)
		root.SetErr(io.Discard)
		code = program.Run(root)
		return out.String(), code
	}

	output, code := evaluate("--json", phrases)
	if code != 0 || strings.Count(output, "\n") != 4 {
		t.Errorf("exited with %d and printed:\n%s\nwant 0 and four lines", code, output)
	}
	for line := range strings.Lines(output) {
		var fields map[string]json.RawMessage
		_ = json.Unmarshal([]byte(line), &fields)
		for _, name := range []string{"id", "reply", "states", "task", "tier", "understand_micros"} {
			if fields[name] == nil {
				t.Errorf("%s is missing from %s", name, line)
			}
		}
	}
	if output, code := evaluate(phrases, wrong); code != 1 || !strings.Contains(output, "light.arc went from off to on") || !strings.Contains(output, "4/5") {
		t.Errorf("exited with %d and printed:\n%s\nwant 1, the miss and the score", code, output)
	}
	for _, args := range [][]string{{}, {"--part", "most", phrases}, {"--snr", "5", phrases}, {"--language-model", "attic:8080", phrases}, {"--config", phrases, phrases}} {
		if _, code := evaluate(args...); code != 2 {
			t.Errorf("%q exited with %d, want 2", args, code)
		}
	}
}
