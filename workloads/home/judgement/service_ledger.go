package judgement

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
)

// recoveredAfter is how long a suspect must have behaved before Nova says so.
const recoveredAfter = time.Hour

// ListSources implements JudgementService.
func (s *Service) ListSources(ctx context.Context, request *judgementv1.ListSourcesRequest) (*judgementv1.ListSourcesResponse, error) {
	response := &judgementv1.ListSourcesResponse{}
	return response, s.read(func(at moment) error {
		// A monitor's name is for those who may read the manifests.
		ids := slices.DeleteFunc(slices.Collect(maps.Keys(s.sources.records)), func(id string) bool {
			return strings.HasPrefix(id, monitorPrefix) && !rpc.May(ctx, accessv1.Right_RIGHT_CONFIGURE)
		})
		ids, next, err := page.Of(request, page.Usual, ids, func(id string) page.Key {
			switch _, outcomes := s.source(id).Score(); {
			case s.source(id).Suspicion != nil:
				return page.Key{Name: id}
			case outcomes > 0:
				return page.Key{Number: 1, Name: id}
			default:
				return page.Key{Number: 2, Name: id}
			}
		})
		for _, id := range ids {
			response.Sources = append(response.Sources, s.line(id, at))
		}
		response.NextPageToken = next
		return err
	})
}

func (s *Service) line(id string, at moment) *judgementv1.Source {
	source := s.source(id)
	score, outcomes := source.Score()
	line := &judgementv1.Source{
		Id: id, Name: at.nameOf(id), Grade: string(source.Grade()), Forecaster: len(source.Forecasts) > 0,
		Outcomes: uint32(outcomes), Right: uint32(ledger.Rights(source.Outcomes)), Score: score,
	}
	for _, outcome := range source.Outcomes {
		if outcome.Marked {
			line.Marked++
		}
	}
	if cleared := source.Clearance; cleared != nil {
		line.Clearance = &judgementv1.Clearance{Cause: cleared.Cause, Evidence: cleared.Evidence, At: stamp(cleared.At)}
	}
	if suspicion := source.Suspicion; suspicion != nil {
		line.Suspicion = &judgementv1.Suspicion{
			Fault: judgementv1.Fault(judgementv1.Fault_value["FAULT_"+strings.ToUpper(string(suspicion.Fault))]),
			Text:  fmt.Sprintf("It %s.", suspicion.Seen), Since: stamp(suspicion.Since),
		}
		// Only people can tell that one which was wrong is right again.
		if at.now.Sub(suspicion.Last) >= recoveredAfter && source.Conduct.Away == 0 && suspicion.Fault != ledger.Dropped {
			line.Suspicion.Recovery = "Nova has seen it report without that fault since " + suspicion.Last.In(at.Location).Format("15:04 on 2 January") + "."
		}
	}
	return line
}

// ClearSource implements JudgementService.
func (s *Service) ClearSource(ctx context.Context, request *judgementv1.ClearSourceRequest) (*judgementv1.ClearSourceResponse, error) {
	cause, err := note("the cause", request.GetCause())
	if err != nil {
		return nil, err
	}
	evidence, err := note("the evidence", request.GetEvidence())
	if err != nil {
		return nil, err
	}
	if cause == "" || evidence == "" {
		return nil, status.Error(codes.InvalidArgument, "say what was wrong, and how you know that it is right now")
	}
	response := &judgementv1.ClearSourceResponse{}
	return response, s.change(ctx, func(at moment) error {
		source := s.sources.get(request.GetId())
		switch {
		case source == nil:
			return status.Errorf(codes.NotFound, "the ledger has no source %q", request.GetId())
		case source.Suspicion == nil:
			return status.Errorf(codes.FailedPrecondition, "%s is not suspect", at.nameOf(request.GetId()))
		}
		source.Clear(ledger.Clearance{Cause: cause, Evidence: evidence, At: at.now})
		s.sources.put(request.GetId(), source)
		response.Source = s.line(request.GetId(), at)
		return nil
	})
}
