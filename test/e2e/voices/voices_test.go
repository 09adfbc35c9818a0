//go:build e2e

// Package voices_test changes the voice of a running nova up, between real engines.
package voices_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/test/e2e/novaproc"
)

func TestVoices(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(5 * time.Minute)
	SetDefaultEventuallyPollingInterval(200 * time.Millisecond)
	RunSpecs(t, "Voices", Label("people"))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var _ = It("A change of voice keeps Nova speaking, and a broken model is rolled back", func(ctx SpecContext) {
	data, broken := GinkgoT().TempDir(), GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(broken, "voice.onnx"), []byte("not a model"), 0o600)).To(Succeed())
	Expect(os.WriteFile(filepath.Join(broken, "voice.onnx.json"), []byte("{}"), 0o600)).To(Succeed())
	declare := func(kind, name, spec string) { Expect(novaproc.Declare(data, kind, name, spec)).To(Succeed()) }

	var nova *novaproc.Nova
	var home householdv1.HouseholdServiceClient
	var turn turnv1.TurnServiceClient
	start := func() {
		nova = must(novaproc.Start(ctx, data, "--demo"))
		Expect(nova.AwaitHouse(ctx)).To(Succeed())
		toHome, toTurn := must(nova.Dial(pki.Home)), must(nova.Dial(pki.Turn))
		DeferCleanup(toHome.Close)
		DeferCleanup(toTurn.Close)
		home, turn = householdv1.NewHouseholdServiceClient(toHome), turnv1.NewTurnServiceClient(toTurn)
	}
	start()
	DeferCleanup(func() error { return nova.Stop() })
	status := func() *householdv1.GetStatusResponse {
		response, _ := home.GetStatus(ctx, &householdv1.GetStatusRequest{}) // Without an answer it is empty.
		return response
	}
	verdict := func(name string) func() *resourcesv1.Verdict {
		return func() *resourcesv1.Verdict {
			for _, verdict := range status().GetVerdicts() {
				if verdict.GetName() == name {
					return verdict
				}
			}
			return &resourcesv1.Verdict{}
		}
	}
	voice := func() string { return status().GetVoice() }
	// awaitVoice asks Nova something at each look, and fails if a reply has no sound.
	awaitVoice := func(matcher OmegaMatcher) {
		GinkgoHelper()
		Eventually(ctx, func() string {
			said := must(turn.Say(ctx, &turnv1.SayRequest{Text: "what time is it", Speak: true}))
			Expect(said.GetWav()).NotTo(BeEmpty(), "no sound while %s", voice())
			return voice()
		}).Should(matcher)
	}
	Eventually(ctx, voice).Should(Equal("voice answers"))
	Eventually(ctx, verdict("home")).Should(HaveField("StatusJson", ContainSubstring(`"phase":"Ready"`)))
	Expect(nova.Output()).NotTo(ContainSubstring("stand-by"))

	By("choosing another voice")
	declare("TTSEngine", "john", "{hosted: {runtime: piper, model: en_US-john-medium}}")
	awaitVoice(Equal("john answers"))
	Eventually(ctx, verdict("home")).Should(HaveField("StatusJson", ContainSubstring(`"phase":"Ready"`)))

	By("choosing a broken one")
	declare("VoiceProfile", "default", "{ttsEngine: john}")
	Eventually(ctx, verdict("default")).Should(HaveField("Ready", true))
	declare("TTSEngine", "broken", "{hosted: {runtime: piper, model: "+broken+"}}")
	Eventually(ctx, verdict("broken")).Should(HaveField("Reason", "Resting"))
	declare("VoiceProfile", "default", "{ttsEngine: broken}")
	rolledBack := HavePrefix("john answers; broken was rolled back to john (")
	awaitVoice(rolledBack)
	Expect(nova.Run(ctx, "status")).To(And(HaveField("Code", 1), HaveField("Stdout", MatchRegexp(`Voice +john answers; broken was rolled back`))))
	GinkgoWriter.Println(voice())

	By("remembering that through a power cut")
	nova.Kill()
	start()
	Eventually(ctx, voice).Should(rolledBack)
	Expect(nova.Output()).NotTo(ContainSubstring("broken: "))

	By("trying again once its spec changes")
	declare("TTSEngine", "broken", "{hosted: {runtime: piper, model: en_US-ljspeech-medium}}")
	awaitVoice(Equal("broken answers"))
	Expect(verdict("john")()).To(And(HaveField("Reason", "Resting"), HaveField("StatusJson", ContainSubstring(`"voices"`))))
}, SpecTimeout(10*time.Minute))
