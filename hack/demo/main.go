// Command demo writes the static demo to bin/demo. `make demo` runs it from the repository's root.
package main

import (
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/evanw/esbuild/pkg/api"
)

const (
	web  = "workloads/dashboard/web"
	site = "bin/demo"
	// scratch keeps its name, and so do the workspace's paths in Go's build cache.
	scratch = "bin/demo-build"
)

// policy stands in for the dashboard's header, which a static host does not send.
const policy = "default-src 'self'; base-uri 'none'; form-action 'none'; object-src 'none'; require-trusted-types-for 'script'"

func main() {
	log.SetFlags(0)
	version := flag.String("version", "dev", "the version that the demo reports")
	flag.Parse()
	if err := write(*version); err != nil {
		log.Fatal(err)
	}
}

func write(version string) error {
	if err := os.RemoveAll(scratch); err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	absolute, err := filepath.Abs(scratch)
	if err != nil {
		return err
	}
	program, err := compile(absolute, version)
	if err != nil {
		return err
	}
	files, err := assemble(program)
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(site), os.CopyFS(site, os.DirFS(web+"/dist"))); err != nil {
		return err
	}
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(site, name), content, 0o644); err != nil {
			return err
		}
	}
	fmt.Printf("Wrote %s, in which Nova takes %s. Put it on any static host.\n", site, humanize.Bytes(uint64(len(program))))
	return nil
}

// assemble returns the files that go over the panel's build, by name.
func assemble(program []byte) (map[string][]byte, error) {
	files := map[string][]byte{}
	// A name holds its file's hash, so that no cache can pair files of two builds.
	add := func(stem, extension string, content []byte) string {
		name := fmt.Sprintf("%s-%.4x%s", stem, sha256.Sum256(content), extension)
		files["assets/"+name] = content
		return name
	}
	root, rootErr := goSays("env", "GOROOT")
	runtime, runtimeErr := os.ReadFile(filepath.Join(root, "lib/wasm/wasm_exec.js"))
	// Some hosts would unpack a file named .gz on the way, and others would not.
	worker, workerErr := bundle("worker.ts", map[string]string{
		"PROGRAM_FILE": strconv.Quote(add("nova", ".bin", program)), "PROGRAM_BYTES": strconv.Itoa(len(program)),
	})
	script, scriptErr := bundle("page.ts", map[string]string{"WORKER_FILE": strconv.Quote(add("demo-worker", ".js", append(runtime, worker...)))})
	style, styleErr := bundle("demo.css", nil)
	notice, noticeErr := os.ReadFile(web + "/demo/notice.html")
	panel, panelErr := os.ReadFile(web + "/dist/index.html")
	if err := errors.Join(rootErr, runtimeErr, workerErr, scriptErr, styleErr, noticeErr, panelErr); err != nil {
		return nil, err
	}
	page := string(panel)
	for _, addition := range []struct{ before, text string }{
		{"<title>", `<meta http-equiv="Content-Security-Policy" content="` + policy + `">`},
		// Modules run in order, so the panel finds its network replaced.
		{"<script ", `<script type="module" src="./assets/` + add("demo", ".js", script) + `"></script>`},
		{"</head>", `<link rel="stylesheet" href="./assets/` + add("demo", ".css", style) + `">`},
		{"<noscript>", string(notice)},
	} {
		if !strings.Contains(page, addition.before) {
			return nil, fmt.Errorf("the panel's index.html has no %s, before which the demo adds its own", addition.before)
		}
		page = strings.Replace(page, addition.before, addition.text+addition.before, 1)
	}
	files["index.html"] = []byte(page)
	return files, nil
}

func bundle(entry string, constants map[string]string) ([]byte, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{web + "/demo/" + entry}, Define: constants,
		Bundle: true, Format: api.FormatESModule, Target: api.ES2023, LogLevel: api.LogLevelWarning,
	})
	if len(result.Errors) > 0 {
		return nil, fmt.Errorf("bundle %s: %s", entry, result.Errors[0].Text)
	}
	return result.OutputFiles[0].Contents, nil
}
