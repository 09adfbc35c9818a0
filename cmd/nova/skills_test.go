package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"nova.home.arpa/nova/test/skills"
)

var (
	novaCall  = regexp.MustCompile(`(?m)^(?:nohup |ExecStart=)?(?:"\$\w+/)?nova"? ([^&>\n]+)`)
	namedFile = regexp.MustCompile(`\b(?:docs|assets|config|charts)/[\w./-]*\w`)
)

// The agent's spec runs the other blocks, and cannot run these.
func TestSkillsAreWellFormedAndNameOnlyWhatExists(t *testing.T) {
	files, _ := filepath.Glob("../../skills/*/SKILL.md")
	calls := 0
	for _, file := range files {
		page, _ := os.ReadFile(file)
		var front struct{ Name, Description, License string }
		parts := strings.SplitN(string(page), "---\n", 3)
		if err := yaml.UnmarshalStrict([]byte(parts[1]), &front); err != nil || front.Name != filepath.Base(filepath.Dir(file)) || front.Description == "" || len(front.Description) > 1024 {
			t.Errorf("%s has the front matter %+v (%v), want its folder's name and a description", file, front, err)
		}
		for _, name := range namedFile.FindAllString(strings.ReplaceAll(string(page), ".config/", ""), -1) {
			_, inSource := os.Stat("../../" + name)
			if _, inSkill := os.Stat(filepath.Join(filepath.Dir(file), name)); inSource != nil && inSkill != nil {
				t.Errorf("%s names %s, which does not exist", file, name)
			}
		}
		blocks, _ := skills.Blocks(file)
		for _, block := range blocks {
			if !slices.Contains([]string{skills.Shell, skills.Unrun, skills.Tool, skills.Draft}, block.Label) {
				t.Errorf("%s has a block of %q, which nothing runs or checks", file, block.Label)
			}
			if block.Label != skills.Unrun {
				continue
			}
			if said, err := exec.Command("bash", "-n", "-c", block.Text).CombinedOutput(); err != nil {
				t.Errorf("%s: %s", file, said)
			}
			for _, call := range novaCall.FindAllStringSubmatch(block.Text, -1) {
				calls++
				if err := parseCall(strings.Fields(call[1])); err != nil {
					t.Errorf("%s: %s: %v", file, call[0], err)
				}
			}
		}
	}
	if len(files) < 5 || calls == 0 || parseCall([]string{"status", "--loud"}) == nil {
		t.Errorf("checked %d calls in %d skills, or took an unknown flag", calls, len(files))
	}
	var compose struct {
		Services map[string]struct{ Image string }
	}
	content, _ := os.ReadFile("../../skills/nova-install/assets/compose.yaml")
	if err := yaml.Unmarshal(content, &compose); err != nil || compose.Services["home-assistant"].Image == "" || compose.Services["mosquitto"].Image == "" || compose.Services["matter-server"].Image == "" {
		t.Errorf("the Compose file has %v (%v), want the three services that the skill starts", compose, err)
	}
}

func parseCall(args []string) error {
	command, rest, err := newRootCommand().Find(args)
	if err == nil {
		err = command.ParseFlags(rest)
	}
	if err == nil {
		err = command.ValidateArgs(command.Flags().Args())
	}
	return err
}
