package main

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"
	"google.golang.org/grpc"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func newExportCommand(g *globals) *cobra.Command {
	command := &cobra.Command{
		Use:   "export",
		Short: "Print the manifests in use, with their defaults",
		Long: `Print the manifests in use, with their defaults. They refer to secrets and hold none.

For what was imported from Home Assistant and has no manifest, see nova discover.`,
		Example: "  nova export > house.yaml",
		Args:    cobra.NoArgs,
	}
	asJSON := jsonFlag(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		nova, err := g.connect(command.Context())
		if err != nil {
			return err
		}
		served, err := currentResources(command.Context(), nova.resources)
		if err != nil {
			return err
		}
		printProblems(command.ErrOrStderr(), "note: not in use as written: ", served.GetProblems())
		if *asJSON {
			return printJSON(command.OutOrStdout(), newList(served.GetObjects()))
		}
		return manifest.Print(command.OutOrStdout(), served.GetObjects())
	}
	return command
}

func currentResources(ctx context.Context, conn grpc.ClientConnInterface) (*resourcesv1.WatchResponse, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	stream, err := resourcesv1.NewResourcesServiceClient(conn).Watch(ctx, &resourcesv1.WatchRequest{})
	if err != nil {
		return nil, err
	}
	return stream.Recv()
}

// objectList is a Kubernetes List, so that JSON output can be validated and applied as it is.
type objectList struct {
	APIVersion string            `json:"apiVersion"`
	Kind       string            `json:"kind"`
	Items      []json.RawMessage `json:"items"`
}

func newList(objects []*resourcesv1.Object) objectList {
	return objectList{"v1", "List", rawObjects(objects)}
}

func rawObjects(objects []*resourcesv1.Object) []json.RawMessage {
	raw := make([]json.RawMessage, len(objects))
	for i, object := range objects {
		raw[i] = object.GetJson()
	}
	return raw
}
