package main

import (
	"fmt"
	"net"
	"strings"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/internal/paircode"
	"nova.home.arpa/nova/internal/program"
	"nova.home.arpa/nova/workloads/satellite/paired"
)

func newPairCommand(o *options) *cobra.Command {
	command := &cobra.Command{
		Use:   "pair ADDRESS CODE",
		Short: "Join a Nova with the code that nova pair printed",
		Args:  cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			if _, _, err := net.SplitHostPort(args[0]); err != nil {
				return program.Usagef("give Nova's address as HOST:PORT, not %q", args[0])
			}
			// The code's groups may have been typed apart.
			code, err := paircode.Parse(strings.Join(args[1:], ""))
			if err != nil {
				return program.Usagef("%w", err)
			}
			name, err := paired.Pair(command.Context(), o.state, args[0], code)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "Paired as %s. Start nova-satellite, or restart it if it is running.\n", name)
			return err
		},
	}
	o.stateFlag(command.Flags())
	return command
}
