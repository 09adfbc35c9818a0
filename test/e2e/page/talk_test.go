//go:build e2e

package page_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/novaproc"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

const orb = "button.orb"

var fakeMicrophone = chromedp.Flag("use-fake-device-for-media-stream", true)

// These are WAV files of Nova's own voice, asking for the kitchen lights without and with the wake word.
var spokenCommand, wakingCommand string

func recordCommands(ctx context.Context) {
	GinkgoT().Setenv("NOVA_BINARY", novaproc.Binary())
	dir := GinkgoT().TempDir()
	host, err := hosted.NewHost(ctx, dir)
	Expect(err).NotTo(HaveOccurred())
	engine, err := host.Start(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)
	Expect(err).NotTo(HaveOccurred())
	defer engine.Stop()
	record := func(name, text string) string {
		speech, err := engine.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}})
		Expect(err).NotTo(HaveOccurred())
		quiet := make([]byte, audio.FrameBytes*int(time.Second/audio.FrameDuration))
		file := filepath.Join(dir, name)
		Expect(os.WriteFile(file, audio.WAV(slices.Concat(quiet, speech, quiet), audio.Rate), 0o600)).To(Succeed())
		return file
	}
	spokenCommand = record("command.wav", "Turn on the kitchen lights.")
	wakingCommand = record("waking.wav", "Nova, turn on the kitchen lights.")
}

// microphone gives the flags for a microphone that hears the file once each time it opens.
func microphone(file string) []chromedp.ExecAllocatorOption {
	return []chromedp.ExecAllocatorOption{
		fakeMicrophone,
		chromedp.Flag("use-fake-ui-for-media-stream", true),
		chromedp.Flag("use-file-for-fake-audio-capture", file+"%noloop"),
	}
}

var _ = Describe("The talk button", func() {
	It("hears a tap's sentence, turns the kitchen lights on and plays the reply", func(ctx SpecContext) {
		b := newBrowser(microphone(spokenCommand)...).enter(loginLink(ctx), "Bedroom")
		Expect(b.microphones()()).To(BeEmpty())
		b.tap(orb)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
		Eventually(b.text(".heard")).Should(MatchRegexp("(?i)kitchen light"))
		Eventually(b.text(".reply")).Should(ContainSubstring(" on"))
		Eventually(b.presences()).Should(ContainElements("listening", "speaking"))
		b.await("[data-presence=idle]")
		Expect(b.sounded()()).To(BeNumerically(">", 0.4))
		Expect(b.microphones()()).To(Equal([]string{"ended"}))
	})

	It("listens for as long as it is held, and acts on nothing that was cancelled", func(ctx SpecContext) {
		b := newBrowser(microphone(spokenCommand)...).enter(loginLink(ctx), "Kitchen")
		const x, y = 756, 440
		hold := func() {
			b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMousePressed, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1)))
			b.await("[data-presence=listening]")
			// The sentence is over after about three seconds, which would end a tap.
			Consistently(stateOf(ctx, kitchenLights), "6s").Should(Equal("off"))
		}
		release := chromedp.MouseEvent(input.DispatchMouseEventTypeMouseReleased, x, y, chromedp.ButtonLeft, chromedp.ClickCount(1))

		hold()
		b.do(chromedp.KeyEvent("\x1b"), release)
		Eventually(b.microphones()).Should(Equal([]string{"ended"}))
		b.await("[data-presence=idle]")

		hold()
		b.do(release)
		Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
	})

	DescribeTable("gives cause and remedy",
		func(ctx SpecContext, host, words string, flags ...chromedp.ExecAllocatorOption) {
			link := loginLink(ctx, "--url", strings.Replace(nova.PageURL, "127.0.0.1", host, 1))
			b := newBrowser(flags...).enter(link, "Kitchen")
			b.tap(orb)
			Eventually(b.text(".reply")).Should(MatchRegexp(words))
			b.say("turn on the lights")
			Eventually(stateOf(ctx, kitchenLights)).Should(Equal("on"))
		},
		Entry("without a microphone", "localhost", "No microphone.*Plug one in"),
		Entry("without permission", "localhost", "isn't allowed.*Allow it", fakeMicrophone, chromedp.Flag("deny-permission-prompts", true)),
		Entry("on an insecure origin", insecureHost, "only over HTTPS.*https://", fakeMicrophone),
	)
})
