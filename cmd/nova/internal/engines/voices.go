package engines

import (
	"slices"
	"strings"

	"nova.home.arpa/nova/internal/runtimes"
)

// precisions lists the number formats of the runtimes that have a choice of few.
var precisions = map[string][]string{
	runtimes.Kokoro:    {"float32", "int8"},
	runtimes.Qwen3TTS:  {"float32", "bfloat16"},
	runtimes.GPTSoVITS: {"float32"},
	runtimes.DotsTTS:   {"float32", "bfloat16", "float16"},

	runtimes.ONNXEmbedding: {"int8", "float32"},
}

// kokoroVoices are the English ones, apart from af_heart, which every copy must have.
const kokoroVoices = `af_alloy af_aoede af_bella af_jessica af_kore af_nicole af_nova af_river af_sarah af_sky
	am_adam am_echo am_eric am_fenrir am_liam am_michael am_onyx am_puck am_santa
	bf_alice bf_emma bf_isabella bf_lily bm_daniel bm_fable bm_george bm_lewis`

// kokoroFiles has the graph late, so that a mirror without voices fails before the long download.
func kokoroFiles(precision string) []hubFile {
	graph := "onnx/model.onnx"
	if precision == "int8" {
		graph = "onnx/model_quantized.onnx"
	}
	files := required("tokenizer.json", "voices/af_heart.bin", graph)
	for voice := range strings.FieldsSeq(kokoroVoices) {
		files = append(files, hubFile{path: "voices/" + voice + ".bin", optional: true})
	}
	return files
}

var qwenFiles = required("config.json", "generation_config.json", "tokenizer_config.json", "vocab.json", "merges.txt",
	"speech_tokenizer/config.json", "speech_tokenizer/preprocessor_config.json", "speech_tokenizer/model.safetensors", checkpoint)

// A tokenizer is published in one of two forms.
var dotsFiles = slices.Concat(
	required("config.json", "llm_config.json", "tokenizer_config.json", "latent_stats.pt", "speaker_encoder.safetensors", "vocoder.safetensors", checkpoint),
	[]hubFile{
		{path: "tokenizer.json", optional: true}, {path: "vocab.json", optional: true}, {path: "merges.txt", optional: true},
		{path: "added_tokens.json", optional: true}, {path: "special_tokens_map.json", optional: true},
	})

func required(paths ...string) (files []hubFile) {
	for _, path := range paths {
		files = append(files, hubFile{path: path})
	}
	return files
}

// files lists what the spec's runtime loads.
func (s Spec) files() []hubFile {
	if s.Runtime == runtimes.Kokoro {
		return kokoroFiles(s.Precision)
	}
	if s.Runtime == runtimes.ONNXEmbedding {
		return embeddingFiles(s.Precision)
	}
	return modelFiles[s.Runtime]
}
