package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"nova.home.arpa/nova/cmd/nova/internal/kube"
	"nova.home.arpa/nova/cmd/nova/internal/logfile"
)

func newLogsCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:     "logs",
		Short:   "Print Nova's log",
		Long:    "Print the log of nova up, or in a cluster that of each of the household's pods. Nova need not be running.",
		Example: "  nova logs --follow\n  nova logs --namespace home --last 20",
		Args:    cobra.NoArgs,
	}
	last := command.Flags().Uint16P("last", "n", 100, "how many lines to begin with; in a cluster, of each pod")
	follow := command.Flags().BoolP("follow", "f", false, "go on printing new lines")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if g.inCluster() {
			return kube.PrintLogs(command.Context(), g.cluster, command.OutOrStdout(), int(*last), *follow)
		}
		err := logfile.In(g.dataDir()).Print(command.Context(), command.OutOrStdout(), int(*last), *follow)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("nova up has logged nothing in %s; name its data directory with --data, or its namespace in a cluster with --namespace", g.dataDir())
		}
		return err
	}
	return command
}
