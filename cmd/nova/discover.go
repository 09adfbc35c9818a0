package main

import (
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

const discoverHeading = `# What Nova imported from Home Assistant. All of it works without these manifests, and a name or
# zone written here no longer follows Home Assistant, so keep only what you change.
`

func newDiscoverCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:     "discover",
		Short:   "Print manifests for what was imported from Home Assistant, and say what was left out",
		Example: "  nova discover > house.yaml",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		response, err := householdv1.NewHouseholdServiceClient(nova.home).Discover(command.Context(), &householdv1.DiscoverRequest{})
		if err != nil {
			return err
		}
		return printDiscovery(command.OutOrStdout(), response, *asJSON)
	}
	return command
}

type omission struct {
	SourceID string `json:"sourceId"`
	Reason   string `json:"reason"`
}

func printDiscovery(out io.Writer, response *householdv1.DiscoverResponse, asJSON bool) error {
	objects, omissions := withinSchema(response.GetObjects())
	for _, left := range response.GetLeftOut() {
		omissions = append(omissions, omission{left.GetSourceId(), left.GetReason()})
	}
	if asJSON {
		return printJSON(out, struct {
			objectList
			LeftOut []omission `json:"leftOut"`
		}{newList(objects), orEmpty(omissions)})
	}
	fmt.Fprint(out, discoverHeading)
	if err := manifest.Print(out, objects); err != nil {
		return err
	}
	if len(omissions) > 0 {
		fmt.Fprint(out, "---\n# Left out, wholly or in part:\n")
	}
	for _, left := range omissions {
		fmt.Fprintf(out, "#   %s\n", oneLine(left.SourceID+": "+left.Reason))
	}
	return nil
}

// withinSchema keeps the output valid. Home Assistant allows names that the schema does not, and such an
// import is printed with no spec, which refines nothing.
func withinSchema(imports []*resourcesv1.Object) (objects []*resourcesv1.Object, omissions []omission) {
	for _, object := range imports {
		if _, problems := manifest.Admit(object); len(problems) > 0 {
			omissions = append(omissions, omission{object.GetName(), "no manifest can hold its " + problems[0].GetField() + ": " + problems[0].GetMessage()})
			bare := fmt.Appendf(nil, `{"metadata":{"name":%q}}`, object.GetName())
			if object, _ = manifest.Admit(&resourcesv1.Object{Kind: object.GetKind(), Name: object.GetName(), Json: bare}); object == nil {
				continue
			}
		}
		objects = append(objects, object)
	}
	return objects, omissions
}

// oneLine keeps text from Home Assistant inside its comment. YAML ends a line at more than the
// control characters.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return ' '
		}
		return r
	}, text)
}
