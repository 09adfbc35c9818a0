// Package novaproc runs the built nova program as a user would.
package novaproc

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"syscall"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
)

// Binary is bin/nova in the checkout, which make builds before any suite or benchmark. NOVA_BINARY names another.
func Binary() string {
	if named := os.Getenv("NOVA_BINARY"); named != "" {
		return named
	}
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "PROJECT")); err == nil {
			break
		}
	}
	return filepath.Join(dir, "bin", "nova")
}

// ConfigDir is where Declare puts a data directory's manifests.
func ConfigDir(dataDir string) string { return filepath.Join(dataDir, "manifests") }

// Declare writes one object, whose spec is YAML, or replaces it.
func Declare(dataDir, kind, name, spec string) error {
	manifest := fmt.Sprintf("apiVersion: nova.home.arpa/v1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
	return errors.Join(os.MkdirAll(ConfigDir(dataDir), 0o700), os.WriteFile(filepath.Join(ConfigDir(dataDir), kind+"-"+name+".yaml"), []byte(manifest), 0o600))
}

// Nova is one run of nova up.
type Nova struct {
	DataDir string
	// PageURL has no path. LoginLink is the one printed at start, and empty when a browser is signed in.
	PageURL, LoginLink string

	command *exec.Cmd
	exited  chan struct{}
	mu      sync.Mutex
	output  bytes.Buffer
}

var opened = regexp.MustCompile(`Open ((http://[^/ ]+)\S*) `)

// Start runs nova up on a free port, with more arguments, and returns once it has printed its address.
func Start(ctx context.Context, dataDir string, args ...string) (*Nova, error) {
	n := &Nova{DataDir: dataDir, exited: make(chan struct{})}
	n.command = exec.Command(Binary(), append([]string{"up", "--data", dataDir, "--listen", "127.0.0.1:0"}, args...)...)
	n.command.Stdout, n.command.Stderr = n, n
	if err := n.command.Start(); err != nil {
		return nil, fmt.Errorf("%w; run make build", err)
	}
	go func() {
		_ = n.command.Wait()
		close(n.exited)
	}()
	err := n.await(ctx, "its address", func() bool {
		match := opened.FindStringSubmatch(n.Output())
		if match != nil {
			if n.PageURL = match[2]; match[1] != n.PageURL {
				n.LoginLink = match[1]
			}
		}
		return match != nil
	})
	if err != nil {
		n.Kill()
		return nil, err
	}
	return n, nil
}

// Write collects the program's output.
func (n *Nova) Write(p []byte) (int, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.output.Write(p)
}

// Output is all that nova up has printed.
func (n *Nova) Output() string {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.output.String()
}

// PID is the process's id.
func (n *Nova) PID() int { return n.command.Process.Pid }

func (n *Nova) await(ctx context.Context, what string, done func() bool) error {
	for !done() {
		select {
		case <-ctx.Done():
			return fmt.Errorf("wait for %s: %w\n%s", what, ctx.Err(), n.Output())
		case <-n.exited:
			return fmt.Errorf("nova up exited before %s:\n%s", what, n.Output())
		case <-time.After(50 * time.Millisecond):
		}
	}
	return nil
}

// AwaitHouse waits until Home Assistant is connected.
func (n *Nova) AwaitHouse(ctx context.Context) error {
	return n.awaitStatus(ctx, "Home Assistant", func(s *householdv1.GetStatusResponse) bool { return s.GetLink().GetUp() })
}

// AwaitSpeech waits until Home Assistant is connected and both speech engines answer. A first start downloads them.
func (n *Nova) AwaitSpeech(ctx context.Context) error {
	return n.awaitStatus(ctx, "speech", func(s *householdv1.GetStatusResponse) bool { return s.GetLink().GetUp() && s.GetSpeechReady() })
}

func (n *Nova) awaitStatus(ctx context.Context, what string, good func(*householdv1.GetStatusResponse) bool) error {
	home, err := n.Dial(pki.Home)
	if err != nil {
		return err
	}
	defer home.Close()
	return n.await(ctx, what, func() bool {
		status, err := householdv1.NewHouseholdServiceClient(home).GetStatus(ctx, &householdv1.GetStatusRequest{})
		return err == nil && good(status)
	})
}

// Dial connects to home or turn as the command line does.
func (n *Nova) Dial(workload pki.Role) (*grpc.ClientConn, error) {
	return n.dial(filepath.Join(n.DataDir, "tls", string(pki.CLI)), workload)
}

func (n *Nova) dial(tlsDir string, workload pki.Role) (*grpc.ClientConn, error) {
	credentials, err := pki.Open(tlsDir)
	if err != nil {
		return nil, err
	}
	address, err := n.Address(workload)
	if err != nil {
		return nil, err
	}
	return rpc.Dial(address, credentials, workload)
}

// Address is where home or turn listens.
func (n *Nova) Address(workload pki.Role) (string, error) {
	var addresses map[pki.Role]string
	content, err := os.ReadFile(filepath.Join(n.DataDir, "addresses.json"))
	if err == nil {
		err = json.Unmarshal(content, &addresses)
	}
	return addresses[workload], err
}

// SatelliteCredentials issues a certificate for a Satellite, and returns its directory.
func (n *Nova) SatelliteCredentials(name string) (string, error) {
	bundle, err := pki.ReadBundle(filepath.Join(n.DataDir, "tls", "authority"))
	if err != nil {
		return "", err
	}
	authority, err := pki.LoadAuthority(bundle)
	if err != nil {
		return "", err
	}
	if bundle, err = authority.Issue(pki.Identity{Household: "local", Role: pki.Satellite, Name: name}, time.Now()); err != nil {
		return "", err
	}
	dir := filepath.Join(n.DataDir, "tls", "satellite-"+name)
	return dir, pki.WriteBundle(dir, bundle)
}

// DialAsSatellite connects to turn as a Satellite that the household's manifests declare.
func (n *Nova) DialAsSatellite(name string) (*grpc.ClientConn, error) {
	dir, err := n.SatelliteCredentials(name)
	if err != nil {
		return nil, err
	}
	return n.dial(dir, pki.Turn)
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// Decode reads the output of --json.
func (r Result) Decode(into proto.Message) error {
	if err := protojson.Unmarshal([]byte(r.Stdout), into); err != nil {
		return fmt.Errorf("%w; the command said: %s", err, r.Stderr)
	}
	return nil
}

// Run runs another nova command against this Nova.
func (n *Nova) Run(ctx context.Context, args ...string) Result {
	return Run(ctx, append([]string{"--data", n.DataDir}, args...)...)
}

// Run runs a nova command to its end. One that cannot start has the code -1.
func Run(ctx context.Context, args ...string) Result {
	var stdout, stderr bytes.Buffer
	command := exec.CommandContext(ctx, Binary(), args...)
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		stderr.WriteString(err.Error())
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: command.ProcessState.ExitCode()}
}

// Stop interrupts nova up, and fails unless it ends cleanly.
func (n *Nova) Stop() error {
	if errors.Is(n.command.Process.Signal(syscall.SIGTERM), os.ErrProcessDone) {
		return nil
	}
	select {
	case <-n.exited:
	case <-time.After(30 * time.Second):
		n.Kill()
	}
	if !n.command.ProcessState.Success() {
		return fmt.Errorf("nova up ended with %v:\n%s", n.command.ProcessState, n.Output())
	}
	return nil
}

// Kill ends nova up as a power cut would.
func (n *Nova) Kill() {
	_ = n.command.Process.Kill()
	<-n.exited
}
