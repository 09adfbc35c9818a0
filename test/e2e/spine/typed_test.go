//go:build e2e

package spine_test

import (
	"net"
	"path/filepath"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

var _ = Describe("Typing to a real Home Assistant", func() {
	var nova *novaproc.Nova
	var dir string

	BeforeEach(func(ctx SpecContext) {
		dir = GinkgoT().TempDir()
		nova = up(ctx, dir, "--no-speech")
		Expect(nova.AwaitHouse(ctx)).To(Succeed())
		switchKitchen(ctx, nova, "off")
	}, NodeTimeout(2*time.Minute))

	It("acts in the room spoken in, and explains the turn afterwards", func(ctx SpecContext) {
		result := nova.Run(ctx, "say", "--zone", "Kitchen", "set the lights to 40%")
		Expect(result.Code).To(BeZero(), result.Stderr)
		Expect(result.Stdout).To(ContainSubstring("brightness 40: verified"))
		state, err := homeAssistant.State(ctx, kitchenLights)
		Expect(err).NotTo(HaveOccurred())
		Expect(state.Attributes["brightness"]).To(BeNumerically("~", 102, 1))
		Expect(nova.Run(ctx, "why", "-n", "1").Stdout).To(MatchRegexp(`(?s)Heard: set the lights to 40%.*execute .* sent once.*verify .* 1 verified`))
	})

	It("holds back an unlocking for approval", func(ctx SpecContext) {
		Expect(homeAssistant.Expose(ctx, true, "lock.front_door")).To(Succeed())
		Eventually(func() []housev1.Verdict { return verdicts(say(ctx, nova, "unlock the front door")) }).Should(ConsistOf(housev1.Verdict_VERDICT_NEEDS_APPROVAL))
		Expect(stateOf(ctx, "lock.front_door")).To(Equal("locked"))
	})

	It("gives a repeated request its first result, after being killed too", func(ctx SpecContext) {
		execute := func() *housev1.ExecuteResponse {
			conn, err := nova.Dial(pki.Home)
			Expect(err).NotTo(HaveOccurred())
			defer conn.Close()
			response, err := housev1.NewHouseServiceClient(conn).Execute(ctx, &housev1.ExecuteRequest{RequestId: "once", Actions: []*housev1.Action{
				{Target: &housev1.Action_Device{Device: "light.kitchen-lights"}, Capability: house.Power, Value: house.On(true)},
			}})
			Expect(err).NotTo(HaveOccurred())
			Expect(response.GetOutcomes()[0].GetVerdict()).To(Equal(housev1.Verdict_VERDICT_VERIFIED))
			return response
		}
		Expect(execute().GetRepeated()).To(BeFalse())
		nova.Kill()
		Expect(nova.Run(ctx, "status").Stderr).To(ContainSubstring("start one with nova up"))
		nova = up(ctx, dir, "--no-speech")
		Expect(nova.AwaitHouse(ctx)).To(Succeed())
		switchKitchen(ctx, nova, "off")
		Expect(execute().GetRepeated()).To(BeTrue())
		Expect(stateOf(ctx, kitchenLights)).To(Equal("off"))
	})

	It("takes a saved manifest without a restart, and keeps it through a mistake", func(ctx SpecContext) {
		const manifest = "\ufeffapiVersion: nova.home.arpa/v1\r\nkind: Zone\r\nmetadata: {name: kitchen}\r\nspec:\r\n  aliases: [scullery]\r\n"
		path := write(filepath.Join(dir, "manifests", "zones.yml"), manifest)
		Eventually(func() []housev1.Verdict { return verdicts(say(ctx, nova, "turn on the scullery lights")) }).Should(ConsistOf(housev1.Verdict_VERDICT_VERIFIED))
		write(path, strings.Replace(manifest, "aliases", "alaises", 1))
		Eventually(func() string { return nova.Run(ctx, "status").Stdout }).Should(ContainSubstring("zones.yml:5"))
		Expect(verdicts(say(ctx, nova, "turn off the scullery lights"))).To(ConsistOf(housev1.Verdict_VERDICT_VERIFIED))
	})

	It("discovers manifests that validate", func(ctx SpecContext) {
		discovered := nova.Run(ctx, "discover")
		Expect(discovered.Stdout).To(ContainSubstring("light.kitchen-lights"))
		validated := novaproc.Run(ctx, "--data", GinkgoT().TempDir(), "validate", "-f", write(filepath.Join(dir, "found.yaml"), discovered.Stdout))
		Expect(validated.Code).To(BeZero(), validated.Stdout+validated.Stderr)
	})

	It("says so while Home Assistant is down, and carries on when it is back", func(ctx SpecContext) {
		homeAssistant.Stop()
		Eventually(func() int { return nova.Run(ctx, "status").Code }).Should(Equal(1))
		result := nova.Run(ctx, "say", "turn on the kitchen lights")
		Expect(homeAssistant.Restart(ctx)).To(Succeed())
		Expect(result.Code).To(Equal(1))
		Expect(result.Stdout).To(ContainSubstring("Home Assistant"))
		Expect(nova.AwaitHouse(ctx)).To(Succeed())
		switchKitchen(ctx, nova, "off")
		Expect(verdicts(say(ctx, nova, "turn on the kitchen lights"))).To(ConsistOf(housev1.Verdict_VERDICT_VERIFIED))
	}, NodeTimeout(5*time.Minute))

	It("names a wrong token, and picks up the right one without a restart", func(ctx SpecContext) {
		token := write(filepath.Join(dir, "token.txt"), "not-the-token")
		other := up(ctx, GinkgoT().TempDir(), "--no-speech", "--token-file", token)
		Eventually(other.Output).Should(MatchRegexp(`Home Assistant: .*token.*long-lived`))
		write(token, "\ufeff"+homeAssistant.Token+"\r\n")
		Expect(other.AwaitHouse(ctx)).To(Succeed())
	}, NodeTimeout(3*time.Minute))

	It("refuses a port or a data directory that is in use, and leaves the first Nova working", func(ctx SpecContext) {
		taken, err := net.Listen("tcp", "127.0.0.1:0")
		Expect(err).NotTo(HaveOccurred())
		defer taken.Close()
		port := novaproc.Run(ctx, "up", "--demo", "--no-speech", "--data", GinkgoT().TempDir(), "--listen", taken.Addr().String())
		Expect(port.Code).To(Equal(1))
		Expect(port.Stderr).To(ContainSubstring("choose another address with --listen"))
		Expect(nova.Run(ctx, "up", "--demo", "--no-speech").Stderr).To(ContainSubstring("another Nova is using this data directory"))
		Expect(nova.Run(ctx, "status").Code).To(BeZero())
	})

	It("says that it cannot hear when speech is off", func(ctx SpecContext) {
		recording := write(filepath.Join(dir, "any.wav"), string(audio.WAV(make([]byte, audio.Rate), audio.Rate)))
		Expect(nova.Run(ctx, "say", "--audio", recording).Stdout).To(ContainSubstring("speech recognition is not running"))
	})
})
