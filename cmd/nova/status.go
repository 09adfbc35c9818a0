package main

import (
	"errors"
	"fmt"
	"io"
	"text/tabwriter"

	"github.com/spf13/cobra"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/handover"
	"nova.home.arpa/nova/internal/manifest"
)

func newStatusCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "status",
		Short: "Show what works and what does not",
		Long:  "Status exits with 1 when Home Assistant is not connected, a part of Nova is lost, backups fail, or a manifest was refused.",
		Args:  cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		status, err := householdv1.NewHouseholdServiceClient(nova.home).GetStatus(command.Context(), &householdv1.GetStatusRequest{})
		if err != nil {
			return err
		}
		if *asJSON {
			err = printJSON(command.OutOrStdout(), status)
		} else {
			err = printStatus(command.OutOrStdout(), status, nova.pageURL)
		}
		if err == nil && (!status.GetLink().GetUp() || len(status.GetLosses())+len(status.GetProblems()) > 0) {
			err = errors.New("not everything works")
		}
		return err
	}
	return command
}

func describeLink(status *householdv1.GetStatusResponse) string {
	if !status.GetLink().GetUp() {
		return printable(status.GetLink().GetProblem())
	}
	return fmt.Sprintf("connected; %d devices in %d zones", status.GetDevices(), status.GetZones())
}

func printStatus(out io.Writer, status *householdv1.GetStatusResponse, pageURL string) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Household\t%s (Nova %s)\n", printable(status.GetHouseholdName()), status.GetVersion())
	fmt.Fprintf(table, "Page\t%s\n", pageURL)
	fmt.Fprintf(table, "Home Assistant\t%s\n", describeLink(status))
	if voice := status.GetVoice(); voice != "" {
		fmt.Fprintf(table, "Voice\t%s\n", printable(voice))
	}
	for _, verdict := range status.GetVerdicts() {
		// Zones and devices are many, so only those with something to mend are listed.
		kind := verdict.GetKind()
		if kind == v1.KindHousehold {
			printBackups(table, verdict.GetStatusJson())
		}
		linked := kind == v1.KindHousehold || kind == v1.KindDevice
		if verdict.GetReady() && (linked || kind == v1.KindZone) || linked && !status.GetLink().GetUp() {
			continue
		}
		state := "ready"
		if !verdict.GetReady() {
			state = "not ready: " + printable(verdict.GetMessage())
		} else if verdict.GetReason() == handover.Resting {
			state = "resting"
		}
		fmt.Fprintf(table, "%s %s\t%s\n", kind, verdict.GetName(), state)
	}
	for _, loss := range status.GetLosses() {
		fmt.Fprintf(table, "Lost\t%s\n", printable(loss))
	}
	for _, problem := range status.GetProblems() {
		fmt.Fprintf(table, "Refused\t%s\n", printable(manifest.Describe(problem)))
	}
	return table.Flush()
}
