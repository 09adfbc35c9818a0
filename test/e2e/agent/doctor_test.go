//go:build e2e

package agent_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/protobuf/encoding/protojson"

	doctorv1 "nova.home.arpa/nova/api/proto/nova/doctor/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/doctor"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/fakesatellite"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/realhass"
)

// diagnosed returns a run of nova doctor, for Eventually. Each run is held to what holds for all.
func diagnosed(ctx context.Context, dataDir string) func(Gomega) []*doctor.Check {
	return func(g Gomega) []*doctor.Check {
		result, diagnosis := novaproc.Run(ctx, "--data", dataDir, "doctor", "--json"), &doctorv1.DiagnoseResponse{}
		g.Expect(result.Decode(diagnosis)).To(Succeed())
		failed := slices.ContainsFunc(diagnosis.GetChecks(), doctor.Fails)
		g.Expect(diagnosis.GetPassed()).To(Equal(!failed))
		g.Expect(result.Code).To(Equal(map[bool]int{true: 1}[failed]))
		for _, id := range doctor.IDs {
			g.Expect(diagnosis.GetChecks()).To(ContainElement(HaveField("Id", string(id))))
		}
		return diagnosis.GetChecks()
	}
}

func finding(id doctor.ID, verdict doctorv1.Verdict, seen, remedy string) OmegaMatcher {
	return ContainElement(And(HaveField("Id", string(id)), HaveField("Verdict", verdict), HaveField("Seen", MatchRegexp(seen)), HaveField("Remedy", MatchRegexp(remedy))))
}

func fails(id doctor.ID, seen, remedy string) OmegaMatcher {
	return finding(id, doctorv1.Verdict_VERDICT_FAILED, seen, remedy)
}

func passes(id doctor.ID) OmegaMatcher { return finding(id, doctorv1.Verdict_VERDICT_PASSED, "", "^$") }
func unused(id doctor.ID) OmegaMatcher { return finding(id, doctorv1.Verdict_VERDICT_UNUSED, "", "^$") }
func unchecked(id doctor.ID) OmegaMatcher {
	return finding(id, doctorv1.Verdict_VERDICT_UNCHECKED, "", "^$")
}

// killEngines ends each process that nova up has started.
func killEngines(nova *novaproc.Nova) {
	for _, file := range must(filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", nova.PID()))) {
		listed, _ := os.ReadFile(file) // Its thread may have ended.
		for child := range strings.FieldsSeq(string(listed)) {
			_ = syscall.Kill(must(strconv.Atoi(child)), syscall.SIGKILL)
		}
	}
}

