//go:build e2e

package spine_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/fakesatellite"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var _ = Describe("Speaking to a real Home Assistant", Ordered, ContinueOnFailure, func() {
	var nova *novaproc.Nova
	var host *hosted.Host
	var person *hosted.Engine
	var dir string

	speak := func(ctx context.Context, text string) []byte {
		GinkgoHelper()
		pcm, err := person.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}})
		Expect(err).NotTo(HaveOccurred())
		return pcm
	}
	record := func(name string, pcm []byte) string {
		return write(filepath.Join(dir, name), string(audio.WAV(pcm, audio.Rate)))
	}

	BeforeAll(func(ctx SpecContext) {
		dir = GinkgoT().TempDir()
		write(filepath.Join(dir, "manifests", "house.yaml"), `
apiVersion: nova.home.arpa/v1
kind: Satellite
metadata: {name: counter}
spec: {zone: kitchen, paired: {}}
---
apiVersion: nova.home.arpa/v1
kind: VoiceProfile
metadata: {name: default}
spec: {followUpSeconds: 0, settings: {variation: "0"}}
`)
		nova = up(ctx, dir)
		Expect(nova.AwaitSpeech(ctx)).To(Succeed())
		GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
		var err error
		host, err = hosted.NewHost(ctx, GinkgoT().TempDir())
		Expect(err).NotTo(HaveOccurred())
		person, err = host.Start(context.WithoutCancel(ctx), runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(person.Stop)
	}, NodeTimeout(20*time.Minute))

	BeforeEach(func(ctx SpecContext) { switchKitchen(ctx, nova, "off") })

	It("turns the lights on, verifies them, and speaks the reply that it prints", func(ctx SpecContext) {
		reply := filepath.Join(dir, "reply.wav")
		turn := say(ctx, nova, "--audio", record("command.wav", speak(ctx, "Turn on the kitchen lights.")), "--reply", reply)
		Expect(verdicts(turn)).To(ConsistOf(housev1.Verdict_VERDICT_VERIFIED), "heard %q", turn.GetHeard())
		Expect(stateOf(ctx, kitchenLights)).To(Equal("on"))
		// Nova's own listening favours commands, so a listener that favours nothing reads the reply.
		listener, err := host.Start(ctx, runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel)
		Expect(err).NotTo(HaveOccurred())
		defer listener.Stop()
		file, err := os.Open(reply)
		Expect(err).NotTo(HaveOccurred())
		defer file.Close()
		pcm, err := audio.Decode(file)
		Expect(err).NotTo(HaveOccurred())
		heard, err := listener.Hear(ctx, pcm, &enginev1.Bias{})
		Expect(err).NotTo(HaveOccurred())
		Expect(wordsOf(heard.GetText())).To(Equal(wordsOf(turn.GetReply())))

		var stages []string
		for _, stage := range turn.GetTrace().GetStages() {
			stages = append(stages, stage.GetName())
		}
		Expect(stages).To(Equal([]string{"capture", "endpoint", "contextualize", "interpret", "authorize", "execute", "verify", "render", "speak", "commit"}))
	})

	DescribeTable("takes recordings as people have them", func(ctx SpecContext, name string, format ...string) {
		converted := filepath.Join(dir, name)
		source := record("source.wav", speak(ctx, "Switch the kitchen lights on."))
		output, err := exec.CommandContext(ctx, "ffmpeg", slices.Concat([]string{"-i", source}, format, []string{converted})...).CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), "%s", output)
		Expect(verdicts(say(ctx, nova, "--audio", converted))).To(ConsistOf(housev1.Verdict_VERDICT_VERIFIED))
	},
		Entry("a stereo 44.1 kHz WAV", "stereo.wav", "-ac", "2", "-ar", "44100"),
		Entry("a 48 kHz FLAC", "phone.flac", "-ar", "48000"),
	)

	It("says that silence is silence", func(ctx SpecContext) {
		result := nova.Run(ctx, "say", "--audio", record("silence.wav", make([]byte, 2*2*audio.Rate)))
		Expect(result.Code).To(Equal(1))
		Expect(result.Stdout).To(ContainSubstring("no speech. Check that the microphone is on"))
	})

	It("answers a satellite only when it is called by name, and rings its timer there", func(ctx SpecContext) {
		satellite, err := fakesatellite.Connect(ctx, nova, "counter")
		Expect(err).NotTo(HaveOccurred())
		defer satellite.Close()

		Expect(satellite.Hear(speak(ctx, "Turn on the kitchen lights."))).To(Succeed())
		Expect(satellite.Hear(speak(ctx, "Nova, are the kitchen lights on?"))).To(Succeed())
		var turn *turnv1.Turn
		Eventually(satellite.Turns).Should(Receive(&turn))
		Expect(turn.GetReply()).To(HavePrefix("No"), "heard %q", turn.GetHeard())

		Eventually(satellite.Idle).Should(BeTrue())
		Expect(satellite.Hear(speak(ctx, "Hey Nova, turn on the lights."))).To(Succeed())
		Eventually(satellite.Turns).Should(Receive(&turn))
		Expect(verdicts(turn)).To(ConsistOf(housev1.Verdict_VERDICT_VERIFIED), "heard %q", turn.GetHeard())
		Expect(stateOf(ctx, kitchenLights)).To(Equal("on"))

		say(ctx, nova, "--zone", "kitchen", "set a tea timer for two seconds")
		Eventually(satellite.Announcements).Should(Receive(ContainSubstring("tea")))
		Expect(say(ctx, nova, "stop").GetReply()).To(Equal("Stopped."))
		Eventually(satellite.Idle).Should(BeTrue())
	})
})
