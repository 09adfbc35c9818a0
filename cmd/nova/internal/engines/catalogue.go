package engines

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"strings"

	"nova.home.arpa/nova/internal/runtimes"
)

// checkpoint is the file of a model that must be converted before it is loaded.
const checkpoint = "model.safetensors"

// hubFile is one file of a model.
type hubFile struct {
	path string
	// sha256 is empty for a model that Nova does not pin.
	sha256   string
	optional bool
}

// hubModel is a model on the hub.
type hubModel struct {
	repository, revision string
	files                []hubFile
}

var checkpointFiles = []hubFile{{path: "config.json"}, {path: "generation_config.json"}, {path: "tokenizer.json"}, {path: checkpoint}}

// modelFiles lists what each runtime loads. A Piper voice's files follow from its name.
var modelFiles = map[string][]hubFile{
	runtimes.Whisper: checkpointFiles,
	runtimes.FasterWhisper: {
		{path: "config.json"}, {path: "tokenizer.json"}, {path: "model.bin"},
		{path: "vocabulary.txt", optional: true}, {path: "vocabulary.json", optional: true}, {path: "preprocessor_config.json", optional: true},
	},
	runtimes.Moonshine: {{path: "config.json"}, {path: "tokenizer.json"}, {path: "onnx/encoder_model_quantized.onnx"}, {path: "onnx/decoder_model_merged_quantized.onnx"}},
	runtimes.Nemotron:  {{path: "tokens.txt"}, {path: "decoder.int8.onnx"}, {path: "joiner.int8.onnx"}, {path: "encoder.int8.onnx"}},
	runtimes.Piper:     nil,
	runtimes.Kokoro:    kokoroFiles(""),
	runtimes.Qwen3TTS:  qwenFiles,
	runtimes.DotsTTS:   dotsFiles,
	runtimes.GPTSoVITS: sovitsFiles,

	runtimes.SherpaSpeaker: nil,
	runtimes.Resemblyzer:   nil,
	runtimes.ONNXEmbedding: embeddingFiles(""),
}

// pin fixes the content of a model that Nova has been tested with.
type pin struct {
	// revision is empty where a repository changes often around files that do not.
	revision string
	// sha256 has a digest for each file, in the order in which they are listed.
	sha256 []string
}

var pins = map[string]pin{
	"openai/whisper-base.en": {revision: "911407f4214e0e1d82085af863093ec0b66f9cd6", sha256: []string{
		"160c1df40a60d4ef5a6014d536fd845c33aabfd1f318458ac7f87cfe91ebbe76",
		"c5750f05d94777579e00ce26ef65e5d87c108439f90e3ac519df2587b9d5d41f",
		"5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0",
		"d4dd5542fd6a1d35639e21384238f3bfe6c557c849d392b5905d33ee29e71db5",
	}},
	"openai/whisper-small.en": {revision: "e8727524f962ee844a7319d92be39ac1bd25655a", sha256: []string{
		"3441094addfb2a31ef62ea117e95bd6e437bbad8e93d3697fe420a4a6d3603a5",
		"aad4e18c0fb1d063c5b38b4080cec3c4c8cdfff95e1de4797013470654a5a72a",
		"5eb60cec1e77aeeb6869a2bb5a8e01a84c3fe5d072d75369343021fe6f5310d0",
		"6014ac49b506df900f66f4aca6b0801eed7245594ace97bcaf73e0ae5b863066",
	}},
	"onnx-community/moonshine-base-ONNX": {revision: "b1e9b6aae3c3c7298f10c3798393fdf38e8fbbad", sha256: []string{
		"fab7241d1e9fc6c2370c4c6dfb5da79bb54d67ed9ab6b507ac51d29d2abe01d1",
		"7b913404bdd039af4756783218af4440bc07fb7d6d8258d677e34f95b3ec416f",
		"1dd9ab0a7f987113d30affcba5a068d11c8f90fa0223caa3e491ade431ad9751",
		"cc9f3cd6698a369c6008b41aa60aa3fb3322e7f03c9bdf19d8e6b7200afca4f3",
	}},
	// Their files depend on the precision, so the commit alone pins them.
	"onnx-community/Kokoro-82M-v1.0-ONNX": {revision: "1939ad2a8e416c0acfeecc08a694d14ef25f2231"},
	runtimes.EmbeddingModel:               {revision: "751bff37182d3f1213fa05d7196b954e230abad9"},
	"en_US-john-medium": {sha256: []string{
		"af60f177b6b550f3d7a302720c0fb89e7f94a82b5dca464775ef63b1c69ba09a",
		"789c6c875726e627ddee93d51d8727859abe9c091c3d141591f4b83c2072e988",
	}},
	"en_US-ljspeech-medium": {sha256: []string{
		"141d612cc0a95ed7efc1ca936b845c2364967f2e9217c5dbfcf69fc4d6c65860",
		"6f52a751e2349abe7a76735eb09dc1875298c77ea2342ffd2fef79ff81b87f22",
	}},
}

var (
	repositoryName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
	revisionName   = regexp.MustCompile(`^(\w[\w.-]*)?$`)
	graphName      = regexp.MustCompile(`^(\w[\w.-]*/\w[\w.-]*)/(\w[\w.+-]*\.onnx)$`)
	voiceName      = regexp.MustCompile(`^(([a-z]+)_[A-Z]+)-(\w+)-(\w+)$`)
)

// locate says which files on the hub make up the spec's model.
func locate(spec Spec) (hubModel, error) {
	name, revision, _ := strings.Cut(spec.Model, "@")
	model := hubModel{repository: name}
	switch voice := voiceName.FindStringSubmatch(name); {
	case !revisionName.MatchString(revision):
		return hubModel{}, fmt.Errorf("the model %q has no valid revision after @; give a commit or a tag", spec.Model)
	case spec.Runtime == runtimes.Piper && voice == nil:
		return hubModel{}, fmt.Errorf("%q is not a Piper voice; give a name such as %s, or an absolute folder", spec.Model, runtimes.DefaultVoiceModel)
	case spec.Runtime == runtimes.Piper:
		file := path.Join(voice[2], voice[1], voice[3], voice[4], name+".onnx")
		model = hubModel{repository: "rhasspy/piper-voices", files: []hubFile{{path: file + ".json"}, {path: file}}}
	case spec.Runtime == runtimes.SherpaSpeaker:
		parts := graphName.FindStringSubmatch(name)
		if parts == nil {
			return hubModel{}, fmt.Errorf("%q is not a speaker model; give OWNER/REPOSITORY/FILE.onnx on Hugging Face, such as %s, or an absolute folder", spec.Model, runtimes.TitaNetModel)
		}
		model = hubModel{repository: parts[1], files: []hubFile{{path: parts[2]}}}
	case !repositoryName.MatchString(name):
		return hubModel{}, fmt.Errorf("%q is not a model's name; give OWNER/REPOSITORY on Hugging Face, or an absolute folder", spec.Model)
	case spec.Runtime == runtimes.FasterWhisper && strings.HasPrefix(name, "openai/"):
		model.files = append(model.files, checkpointFiles...)
	default:
		model.files = append(model.files, spec.files()...)
	}
	pinned := pins[spec.Model]
	for i := range min(len(model.files), len(pinned.sha256)) {
		model.files[i].sha256 = pinned.sha256[i]
	}
	model.revision = cmp.Or(revision, pinned.revision, "main")
	return model, nil
}
