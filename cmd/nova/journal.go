package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"

	auditv1 "nova.home.arpa/nova/api/proto/nova/audit/v1"
)

func newJournalCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "journal", Short: "Verify the journal, or replay its decisions", Args: cobra.NoArgs}
	command.AddCommand(newVerifyCommand(g), newReplayCommand(g))
	return command
}

func newVerifyCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "verify", Short: "Check that no entry was altered, added or removed", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	head := command.Flags().String("head", "", "the head that an earlier run printed, which the chain must still hold")
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		report, err := auditv1.NewAuditServiceClient(nova.home).Verify(command.Context(), &auditv1.VerifyRequest{Head: *head})
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(command.OutOrStdout(), report)
		} else {
			printAudit(command.OutOrStdout(), report)
		}
		if len(report.GetFaults()) > 0 {
			return errors.New("the journal does not verify")
		}
		return err
	}
	return command
}

func printAudit(out io.Writer, report *auditv1.VerifyResponse) {
	for _, fault := range report.GetFaults() {
		fmt.Fprintln(out, "Fault:", printable(fault))
	}
	fmt.Fprintln(out, "Entries that match the chain:", report.GetEntries())
	if before := report.GetForgottenBefore(); before != nil {
		fmt.Fprintln(out, "Retention deleted those before", before.AsTime().Local().Format(time.DateTime))
	}
	if report.GetHead() != "" && len(report.GetFaults()) == 0 {
		fmt.Fprintf(out, "Head: %s\nKeep it off this host, and give it as --head next time.\n", report.GetHead())
	}
}

func newReplayCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "replay", Short: "Decide the last requests again, and show why each fell as it did", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	limit := command.Flags().Uint32P("last", "n", 20, "how many requests to show, up to 200")
	device := command.Flags().String("device", "", "only what reached the device with this id")
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		replayed, err := auditv1.NewAuditServiceClient(nova.home).Replay(command.Context(), &auditv1.ReplayRequest{Device: *device, Limit: *limit})
		out := command.OutOrStdout()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(out, replayed)
		case len(replayed.GetRequests()) == 0:
			fmt.Fprintln(out, "The journal has no such requests.")
		}
		for _, request := range slices.Backward(replayed.GetRequests()) {
			printReplayed(out, request)
		}
		return nil
	}
	return command
}

func printReplayed(out io.Writer, request *auditv1.Replayed) {
	fmt.Fprintf(out, "%s  %s, %s, %s, %s\n", request.GetAt().AsTime().Local().Format(time.DateTime), printable(cmp.Or(request.GetPrincipal(), "someone unknown")),
		enumWords(request.GetChannel()), printable(cmp.Or(request.GetZone(), "no zone")), enumWords(request.GetAssurance()))
	for _, decision := range request.GetDecisions() {
		fmt.Fprintln(out, " ", printable(describeOutcome(decision.GetOutcome())))
		if decision.GetRuling() != "" {
			fmt.Fprintln(out, "    Ruling:", printable(decision.GetRuling()))
		}
		if decision.GetWas() != "" {
			fmt.Fprintln(out, "    At the time:", printable(decision.GetWas()))
		}
	}
}
