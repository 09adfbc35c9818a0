package engines

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// sovitsFiles are version 2's pretrained weights, less the BERT that only Chinese uses.
var sovitsFiles = required(
	"chinese-hubert-base/config.json", "chinese-hubert-base/preprocessor_config.json", "chinese-hubert-base/pytorch_model.bin",
	"gsv-v2final-pretrained/s2G2333k.pth", "gsv-v2final-pretrained/s2D2333k.pth",
	"gsv-v2final-pretrained/s1bert25hz-5kh-longer-epoch=12-step=369668.ckpt")

// sovitsSource is what Nova runs of GPT-SoVITS, which its makers do not publish as a package.
var sovitsSource = archive{
	url:    "https://github.com/RVC-Boss/GPT-SoVITS/archive/48b1a0169a28582a8984402f82cf438d3bfa6aca.tar.gz",
	wanted: regexp.MustCompile(`^(LICENSE|GPT_SoVITS/.*\.py|GPT_SoVITS/configs/s[^/]*|GPT_SoVITS/text/([^/]*\.rep|namedict_cache\.pickle)|tools/(__init__\.py|i18n/.*))$`),
	digest: "8a470cd76465057420da07e9f5a56ed21b2636e9d59f9482b02d324b6a13080f",
}

// nltkData is what English pronunciation looks for: each package's name, and its path.
var nltkData = [][2]string{
	{"cmudict", "corpora/cmudict.zip"},
	{"averaged_perceptron_tagger", "taggers/averaged_perceptron_tagger.zip"},
	{"averaged_perceptron_tagger_eng", "taggers/averaged_perceptron_tagger_eng"},
}

// withSoVITS adds upstream's source and NLTK's data. An owner's model folder may hold either, as
// source/ and nltk_data/, for a host without the internet, and voices/ for an engine without a home.
func (in installation) withSoVITS(ctx context.Context, root string, report func(string)) (installation, error) {
	data, source := filepath.Join(in.model, "nltk_data"), filepath.Join(in.model, "source")
	if !exists(data) {
		data = filepath.Join(root, "models", "nltk-"+fingerprint(fmt.Sprint(nltkData)))
		if err := ensure(ctx, data, report, func() error { return in.fetchNLTK(ctx, data, report) }); err != nil {
			return in, err
		}
	}
	own := exists(source)
	if !own {
		source = filepath.Join(root, "workers", "gpt-sovits-"+fingerprint(sovitsSource.digest))
	}
	if in.env = append(in.env, "NLTK_DATA="+data, "NOVA_SOVITS_SOURCE="+source, "NOVA_TRAINED="+filepath.Join(in.model, "voices")); own {
		return in, nil
	}
	return in, ensure(ctx, source, report, func() error {
		report("downloading the source of GPT-SoVITS")
		if err := errors.Join(empty(source), sovitsSource.fetch(ctx, source, report)); err != nil {
			return err
		}
		if err := in.runModule(ctx, "nova_speech.sovits.dictionary", nil); err != nil {
			return fmt.Errorf("prepare English pronunciation: %w", err)
		}
		return nil
	})
}

func (in installation) fetchNLTK(ctx context.Context, dir string, report func(string)) error {
	report("downloading English pronunciations")
	const fetch = `import nltk, sys; nltk.download(sys.argv[2:], sys.argv[1], quiet=True, raise_on_error=True)`
	command := exec.CommandContext(ctx, in.python, "-I", "-c", fetch, dir)
	command.Env = append(os.Environ(), "NLTK_DATA="+dir)
	for _, data := range nltkData {
		command.Args = append(command.Args, data[0])
	}
	err := RunCommand(command, nil)
	if i := slices.IndexFunc(nltkData, func(data [2]string) bool { return !exists(dir, data[1]) }); err == nil && i >= 0 {
		err = fmt.Errorf("%s did not arrive", nltkData[i][0])
	}
	if err != nil {
		return fmt.Errorf("download NLTK's data: %w; check the internet connection", err)
	}
	return nil
}

// ServeTrained is the Runner of gpt-sovits, for the trained voices that each have a folder in voices.
func (options Options) ServeTrained(ctx context.Context, spec Spec, voices string, report, ready func(string)) error {
	options.Listen = cmp.Or(options.Listen, "127.0.0.1:0")
	options.env = []string{"NOVA_TRAINED=" + voices}
	return options.serveSpeech(ctx, spec, report, ready)
}

// Trainer is an installed gpt-sovits.
type Trainer struct{ in installation }

// InstallTrainer fetches all that a training needs.
func InstallTrainer(ctx context.Context, spec Spec, report func(string)) (Trainer, error) {
	in, err := install(ctx, spec, report)
	return Trainer{in}, err
}

// Run runs the Python trainer with further variables, and passes on each line that it prints.
func (t Trainer) Run(ctx context.Context, env []string, printed func(string), arguments ...string) error {
	t.in.env = slices.Concat(t.in.env, env)
	return t.in.runModule(ctx, "nova_speech.sovits.train", printed, append(arguments, "--pretrained="+t.in.model)...)
}
