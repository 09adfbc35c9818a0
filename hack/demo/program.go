package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/klauspost/compress/gzip"
)

const websocketModule = "github.com/coder/websocket"

// compile builds cmd/nova-demo in the scratch folder, and returns it compressed: few static hosts
// would compress a file of this size.
func compile(scratch, version string) ([]byte, error) {
	workspace, err := writeWorkspace(scratch)
	if err != nil {
		return nil, err
	}
	file := filepath.Join(scratch, "nova.wasm")
	// gRPC's tracing brings in templates, for which the linker keeps every method of every type.
	build := exec.Command("go", "build", "-trimpath", "-tags=netgo,osusergo,grpcnotrace", "-buildvcs=false", "-o", file,
		"-ldflags", "-s -w -X nova.home.arpa/nova/internal/version.Version="+version, "./cmd/nova-demo")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm", "GOWORK="+workspace)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return nil, fmt.Errorf("compile Nova for a browser: %w", err)
	}
	program, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&packed, 8) // The level is valid.
	_, _ = packer.Write(program)                 // Close reports any failure.
	err = packer.Close()
	return packed.Bytes(), err
}

// notInBrowsers is how the WebSocket library keeps its own implementation out of a browser.
var notInBrowsers = regexp.MustCompile(`(?m)^//go:build .*!js$`)

// writeWorkspace makes a Go workspace in which the WebSocket library is what it is on a host. In a
// browser it would wrap the browser's WebSocket, which can neither accept nor reach Go's in-process
// loopback, and the simulated house and the talk socket need both.
func writeWorkspace(scratch string) (string, error) {
	// Unlike go list, this fetches the module if it must.
	if _, err := goSays("mod", "download", websocketModule); err != nil {
		return "", err
	}
	source, err := goSays("list", "-m", "-f", "{{.Dir}}", websocketModule)
	if err != nil {
		return "", err
	}
	library := filepath.Join(scratch, "websocket")
	if err := os.CopyFS(library, os.DirFS(source)); err != nil {
		return "", err
	}
	files, _ := filepath.Glob(filepath.Join(library, "*.go")) // The pattern is valid.
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err == nil {
			err = os.WriteFile(file, notInBrowsers.ReplaceAll(text, nil), 0o600)
		}
		if err == nil && strings.HasSuffix(file, "_js.go") {
			err = os.Remove(file)
		}
		if err != nil {
			return "", err
		}
	}
	language, err := goSays("list", "-m", "-f", "{{.GoVersion}}")
	if err != nil {
		return "", err
	}
	workspace := filepath.Join(scratch, "go.work")
	return workspace, os.WriteFile(workspace, fmt.Appendf(nil, "go %s\nuse ../..\nreplace %s => ./websocket\n", language, websocketModule), 0o600)
}

func goSays(arguments ...string) (string, error) {
	command := exec.Command("go", arguments...)
	command.Stderr = os.Stderr
	said, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("go %s: %w", strings.Join(arguments, " "), err)
	}
	return strings.TrimSpace(string(said)), nil
}
