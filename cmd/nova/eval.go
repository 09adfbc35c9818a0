package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math"
	"net/url"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/cmd/nova/internal/eval"
)

type evalFlags struct {
	eval.Options
	part, noiseDir string
	snr            float64
	hideHeldOut    bool
	asJSON         *bool
}

func newEvalCommand(*globals) *cobra.Command {
	var f evalFlags
	command := &cobra.Command{
		Use:   "eval --homes DIR CASES.jsonl...",
		Short: "Run phrase tests on a simulated house",
		Long: `Eval says each case to a Nova of its own, through the real turn and gate, and checks what
happens in a simulated house. It exits with 1 when a case misses. docs/phrase-tests.md has the format.`,
		Example: `  nova eval --homes homes phrases.jsonl
  nova eval --homes homes --noise noise --snr 10 spoken.jsonl`,
		PreRunE: f.check,
		RunE:    f.run,
	}
	f.asJSON = jsonFlag(command)
	flags := command.Flags()
	flags.StringVar(&f.HomesDir, "homes", "", "the folder of simulated homes, each a JSON file")
	flags.StringVar(&f.ConfigDir, "config", "", "a folder of manifests to apply to them")
	flags.StringVar(&f.LanguageModel, "language-model", "", "use the OpenAI-compatible server at this base URL (default no language model)")
	flags.StringVar(&f.ModelName, "model-name", "", "the model to ask that server for, where it has several")
	flags.StringVar(&f.part, "part", "", "run only the tuning or the held-out part")
	flags.BoolVar(&f.hideHeldOut, "hide-held-out-misses", false, "score the held-out part without showing its cases")
	flags.StringVar(&f.noiseDir, "noise", "", "mix this folder's WAV and FLAC recordings into audio cases")
	flags.Float64Var(&f.snr, "snr", 10, "how far the noise is below the speech, in dB")
	flags.BoolVar(&f.SuppressNoise, "suppress-noise", false, "take noise out of audio cases before they are recognised")
	command.MarkFlagsMutuallyExclusive("json", "hide-held-out-misses")
	return command
}

func (f *evalFlags) check(command *cobra.Command, files []string) error {
	config, _ := os.Stat(f.ConfigDir)
	model, _ := url.Parse(f.LanguageModel)
	switch {
	case f.HomesDir == "" || len(files) == 0:
		return errors.New("give the folder of homes with --homes, and at least one file of cases")
	case !slices.Contains([]string{"", eval.Tuning, eval.HeldOut}, f.part):
		return fmt.Errorf("--part is %q; give %s or %s", f.part, eval.Tuning, eval.HeldOut)
	case command.Flags().Changed("snr") && f.noiseDir == "":
		return errors.New("--snr needs a folder of recordings; give it with --noise")
	case math.IsNaN(f.snr) || math.Abs(f.snr) > 100:
		return fmt.Errorf("--snr is %g; give decibels from -100 to 100", f.snr)
	case f.ConfigDir != "" && (config == nil || !config.IsDir()):
		return fmt.Errorf("--config is %q, which is not a folder; name the folder that holds your manifests", f.ConfigDir)
	case f.LanguageModel != "" && (model == nil || model.Host == "" || model.Scheme != "http" && model.Scheme != "https"):
		return fmt.Errorf("--language-model is %q; give a base URL such as http://127.0.0.1:8080/v1", f.LanguageModel)
	default:
		return nil
	}
}

func (f *evalFlags) run(command *cobra.Command, files []string) error {
	f.Progress = command.ErrOrStderr()
	slog.SetDefault(slog.New(slog.NewTextHandler(f.Progress, &slog.HandlerOptions{Level: slog.LevelWarn})))
	cases, err := eval.Load(files, func(warning error) { fmt.Fprintln(f.Progress, "warning:", warning) })
	if err != nil {
		return err
	}
	cases = slices.DeleteFunc(cases, func(c *eval.Case) bool { return f.part != "" && c.Part() != f.part })
	if len(cases) == 0 {
		return errors.New("there are no cases to run; write one JSON object a line, and check any --part")
	}
	if f.noiseDir != "" {
		if f.Noise, err = eval.LoadNoise(f.noiseDir, f.snr); err != nil {
			return err
		}
	}
	results, err := eval.Run(command.Context(), cases, f.Options)
	if err != nil {
		return err
	}
	if err := f.print(command.OutOrStdout(), results); err != nil {
		return err
	}
	if missed := slices.DeleteFunc(results, func(r *eval.Result) bool { return !r.Missed() }); len(missed) > 0 {
		return fmt.Errorf("%d of %d cases missed", len(missed), len(cases))
	}
	return nil
}

func (f *evalFlags) print(out io.Writer, results []*eval.Result) error {
	if !*f.asJSON {
		return eval.Report(out, results, f.hideHeldOut)
	}
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	for _, result := range results {
		if err := encoder.Encode(result); err != nil {
			return err
		}
	}
	return nil
}
