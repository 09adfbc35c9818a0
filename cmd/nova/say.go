package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/cmd/nova/internal/talk"
	"nova.home.arpa/nova/internal/audio"
)

const maxRecording = 30 * time.Second

func newSayCommand(g *globals) *cobra.Command {
	var request turnv1.SayRequest
	var audioFile, replyFile string
	command := &cobra.Command{
		Use:   "say [TEXT]",
		Short: "Say one thing to Nova, typed or recorded",
		Long: `Say runs one addressed turn, and prints what was heard, done, verified and answered.
It exits with 1 when Nova did not understand, or could not verify all that was asked.`,
		Example: `  nova say turn on the kitchen lights
  nova say --zone bedroom --audio lights-off.wav --reply out.wav`,
		Args: func(_ *cobra.Command, args []string) error {
			if (len(args) == 0) == (audioFile == "") {
				return errors.New("give either the text to say, or a recording with --audio")
			}
			return nil
		},
	}
	asJSON := jsonFlag(command)
	command.Flags().StringVar(&request.Zone, "zone", "", "the room that it is said in")
	command.Flags().StringVar(&audioFile, "audio", "", "a WAV or FLAC recording to use in place of text")
	command.Flags().StringVar(&replyFile, "reply", "", "write the spoken reply to this WAV file")
	command.RunE = func(command *cobra.Command, args []string) error {
		request.Text, request.Speak = strings.Join(args, " "), replyFile != ""
		response, err := say(command.Context(), g, &request, audioFile)
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(command.OutOrStdout(), response.GetTurn())
		} else {
			printTurn(command.OutOrStdout(), response.GetTurn())
		}
		if replyFile != "" && response.GetTurn().GetTrace().GetEnding() != turnv1.Ending_ENDING_SILENT {
			err = errors.Join(err, writeReply(replyFile, response))
		}
		return errors.Join(err, shortfall(response.GetTurn().GetTrace()))
	}
	return command
}

func say(ctx context.Context, g *globals, request *turnv1.SayRequest, audioFile string) (*turnv1.SayResponse, error) {
	var pcm []byte
	if audioFile != "" {
		var err error
		if pcm, err = readRecording(audioFile); err != nil {
			return nil, fmt.Errorf("read %s: %w", audioFile, err)
		}
	}
	nova, err := g.connect(ctx)
	if err != nil {
		return nil, err
	}
	if audioFile != "" {
		return talk.Say(ctx, nova.turn, request.GetZone(), pcm)
	}
	return turnv1.NewTurnServiceClient(nova.turn).Say(ctx, request)
}

func readRecording(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	pcm, err := audio.Decode(file)
	if length := audio.Duration(pcm, audio.Rate); err == nil && length > maxRecording {
		err = fmt.Errorf("it lasts %.1f s, and the limit for one utterance is %.0f s; trim it", length.Seconds(), maxRecording.Seconds())
	}
	return pcm, err
}

func writeReply(path string, response *turnv1.SayResponse) error {
	if len(response.GetWav()) == 0 {
		return fmt.Errorf("%s was not written, as the reply was not spoken; nova status says why", path)
	}
	return os.WriteFile(path, response.GetWav(), 0o644)
}

// shortfall is why a script should not take the turn for a success.
func shortfall(trace *turnv1.Trace) error {
	unmet := func(outcome *housev1.Outcome) bool {
		met := []housev1.Verdict{housev1.Verdict_VERDICT_VERIFIED, housev1.Verdict_VERDICT_ALREADY, housev1.Verdict_VERDICT_MOVING}
		return !slices.Contains(met, outcome.GetVerdict())
	}
	switch ending := trace.GetEnding(); {
	case ending != turnv1.Ending_ENDING_ANSWERED && ending != turnv1.Ending_ENDING_ASKED:
		return fmt.Errorf("the turn ended as %s", enumWords(ending))
	case slices.ContainsFunc(trace.GetOutcomes(), unmet):
		return errors.New("not all that was asked was verified")
	default:
		return nil
	}
}
