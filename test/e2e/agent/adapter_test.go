//go:build e2e

package agent_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/shirou/gopsutil/v4/process"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

const (
	verified    = housev1.Verdict_VERDICT_VERIFIED
	unreachable = housev1.Verdict_VERDICT_UNREACHABLE
)

func sampleFor(broker string) string {
	sample := must(os.ReadFile(filepath.Join(checkout, "config", "samples", "deviceadapter.yaml")))
	return strings.Replace(string(sample), "192.168.1.30:1883", broker, 1)
}

// childOf is the one process that nova up runs.
func childOf(nova *novaproc.Nova) *process.Process {
	GinkgoHelper()
	children := must(must(process.NewProcess(int32(nova.PID()))).Children())
	var adapters []*process.Process
	for _, child := range children {
		if environment, _ := child.Environ(); strings.Contains(strings.Join(environment, " "), "NOVA_ADAPTER_LISTEN=") {
			adapters = append(adapters, child)
		}
	}
	Expect(adapters).To(HaveLen(1))
	return adapters[0]
}

var _ = Describe("The MQTT adapter", func() {
	var (
		broker  *mosquitto
		device  *terrarium
		dataDir string
	)
	BeforeEach(func() {
		broker, device, dataDir = startMosquitto(), newTerrarium(), GinkgoT().TempDir()
		device.connect(broker)
	})

	It("gives new capabilities their speech, controls and verification, and never sends an action again", func(ctx SpecContext) {
		secret := write(filepath.Join(dataDir, "secrets", "mqtt", "password"), "a wrong one")
		manifest := write(filepath.Join(novaproc.ConfigDir(dataDir), "mqtt.yaml"), sampleFor(broker.plain))
		nova := up(ctx, dataDir)
		status := func() string { return nova.Run(ctx, "status").Stdout }
		Eventually(status).Should(MatchRegexp(`DeviceAdapter mqtt +not ready: the broker .* not Authorized`))
		write(secret, password+"\r\n")
		mist := reply(ctx, nova, "what's the mist level")
		Eventually(mist).Should(Equal("The mist level of the Terrarium is 20 percent."))

		Expect(say(ctx, nova, "set the terrarium haze to 45")).To(endIn(verified))
		Expect(say(ctx, nova, "turn on the fogger")).To(endIn(verified))
		Expect(say(ctx, nova, "set the biome to desert")).To(endIn(verified))
		Eventually(mist).Should(ContainSubstring("45 percent"))
		Expect(say(ctx, nova, "what is the terrarium's reservoir").GetReply()).To(ContainSubstring("1.5 litres"))
		sent := []string{`{"mist":{"level":45}}`, "ON", `{"biome":"dry"}`}
		Expect(device.told()).To(Equal(sent))

		home := must(nova.Dial(pki.Home))
		defer home.Close()
		screens := must(panelv1.NewPanelServiceClient(home).GetScreens(ctx, &panelv1.GetScreensRequest{})).GetLayout().GetScreens()
		control := func(label string, widget panelv1.Widget) OmegaMatcher {
			return And(HaveField("Label", label), HaveField("Widget", widget))
		}
		Expect(screens).To(ContainElement(And(HaveField("Zone", "living-room"), HaveField("Sections", ContainElement(HaveField("Cards", ContainElement(And(
			HaveField("Device", "adapter.mqtt.terrarium"), HaveField("Controls", HaveExactElements(
				control("Fogger", panelv1.Widget_WIDGET_SWITCH), control("Mist level", panelv1.Widget_WIDGET_SLIDER),
				control("Biome", panelv1.Widget_WIDGET_SEGMENTS), control("Reservoir", panelv1.Widget_WIDGET_TEXT)))))))))))

		By("following the device's own word on whether it is there")
		device.publish("terrarium/status", "offline")
		Eventually(mist).Should(ContainSubstring("unreachable"))
		device.publish("terrarium/status", "online")
		Eventually(mist).Should(ContainSubstring("45 percent"))

		By("naming a value that cannot be")
		device.publish("terrarium/state", `{"mist": {"level": 400}}`)
		Eventually(status).Should(ContainSubstring("a value that its mist_level cannot have"))

		By("outlasting its broker")
		broker.stop()
		Eventually(mist).Should(ContainSubstring("unreachable"))
		Expect(say(ctx, nova, "set the mist level to 90")).To(endIn(unreachable))
		broker.start()
		device.connect(broker)
		Eventually(mist).Should(ContainSubstring("45 percent"))

		By("being started again when it is killed")
		killed := childOf(nova)
		Expect(killed.Kill()).To(Succeed())
		Eventually(nova.Output).Should(ContainSubstring("adapter stopped"))
		device.publish("terrarium/state", `{"mist": {"level": 46}}`)
		Eventually(mist).Should(ContainSubstring("46 percent"))
		Expect(say(ctx, nova, "set the mist level to 30")).To(endIn(verified))
		Expect(device.told()).To(Equal(append(sent, `{"mist":{"level":30}}`)))

		By("taking new topics through nova apply, and no new broker or program")
		draft := filepath.Join(GinkgoT().TempDir(), "draft.yaml")
		Expect(nova.Run(ctx, "apply", "-f", write(draft, strings.Replace(sampleFor(broker.plain), "[haze]", "[drizzle]", 1)))).To(HaveField("Code", 0))
		Eventually(reply(ctx, nova, "what's the drizzle")).Should(ContainSubstring("30 percent"))
		program := "apiVersion: nova.home.arpa/v1\nkind: DeviceAdapter\nmetadata: {name: other}\nspec: {program: {command: [/bin/true]}}\n"
		for field, text := range map[string]string{"spec.mqtt.broker": sampleFor(broker.secure), "spec.program": program} {
			Expect(nova.Run(ctx, "apply", "-f", write(draft, text))).To(And(HaveField("Code", 1), HaveField("Stdout", ContainSubstring(field+": cannot be changed"))))
		}

		By("ending with its manifest")
		last := childOf(nova)
		Expect(os.Remove(manifest)).To(Succeed())
		Eventually(func() (bool, error) { return process.PidExists(last.Pid) }).Should(BeFalse())
		Eventually(func() string { return nova.Run(ctx, "discover").Stdout }).Should(And(ContainSubstring("light."), Not(ContainSubstring("terrarium"))))
	}, SpecTimeout(5*time.Minute))

	It("passes the check over TLS, which acts only when told to", func(ctx SpecContext) {
		write(filepath.Join(dataDir, "secrets", "mqtt", "password"), password)
		write(filepath.Join(dataDir, "secrets", "mqtt", "ca"), broker.authority)
		manifest := write(filepath.Join(dataDir, "mqtt.yaml"), sampleFor(broker.secure+"\n    tls: true\n    authoritySecretRef: {name: mqtt, key: ca}"))
		check := []string{"--data", dataDir, "adapter", "check", manifest, "--timeout", "1m"}
		Expect(novaproc.Run(ctx, check...)).To(HaveField("Code", 0))
		Expect(device.told()).To(BeEmpty())
		Expect(novaproc.Run(ctx, append(check, "--act", "terrarium")...)).To(HaveField("Code", 0))
		Expect(device.told()).To(HaveExactElements("ON", "OFF", `{"mist":{"level":19}}`, `{"mist":{"level":20}}`, `{"biome":"dry"}`, `{"biome":"wet"}`))
	}, SpecTimeout(5*time.Minute))
})

