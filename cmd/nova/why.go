package main

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
)

func newWhyCommand(g *globals) *cobra.Command {
	command := &cobra.Command{Use: "why", Short: "Show the last turns, stage by stage", Args: cobra.NoArgs}
	asJSON := jsonFlag(command)
	limit := command.Flags().Uint32P("last", "n", 3, "how many turns to show, up to 200")
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		listed, err := householdv1.NewHouseholdServiceClient(nova.home).ListTurns(command.Context(), &householdv1.ListTurnsRequest{Limit: *limit})
		out := command.OutOrStdout()
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printJSON(out, listed)
		case len(listed.GetTurns()) == 0:
			fmt.Fprintln(out, "There have been no turns yet. Try nova say.")
		}
		for _, turn := range slices.Backward(listed.GetTurns()) {
			printTrace(out, turn)
		}
		return nil
	}
	return command
}

func printTrace(out io.Writer, turn *turnv1.Turn) {
	trace := turn.GetTrace()
	fmt.Fprintf(out, "%s  %s, %s: %s\n", trace.GetStartedAt().AsTime().Local().Format(time.DateTime),
		enumWords(trace.GetChannel()), cmp.Or(trace.GetZone(), "no zone"), enumWords(trace.GetEnding()))
	if voice, _ := rpc.CutVoice(trace.GetPrincipal()); voice.Presumed {
		fmt.Fprintf(out, "Voice: probably %s, whose turn it followed\n", printable(voice.Person))
	} else if voice.Person != "" {
		fmt.Fprintln(out, "Voice:", printable(voice.Person))
	}
	printTurn(out, turn)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, stage := range trace.GetStages() {
		fmt.Fprintf(table, "  %s\t%8.1f ms\t%s\n", stage.GetName(), float64(stage.GetMicros())/1000, stage.GetDecision())
	}
	fmt.Fprintln(table)
	_ = table.Flush()
}

func printTurn(out io.Writer, turn *turnv1.Turn) {
	if turn.GetHeard() != "" {
		fmt.Fprintln(out, "Heard:", printable(turn.GetHeard()))
	}
	for _, outcome := range turn.GetTrace().GetOutcomes() {
		fmt.Fprintln(out, "Done: ", printable(describeOutcome(outcome)))
	}
	if turn.GetReply() != "" {
		fmt.Fprintln(out, "Reply:", printable(turn.GetReply()))
	}
}

func describeOutcome(outcome *housev1.Outcome) string {
	verdict := enumWords(outcome.GetVerdict())
	switch outcome.GetVerdict() {
	case housev1.Verdict_VERDICT_ALREADY:
		verdict = "already so"
	case housev1.Verdict_VERDICT_MOVING:
		verdict = "still moving"
	}
	if outcome.GetReason() != "" {
		verdict += " (" + outcome.GetReason() + ")"
	}
	setting := strings.TrimSpace(outcome.GetCapability() + " " + house.Format(outcome.GetWanted()))
	return fmt.Sprintf("%s, %s: %s", cmp.Or(outcome.GetDeviceName(), outcome.GetDevice()), setting, verdict)
}

// enumWords turns ENDING_NOT_UNDERSTOOD into "not understood".
func enumWords(value fmt.Stringer) string {
	_, name, _ := strings.Cut(value.String(), "_")
	return strings.ToLower(strings.ReplaceAll(name, "_", " "))
}

// printable keeps a device's name from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
