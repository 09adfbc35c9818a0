// Package program runs a command line with Nova's exit statuses: 0 for success, 1 for a failure and
// 2 for a wrong call.
package program

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"google.golang.org/grpc/status"
)

// UsageError is a wrong call that only shows once a command runs.
type UsageError struct{ error }

// Usagef makes a UsageError.
func Usagef(format string, args ...any) error { return UsageError{fmt.Errorf(format, args...)} }

// Run executes root until it ends or a signal asks it to, and returns the exit status. Any error
// before a command's RunE, such as one from Args or PreRunE, is a wrong call.
func Run(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a shutdown that hangs.
	context.AfterFunc(ctx, stop)

	ran := false
	noteRun(root, &ran)
	root.SilenceErrors, root.SilenceUsage = true, true
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	fmt.Fprintf(os.Stderr, "%s: %s\n", root.Name(), plain(err))
	if _, wrongCall := errors.AsType[UsageError](err); wrongCall || !ran {
		fmt.Fprintf(os.Stderr, "See %s --help.\n", command.CommandPath())
		return 2
	}
	return 1
}

func noteRun(command *cobra.Command, ran *bool) {
	if run := command.RunE; run != nil {
		command.RunE = func(command *cobra.Command, args []string) error {
			*ran = true
			return run(command, args)
		}
	}
	for _, child := range command.Commands() {
		noteRun(child, ran)
	}
}

type remoteError interface {
	error
	GRPCStatus() *status.Status
}

// plain leaves out gRPC's own wording around a server's message.
func plain(err error) string {
	if remote, ok := errors.AsType[remoteError](err); ok {
		return strings.Replace(err.Error(), remote.Error(), remote.GRPCStatus().Message(), 1)
	}
	return err.Error()
}
