//go:build e2e

package speech

import (
	"cmp"
	"context"
	"os"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/speech/conformance"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

// start runs an engine until its container ends.
func start(ctx context.Context, runtime, model string, flags ...string) *hosted.Engine {
	GinkgoHelper()
	host := must(hosted.NewHost(ctx, GinkgoT().TempDir()))
	Expect(host.Prepare(ctx, runtime, model, flags...)).To(Succeed())
	engine := must(host.Start(ctx, runtime, model, flags...))
	DeferCleanup(engine.Stop)
	return engine
}

func conforms(engine **hosted.Engine) {
	for _, check := range conformance.Checks {
		It(check.Name, Label("conformance"), func(ctx SpecContext) {
			Expect(check.Run(ctx, *engine)).To(Succeed())
		}, SpecTimeout(10*time.Minute))
	}
}

// make conformance names another engine in Piper's place.
var _ = Describe("The chosen synthesiser", Ordered, ContinueOnFailure, func() {
	var engine *hosted.Engine
	BeforeAll(func(ctx SpecContext) {
		engine = start(ctx, cmp.Or(os.Getenv("NOVA_TEST_RUNTIME"), runtimes.DefaultSynthesiser), cmp.Or(os.Getenv("NOVA_TEST_MODEL"), runtimes.DefaultVoiceModel),
			"--device="+os.Getenv("NOVA_TEST_DEVICE"))
	}, NodeTimeout(time.Hour))
	conforms(&engine)
})

var _ = Describe("Kokoro", Ordered, ContinueOnFailure, func() {
	var engine *hosted.Engine
	BeforeAll(func(ctx SpecContext) {
		engine = start(ctx, runtimes.Kokoro, must(hosted.KokoroFolder(ctx, "int8")), "--precision=int8")
	}, NodeTimeout(20*time.Minute))
	conforms(&engine)

	It("is understood in both its accents", func(ctx SpecContext) {
		voices := must(engine.Describe(ctx, &enginev1.DescribeRequest{})).GetVoices()
		Expect(voices).To(HaveLen(28))
		Expect(voices[0]).To(And(HaveField("Name", "af_heart"), HaveField("Language", "en-US")))
		Expect(voices).To(ContainElement(And(HaveField("Name", "bm_george"), HaveField("Language", "en-GB"), HaveField("Description", "British, male"))))

		ear, pause := start(ctx, runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel), make([]byte, audio.Rate)
		for _, voice := range []string{"af_heart", "bm_george"} {
			said := must(engine.Say(ctx, &enginev1.SynthesizeRequest{Text: "The garden gate is open.", Voice: voice}))
			Expect(words(must(ear.Hear(ctx, slices.Concat(pause, said, pause), &enginev1.Bias{})).GetText())).To(Equal("the garden gate is open"), voice)
		}
	}, SpecTimeout(20*time.Minute))
})
