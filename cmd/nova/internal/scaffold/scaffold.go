// Package scaffold writes a new adapter that needs nothing of Nova's to build.
package scaffold

import (
	"bytes"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"

	"nova.home.arpa/nova/api"
)

//go:embed template
var templates embed.FS

// modules are those that the kit builds with. They are pinned to the versions in this program.
var modules = []string{
	"google.golang.org/grpc", "google.golang.org/protobuf", "google.golang.org/genproto/googleapis/rpc", "golang.org/x/net", "golang.org/x/sys", "golang.org/x/text",
}

var validName = regexp.MustCompile(`^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$`)

// Write makes a folder, whose last name is the adapter's. It changes no folder that holds anything.
func Write(dir string) error {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	name := filepath.Base(dir)
	if !validName.MatchString(name) {
		return fmt.Errorf("%q cannot name an adapter; use at most 40 lowercase letters, digits and hyphens, starting with a letter", name)
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; choose a new folder", dir)
	}
	files, err := render(name, filepath.Join(dir, name+"-adapter"))
	if err != nil {
		return err
	}
	for file, content := range files {
		target := filepath.Join(dir, filepath.FromSlash(file))
		if err := errors.Join(os.MkdirAll(filepath.Dir(target), 0o755), os.WriteFile(target, content, 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func render(name, program string) (map[string][]byte, error) {
	quoted, _ := json.Marshal(program) // A JSON string is YAML too.
	module, requires := name+"-adapter", ""
	if build, known := debug.ReadBuildInfo(); known {
		for _, dependency := range build.Deps {
			if slices.Contains(modules, dependency.Path) {
				requires += "\t" + dependency.Path + " " + dependency.Version + "\n"
			}
		}
	}
	// text/template would make the linker keep every method of every type in nova.
	fill := strings.NewReplacer("{{.Name}}", name, "{{.Module}}", module, "{{.Program}}", string(quoted), "{{.Requires}}\n", requires)
	entries, err := templates.ReadDir("template")
	if err != nil {
		return nil, err
	}
	files := map[string][]byte{}
	for _, entry := range entries {
		content, err := templates.ReadFile("template/" + entry.Name())
		if err != nil {
			return nil, err
		}
		files[strings.TrimSuffix(entry.Name(), ".tmpl")] = []byte(fill.Replace(string(content)))
	}
	return files, fs.WalkDir(api.AdapterSource, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := api.AdapterSource.ReadFile(file)
		folder := "nova/adapterv1"
		if path.Dir(file) == "adapterkit" {
			folder = "nova/adapterkit"
			content = bytes.ReplaceAll(content, []byte(`"nova.home.arpa/nova/api/proto/nova/adapter/v1"`), []byte(`"`+module+`/nova/adapterv1"`))
		}
		files[path.Join(folder, entry.Name())] = content
		return err
	})
}