var _ = Describe("The doctor, in a household with speech above Home Assistant", Ordered, func() {
	const light = "light.kitchen_lights"
	var (
		dataDir, tokenFile string

		nova          *novaproc.Nova
		homeAssistant *realhass.Instance
		proxy         *httptest.Server
		satellite     *fakesatellite.Satellite
	)
	turns := func(ctx context.Context) int {
		home := must(nova.Dial(pki.Home))
		defer home.Close()
		return len(must(householdv1.NewHouseholdServiceClient(home).ListTurns(ctx, &householdv1.ListTurnsRequest{})).GetTurns())
	}
	declare := func(kind, name, spec string) {
		Expect(novaproc.Declare(dataDir, kind, name, spec)).To(Succeed())
	}
	withdraw := func(kind, name string) {
		Expect(os.Remove(filepath.Join(novaproc.ConfigDir(dataDir), kind+"-"+name+".yaml"))).To(Succeed())
	}

	BeforeAll(func(ctx context.Context) {
		dataDir = GinkgoT().TempDir()
		tokenFile = write(filepath.Join(dataDir, "token"), "mistaken")
		homeAssistant = must(realhass.Start(ctx, GinkgoT().TempDir()))
		DeferCleanup(homeAssistant.Stop)
		proxy = httptest.NewUnstartedServer(nil)
		DeferCleanup(proxy.Close)
		declare("Satellite", "kitchen", "{zone: kitchen, paired: {}}")
		nova = must(novaproc.Start(ctx, dataDir, "--home-assistant", homeAssistant.URL, "--token-file", tokenFile, "--public-url", "http://"+proxy.Listener.Addr().String()))
		DeferCleanup(nova.Stop)
		var addresses struct{ Page string }
		Expect(json.Unmarshal(must(os.ReadFile(filepath.Join(dataDir, "addresses.json"))), &addresses)).To(Succeed())
		proxy.Config.Handler = httputil.NewSingleHostReverseProxy(must(url.Parse(addresses.Page)))
		proxy.Start()
	})

	It("finds a wrong token", func(ctx context.Context) {
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(And(fails(doctor.HomeAssistant, "refused", "(?i)token"), unchecked(doctor.Clock)))
		write(tokenFile, homeAssistant.Token)
	})

	It("passes once all is well, and leaves no mark", func(ctx context.Context) {
		Expect(nova.AwaitSpeech(ctx)).To(Succeed())
		satellite = must(fakesatellite.Connect(context.WithoutCancel(ctx), nova, "kitchen"))
		result := nova.Run(ctx, "doctor", "--wait", "2m")
		Expect(result.Code).To(BeZero(), result.Stdout)
		GinkgoWriter.Print(result.Stdout)
		Expect(result.Stdout).To(MatchRegexp(`(?i)passed +spoken-turn .*heard "what time.*answered "It's \d[^\n]*\n$`))

		By("answering the same on its route")
		token := nova.Run(ctx, "token", "create", "Agent", "--rights", "configure")
		Expect(token.Code).To(BeZero(), token.Stderr)
		request := must(http.NewRequestWithContext(ctx, http.MethodGet, proxy.URL+"/api/v1/doctor", nil))
		request.Header.Set("Authorization", "Bearer "+strings.TrimSpace(token.Stdout))
		response, err := http.DefaultClient.Do(request)
		Expect(err).NotTo(HaveOccurred())
		defer response.Body.Close()
		diagnosis := &doctorv1.DiagnoseResponse{}
		Expect(protojson.Unmarshal(must(io.ReadAll(response.Body)), diagnosis)).To(Succeed())
		for _, id := range doctor.IDs {
			if id == doctor.Driver || id == doctor.RuntimeClass {
				Expect(diagnosis.GetChecks()).To(unused(id))
			} else {
				Expect(diagnosis.GetChecks()).To(passes(id))
			}
		}
		Expect(turns(ctx)).To(BeZero())
		Expect(satellite.Sounds).NotTo(Receive())
		Expect(satellite.Turns).NotTo(Receive())
	})

	It("finds a recogniser that answers but mishears, and does not do what it heard", func(ctx context.Context) {
		deaf := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, `{"text": "Turn off the kitchen lights."}`)
		}))
		defer deaf.Close()
		declare("InferenceEngine", "deaf", "{role: recognition, external: {protocol: openai, address: '"+deaf.URL+"'}}")
		defer withdraw("InferenceEngine", "deaf")
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(And(
			fails(doctor.SpokenTurn, "Turn off the kitchen lights", "recogniser"), Not(fails(doctor.Engines, "", ""))))
		Expect(homeAssistant.State(ctx, light)).To(HaveField("State", "on"))
		Expect(turns(ctx)).To(BeZero())
	})

	It("finds a killed engine", func(ctx context.Context) {
		Expect(nova.AwaitSpeech(ctx)).To(Succeed())
		// Nova starts them again, and may be quicker than the doctor.
		Eventually(ctx, func(g Gomega) []*doctor.Check {
			killEngines(nova)
			return diagnosed(ctx, dataDir)(g)
		}).Should(And(fails(doctor.Engines, "recognition engine is not ready", "."), fails(doctor.SpokenTurn, "could not be said", ".")))
	})

	It("finds a satellite gone, a dead proxy, a missing driver, a refused manifest and a skewed clock", func(ctx context.Context) {
		satellite.Close()
		proxy.Close()
		declare("InferenceEngine", "large", "{role: recognition, hosted: {runtime: faster-whisper, model: Systran/faster-whisper-small.en, accelerator: {memoryMiB: 1300}}}")
		declare("Zone", "attic", "{aliasses: [loft]}")
		Expect(homeAssistant.SkewClock()).To(Succeed())
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(And(
			fails(doctor.Satellites, "not connected", "nova-satellite runs"),
			fails(doctor.Ingress, "connection refused", "proxy"),
			fails(doctor.Driver, "no NVIDIA driver", "Install"),
			fails(doctor.Manifests, "aliasses", "."),
			fails(doctor.Clock, `(9m5\d|10m\d)s ahead`, "timedatectl"),
			passes(doctor.HomeAssistant)))
	})

	It("finds Home Assistant stopped", func(ctx context.Context) {
		homeAssistant.Stop()
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(fails(doctor.HomeAssistant, "cannot reach", "running"))
		GinkgoWriter.Print(nova.Run(ctx, "doctor").Stdout)
	})
})

