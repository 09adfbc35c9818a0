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
Secret references, cluster settings and a Satellite's or Panel's node cannot be changed this way.`,
		Example: "  nova apply -f house.yaml",
		Args:    cobra.NoArgs,
	}
	paths, asJSON := filesFlag(command), jsonFlag(command)
	dryRun := command.Flags().Bool("dry-run", false, "do as nova plan: say what would change, and change nothing")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if *dryRun {
			return runPlan(command, g, *paths, *asJSON)
		}
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		set, result := checkFiles(command, g, *paths)
		if len(result.Problems) == 0 {
			request := &resourcesv1.ApplyRequest{Objects: set.Declared()}
			response, err := resourcesv1.NewResourcesServiceClient(nova.resources).Apply(command.Context(), request)
			if err != nil {
				return err
			}
			result.Applied, result.Problems = response.GetApplied(), set.Locate(response.GetProblems())
		}
		if err := result.print(command, *asJSON); err != nil {
			return err
		}
		if len(result.Problems) > 0 {
			return fmt.Errorf("found %s, so nothing was applied", counted(len(result.Problems), "problem"))
		}
		if !*asJSON {
			for _, each := range result.Applied {
				fmt.Fprintf(command.OutOrStdout(), "%s %s\n", manifest.KeyOf(each), each.GetEffect())
			}
		}
		return nil
	}
	return command
}
