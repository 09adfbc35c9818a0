//go:build e2e

package speech

import (
	"os"
	"path/filepath"
	"slices"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protowire"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/internal/voiceprint"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
)

var _ = Describe("Speaker engines", Ordered, ContinueOnFailure, func() {
	const first, second = "en_US-ljspeech-medium", "en_US-john-medium"
	var (
		host *hosted.Host
		said = map[string][][]byte{}
	)
	start := func(ctx SpecContext, runtime, model string) *hosted.Engine {
		GinkgoHelper()
		Expect(host.Prepare(ctx, runtime, model)).To(Succeed())
		engine := must(host.Start(ctx, runtime, model))
		DeferCleanup(engine.Stop)
		return engine
	}

	BeforeAll(func(ctx SpecContext) {
		host = must(hosted.NewHost(ctx, GinkgoT().TempDir()))
		for _, model := range []string{first, second} {
			voice := start(ctx, runtimes.Piper, model)
			for _, text := range []string{
				"Please turn down the lights in the living room.", "What is the weather going to be like tomorrow?",
				"Add some oranges and bread to the shopping list.", "Is there anything on my calendar this afternoon?",
			} {
				said[model] = append(said[model], must(voice.Say(ctx, &enginev1.SynthesizeRequest{Text: text, Settings: map[string]string{"variation": "0"}})))
			}
		}
	}, NodeTimeout(20*time.Minute))

	It("tells two voices apart with Resemblyzer's weights", func(ctx SpecContext) {
		engine := start(ctx, runtimes.Resemblyzer, runtimes.ResemblyzerModel)
		hear := func(pcm []byte) (voiceprint.Sample, voiceprint.Thresholds) {
			return voiceprint.Read(must(engine.Embed(ctx, &enginev1.EmbedRequest{Pcm: pcm})), "")
		}
		profiles := []voiceprint.Profile{{ID: first}, {ID: second}}
		for i, profile := range profiles {
			for _, pcm := range said[profile.ID][:3] {
				sample, thresholds := hear(pcm)
				profiles[i] = must(voiceprint.Enrol(profiles[i], sample, thresholds, time.Now()))
			}
		}
		quiet := make([]byte, 4*audio.Rate)
		for i, profile := range profiles {
			sample, thresholds := hear(slices.Concat(quiet, said[profile.ID][3], quiet))
			Expect(sample.Speech).To(BeNumerically("~", audio.Duration(said[profile.ID][3], audio.Rate), time.Second))
			Expect(voiceprint.Match(profiles, sample, thresholds)).To(HaveField("Profile", profile.ID))
			Expect(voiceprint.Match([]voiceprint.Profile{profiles[1-i]}, sample, thresholds)).To(HaveField("Reason", voiceprint.Unlike))
		}
		sample, thresholds := hear(quiet)
		Expect(voiceprint.Match(profiles, sample, thresholds)).To(HaveField("Reason", voiceprint.NoSpeech))
		_, err := engine.Embed(ctx, &enginev1.EmbedRequest{Pcm: make([]byte, 3)})
		Expect(status.Code(err)).To(Equal(codes.InvalidArgument))
	}, NodeTimeout(10*time.Minute))

	It("runs a graph with TitaNet's interface through sherpa-onnx", func(ctx SpecContext) {
		folder := GinkgoT().TempDir()
		Expect(os.WriteFile(filepath.Join(folder, "model.onnx"), loudestOfEachBand(), 0o600)).To(Succeed())
		engine := start(ctx, runtimes.SherpaSpeaker, folder)
		embed := func(pcm []byte) *enginev1.EmbedResponse {
			return must(engine.Embed(ctx, &enginev1.EmbedRequest{Pcm: pcm}))
		}
		answer := embed(said[first][0])
		Expect(answer.GetModel()).To(HavePrefix("nemo-"))
		Expect(answer.GetVector()).To(And(HaveLen(80), Equal(embed(said[first][0]).GetVector()), Not(Equal(embed(said[second][0]).GetVector()))))
	}, NodeTimeout(10*time.Minute))
})

// loudestOfEachBand is an ONNX model without weights, which has the inputs, outputs and labels of
// sherpa-onnx's export of TitaNet. The numbers are those of the fields in onnx.proto.
func loudestOfEachBand() []byte {
	message := func(field protowire.Number, parts ...[]byte) []byte {
		return protowire.AppendBytes(protowire.AppendTag(nil, field, protowire.BytesType), slices.Concat(parts...))
	}
	text := func(field protowire.Number, value string) []byte { return message(field, []byte(value)) }
	number := func(field protowire.Number, value uint64) []byte {
		return protowire.AppendVarint(protowire.AppendTag(nil, field, protowire.VarintType), value)
	}
	tensor := func(field protowire.Number, name string, of uint64) []byte {
		return message(field, text(1, name), message(2, message(1, number(1, of))))
	}
	const input, output, floats, integers, oneInteger, someIntegers = 11, 12, 1, 7, 2, 7
	model := slices.Concat(number(1, 8), message(8, number(2, 13)), message(7, text(2, "graph"),
		message(1, text(1, "length"), text(2, "logits"), text(4, "Identity")),
		message(1, text(1, "audio_signal"), text(2, "embs"), text(4, "ReduceMax"),
			message(5, text(1, "axes"), number(8, 2), number(20, someIntegers)),
			message(5, text(1, "keepdims"), number(3, 0), number(20, oneInteger))),
		tensor(input, "audio_signal", floats), tensor(input, "length", integers), tensor(output, "logits", integers), tensor(output, "embs", floats)))
	for key, value := range map[string]string{
		"framework": "nemo", "language": "English", "sample_rate": "16000", "feat_dim": "80", "output_dim": "80",
		"window_size_ms": "25", "window_stride_ms": "10", "window_type": "hann", "feature_normalize_type": "per_feature",
	} {
		model = append(model, message(14, text(1, key), text(2, value))...)
	}
	return model
}
