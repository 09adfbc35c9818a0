package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/internal/health"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/runtimes"
)

func newServeEngineCommand(*globals) *cobra.Command {
	var (
		spec            = engines.Spec{Name: "engine"}
		options         engines.Options
		probes, prepare string
		home            string
		giveUp          bool
	)
	command := &cobra.Command{
		Use:   "engine",
		Short: "Run one speech model",
		Example: `  nova serve engine --runtime piper --model en_US-ljspeech-medium --tls-dir /etc/nova/tls
  nova serve engine --runtime whisper --model openai/whisper-base.en --prepare`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			switch {
			case prepare != "" && prepare != "all" && prepare != "environment":
				return fmt.Errorf("--prepare is all or environment, not %q", prepare)
			case spec.Model == "" && prepare != "environment":
				return errors.New("name a model with --model")
			case options.TLSDir == "" && prepare == "":
				return errors.New("name the engine's credentials with --tls-dir")
			}
			return spec.Check()
		},
		RunE: func(command *cobra.Command, _ []string) error {
			options.Progress = command.ErrOrStderr()
			report := func(step string) { _, _ = io.WriteString(options.Progress, step+"\n") }
			switch prepare {
			case "all":
				return engines.Prepare(command.Context(), spec, report)
			case "environment":
				return engines.PrepareEnvironment(command.Context(), spec, report)
			}
			if home != "" {
				conn, err := dialHome(home, options.TLSDir)
				if err != nil {
					return err
				}
				defer conn.Close()
				options.Runners = map[string]engines.Runner{runtimes.GPTSoVITS: trainer.Speaker(conn, os.TempDir(), options)}
			}
			return serveEngine(command.Context(), spec, options, probes, giveUp)
		},
	}
	flags := command.Flags()
	flags.StringVar(&spec.Runtime, "runtime", "", "whisper, faster-whisper, moonshine, nemotron, piper, kokoro, qwen3-tts, dots-tts, gpt-sovits, sherpa-speaker, resemblyzer or onnx-embedding")
	flags.StringVar(&spec.Model, "model", "", "OWNER/REPOSITORY[@REVISION], a Piper voice, or an absolute folder")
	flags.StringVar(&spec.Device, "device", engines.CPU, "cpu or cuda")
	flags.StringVar(&spec.Precision, "precision", "", "the number format, where the runtime has a choice, such as int8")
	flags.StringVar(&options.Listen, "listen", "127.0.0.1:7443", "the address to serve on")
	flags.StringVar(&options.TLSDir, "tls-dir", "", "the folder with tls.crt, tls.key and ca.crt")
	flags.StringVar(&probes, "health-listen", "", "the address for /healthz and /readyz")
	flags.StringVar(&home, "home", "", "home's address, from which gpt-sovits gets its voices (default those in the model's folder, under voices/)")
	flags.BoolVar(&giveUp, "give-up", false, "exit when the model has failed to load three times in a row")
	flags.StringVar(&prepare, "prepare", "", "only fetch, and then exit: all, or the runtime's environment")
	flags.Lookup("prepare").NoOptDefVal = "all"
	_ = command.MarkFlagRequired("runtime")
	return command
}

func serveEngine(ctx context.Context, spec engines.Spec, options engines.Options, probes string, giveUp bool) error {
	if _, err := pki.Open(options.TLSDir); err != nil {
		return err
	}
	supervisor := engines.NewSupervisor(options)
	supervisor.Want([]engines.Spec{spec})
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error { return supervisor.Run(ctx) })
	group.Go(func() error {
		for range supervisor.Routes().All(ctx) {
			if broken := supervisor.Worker(spec.Kind, spec.Name).Broken; giveUp && broken != "" {
				return errors.New(broken)
			}
		}
		return nil
	})
	group.Go(func() error {
		return health.Serve(ctx, probes, nil, func() error {
			switch routes := supervisor.Routes().Now(); {
			case len(routes) == 0:
				return errors.New("starting")
			case len(routes[0].GetAddresses()) == 0:
				return errors.New(routes[0].GetProblem())
			default:
				return nil
			}
		})
	})
	return group.Wait()
}
