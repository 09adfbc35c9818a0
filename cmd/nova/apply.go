package main

import (
	"fmt"

	"github.com/spf13/cobra"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func newApplyCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "apply -f PATH",
		Short: "Hand manifests to the running Nova: all of them, or none if one is bad",
		Long: `Hand manifests to the running Nova: all of them, or none if one is bad.

Each object replaces the one of its kind and name, and nothing is deleted. Home Assistant's address,
Secret references, cluster settings and a Satellite's node cannot be changed this way.`,
		Example: "  nova apply -f house.yaml --dry-run",
		Args:    cobra.NoArgs,
	}
	paths, asJSON := filesFlag(command), jsonFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "say what would change, and change nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		set, result := checkFiles(command, g, *paths)
		if len(result.Problems) == 0 {
			request := &resourcesv1.ApplyRequest{DryRun: *dryRun}
			for _, entry := range set.Entries {
				// Sent as written, so that files do not fill with defaults.
				request.Objects = append(request.Objects, &resourcesv1.Object{Kind: entry.Kind, Name: entry.Name, Json: entry.Declared})
			}
			response, err := resourcesv1.NewResourcesServiceClient(nova.resources).Apply(command.Context(), request)
			if err != nil {
				return err
			}
			result.Applied, result.Problems = response.GetApplied(), locate(response.GetProblems(), set)
		}
		if err := result.print(command, *asJSON); err != nil {
			return err
		}
		if len(result.Problems) > 0 {
			return fmt.Errorf("found %s, so nothing was applied", counted(len(result.Problems), "problem"))
		}
		if !*asJSON {
			printApplied(command, result.Applied, *dryRun)
		}
		return nil
	}
	return command
}

// locate gives the service's problems their file and line, which only this side knows.
func locate(problems []*resourcesv1.Problem, set manifest.Set) []*resourcesv1.Problem {
	sent := make(map[manifest.Key]manifest.Entry, len(set.Entries))
	for _, entry := range set.Entries {
		sent[entry.Key] = entry
	}
	for i, problem := range problems {
		if entry, ours := sent[manifest.KeyOf(problem)]; ours && problem.GetFile() == "" {
			problems[i] = entry.Problem(problem.GetField(), problem.GetMessage(), problem.GetRemedy())
		}
	}
	return problems
}

func printApplied(command *cobra.Command, applied []*resourcesv1.Applied, dryRun bool) {
	suffix := ""
	if dryRun {
		suffix = " (dry run)"
	}
	for _, each := range applied {
		fmt.Fprintf(command.OutOrStdout(), "%s %s%s\n", manifest.KeyOf(each), each.GetEffect(), suffix)
	}
}