var _ = Describe("The doctor, on a disk of its own", Ordered, func() {
	var (
		dataDir string
		nova    *novaproc.Nova
	)

	BeforeAll(func(ctx context.Context) {
		dataDir = GinkgoT().TempDir()
		Expect(syscall.Mount("tmpfs", dataDir, "tmpfs", 0, "size=32m")).To(Succeed(), "it takes root")
		DeferCleanup(syscall.Unmount, dataDir, syscall.MNT_DETACH)
		Expect(os.Mkdir(novaproc.ConfigDir(dataDir), 0o700)).To(Succeed())
		nova = up(ctx, dataDir)
	})

	It("calls what the household lacks unused, and warns of little room", func(ctx context.Context) {
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(And(
			unused(doctor.Engines), unused(doctor.Satellites), unused(doctor.SpokenTurn), Not(ContainElement(Satisfy(doctor.Fails))),
			finding(doctor.Storage, doctorv1.Verdict_VERDICT_WARNING, "only", "Free")))
	})

	It("finds it full", func(ctx context.Context) {
		filler := filepath.Join(dataDir, "filler")
		Expect(errors.Is(os.WriteFile(filler, make([]byte, 32<<20), 0o600), syscall.ENOSPC)).To(BeTrue())
		defer os.Remove(filler)
		Eventually(ctx, diagnosed(ctx, dataDir)).Should(fails(doctor.Storage, "is full", "Free"))
	})

	It("finds the expired certificate that keeps it from home, and still asks turn", func(ctx context.Context) {
		authority := must(pki.LoadAuthority(must(pki.ReadBundle(filepath.Join(dataDir, "tls", "authority")))))
		expired := must(authority.Issue(pki.Identity{Household: "local", Role: pki.Home}, time.Now().Add(-2*pki.Lifetime)))
		Expect(pki.WriteBundle(filepath.Join(dataDir, "tls", "home"), expired)).To(Succeed())
		Expect(diagnosed(ctx, dataDir)(Default)).To(And(
			fails(doctor.Certificates, "expired", "Restart nova up"), fails(doctor.Workloads, "expired", "."), passes(doctor.Workloads),
			unchecked(doctor.HomeAssistant), passes(doctor.Ingress), unused(doctor.SpokenTurn)))
	})

	It("says what it can of a Nova that died, on a disk turned read-only", func(ctx context.Context) {
		nova.Kill()
		Expect(syscall.Mount("", dataDir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, "")).To(Succeed())
		Expect(diagnosed(ctx, dataDir)(Default)).To(And(
			fails(doctor.Workloads, "connection refused", "start it again"), fails(doctor.Storage, "read-only", "dmesg"), unchecked(doctor.SpokenTurn)))
	})
})

var _ = Describe("The doctor, with no Nova", func() {
	It("says how to start one, makes nothing, and describes the host", func(ctx context.Context) {
		dataDir := filepath.Join(GinkgoT().TempDir(), "absent")
		Expect(diagnosed(ctx, dataDir)(Default)).To(fails(doctor.Workloads, "never run", "nova up"))

		result := novaproc.Run(ctx, "--data", dataDir, "doctor", "--host", "--json")
		var host struct {
			Processor struct{ Cores int }
			MemoryMiB int
			Preset    string
		}
		Expect(json.Unmarshal([]byte(result.Stdout), &host)).To(Succeed(), result.Stderr)
		Expect(min(host.Processor.Cores, host.MemoryMiB)).To(BeNumerically(">", 0))
		Expect(filepath.Join(checkout, "config", "samples", host.Preset, "engines.yaml")).To(BeARegularFile())
		Expect(dataDir).NotTo(BeADirectory())
	})
})
