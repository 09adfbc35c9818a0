package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/structpb"

	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// Past these the text counts or cuts short. The JSON has everything.
const (
	mostChangesShown = 40
	longestValue     = 100
)

func newPlanCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "plan -f PATH",
		Short: "Say what applying manifests would change, in the resources and in how the house behaves",
		Long: `Say what applying manifests would change, in the resources and in how the house behaves: which
devices a zone gains, which spoken names become ambiguous, which engines move or no longer fit, and
which edits made in the workspace would be reverted. Nothing is written.`,
		Example: "  nova plan -f house.yaml\n  nova plan -f manifests/ --namespace home --json",
		Args:    cobra.NoArgs,
	}
	paths, asJSON := filesFlag(command), jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error { return runPlan(command, g, *paths, *asJSON) }
	return command
}

func runPlan(command *cobra.Command, g *globals, paths []string, asJSON bool) error {
	nova, err := g.connect(command.Context())
	if err != nil {
		return err
	}
	set, result := checkFiles(command, g, paths)
	var plan *workspacev1.Plan
	if len(result.Problems) == 0 {
		content, _ := json.Marshal(newList(set.Declared())) // It came from JSON.
		const sentAs = "request"
		response, err := workspacev1.NewWorkspaceServiceClient(nova.home).Import(command.Context(), &workspacev1.ImportRequest{Content: content, File: sentAs, DryRun: true})
		if err != nil {
			return err
		}
		for _, problem := range response.GetProblems() {
			if problem.GetFile() == sentAs {
				problem.File, problem.Line = "", 0
			}
		}
		plan, result.Problems = response.GetPlan(), set.Locate(response.GetProblems())
	}
	if plan != nil {
		if result.Plan, err = (protojson.MarshalOptions{EmitDefaultValues: true}).Marshal(plan); err != nil {
			return err
		}
	}
	if err := result.print(command, asJSON); err != nil {
		return err
	}
	if len(result.Problems) > 0 {
		return fmt.Errorf("found %s, so nothing would be applied", counted(len(result.Problems), "problem"))
	}
	if !asJSON {
		printPlan(command.OutOrStdout(), plan)
	}
	return nil
}

func printPlan(out io.Writer, plan *workspacev1.Plan) {
	counts, changing := map[string]int{}, 0
	for _, change := range plan.GetChanges() {
		if counts[change.GetEffect()]++; change.GetEffect() == "unchanged" {
			continue
		}
		if changing++; changing > mostChangesShown {
			continue
		}
		fmt.Fprintf(out, "%s would be %s\n", manifest.KeyOf(change), change.GetEffect())
		for _, field := range change.GetFields() {
			fmt.Fprintf(out, "  %s\n", oneLine(fmt.Sprintf("%s: %s → %s", field.GetField(), shownValue(field.GetBefore()), shownValue(field.GetAfter()))))
		}
	}
	if changing > mostChangesShown {
		fmt.Fprintf(out, "… and %d more, which --json lists\n", changing-mostChangesShown)
	}
	if len(plan.GetConsequences()) > 0 {
		fmt.Fprintln(out)
	}
	for _, consequence := range plan.GetConsequences() {
		prefix := "note: "
		if consequence.GetWarning() {
			prefix = "warning: "
		}
		fmt.Fprintln(out, prefix+oneLine(consequence.GetText()))
	}
	if changing > 0 {
		fmt.Fprintln(out)
	}
	fmt.Fprintf(out, "%d to create, %d to change, %d unchanged. Nothing was written.\n", counts["created"], counts["changed"], counts["unchanged"])
}

func shownValue(value *structpb.Value) string {
	if value == nil {
		return "unset"
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value.AsInterface()) // It came from JSON.
	text := []rune(strings.TrimSpace(encoded.String()))
	if len(text) > longestValue {
		text = append(text[:longestValue], '…')
	}
	return string(text)
}
