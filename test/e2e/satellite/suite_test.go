//go:build e2e

package satellite_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"
)

func TestSatellite(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Satellite", Label("satellite"))
}

// nobody runs the satellite when the suite runs as root.
const nobody = 65534

// programs holds the built commands.
var programs string

var _ = BeforeSuite(func() {
	programs = publicDir()
	output, err := exec.Command("go", "build", "-o", programs, "../../../cmd/nova-satellite", "../../../cmd/nova-nodeagent").CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", output)
})

// publicDir can be read by any user, and has a path short enough for sockets.
func publicDir() string {
	dir, err := os.MkdirTemp("", "nova")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(os.RemoveAll, dir)
	Expect(os.Chmod(dir, 0o755)).To(Succeed())
	return dir
}

// program has no environment but env, and no home to write to.
func program(name string, env []string, args ...string) *exec.Cmd {
	command := exec.Command(filepath.Join(programs, name), args...)
	command.Dir, command.Env = "/", append([]string{"HOME=/nonexistent"}, env...)
	if name == "nova-satellite" && os.Geteuid() == 0 {
		command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return command
}

func start(command *exec.Cmd) *gexec.Session {
	session, err := gexec.Start(command, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(func() { session.Kill().Wait() })
	return session
}

// background runs work until the spec ends, or until the returned function has stopped it.
func background(work func(context.Context) error) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		err = work(ctx)
	}()
	stop = func() {
		cancel()
		<-done
		Expect(err).NotTo(HaveOccurred())
	}
	DeferCleanup(stop)
	return stop
}

func freeAddress() string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	defer listener.Close()
	return listener.Addr().String()
}

// probe gives the status code and the body.
func probe(address, path string) func() (string, error) {
	return func() (string, error) {
		response, err := http.Get("http://" + address + path)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		return fmt.Sprintf("%d %s", response.StatusCode, body), err
	}
}
