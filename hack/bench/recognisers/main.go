// Command recognisers compares CPU recognisers on a corpus of spoken commands: how many commands
// succeed, how soon the text comes, and what the engine costs. Arguments name the ones to run.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	"nova.home.arpa/nova/hack/bench/figures"
	"nova.home.arpa/nova/internal/runtimes"
	"nova.home.arpa/nova/test/e2e/speech/hosted"
	"nova.home.arpa/nova/workloads/turn/wake"
)

type candidate struct{ name, runtime, model string }

var candidates = []candidate{
	{"whisper_tiny", runtimes.Whisper, "openai/whisper-tiny.en"},
	{"whisper_base", runtimes.Whisper, "openai/whisper-base.en"},
	{"whisper_small", runtimes.Whisper, "openai/whisper-small.en"},
	{"moonshine_base", runtimes.Moonshine, "onnx-community/moonshine-base-ONNX"},
	{"faster_whisper_base", runtimes.FasterWhisper, "openai/whisper-base.en"},
}

var (
	corpus = flag.String("corpus", "../shared/corpus", "the folder with spoken.jsonl, homes and audio")
	quick  = flag.Bool("quick", false, "leave out command success, which takes longest")
)

type bench struct {
	host     *hosted.Host
	dir      string
	material material
	figures  map[string]float64
}

func main() {
	flag.Parse()
	if err := run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context) error {
	for _, name := range flag.Args() {
		if !slices.ContainsFunc(candidates, func(c candidate) bool { return c.name == name }) {
			return fmt.Errorf("there is no recogniser %q; choose from %v", name, candidates)
		}
	}
	dir, err := os.MkdirTemp("", "recognisers")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	b := bench{dir: dir, figures: map[string]float64{}}
	if b.material, err = readCorpus(*corpus); err != nil {
		return fmt.Errorf("%w; name the corpus with -corpus", err)
	}
	if b.host, err = hosted.NewHost(ctx, dir); err != nil {
		return err
	}
	err = b.with(ctx, candidate{"piper", runtimes.DefaultSynthesiser, runtimes.DefaultVoiceModel}, func(voice *hosted.Engine) error {
		return b.material.synthesise(ctx, voice)
	})
	if err != nil {
		return err
	}
	for _, c := range candidates {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), c.name) {
			continue
		}
		log.Print("measuring ", c.name)
		if err := b.with(ctx, c, func(ear *hosted.Engine) error { return b.listen(ctx, c, ear) }); err != nil {
			return err
		}
		if *quick {
			continue
		}
		if err := errors.Join(b.evaluate(ctx, c, "clean"), b.evaluate(ctx, c, "noisy", "--noise", filepath.Join(*corpus, "audio", "noise"), "--snr", "10")); err != nil {
			return err
		}
	}
	return figures.Write("recognisers", b.figures)
}

// with times an engine's warm start, and weighs it after the work.
func (b *bench) with(ctx context.Context, c candidate, work func(*hosted.Engine) error) error {
	if err := b.host.Prepare(ctx, c.runtime, c.model); err != nil {
		return err
	}
	began := time.Now()
	engine, err := b.host.Start(ctx, c.runtime, c.model)
	if err != nil {
		return err
	}
	defer engine.Stop()
	b.figures[c.name+"_start_s"] = time.Since(began).Seconds()
	if err := work(engine); err != nil {
		return err
	}
	worker, err := engine.Worker()
	if err == nil {
		b.figures[c.name+"_mib"], err = figures.ResidentMiB(worker)
	}
	return err
}

var wakeWord = regexp.MustCompile(`(?i)\bnova\b`)

// listen times finals, which include judging the whole clip's activity, and counts what bias does.
func (b *bench) listen(ctx context.Context, c candidate, ear *hosted.Engine) error {
	var failure error
	var waits []float64
	share := func(clips [][]byte, pattern *regexp.Regexp) float64 {
		var found float64
		waits = nil
		for _, clip := range clips {
			began := time.Now()
			heard, err := ear.Hear(ctx, clip, &enginev1.Bias{Phrases: b.material.bias, Openings: wake.Openings([]string{"Nova"})})
			waits, failure = append(waits, time.Since(began).Seconds()*1000), errors.Join(failure, err)
			if pattern.MatchString(heard.GetText()) {
				found++
			}
		}
		return found / float64(len(clips))
	}
	b.figures[c.name+"_wake_kept_share"] = share(b.material.addressed, wakeWord)
	b.figures[c.name+"_text_from_noise_share"] = share(b.material.noise, regexp.MustCompile(`\S`))
	before, beforeErr := ear.Busy()
	b.figures[c.name+"_wake_invented_share"] = share(b.material.commands, wakeWord)
	after, afterErr := ear.Busy()
	// Other work on the host lengthens the waits far more than this.
	b.figures[c.name+"_final_cpu_mean_ms"] = (after - before).Seconds() * 1000 / float64(len(waits))
	b.figures[c.name+"_final_p50_ms"] = figures.Percentile(waits, 50)
	b.figures[c.name+"_final_p95_ms"] = figures.Percentile(waits, 95)
	return errors.Join(failure, beforeErr, afterErr)
}

// evaluate runs the commands through the real turn and gate, with that recogniser.
func (b *bench) evaluate(ctx context.Context, c candidate, condition string, flags ...string) error {
	config := filepath.Join(b.dir, c.name)
	// Nobody listens to the replies, and a quick voice takes half as long to synthesise.
	const voice = `{"apiVersion": "nova.home.arpa/v1", "kind": "VoiceProfile", "metadata": {"name": "quick"}, "spec": {"settings": {"speed": "2"}}}`
	manifest := fmt.Appendf(nil, `{"apiVersion": "nova.home.arpa/v1", "kind": "InferenceEngine", "metadata": {"name": "recognition"},
		"spec": {"role": "recognition", "hosted": {"runtime": %q, "model": %q}}}`, c.runtime, c.model)
	if err := errors.Join(os.MkdirAll(config, 0o755), os.WriteFile(filepath.Join(config, "engine.json"), manifest, 0o644),
		os.WriteFile(filepath.Join(config, "voice.json"), []byte(voice), 0o644)); err != nil {
		return err
	}
	arguments := append([]string{"eval", "--hide-held-out-misses", "--config", config, "--homes", filepath.Join(*corpus, "homes"), filepath.Join(*corpus, "spoken.jsonl")}, flags...)
	output, err := exec.CommandContext(ctx, b.host.Nova, arguments...).CombinedOutput()
	table := regexp.MustCompile(`(?ms)^CASES.*?^all[^\n]*`).Find(output)
	if table == nil {
		return errors.Join(fmt.Errorf("nova eval printed no scores: %s", output), err)
	}
	log.Printf("%s, %s:\n%s", c.name, condition, table)
	missed := 0
	if count := regexp.MustCompile(`(\d+) of \d+ cases missed`).FindSubmatch(output); count != nil {
		missed, err = strconv.Atoi(string(count[1]))
	}
	if err != nil {
		return fmt.Errorf("nova eval: %w: %s", err, output)
	}
	b.figures[c.name+"_"+condition+"_success_share"] = 1 - float64(missed)/float64(len(b.material.texts))
	return nil
}
