// Package realhass runs a real Home Assistant with its demo integration, as pinned in
// hack/home-assistant. Its kitchen lights, light.kitchen_lights, start on and lie in the area "Kitchen".
package realhass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	startTimeout = 3 * time.Minute
	stopTimeout  = 30 * time.Second
)

// Options place an instance somewhere other than on a free port of loopback.
type Options struct {
	// Host is the one address to listen on. The caller must be able to reach it through Client.
	Host string
	// Port is required with Wrap.
	Port int
	// Wrap is a command that runs the rest of its arguments, such as "ip netns exec NAME".
	Wrap   []string
	Client *http.Client
	// Home is a file that describes a house, to have in place of the demo devices.
	Home string
}

// Instance is a running Home Assistant.
type Instance struct {
	URL string
	// Token is the owner's long-lived one, which TokenFile holds too.
	Token, TokenFile string

	dir     string
	demo    bool
	command []string
	client  *http.Client
	process *os.Process
	exited  chan struct{}
}

// Start installs Home Assistant if need be, and runs it on loopback with its data and its log in
// dir. Ctx bounds only the start: call Stop when done. A dir from an earlier run keeps its house.
func Start(ctx context.Context, dir string) (*Instance, error) { return StartWith(ctx, dir, Options{}) }

// StartWith is Start with options.
func StartWith(ctx context.Context, dir string, options Options) (*Instance, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	host := cmp.Or(options.Host, "127.0.0.1")
	port := strconv.Itoa(options.Port)
	if options.Wrap == nil {
		if port, err = freePort(host, port); err != nil {
			return nil, err
		}
	}
	python, script, err := install(ctx)
	if err != nil {
		return nil, err
	}
	i := &Instance{
		URL: "http://" + net.JoinHostPort(host, port), TokenFile: filepath.Join(dir, "token"),
		dir: dir, client: cmp.Or(options.Client, http.DefaultClient),
		command: slices.Concat(options.Wrap, []string{python, script, dir, host, port, options.Home}), demo: options.Home == "",
	}
	if err := i.Restart(ctx); err != nil {
		i.Stop()
		return nil, err
	}
	return i, nil
}

func freePort(host, port string) (string, error) {
	listener, err := net.Listen("tcp", net.JoinHostPort(host, port))
	if err != nil {
		return "", fmt.Errorf("%w; choose another address or port for Home Assistant", err)
	}
	defer listener.Close()
	_, port, err = net.SplitHostPort(listener.Addr().String())
	return port, err
}

func install(ctx context.Context) (python, script string, err error) {
	root, err := os.Getwd()
	if err != nil {
		return "", "", err
	}
	for {
		script = filepath.Join(root, "hack", "home-assistant", "serve.py")
		if _, err := os.Stat(script); err == nil {
			break
		}
		if root == filepath.Dir(root) {
			return "", "", errors.New("found no hack/home-assistant; run this inside Nova's checkout")
		}
		root = filepath.Dir(root)
	}
	installer := exec.CommandContext(ctx, filepath.Join(filepath.Dir(script), "install"))
	installer.Stderr = os.Stderr
	output, err := installer.Output()
	if err != nil {
		return "", "", fmt.Errorf("install Home Assistant: %w", err)
	}
	return strings.TrimSpace(string(output)), script, nil
}

// Restart stops Home Assistant if it runs, and returns once it runs again at the same address.
func (i *Instance) Restart(ctx context.Context) error {
	i.Stop()
	log, err := os.OpenFile(filepath.Join(i.dir, "output.log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	cmd := exec.Command(i.command[0], i.command[1:]...)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	if err := cmd.Start(); err != nil {
		return fmt.Errorf("start Home Assistant: %w", err)
	}
	exited := make(chan struct{})
	i.process, i.exited = cmd.Process, exited

	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	go func() {
		_ = cmd.Wait()
		close(exited)
		cancel()
	}()
	if err := i.prepare(ctx); err != nil {
		printed, _ := os.ReadFile(log.Name())
		return fmt.Errorf("start Home Assistant: %w; %s ends with:\n%s", err, log.Name(), printed[max(0, len(printed)-2000):])
	}
	return nil
}

// Stop shuts Home Assistant down and waits for it. It does nothing to one that is not running.
func (i *Instance) Stop() {
	if i.process == nil {
		return
	}
	_ = i.process.Signal(syscall.SIGTERM)
	select {
	case <-i.exited:
	case <-time.After(stopTimeout):
		_ = i.process.Kill()
		<-i.exited
	}
	i.process = nil
}

// SkewClock puts its clock ten minutes ahead, until it restarts.
func (i *Instance) SkewClock() error { return i.process.Signal(syscall.SIGUSR1) }

// Exited closes when the process ends.
func (i *Instance) Exited() <-chan struct{} { return i.exited }

// until repeats an attempt until it succeeds.
func until(ctx context.Context, attempt func() error) error {
	var last error
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		last = attempt()
		return struct{}{}, last
	}, backoff.WithBackOff(backoff.NewConstantBackOff(100*time.Millisecond)))
	if err != nil {
		return last
	}
	return nil
}
