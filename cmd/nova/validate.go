package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// lookupTime bounds the wait for a running Nova, without which validation still works.
const lookupTime = 3 * time.Second

func newValidateCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "validate -f PATH",
		Short: "Check manifests as a cluster would, and say how to mend each mistake",
		Long: `Check manifests as a cluster would, and say how to mend each mistake.

A zone's parent must be declared in the files, unless a Nova running on this host knows it.`,
		Example: "  nova validate -f config/\n  kubectl get nova -o yaml | nova validate -f -",
		Args:    cobra.NoArgs,
	}
	paths, asJSON := filesFlag(command), jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		set, result := checkFiles(command, g, *paths)
		if *asJSON {
			result.Objects = rawObjects(set.Objects())
		}
		if err := result.print(command, *asJSON); err != nil {
			return err
		}
		if len(result.Problems) > 0 {
			return fmt.Errorf("found %s", counted(len(result.Problems), "problem"))
		}
		if !*asJSON {
			fmt.Fprintf(command.OutOrStdout(), "%s, no problems.\n", counted(len(set.Entries), "object"))
		}
		return nil
	}
	return command
}

func filesFlag(command *cobra.Command) *[]string {
	paths := command.Flags().StringArrayP("filename", "f", nil, "a manifest, a folder of them, or - for standard input; can be repeated")
	// A missing flag is a wrong call, which has an exit status of its own.
	_ = command.MarkFlagRequired("filename")
	return paths
}

// checkFiles reads manifests and finds all that is wrong with them.
func checkFiles(command *cobra.Command, g *globals, paths []string) (manifest.Set, findings) {
	var reader manifest.Reader
	files := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" })
	reader.ReadFound(manifest.Find(files...))
	if len(files) < len(paths) {
		reader.Read("stdin", command.InOrStdin())
	}
	set, problems := reader.Finish()
	missing, waiting := set.Unresolved(nil)
	if len(missing)+len(waiting) > 0 {
		missing, waiting = set.Unresolved(knownToNova(command.Context(), g))
	}
	// What is missing may well be in a file that could not be read.
	if len(set.Unread) > 0 {
		missing, waiting = nil, nil
	}
	problems = append(problems, missing...)
	if len(set.Entries)+len(problems) == 0 {
		problems = append(problems, &resourcesv1.Problem{
			File: strings.Join(paths, ", "), Message: "no Nova manifests found",
			Remedy: "name a file that holds some, or a folder with .yaml, .yml or .json files; nova discover prints some to start from",
		})
	}
	manifest.SortProblems(problems)
	return set, findings{Problems: problems, Notes: slices.Concat(set.Notes, waiting)}
}

// knownToNova lists the zones and objects of the Nova on this host, or none when it does not answer.
func knownToNova(ctx context.Context, g *globals) []manifest.Key {
	ctx, cancel := context.WithTimeout(ctx, lookupTime)
	defer cancel()
	nova, err := g.connect(ctx)
	if err != nil {
		return nil
	}
	var known []manifest.Key
	if house, err := housev1.NewHouseServiceClient(nova.home).GetHouse(ctx, &housev1.GetHouseRequest{}); err == nil {
		for _, zone := range house.GetZones() {
			known = append(known, manifest.Key{Kind: v1.KindZone, Name: zone.GetId()})
		}
	}
	if served, err := currentResources(ctx, nova.resources); err == nil {
		for _, object := range served.GetObjects() {
			known = append(known, manifest.KeyOf(object))
		}
	}
	return known
}

// findings is what validate, plan and apply print.
type findings struct {
	Problems []*resourcesv1.Problem `json:"problems"`
	Notes    []*resourcesv1.Problem `json:"notes"`
	Objects  []json.RawMessage      `json:"objects,omitempty"`
	Applied  []*resourcesv1.Applied `json:"applied,omitempty"`
	Plan     json.RawMessage        `json:"plan,omitempty"`
}

func (f findings) print(command *cobra.Command, asJSON bool) error {
	if asJSON {
		f.Problems, f.Notes = orEmpty(f.Problems), orEmpty(f.Notes)
		return printJSON(command.OutOrStdout(), f)
	}
	printProblems(command.ErrOrStderr(), "note: ", f.Notes)
	printProblems(command.OutOrStdout(), "", f.Problems)
	return nil
}

func printProblems(out io.Writer, prefix string, problems []*resourcesv1.Problem) {
	for _, problem := range problems {
		fmt.Fprintln(out, prefix+printable(manifest.Describe(problem)))
	}
}

// orEmpty makes a list print as [] and not as null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
