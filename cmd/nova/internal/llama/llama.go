// Package llama runs llama-server for a hosted language engine, under the engines' supervisor.
package llama

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"nova.home.arpa/nova/cmd/nova/internal/child"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/internal/runtimes"
)

const (
	defaultQuantisation = "Q4_K_M"
	healthInterval      = 100 * time.Millisecond
	healthTimeout       = 2 * time.Second
)

var hubName = regexp.MustCompile(`^(\w[\w.-]*/(\w[\w.-]*))(?::(\w+))?$`)

// Serve fetches the engine's model and runs the server on loopback, until it fails or ctx ends.
// It is an engines.Runner.
func Serve(ctx context.Context, spec engines.Spec, report, ready func(string)) error {
	// The program is looked for first, so that its absence is known before gigabytes are fetched.
	program, err := exec.LookPath(cmp.Or(os.Getenv("NOVA_LLAMA_SERVER"), "llama-server"))
	if err != nil {
		return fmt.Errorf("%w; install llama.cpp, and put llama-server on PATH or name it in NOVA_LLAMA_SERVER", err)
	}
	model, err := modelFile(ctx, spec.Model, report)
	if err != nil {
		return err
	}
	address, err := freeAddress()
	if err != nil {
		return err
	}
	report("loading " + spec.Model)

	var watcher sync.WaitGroup
	defer watcher.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watcher.Go(func() {
		if awaitHealth(ctx, address.String()) {
			ready(address.String())
		}
	})
	server := exec.CommandContext(ctx, program, append(
		[]string{"--host", address.IP.String(), "--port", strconv.Itoa(address.Port), "--model", model},
		runtimes.LlamaArguments(spec.ContextSize, spec.Device == engines.CUDA)...)...)
	// Linux ties the child to the thread that starts it, so that thread has to stay.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	server.SysProcAttr = child.Attributes()
	return engines.RunCommand(server, nil)
}

// modelFile takes an absolute path, or OWNER/REPOSITORY[:QUANTISATION] on Hugging Face.
func modelFile(ctx context.Context, model string, report func(string)) (string, error) {
	if filepath.IsAbs(model) {
		if info, err := os.Stat(model); err != nil || info.IsDir() {
			return "", fmt.Errorf("%s is not a file; give the path of a .gguf file", model)
		}
		return model, nil
	}
	name := hubName.FindStringSubmatch(model)
	if name == nil {
		return "", fmt.Errorf("%q is not a model's name; give OWNER/REPOSITORY:QUANTISATION, such as unsloth/Qwen3.5-4B-GGUF:Q4_K_M, or the absolute path of a .gguf file", model)
	}
	file := strings.TrimSuffix(name[2], "-GGUF") + "-" + strings.ToUpper(cmp.Or(name[3], defaultQuantisation)) + ".gguf"
	return engines.FetchFile(ctx, name[1], "main", file, report)
}

// freeAddress may lose its port before the server binds it. The server then exits, and is restarted.
func freeAddress() (*net.TCPAddr, error) {
	listener, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, fmt.Errorf("find a port for llama-server: %w", err)
	}
	return listener.Addr().(*net.TCPAddr), listener.Close()
}

// awaitHealth has no limit of its own: a first start on an old card compiles kernels for minutes.
func awaitHealth(ctx context.Context, address string) bool {
	client := &http.Client{Timeout: healthTimeout, Transport: &http.Transport{DisableKeepAlives: true}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+address+"/health", nil)
	for err == nil {
		if response, err := client.Do(request); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return true
			}
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(healthInterval):
		}
	}
	return false
}
