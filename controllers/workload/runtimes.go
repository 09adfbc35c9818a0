package workload

import (
	"path"
	"strconv"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/placement"
	"nova.home.arpa/nova/controllers/roster"
	"nova.home.arpa/nova/internal/runtimes"
)

// hostMiB estimates the host memory of a runtime, for an engine that declares none.
var hostMiB = map[v1.Runtime]int32{
	v1.RuntimePiper:     384,
	v1.RuntimeKokoro:    1024,
	v1.RuntimeQwen3TTS:  5120,
	v1.RuntimeGPTSoVITS: 3072,
	// It builds its model in float32 before it narrows it and moves it to the card.
	v1.RuntimeDotsTTS:       10240,
	v1.RuntimeFasterWhisper: 1536,
	v1.RuntimeResemblyzer:   256,
	v1.RuntimeONNXEmbedding: 256,
	v1.RuntimeNemotron:      1536,
	v1.RuntimeLlamaServer:   2048,
}

const otherHostMiB = 768

// oldestCUDA12 is Maxwell, the first architecture that CUDA 12 runs on.
const oldestCUDA12 placement.Capability = 50

// whisperPrecisions lists CTranslate2's number formats, the best first, with the oldest card that
// computes each natively. Pascal has fast int8 but no usable float16.
var whisperPrecisions = []placement.Build{
	{Precision: "int8_float16", Oldest: 70},
	{Precision: "int8_float32", Oldest: 61},
	{Precision: "float32", Oldest: oldestCUDA12},
	{Precision: "int8", Oldest: 61},
	{Precision: "float16", Oldest: 70},
	{Precision: "int8_bfloat16", Oldest: 80},
	{Precision: "bfloat16", Oldest: 80},
}

// precisions lists each runtime's number formats on a card. Qwen3-TTS cannot sample in float16, and
// dots.tts would fill 8 GiB in float32.
var precisions = map[v1.Runtime][]placement.Build{
	v1.RuntimeFasterWhisper: whisperPrecisions,
	v1.RuntimeGPTSoVITS:     {{Precision: "float32", Oldest: oldestCUDA12}},
	v1.RuntimeQwen3TTS:      {{Precision: "bfloat16", Oldest: 80}, {Precision: "float32", Oldest: oldestCUDA12}},
	v1.RuntimeDotsTTS:       {{Precision: "bfloat16", Oldest: 80}, {Precision: "float16", Oldest: oldestCUDA12}, {Precision: "float32", Oldest: oldestCUDA12}},
}

// HasPrecisions reports whether a runtime runs on a card in some number formats and not in others.
func HasPrecisions(runtime v1.Runtime) bool { return precisions[runtime] != nil }

var titles = map[v1.Runtime]string{
	v1.RuntimeLlamaServer: "the language model",
	v1.RuntimeQwen3TTS:    "Qwen3-TTS",
	v1.RuntimeDotsTTS:     "dots.tts",
}

// CardMiB is the GPU memory set aside for an engine that asks for a card.
func CardMiB(hosted *v1.HostedEngine) int32 {
	return runtimes.CardMiB(string(hosted.Runtime), hosted.Accelerator.MemoryMiB)
}

func imageName(runtime v1.Runtime) string {
	if runtime == v1.RuntimeLlamaServer {
		return string(runtime)
	}
	return "speech-" + string(runtime)
}

// builds lists the ways in which an engine can run on a GPU; most runtimes have none.
func builds(hosted *v1.HostedEngine) (builds []placement.Build) {
	switch hosted.Runtime {
	case v1.RuntimeLlamaServer:
		builds = []placement.Build{{Oldest: oldestCUDA12}}
	default:
		for _, build := range precisions[hosted.Runtime] {
			if hosted.Precision == "" || hosted.Precision == build.Precision {
				builds = append(builds, build)
			}
		}
	}
	for i := range builds {
		if builds[i].Image = imageName(hosted.Runtime); !runtimes.OnPyTorch(string(hosted.Runtime)) {
			builds[i].Image += "-cuda"
		}
		builds[i].Oldest = max(builds[i].Oldest, placement.ParseCapability(hosted.Accelerator.MinComputeCapability))
	}
	return builds
}

// ranks favour what every spoken command needs over what only some do.
var ranks = map[v1.EngineRole]int{v1.RoleRecognition: -2, roster.RoleSynthesis: -1}

// Demand is what an engine that asks for a GPU needs of one.
func Demand(engine roster.Engine) placement.Engine {
	return placement.Engine{
		Name:   engine.Key(),
		Title:  titles[engine.Hosted.Runtime],
		Needs:  placement.MiB(CardMiB(engine.Hosted)),
		Builds: builds(engine.Hosted),
		Rank:   ranks[engine.Role],
		Spare:  !engine.Active,
	}
}

func llamaArgs(model string, contextSize int32, device string) []string {
	source := "--hf-repo"
	if path.IsAbs(model) {
		source = "--model"
	}
	return append([]string{"--host", "0.0.0.0", "--port", strconv.Itoa(httpPort), source, model, "--no-mmproj"},
		runtimes.LlamaArguments(int(contextSize), device == CUDA)...)
}
