// Package adapters runs device adapters as this host's children.
package adapters

import (
	"cmp"
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"nova.home.arpa/nova/api/adapterkit"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/cmd/nova/internal/child"
	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/internal/adapter"
)

// inherited is all of Nova's environment that an adapter gets, since the rest may hold tokens.
var inherited = []string{"PATH", "HOME", "LANG", "TZ", "TMPDIR"}

// Launch is one adapter to run.
type Launch struct {
	Spec v1.DeviceAdapterSpec
	// Dir holds its certificate, and is given its settings.
	Dir        string
	SecretsDir string
}

// Run runs the adapter until it ends or ctx does, and never returns nil. Started is told where it is to listen.
func (l Launch) Run(ctx context.Context, started func(address string)) error {
	words, err := l.command()
	if err != nil {
		return err
	}
	dir, dirErr := filepath.Abs(l.Dir)
	secretsDir, secretsErr := filepath.Abs(l.SecretsDir)
	config := filepath.Join(dir, "config.json")
	address, addressErr := freeAddress()
	if err := errors.Join(dirErr, secretsErr, addressErr, os.WriteFile(config, adapter.Config(l.Spec), 0o600)); err != nil {
		return err
	}
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = []string{
		adapterkit.EnvListen + "=" + address, adapterkit.EnvTLS + "=" + dir, adapterkit.EnvConfig + "=" + config, adapterkit.EnvSecrets + "=" + secretsDir,
	}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			command.Env = append(command.Env, name+"="+value)
		}
	}
	// Signals go to its whole group, since it may be a script that starts the real program.
	command.SysProcAttr = child.Attributes()
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
	started(address)
	err = engines.RunCommand(command, nil)
	if command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // Usually nothing is left of it.
	}
	return cmp.Or(err, errors.New("it gave no reason"))
}

func (l Launch) command() ([]string, error) {
	switch {
	case l.Spec.MQTT != nil:
		self, err := os.Executable()
		return []string{self, "serve", "mqtt"}, err
	case len(l.Spec.Program.Command) == 0:
		return nil, errors.New("one host runs no image; set spec.program.command")
	default:
		return l.Spec.Program.Command, nil
	}
}

// freeAddress may be taken before the adapter listens. It then fails, and starts again on another.
func freeAddress() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}
