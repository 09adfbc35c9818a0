package main

import (
	"errors"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	"nova.home.arpa/nova/cmd/nova/internal/engines"
	"nova.home.arpa/nova/cmd/nova/internal/trainer"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/runtimes"
)

func newServeTrainerCommand() *cobra.Command {
	var (
		job                 trainer.Job
		homeAddress, tlsDir string
	)
	command := &cobra.Command{
		Use: "trainer", Short: "Carry out one VoiceTraining, from wherever it stopped", Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if job.SoVITSEpochs < 1 || job.GPTEpochs < 1 {
				return errors.New("give --sovits-epochs and --gpt-epochs, each at least 1")
			}
			return engines.Spec{Runtime: runtimes.GPTSoVITS, Device: job.Device}.Check()
		},
		RunE: func(command *cobra.Command, _ []string) error {
			home, err := dialHome(homeAddress, tlsDir)
			if err != nil {
				return err
			}
			defer home.Close()
			return trainer.Train(command.Context(), home, job, command.ErrOrStderr())
		},
	}
	requiredFlag(command, &job.Name, "name", "the VoiceTraining's name")
	requiredFlag(command, &job.RecordedVoice, "recorded-voice", "the recorded voice to learn from")
	requiredFlag(command, &job.Model, "model", "the pretrained weights: OWNER/REPOSITORY[@REVISION], or an absolute folder")
	requiredFlag(command, &job.Dir, "work", "the folder for its clips and checkpoints")
	requiredFlag(command, &homeAddress, "home", "home's address")
	requiredFlag(command, &tlsDir, "tls-dir", "the folder with tls.crt, tls.key and ca.crt")
	command.Flags().StringVar(&job.Device, "device", engines.CPU, "cpu or cuda")
	command.Flags().Int32Var(&job.SoVITSEpochs, "sovits-epochs", 0, "passes over the clips for SoVITS")
	command.Flags().Int32Var(&job.GPTEpochs, "gpt-epochs", 0, "passes over the clips for GPT")
	return command
}

func dialHome(address, tlsDir string) (*grpc.ClientConn, error) {
	credentials, err := pki.Open(tlsDir)
	if err != nil {
		return nil, err
	}
	return rpc.Dial(address, credentials, pki.Home)
}
