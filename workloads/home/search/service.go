package search

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	searchv1 "nova.home.arpa/nova/api/proto/nova/search/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/config"
)

const maxQueryLength = 2000

// Callers says who may use the service.
var Callers = rpc.Callers{searchv1.SearchService_Search_FullMethodName: {pki.Dashboard, pki.CLI}}

// Service implements SearchService.
type Service struct {
	searchv1.UnimplementedSearchServiceServer
	Index    *Index
	Compiled *latest.Value[*config.Compiled]
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { searchv1.RegisterSearchServiceServer(server, s) }

// OwnersFor says whose passages the visitor behind a call may see. A guest sees nobody's. A token and
// a wall panel see the household's, and a person in their own browser sees their own as well.
func OwnersFor(ctx context.Context, compiled *config.Compiled) []string {
	visitor := rpc.Visitor(ctx)
	person := visitor.GetPerson()
	member := func(p v1.Person) bool { return p.Name == person && p.Spec.Role != v1.RoleGuest }
	switch {
	case visitor == nil || compiled == nil:
		return nil
	case visitor.GetPanel() != "":
		return []string{Household}
	case person != rpc.Owner && !slices.ContainsFunc(compiled.Spec.People, member):
		return nil
	case visitor.GetToken() != "":
		return []string{Household}
	default:
		return []string{Household, person}
	}
}

// Search implements SearchService.
func (s *Service) Search(ctx context.Context, request *searchv1.SearchRequest) (*searchv1.SearchResponse, error) {
	query := Query{Text: request.GetQuery(), Owners: OwnersFor(ctx, s.Compiled.Now()), Limit: int(min(request.GetLimit(), MaxLimit))}
	if strings.TrimSpace(query.Text) == "" || utf8.RuneCountInString(query.Text) > maxQueryLength {
		return nil, status.Errorf(codes.InvalidArgument, "give a query of 1 to %d characters", maxQueryLength)
	}
	offered := []Kind{Fact, Lesson, Document}
	for _, kind := range request.GetKinds() {
		if query.Kinds = append(query.Kinds, Kind(kind)); !slices.Contains(offered, Kind(kind)) {
			return nil, status.Errorf(codes.InvalidArgument, "there is no kind %.40q; use fact, lesson or document", kind)
		}
	}
	if query.Kinds == nil {
		query.Kinds = offered
	}
	query.Synonyms = slices.Contains(query.Kinds, Fact)
	matches, err := s.Index.Search(ctx, query)
	if err != nil {
		return nil, err
	}
	response := &searchv1.SearchResponse{}
	for _, m := range matches {
		match := &searchv1.Match{
			Kind: string(m.Kind), Id: m.Source, Person: m.Owner, Title: m.Title, Text: m.Text,
			Part: uint32(m.Part), Page: uint32(m.Page), Sure: m.Sure, Coverage: float32(m.Coverage),
		}
		if m.Compared {
			response.ByMeaning, match.Closeness = true, new(float32(m.Closeness))
		}
		if m.Related {
			response.Matches = append(response.Matches, match)
		}
	}
	return response, nil
}
