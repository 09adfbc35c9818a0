// Package workspace lets a household edit its manifests where they live, and says beforehand what
// each change would do.
package workspace

import (
	"context"
	"fmt"
	"sync"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/structpb"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	workspacev1.WorkspaceService_ListResources_FullMethodName: {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_ListSchemas_FullMethodName:   {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_Save_FullMethodName:          {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_Import_FullMethodName:        {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_Export_FullMethodName:        {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_ListDoubts_FullMethodName:    {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_GetMachines_FullMethodName:   {pki.Dashboard, pki.CLI},

	workspacev1.WorkspaceService_ListProposals_FullMethodName:   {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_GetProposal_FullMethodName:     {pki.Dashboard, pki.CLI},
	workspacev1.WorkspaceService_DeclineProposal_FullMethodName: {pki.Dashboard, pki.CLI},
	// The command line is what an agent on the host has.
	workspacev1.WorkspaceService_ApproveProposal_FullMethodName: {pki.Dashboard},
}

type health interface {
	Verdicts() []*resourcesv1.Verdict
	EngineHealth(kind, name string) *householdv1.EngineHealth
}

// Service implements WorkspaceService. It keeps only proposals: each call reads the manifests afresh.
type Service struct {
	workspacev1.UnimplementedWorkspaceServiceServer

	Resources resourcesv1.ResourcesServiceClient
	// Live is the configuration in use.
	Live *latest.Value[*config.Compiled]
	// House is the house as it is now.
	House *latest.Value[*house.House]
	// Compiler gives a pure function that compiles manifests against Home Assistant as it is now.
	Compiler func() func(*resourcesv1.WatchResponse) (*config.Compiled, *house.House)
	Health   health
	// Waiting has the ids of the proposals that await an owner, oldest first.
	Waiting latest.Value[[]string]

	// mu guards proposals. It is held from a token's plan to its write, so that two changes that are
	// each harmless cannot add up unseen.
	mu        sync.Mutex
	proposals []*proposal
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) {
	workspacev1.RegisterWorkspaceServiceServer(server, s)
}

// ListSchemas implements WorkspaceService.
func (*Service) ListSchemas(context.Context, *workspacev1.ListSchemasRequest) (*workspacev1.ListSchemasResponse, error) {
	response := &workspacev1.ListSchemasResponse{Specs: map[string]*structpb.Struct{}}
	for _, kind := range v1.HouseholdKinds() {
		response.Specs[kind] = &structpb.Struct{}
		schema, err := manifest.SpecSchema(kind)
		if err == nil {
			err = response.GetSpecs()[kind].UnmarshalJSON(schema)
		}
		if err != nil {
			return nil, fmt.Errorf("read the schema of %s: %w", kind, err)
		}
	}
	return response, nil
}

func (s *Service) list(ctx context.Context) (*resourcesv1.ListResponse, error) {
	listed, err := s.Resources.List(ctx, &resourcesv1.ListRequest{})
	return listed, explain(err)
}

// explain words a failure of the Resources service for the householder.
func explain(err error) error {
	if status.Code(err) == codes.Unavailable {
		return status.Errorf(codes.Unavailable, "the manifests cannot be reached just now, and the house runs on as it is (%s)", status.Convert(err).Message())
	}
	return err
}

func byKey(records []*resourcesv1.Record) map[manifest.Key]*resourcesv1.Record {
	found := make(map[manifest.Key]*resourcesv1.Record, len(records))
	for _, record := range records {
		found[manifest.KeyOf(record.GetObject())] = record
	}
	return found
}

func sourceOf(records []*resourcesv1.Record) *resourcesv1.WatchResponse {
	source := &resourcesv1.WatchResponse{}
	for _, record := range records {
		source.Objects = append(source.Objects, record.GetObject())
	}
	return source
}

// specOf is the spec in a manifest's JSON, and empty when there is none.
func specOf(manifestJSON []byte) *structpb.Struct {
	fields, _ := manifest.Value(&resourcesv1.Object{Json: manifestJSON}, "spec").(map[string]any)
	return structOf(fields)
}

func structOf(fields map[string]any) *structpb.Struct {
	converted, _ := structpb.NewStruct(fields) // They came from JSON or from protobuf.
	return converted
}
