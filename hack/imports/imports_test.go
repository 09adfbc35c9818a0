// Package imports_test holds the project to the import rules in docs/architecture.md.
package imports_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const module = "nova.home.arpa/nova/"

// homeCore is what home's features may import; they may not import one another.
var homeCore = []string{"hass", "state", "config", "gate", "authority", "journal", "events", "identity", "store", "household", "theme", "wallclock", "receipt", "search", "message"}

var kubernetesClients = []string{"controllers", "cmd/nova/internal/kube", "workloads/nodeagent", "cmd/nova-nodeagent", "hack", "test"}

func under(path string, roots ...string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return path == root || strings.HasPrefix(path, root+"/") })
}

// broken names the rule that an import breaks. The project's own paths are given without the module.
func broken(from, to string) string {
	f, t := strings.Split(from+"//", "/"), strings.Split(to+"//", "/")
	feature := func(parts []string) bool {
		return parts[0] == "workloads" && parts[1] == "home" && parts[2] != "" && !slices.Contains(homeCore, parts[2])
	}
	switch {
	case f[0] == "workloads" && t[0] == "workloads" && f[1] != t[1]:
		return "workloads never import one another"
	case under(from, "api") && under(to, "internal", "workloads", "controllers", "cmd"):
		return "api depends on nothing else in the project"
	case under(from, "internal") && under(to, "workloads", "controllers", "cmd"), under(from, "workloads") && under(to, "controllers", "cmd"), under(from, "controllers") && under(to, "workloads", "cmd"):
		return "shared code, workloads and controllers meet only in api and internal"
	case !under(from, "hack", "test") && under(to, "hack", "test"):
		return "shipped code imports no tool or test"
	case feature(t) && f[2] != "" && f[2] != t[2] && under(from, "workloads/home"):
		return "only home's root imports a feature"
	case feature(f) && under(to, "workloads/home/hass", "workloads/home/state"):
		return "a feature reaches the house only through Watch and Execute"
	case under(to, "k8s.io/client-go", "sigs.k8s.io/controller-runtime") && from != "cmd" && !under(from, kubernetesClients...):
		return "only the operator, the node agent and the command line are Kubernetes clients"
	case to == "C" && !under(from, "workloads/satellite", "workloads/nodeagent"):
		return "only the satellite and the node agent use cgo"
	case (to == "syscall/js" || under(to, "cmd/nova/demo")) && from != "cmd/nova-demo":
		return "only the demo's program talks to a browser, or signs in whoever comes"
	case (to == "text/template" || to == "html/template") && !under(from, "hack", "test", "images"):
		return "a template makes the linker keep every method, which costs nova 8 MiB"
	default:
		return ""
	}
}

// dependOnTheSource lists every folder, because go test would otherwise repeat a cached pass: it
// sees what the test reads, and not what go list does.
func dependOnTheSource(t *testing.T) {
	err := filepath.WalkDir("../..", func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && slices.Contains([]string{".git", "bin", "data", "node_modules"}, entry.Name()) {
			return fs.SkipDir
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestNoPackageBreaksARule(t *testing.T) {
	dependOnTheSource(t)
	// Each platform has files of its own, and a package that must be among those listed.
	for platform, expected := range map[string]string{"": "workloads/home", "GOOS=js GOARCH=wasm": "cmd/nova-demo"} {
		list := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
		list.Env = append(os.Environ(), strings.Fields(platform)...)
		listing, err := list.Output()
		if err != nil {
			t.Fatal(err)
		}
		sawExpected := false
		for line := range strings.Lines(strings.ReplaceAll(string(listing), module, "")) {
			paths := strings.Fields(line)
			sawExpected = sawExpected || paths[0] == expected && len(paths) > 1
			for _, to := range paths[1:] {
				if rule := broken(paths[0], to); rule != "" {
					t.Errorf("%s imports %s, but %s", paths[0], to, rule)
				}
			}
		}
		if !sawExpected {
			t.Errorf("%s was not listed:\n%s", expected, listing)
		}
	}
}

func TestEachRuleCatchesItsBreach(t *testing.T) {
	rules := map[string]bool{}
	for _, breach := range [][2]string{
		{"workloads/turn/room", "workloads/home/gate"},
		{"api/v1", "internal/house"},
		{"internal/house", "workloads/turn"},
		{"cmd/nova", "test/e2e/realhass"},
		{"workloads/home/timer", "workloads/home/list"},
		{"workloads/home/timer", "workloads/home/hass"},
		{"workloads/dashboard", "k8s.io/client-go/rest"},
		{"internal/audio", "C"},
		{"workloads/kiosk", "html/template"},
		{"cmd/nova", "cmd/nova/demo"},
	} {
		rule := broken(breach[0], breach[1])
		if rule == "" || rules[rule] {
			t.Errorf("%s importing %s gave %q, want a rule of its own", breach[0], breach[1], rule)
		}
		rules[rule] = true
	}
}
