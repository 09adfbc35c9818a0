package task

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

const probeEvery = time.Minute

var errNoOutside = status.Error(codes.FailedPrecondition, "Nova's outside workload is not running")

// tool is one that a server offers and the owner has declared.
type tool struct {
	*outsidev1.Tool
	server string
}

func (t tool) id() string { return t.server + "/" + t.GetName() }

// trouble is why a ToolServer is not ready. It is zero for one that is.
type trouble struct{ reason, message string }

// clause is what outside said, or else that it said nothing.
func clause(err error) string {
	if code := status.Code(err); code != codes.FailedPrecondition && code != codes.Aborted {
		return "Nova's outside workload is not answering"
	}
	return status.Convert(err).Message()
}

// reach is nil for a server that must not be called.
func reach(compiled *config.Compiled, spec v1.ToolServerSpec) *outsidev1.ToolServer {
	if compiled.IsToken(spec.TokenSecretRef) {
		return nil
	}
	return &outsidev1.ToolServer{Url: spec.URL, TokenSecret: spec.TokenSecretRef.Path(), AllowedAddresses: compiled.Spec.Household.Spec.Outside.Allowed()}
}

// declared returns no server for a tool that the manifests lack.
func declared(compiled *config.Compiled, serverName, toolName string) (*outsidev1.ToolServer, v1.Risk) {
	for _, server := range compiled.Spec.ToolServers {
		for _, t := range server.Spec.Tools {
			if server.Name == serverName && t.Name == toolName {
				return reach(compiled, server.Spec), t.Risk
			}
		}
	}
	return nil, ""
}

// offered asks every server for its tools, and notes how each fares.
func (s *Service) offered(ctx context.Context, compiled *config.Compiled) []tool {
	lists := make([][]tool, len(compiled.Spec.ToolServers))
	var asking sync.WaitGroup
	for i, server := range compiled.Spec.ToolServers {
		if at := reach(compiled, server.Spec); at != nil {
			asking.Go(func() {
				var found trouble
				if lists[i], found = s.list(ctx, server, at); ctx.Err() == nil {
					s.troubles.Store(server.Name, found)
				}
			})
		}
	}
	asking.Wait()
	return slices.Concat(lists...)
}

func (s *Service) list(ctx context.Context, server v1.ToolServer, at *outsidev1.ToolServer) (tools []tool, found trouble) {
	response, err := (*outsidev1.ListToolsResponse)(nil), errNoOutside
	if s.deps.Tools != nil {
		response, err = s.deps.Tools.ListTools(ctx, &outsidev1.ListToolsRequest{Server: at})
	}
	if err != nil {
		return nil, trouble{"Unreachable", clause(err)}
	}
	var names []string
	for _, offered := range response.GetTools() {
		names = append(names, offered.GetName())
	}
	for _, wanted := range server.Spec.Tools {
		if i := slices.Index(names, wanted.Name); i >= 0 {
			tools = append(tools, tool{response.GetTools()[i], server.Name})
		} else {
			found = trouble{"ToolMissing", "spec.tools has " + wanted.Name + ", and the server offers only " + clip(encode(names), 500)}
		}
	}
	if len(server.Spec.Tools) == 0 {
		found = trouble{"NoTools", "declare in spec.tools which of these may be used: " + clip(encode(names), 500)}
	}
	return tools, found
}

// probe keeps the servers' health current. It calls nobody while tasks are off.
func (s *Service) probe(ctx context.Context) {
	var probed []any
	tick := time.NewTicker(probeEvery)
	defer tick.Stop()
	for {
		compiled, changed := s.deps.Compiled.Get()
		if settingsOf(compiled) != nil {
			if now := []any{compiled.Spec.ToolServers, compiled.Spec.Household.Spec.Outside}; !reflect.DeepEqual(now, probed) {
				s.offered(ctx, compiled)
				probed = now
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-changed:
		case <-tick.C:
			probed = nil
		}
	}
}

// Judge fails the verdict on a ToolServer that cannot be used as declared.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindToolServer {
		return
	}
	switch found, asked := s.troubles.Load(verdict.GetName()); {
	case settingsOf(s.deps.Compiled.Now()) == nil:
		config.Fail(verdict, "TasksOff", "nothing calls it until the Household has spec.outside.tasks")
	case !asked:
		config.Fail(verdict, "Connecting", "Nova has yet to hear from it")
	case found != trouble{}:
		config.Fail(verdict, found.(trouble).reason, "%s", found.(trouble).message)
	}
}