var _ = Describe("A new adapter", func() {
	It("builds, passes the check, joins the house, and does not outlive Nova", func(ctx SpecContext) {
		dir := filepath.Join(GinkgoT().TempDir(), "Sam's things", "pond")
		manifest := filepath.Join(dir, "adapter.yaml")
		Expect(novaproc.Run(ctx, "adapter", "new", dir)).To(HaveField("Code", 0))
		Expect(novaproc.Run(ctx, "adapter", "new", dir)).To(HaveField("Stderr", ContainSubstring("is not empty")))
		Expect(novaproc.Run(ctx, "adapter", "check", manifest)).To(And(HaveField("Code", 1), HaveField("Stderr", ContainSubstring("pond-adapter: no such file"))))

		// With Nova's checksums in place of go mod tidy, the build downloads nothing.
		write(filepath.Join(dir, "go.sum"), string(must(os.ReadFile(filepath.Join(checkout, "go.sum")))))
		build := exec.CommandContext(ctx, "go", "build")
		build.Dir, build.Env, build.Stderr = dir, append(os.Environ(), "GOPROXY=off", "CGO_ENABLED=0"), GinkgoWriter
		Expect(build.Run()).To(Succeed())
		checked := novaproc.Run(ctx, "adapter", "check", manifest, "--act", "terrarium", "--timeout", "1m")
		fmt.Fprint(GinkgoWriter, checked.Stdout)
		Expect(checked).To(And(HaveField("Code", 0), HaveField("Stdout", ContainSubstring("ok    sets mist_level of terrarium"))))

		dataDir := GinkgoT().TempDir()
		write(filepath.Join(novaproc.ConfigDir(dataDir), "pond.yaml"), strings.Replace(string(must(os.ReadFile(manifest))), "called: Terrarium", "called: Vivarium", 1))
		GinkgoT().Setenv("NOVA_TEST_TOKEN", "for nova alone")
		nova := up(ctx, dataDir)
		Eventually(reply(ctx, nova, "is the vivarium fogger on")).Should(HavePrefix("No"))
		Expect(say(ctx, nova, "turn on the vivarium fogger")).To(endIn(verified))
		child := childOf(nova)
		Expect(child.Environ()).NotTo(ContainElement(HavePrefix("NOVA_TEST_TOKEN")))
		nova.Kill()
		// A process that has ended has no command line, even while it waits to be reaped.
		Eventually(func() string {
			line, _ := child.Cmdline()
			return line
		}).Should(BeEmpty())
	}, SpecTimeout(10*time.Minute))
})
