//go:build e2e

package kiosk_test

import (
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

var _ = Describe("A kiosk", func() {
	It("waits for the Nova on its host, pairs once, and outlasts its browser", func(ctx SpecContext) {
		data := GinkgoT().TempDir()
		flags := []string{"--data", data, "--panel", "hall"}
		k := startKiosk(flags)
		Eventually(windows).Should(fillTheScreenWith("Waiting for Nova"))
		Expect(k.readiness()).To(ContainSubstring("no Nova is running"))

		nova := startNova(ctx, data)
		k.recovers("pairing")
		Expect(fmt.Sprint(k.processes())).NotTo(ContainSubstring("login"))
		Expect(strings.Contains(k.processes()[0].arguments, "--no-sandbox")).To(Equal(os.Geteuid() == 0))

		By("killing the browser, before it has written its cookie")
		Expect(syscall.Kill(k.processes()[0].id, syscall.SIGKILL)).To(Succeed())
		k.recovers("the browser ended")

		By("freezing it")
		frozen := k.signal("chromium", syscall.SIGSTOP)
		k.recovers("did not answer")
		for _, id := range frozen {
			status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", id)) // It should be gone.
			Expect(string(status)).NotTo(ContainSubstring("(stopped)"))
		}
		Expect(strings.Count(string(k.Err.Contents()), "pairing")).To(Equal(1))

		By("unpairing it, and letting it back")
		home, err := nova.Dial(pki.Home)
		Expect(err).NotTo(HaveOccurred())
		defer home.Close()
		Expect(identityv1.NewAccountServiceClient(home).Revoke(ctx, &identityv1.RevokeRequest{Id: panelSessions(ctx, nova)[0].GetId()})).Error().NotTo(HaveOccurred())
		Eventually(k.readiness).Should(ContainSubstring("an adult unpaired this panel"))
		Expect(panelSessions(ctx, nova)).To(BeEmpty())
		nova.Run(ctx, "login-link", "--panel", "hall")
		k.recovers("an adult unpaired this panel")

		By("starting the kiosk itself again, with a log of the browser's network")
		k.stop()
		netLog := filepath.Join(data, "net.json")
		k = startKiosk(flags, "--log-net-log="+netLog)
		k.recovers("")
		k.stop()
		Expect(string(k.Err.Contents())).NotTo(ContainSubstring("pairing"))
		Expect(panelSessions(ctx, nova)).To(HaveLen(1))
		Expect(contacts(netLog)).To(HaveEach(strings.TrimPrefix(nova.PageURL, "http://")))
	}, SpecTimeout(10*time.Minute))

	It("pairs by a pod's certificate, hears and sounds untouched, and stays the panel", func(ctx SpecContext) {
		nova := startNova(ctx, GinkgoT().TempDir())
		home, err := nova.Address(pki.Home)
		Expect(err).NotTo(HaveOccurred())
		page := startWitness(nova.PageURL)
		k := startKiosk([]string{"--url", page.url, "--home", home, "--tls-dir", certificate(nova, "hall"), "--profile", GinkgoT().TempDir()},
			"--use-fake-device-for-media-stream", "--disable-audio-output")
		k.recovers("pairing")
		Eventually(page.account).Should(And(HaveField("Panel", "hall"), HaveField("Zones", ContainSubstring("Kitchen")),
			HaveField("Size", wholeScreen), HaveField("Sound", "running"), HaveField("Microphone", "live")))
		rights := page.account().Rights
		Expect(rights).NotTo(BeEmpty())

		By("sending it to an error page")
		page.orders <- "broken"
		k.recovers("the page is not loaded")

		By("signing the owner in on it")
		link, err := url.Parse(nova.LoginLink)
		Expect(err).NotTo(HaveOccurred())
		page.orders <- "#" + link.Fragment
		k.recovers("signed in as a person")

		By("crashing its tab")
		k.signal("--type=renderer", syscall.SIGKILL)
		k.recovers("tab crashed")
		page.latest.Store(&account{})
		Eventually(page.account).Should(And(HaveField("Panel", "hall"), HaveField("Rights", rights), HaveField("Zones", ContainSubstring("Kitchen"))))
	}, SpecTimeout(10*time.Minute))

	It("pairs by a one-time link on another machine", func(ctx SpecContext) {
		nova, elsewhere := startNova(ctx, GinkgoT().TempDir()), GinkgoT().TempDir()
		link := filepath.Join(elsewhere, "link")
		Expect(os.WriteFile(link, []byte(nova.Run(ctx, "login-link", "--panel", "study").Stdout), 0o600)).To(Succeed())
		startKiosk([]string{"--data", elsewhere, "--link-file", link}).recovers("pairing by the link")
		Expect(panelSessions(ctx, nova)).To(HaveLen(1))
	}, SpecTimeout(10*time.Minute))

	DescribeTable("refuses a wrong call", func(ctx SpecContext, code int, complaint string, args ...string) {
		Expect(novaproc.Run(ctx, append([]string{"kiosk", "--data", GinkgoT().TempDir()}, args...)...)).
			To(And(HaveField("Code", code), HaveField("Stderr", ContainSubstring(complaint))))
	},
		Entry(nil, 2, "name a Panel with --panel", "hall"),
		Entry(nil, 2, "is not a page's address", "--url", "127.0.0.1:8080"),
		Entry(nil, 2, "is not a Panel's metadata.name", "--panel", "../Hall"),
		Entry(nil, 2, "holds no link", "--link-file", os.DevNull),
		Entry(nil, 1, "install Chromium", "--browser", "no-such-browser"),
	)

	It("has units that systemd accepts", func() {
		// Only the programs' presence is checked, so nova stands in for those that CI lacks.
		root := GinkgoT().TempDir()
		units, bin := filepath.Join(root, "units"), filepath.Join(root, ".local", "bin")
		Expect(os.CopyFS(units, os.DirFS("../../../config/systemd"))).To(Succeed())
		Expect(os.MkdirAll(bin, 0o755)).To(Succeed())
		Expect(os.Symlink(novaproc.Binary(), filepath.Join(bin, "nova"))).To(Succeed())
		console := filepath.Join(units, "nova-kiosk@.service")
		text, err := os.ReadFile(console)
		Expect(err).NotTo(HaveOccurred())
		present := strings.NewReplacer("=cage ", "="+bin+"/nova ", "=+chvt ", "=+"+bin+"/nova ").Replace(string(text))
		Expect(os.WriteFile(console, []byte(present), 0o600)).To(Succeed())

		for scope, unit := range map[string]string{"--user": "nova-kiosk.service", "--system": "nova-kiosk@robin.service"} {
			verify := exec.Command("systemd-analyze", scope, "verify", filepath.Join(units, unit))
			verify.Env = []string{"HOME=" + root, "XDG_RUNTIME_DIR=" + root}
			output, err := verify.CombinedOutput()
			Expect(err).NotTo(HaveOccurred(), "%s", output)
			// A mistake in a unit is only a warning.
			Expect(string(output)).NotTo(ContainSubstring("nova"))
		}
	})
})

// certificate issues a kiosk's, as the operator would.
func certificate(nova *novaproc.Nova, panel string) (dir string) {
	GinkgoHelper()
	bundle, err := pki.ReadBundle(filepath.Join(nova.DataDir, "tls", "authority"))
	Expect(err).NotTo(HaveOccurred())
	authority, err := pki.LoadAuthority(bundle)
	Expect(err).NotTo(HaveOccurred())
	bundle, err = authority.Issue(pki.Identity{Household: "local", Role: pki.Kiosk, Name: panel}, time.Now())
	Expect(err).NotTo(HaveOccurred())
	dir = GinkgoT().TempDir()
	Expect(pki.WriteBundle(dir, bundle)).To(Succeed())
	return dir
}

// contacts reads from Chromium's log each address that it called, each name that it looked up, and each datagram.
func contacts(netLog string) (all []string) {
	GinkgoHelper()
	text, err := os.ReadFile(netLog)
	Expect(err).NotTo(HaveOccurred())
	var logged struct {
		Constants struct{ LogEventTypes map[string]int }
		Events    []struct {
			Type   int
			Params struct{ Address, Host any }
		}
	}
	Expect(json.Unmarshal(text, &logged)).To(Succeed())
	kinds := logged.Constants.LogEventTypes
	Expect(kinds).To(And(HaveKey("HOST_RESOLVER_MANAGER_JOB"), HaveKey("UDP_BYTES_SENT")))
	for _, event := range logged.Events {
		switch {
		case event.Type == kinds["TCP_CONNECT_ATTEMPT"] && event.Params.Address != nil:
			all = append(all, fmt.Sprint(event.Params.Address))
		case event.Type == kinds["HOST_RESOLVER_MANAGER_JOB"], event.Type == kinds["UDP_BYTES_SENT"]:
			all = append(all, fmt.Sprint("a look-up or a datagram: ", event.Params))
		}
	}
	return all
}
