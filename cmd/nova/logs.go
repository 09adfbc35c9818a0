package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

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

// logToFile keeps a copy of a command's log for nova logs, and the error that ends it.
func (g *globals) logToFile(command *cobra.Command) *cobra.Command {
	run := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		file := logfile.In(g.dataDir())
		command.SetErr(io.MultiWriter(file, command.ErrOrStderr()))
		err := run(command, args)
		if err != nil {
			fmt.Fprintln(file, time.Now().Format("2006/01/02 15:04:05"), "ERROR", command.CommandPath(), "ended:", err)
		}
		return err
	}
	return command
}
