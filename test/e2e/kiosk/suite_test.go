//go:build e2e

// Package kiosk_test runs nova kiosk with a real Chromium on a virtual screen, against nova up --demo.
package kiosk_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

const (
	patience = time.Minute
	screen   = "800x480"
	// With no window manager, the window overhangs by one row.
	wholeScreen = "800x481"
)

var display string

func TestKiosk(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(patience)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Kiosk", Label("panel", "kiosk"))
}

var _ = BeforeSuite(func() {
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", screen+"x24", "-nolisten", "tcp", "-noreset")
	chosen, err := xvfb.StdoutPipe()
	Expect(err).NotTo(HaveOccurred())
	Expect(xvfb.Start()).To(Succeed(), "install xvfb and xdotool")
	DeferCleanup(func() {
		Expect(xvfb.Process.Signal(syscall.SIGTERM)).To(Succeed())
		Expect(xvfb.Wait()).To(Succeed())
	})
	number, err := bufio.NewReader(chosen).ReadString('\n')
	Expect(err).NotTo(HaveOccurred())
	display = "DISPLAY=:" + strings.TrimSpace(number)
})

// windows lists those on the screen, each as "TITLE at X,Y, WIDTHxHEIGHT".
func windows() (all []string) {
	xdotool := func(args ...string) string {
		command := exec.Command("xdotool", args...)
		command.Env = []string{display}
		printed, _ := command.Output() // It fails when it finds nothing.
		return strings.TrimSpace(string(printed))
	}
	for id := range strings.FieldsSeq(xdotool("search", "--onlyvisible", "--class", "chromium")) {
		var x, y, width, height int
		_, _ = fmt.Sscanf(xdotool("getwindowgeometry", "--shell", id), "WINDOW="+id+"\nX=%d\nY=%d\nWIDTH=%d\nHEIGHT=%d", &x, &y, &width, &height)
		all = append(all, fmt.Sprintf("%s at %d,%d, %dx%d", xdotool("getwindowname", id), x, y, width, height))
	}
	return all
}

func fillTheScreenWith(title string) OmegaMatcher {
	return ConsistOf(And(HavePrefix(title), HaveSuffix(" at 0,0, "+wholeScreen)))
}

// kiosk is one run of nova kiosk.
type kiosk struct {
	*gexec.Session
	probes string
}

func startKiosk(flags []string, browserFlags ...string) kiosk {
	GinkgoHelper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	Expect(listener.Close()).To(Succeed())
	k := kiosk{probes: listener.Addr().String()}

	args := append([]string{"kiosk", "--health-listen", k.probes, "--hang-timeout", "6s"}, flags...)
	command := exec.Command(novaproc.Binary(), append(append(args, "--"), browserFlags...)...)
	nothing := "unix:path=" + os.DevNull
	// The machine's own desktop, buses and sound devices stay hidden.
	command.Env = []string{
		display, "PATH=" + os.Getenv("PATH"), "HOME=" + GinkgoT().TempDir(), "DBUS_SESSION_BUS_ADDRESS=" + nothing,
		"DBUS_SYSTEM_BUS_ADDRESS=" + nothing, "PULSE_SERVER=unix:" + os.DevNull, "ALSA_CONFIG_PATH=" + os.DevNull,
	}
	k.Session, err = gexec.Start(command, GinkgoWriter, GinkgoWriter)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(k.stop)
	return k
}

func (k kiosk) stop() {
	GinkgoHelper()
	Eventually(k.Terminate()).Should(gexec.Exit(0))
	Eventually(windows).Should(BeEmpty())
}

func (k kiosk) readiness() (string, error) {
	response, err := http.Get("http://" + k.probes + "/readyz")
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	return strings.TrimSpace(string(text)), err
}

// recovers waits for the log to give the fault, and then for the panel.
func (k kiosk) recovers(fault string) {
	GinkgoHelper()
	Eventually(k.Err).Should(gbytes.Say(fault))
	Eventually(k.Err).Should(gbytes.Say("showing the panel"))
	Eventually(k.readiness).Should(Equal("ok"))
	Eventually(windows).Should(fillTheScreenWith("Nova"))
}

type process struct {
	id        int
	arguments string
}

// processes lists what the kiosk has started, its browser first.
func (k kiosk) processes() []process {
	GinkgoHelper()
	listing, err := exec.Command("ps", "-e", "-ww", "-o", "pid=,ppid=,args=").Output()
	Expect(err).NotTo(HaveOccurred())
	found := []process{{id: k.Command.Process.Pid}}
	for i := 0; i < len(found); i++ {
		for line := range strings.Lines(string(listing)) {
			if fields := strings.Fields(line); fields[1] == strconv.Itoa(found[i].id) {
				id, _ := strconv.Atoi(fields[0])
				found = append(found, process{id, strings.Join(fields[2:], " ")})
			}
		}
	}
	Expect(len(found)).To(BeNumerically(">", 1), "the kiosk runs no browser")
	return found[1:]
}

// signal goes to each of the kiosk's processes that has that word among its arguments.
func (k kiosk) signal(word string, signal syscall.Signal) (ids []int) {
	GinkgoHelper()
	for _, p := range k.processes() {
		if strings.Contains(p.arguments, word) && syscall.Kill(p.id, signal) == nil {
			ids = append(ids, p.id)
		}
	}
	Expect(ids).NotTo(BeEmpty(), "processes with %s", word)
	return ids
}

func startNova(ctx context.Context, dataDir string) *novaproc.Nova {
	GinkgoHelper()
	nova, err := novaproc.Start(ctx, dataDir, "--demo", "--no-speech")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(nova.Stop)
	return nova
}

func panelSessions(ctx context.Context, nova *novaproc.Nova) []*identityv1.SignIn {
	GinkgoHelper()
	home, err := nova.Dial(pki.Home)
	Expect(err).NotTo(HaveOccurred())
	defer home.Close()
	accounts, err := identityv1.NewAccountServiceClient(home).ListAccounts(ctx, &identityv1.ListAccountsRequest{})
	Expect(err).NotTo(HaveOccurred())
	return accounts.GetPanels()
}
