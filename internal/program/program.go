// Package program runs a command line with Nova's exit statuses: 0 for success, 1 for a failure and
// 2 for a wrong call.
package program

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

// Run executes root until it ends or a signal asks it to, and returns the exit status. Any error
// before a command's RunE, such as one from Args or PreRunE, is a wrong call.
func Run(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a shutdown that hangs.
	context.AfterFunc(ctx, stop)

	ran := false
	for _, command := range append(root.Commands(), root) {
		run := command.RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			ran = true
			return run(command, args)
		}
	}
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	command, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case ran:
		fmt.Fprintf(os.Stderr, "%s: %v\n", root.Name(), err)
		return 1
	default:
		fmt.Fprintf(os.Stderr, "%s: %v\nSee %s --help.\n", root.Name(), err, command.CommandPath())
		return 2
	}
}
