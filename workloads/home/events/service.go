package events

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/pki"
	"nova.home.arpa/nova/internal/problem"
	"nova.home.arpa/nova/internal/rpc"
)

// Callers says who may use the service.
var Callers = rpc.Callers{
	eventv1.EventService_ListLog_FullMethodName: {pki.Dashboard, pki.CLI},
	eventv1.EventService_Follow_FullMethodName:  {pki.Dashboard, pki.CLI},
}

// Service implements EventService.
type Service struct {
	eventv1.UnimplementedEventServiceServer
	Log *Log
}

// Register adds the service to a server.
func (s *Service) Register(server *grpc.Server) { eventv1.RegisterEventServiceServer(server, s) }

// ListLog implements EventService.
func (s *Service) ListLog(ctx context.Context, request *eventv1.ListLogRequest) (*eventv1.ListLogResponse, error) {
	after := request.GetAfter()
	key, err := page.After(request)
	if err != nil {
		return nil, err
	}
	if key != nil {
		after = uint64(key.Number)
	}
	if after, err = s.start(ctx, after, request.GetTypes()); err != nil {
		return nil, err
	}
	response, size := &eventv1.ListLogResponse{Position: after}, page.Size(request, page.Usual)
	for newest := s.Log.Newest(); response.GetPosition() < newest; {
		events, err := s.next(ctx, response.GetPosition())
		if err != nil {
			return nil, err
		}
		for _, event := range events {
			if eventv1.Filter(request.GetTypes()).Takes(event.GetType()) {
				if len(response.GetEvents()) == size {
					response.NextPageToken = page.Token(request, page.Key{Number: int64(response.GetPosition())})
					return response, nil
				}
				response.Events = append(response.Events, event)
			}
			response.Position = event.GetId()
		}
	}
	return response, nil
}

// Follow implements EventService.
func (s *Service) Follow(request *eventv1.FollowRequest, stream eventv1.EventService_FollowServer) error {
	after := s.Log.Newest()
	if request.After != nil {
		after = request.GetAfter()
	}
	after, err := s.start(stream.Context(), after, request.GetTypes())
	if err != nil {
		return err
	}
	for response := (&eventv1.FollowResponse{Position: after}); ; {
		if err := stream.Send(response); err != nil {
			return err
		}
		events, err := s.next(stream.Context(), response.GetPosition())
		if err != nil {
			return err
		}
		response = &eventv1.FollowResponse{Position: events[len(events)-1].GetId()}
		response.Events = slices.DeleteFunc(events, func(event *eventv1.Event) bool { return !eventv1.Filter(request.GetTypes()).Takes(event.GetType()) })
	}
}

// start returns the position to read from. An id that the log never gave is no safer than one that is
// too old: the database may have been restored since.
func (s *Service) start(ctx context.Context, after uint64, types eventv1.Filter) (uint64, error) {
	if unknown, found := types.Unknown(); found {
		return 0, problem.InvalidArgument.Errorf("there are no events of the type %.64q; use %s, or a family such as approval.*", unknown, strings.Join(eventv1.Types(), ", "))
	}
	var horizon uint64
	var held bool
	err := s.Log.db.QueryRowContext(ctx, `SELECT horizon, EXISTS (SELECT 1 FROM events WHERE id = ?) FROM events_state`, min(after, math.MaxInt64)).Scan(&horizon, &held)
	switch {
	case err != nil:
		return 0, fmt.Errorf("read the event log: %w", err)
	case after == 0 || after == horizon:
		return horizon, nil
	case held:
		return after, nil
	case after < horizon:
		return 0, expired(after, horizon)
	default:
		return 0, problem.EventsExpired.Errorf("the log has no event %d, as after a restore, so events may be missing; %s", after, remedy)
	}
}

const remedy = "read the house afresh, then go on with no id, or with 0 for all that is kept"

func expired(after, horizon uint64) error {
	return problem.EventsExpired.Errorf("the events after %d are too old, since the log starts at %s; %s",
		after, time.UnixMicro(int64(horizon)).UTC().Format(time.RFC3339), remedy)
}

// next fails a reader whom the window has overtaken. Only the stand-in for such a gap is not itself held.
func (s *Service) next(ctx context.Context, after uint64) ([]*eventv1.Event, error) {
	events, err := s.Log.Next(ctx, after)
	if err == nil && events[0].GetType() == eventv1.EventsLost {
		_, err = s.start(ctx, after, nil)
	}
	return events, err
}
