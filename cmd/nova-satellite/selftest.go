package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/selftest"
)

func newSelfTestCommand(o *options) *cobra.Command {
	command := &cobra.Command{
		Use:   "self-test",
		Short: "Play a second of hiss, and check that the microphone hears it",
		Args:  cobra.NoArgs,
	}
	o.deviceFlags(command.Flags())
	asJSON := command.Flags().Bool("json", false, "print JSON")
	command.RunE = func(command *cobra.Command, _ []string) (err error) {
		microphone, loudspeaker := o.devices()
		result := selftest.Run(command.Context(), microphone, loudspeaker)
		if *asJSON {
			err = json.NewEncoder(command.OutOrStdout()).Encode(result)
		} else {
			printResult(command.OutOrStdout(), result)
		}
		if result.Problem != "" {
			return errors.New("the self-test failed: " + result.Problem)
		}
		return err
	}
	return command
}

func printResult(out io.Writer, result selftest.Result) {
	if result.Loudspeaker != "" {
		fmt.Fprintf(out, "Played through %q, and listened through %q.\n", result.Loudspeaker, result.Microphone)
	}
	if result.Heard {
		fmt.Fprintf(out, "Heard it after %d ms at %d dBFS, in a room at %d dBFS.\n", result.DelayMillis, result.LevelDB, result.NoiseDB)
		if err := echo.Available(); err != nil {
			fmt.Fprintf(out, "Its echo will not be cancelled, because %v.\n", err)
		}
	}
	if result.Problem == "" {
		fmt.Fprintln(out, "The self-test passed.")
	}
}
