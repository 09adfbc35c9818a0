//go:build e2e

package speech

import (
	"context"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/health/grpc_health_v1"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

func TestSpeech(t *testing.T) {
	RegisterFailHandler(Fail)
	SetDefaultEventuallyTimeout(2 * time.Minute)
	SetDefaultEventuallyPollingInterval(100 * time.Millisecond)
	RunSpecs(t, "Speech", Label("speech"))
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func words(text string) string {
	return strings.Join(regexp.MustCompile(`[a-z0-9]+`).FindAllString(strings.ToLower(text), -1), " ")
}

var _ = Describe("The default engines", Ordered, ContinueOnFailure, func() {
	var (
		host       *hosted.Host
		ear, voice *hosted.Engine
		bias       = strings.Fields("Nova Conservatory Porch dim close the lantern shutters in and please")
		second     = make([]byte, 2*audio.Rate)
	)
	// Without variation, a sentence sounds the same in every run.
	say := func(ctx context.Context, text string) []byte {
		GinkgoHelper()
		return must(voice.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}}))
	}
	check := func(ctx context.Context, as pki.Bundle) codes.Code {
		conn := must(voice.Dial(as))
		defer conn.Close()
		_, probed := grpc_health_v1.NewHealthClient(conn).Check(ctx, &grpc_health_v1.HealthCheckRequest{})
		_, described := enginev1.NewEngineServiceClient(conn).Describe(ctx, &enginev1.DescribeRequest{})
		Expect(status.Code(described)).To(Equal(status.Code(probed)))
		return status.Code(probed)
	}

	BeforeAll(func(ctx SpecContext) {
		host = must(hosted.NewHost(ctx, GinkgoT().TempDir()))
		Expect(host.Prepare(ctx, runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel)).To(Succeed())
		Expect(host.Prepare(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel)).To(Succeed())

		By("starting them with no hub and no package index")
		host.Env = []string{"HF_ENDPOINT=none:", "PIP_NO_INDEX=1"}
		ear = must(host.Start(ctx, runtimes.DefaultRecogniser, runtimes.DefaultRecognitionModel))
		DeferCleanup(ear.Stop)
		voice = must(host.Start(ctx, runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel))
		DeferCleanup(voice.Stop)
	}, NodeTimeout(20*time.Minute))

	It("recognises what it synthesises, wake word included", func(ctx SpecContext) {
		heard := must(ear.Hear(ctx, slices.Concat(second, say(ctx, "Nova, close the shutters in the conservatory."), second), &enginev1.Bias{Phrases: bias}))
		Expect(words(heard.GetText())).To(Equal("nova close the shutters in the conservatory"))
		Expect(heard.GetConfidence()).To(BeNumerically(">", 0.5))
	})

	It("still hears words outside the bias, in long speech", func(ctx SpecContext) {
		story := say(ctx, "My grandmother planted tomatoes behind the greenhouse every spring. The neighbors borrowed her ladder, and never brought it back.")
		heard := must(ear.Hear(ctx, story, &enginev1.Bias{Phrases: bias}))
		Expect(words(heard.GetText())).To(And(HavePrefix("my grandmother planted tomatoes"), ContainSubstring("borrowed her ladder")))
	})

	It("answers a live stream with activity, and finals that grow", func(ctx SpecContext) {
		stream := must(ear.Recognize(ctx))
		send := func(pcm []byte) {
			for frame := range slices.Chunk(pcm, audio.FrameBytes) {
				Expect(stream.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Pcm{Pcm: frame}})).To(Succeed())
			}
		}
		var speech time.Duration
		final := func(id uint64) string {
			Expect(stream.Send(&enginev1.RecognizeRequest{Kind: &enginev1.RecognizeRequest_Finalize{Finalize: &enginev1.Finalize{Id: id}}})).To(Succeed())
			for {
				response := must(stream.Recv())
				if activity := response.GetActivity(); activity.GetProbability() >= 0.5 {
					speech += time.Duration(activity.GetEndMs()-activity.GetStartMs()) * time.Millisecond
				}
				if text := response.GetTranscript(); text.GetFinalizeId() == id {
					return words(text.GetText())
				}
			}
		}
		first := say(ctx, "Please close the shutters.")
		send(slices.Concat(second, first, second))
		Expect(final(1)).To(Equal("please close the shutters"))
		Expect(speech).To(BeNumerically("~", audio.Duration(first, audio.Rate), 500*time.Millisecond))

		send(say(ctx, "And open the garden gate."))
		Expect(final(2)).To(Equal("please close the shutters and open the garden gate"))
	}, SpecTimeout(2*time.Minute))

	It("gives no text for silence or hiss", func(ctx SpecContext) {
		hiss, random := make([]int16, 5*audio.Rate), rand.New(rand.NewPCG(1, 2))
		for i := range hiss {
			hiss[i] = int16(random.NormFloat64() * 2000)
		}
		for _, pcm := range [][]byte{nil, slices.Repeat(second, 5), audio.PCM(hiss)} {
			Expect(must(ear.Hear(ctx, pcm, &enginev1.Bias{Phrases: bias})).GetText()).To(BeEmpty())
		}
	})

	It("honours the settings that it publishes, and reads brackets as text", func(ctx SpecContext) {
		Expect(must(voice.Describe(ctx, &enginev1.DescribeRequest{})).GetSettings()).To(ContainElement(HaveField("Name", "speed")))
		const text = "The porch lantern is dimmed."
		slow := must(voice.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"speed": "0.6", "variation": "0"}}))
		Expect(float64(len(slow)) / float64(len(say(ctx, text)))).To(BeNumerically(">", 1.25))
		Expect(say(ctx, "The [[porch]] lantern\x00is dimmed.")).To(HaveLen(len(say(ctx, text))))
		Expect(say(ctx, " ")).To(BeEmpty())
	})

	It("admits only its own household's turn and command line", func(ctx SpecContext) {
		Expect(check(ctx, must(host.Issue(hosted.Household, pki.CLI)))).To(Equal(codes.OK))
		Expect(check(ctx, must(host.Issue(hosted.Household, pki.Dashboard)))).To(Equal(codes.PermissionDenied))
		Expect(check(ctx, must(host.Issue("next-door", pki.Operator)))).To(Equal(codes.PermissionDenied))

		stranger := must(must(pki.NewAuthority(time.Now())).Issue(pki.Identity{Household: hosted.Household, Role: pki.Turn}, time.Now()))
		stranger.Authority = must(pki.ReadBundle(voice.TLSDir)).Authority
		Expect(check(ctx, stranger)).To(Equal(codes.Unavailable))
	})

	It("takes up renewed credentials without a restart", func(ctx SpecContext) {
		worker, next := must(voice.Worker()), must(pki.NewAuthority(time.Now()))
		renewed := must(next.Issue(pki.Identity{Household: hosted.Household, Role: pki.Engine}, time.Now()))

		Expect(os.WriteFile(filepath.Join(voice.TLSDir, pki.KeyFile), renewed.Key, 0o600)).To(Succeed())
		Expect(check(ctx, must(host.Issue(hosted.Household, pki.Turn)))).To(Equal(codes.OK), "while the renewal is half written")

		Expect(pki.WriteBundle(voice.TLSDir, renewed)).To(Succeed())
		Expect(check(ctx, must(next.Issue(pki.Identity{Household: hosted.Household, Role: pki.Turn}, time.Now())))).To(Equal(codes.OK))
		Expect(voice.Worker()).To(Equal(worker))
	})

	It("brings back a worker that was killed", func(ctx SpecContext) {
		ready := func() (*http.Response, error) { return http.Get("http://" + ear.Probes + "/readyz") }
		pcm := say(ctx, "Please close the shutters.")
		Expect(syscall.Kill(must(ear.Worker()), syscall.SIGKILL)).To(Succeed())
		Eventually(ready).WithPolling(20 * time.Millisecond).Should(And(HaveHTTPStatus(http.StatusServiceUnavailable), HaveHTTPBody(ContainSubstring("killed"))))
		Eventually(ready).Should(HaveHTTPStatus(http.StatusOK))
		Eventually(ctx, func() (string, error) {
			heard, err := ear.Hear(ctx, pcm, &enginev1.Bias{})
			return words(heard.GetText()), err
		}).WithTimeout(time.Minute).Should(Equal("please close the shutters"))
	})

	It("leaves no worker behind when nova is killed", func() {
		worker := must(voice.Worker())
		Expect(voice.Process.Kill()).To(Succeed())
		Eventually(hosted.Stat).WithArguments(worker).Should(Or(BeEmpty(), ContainElement("Z")))
	})

	It("names cause and remedy for a model folder that lacks a file", func(ctx SpecContext) {
		output, err := exec.CommandContext(ctx, host.Nova, "serve", "engine", "--runtime", runtimes.Whisper, "--model", GinkgoT().TempDir(), "--prepare").CombinedOutput()
		Expect(err).To(MatchError("exit status 1"))
		Expect(string(output)).To(ContainSubstring("lacks config.json"))
	})
})
