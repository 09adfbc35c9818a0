//go:build e2e

// Package panel_test runs the page's Playwright specs, each file against one real Home Assistant.
package panel_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"

	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

const (
	root = "../../.."
	web  = root + "/workloads/dashboard/web"
)

var (
	hass  *realhass.Instance
	flaky = regexp.MustCompile(`(?m)^ +\d+ flaky$`)
)

func TestPanel(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "Browser")
}

var _ = BeforeSuite(func(ctx SpecContext) {
	Expect(run(exec.CommandContext(ctx, "make", "-C", root, "web-types"))).To(Succeed())
	var err error
	hass, err = realhass.Start(ctx, GinkgoT().TempDir())
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(hass.Stop)
	Expect(hass.Expose(ctx, true, "lock.front_door")).To(Succeed())
}, NodeTimeout(20*time.Minute))

var _ = Describe("The panel", Label("panel"), func() { playEach("e2e/") })

var _ = Describe("The household's day", Label("household"), func() { playEach("e2e/household/") })

var _ = Describe("People and permission", Label("people"), func() { playEach("e2e/people/") })

func playEach(dir string) {
	files, _ := filepath.Glob(web + "/" + dir + "*.spec.ts")
	for _, file := range files {
		name := filepath.Base(file)
		It(strings.TrimSuffix(name, ".spec.ts"), func(ctx SpecContext) {
			playwright := exec.CommandContext(ctx, "node_modules/.bin/playwright", "test", dir+name)
			playwright.Dir = web
			playwright.Env = append(os.Environ(),
				"NOVA_BINARY="+novaproc.Binary(), "NOVA_HASS_URL="+hass.URL, "NOVA_HASS_TOKEN_FILE="+hass.TokenFile)
			report := gbytes.NewBuffer()
			GinkgoWriter.TeeTo(report)
			defer GinkgoWriter.ClearTeeWriters()
			Expect(run(playwright)).To(Succeed())
			if flaky.Match(report.Contents()) {
				AddReportEntry("Flaky", string(report.Contents()))
			}
		}, NodeTimeout(20*time.Minute))
	}
}

func run(command *exec.Cmd) error {
	command.Stdout, command.Stderr = GinkgoWriter, GinkgoWriter
	// Interrupted, Playwright stops the browsers and the Novas that it started.
	command.Cancel = func() error { return command.Process.Signal(syscall.SIGINT) }
	return command.Run()
}
