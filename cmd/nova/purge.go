package main

import (
	"fmt"

	"github.com/spf13/cobra"

	purgev1 "nova.home.arpa/nova/api/proto/nova/purge/v1"
)

func newPurgeCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "purge PERSON", Short: "Erase what Nova has stored about a person", Args: cobra.ExactArgs(1)}
	asJSON := jsonFlag(command)
	sure := command.Flags().Bool("yes", false, "go ahead; a purge cannot be undone")
	command.RunE = func(command *cobra.Command, arguments []string) error {
		if !*sure {
			return usageError("this erases the voice, words, sign-ins and calendar readings of %q for good; add --yes to go ahead", arguments[0])
		}
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		report, err := purgev1.NewPurgeServiceClient(nova.home).Purge(command.Context(), &purgev1.PurgeRequest{Person: arguments[0]})
		out := command.OutOrStdout()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(out, report)
		case len(report.GetRemoved()) == 0:
			fmt.Fprintf(out, "Nothing was stored under the name %s. If you expected something, check its spelling.\n", printable(report.GetPerson()))
		default:
			fmt.Fprintf(out, "Purged %s:\n", printable(report.GetPerson()))
		}
		for _, removal := range report.GetRemoved() {
			fmt.Fprintf(out, "%6d  %s\n", removal.GetCount(), removal.GetWhat())
		}
		fmt.Fprintln(out, "Kept:")
		for _, kept := range report.GetKept() {
			fmt.Fprintln(out, "  -", printable(kept))
		}
		return nil
	}
	return command
}
