package dashboard

import (
	"cmp"
	"context"
	"net/http"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/protobuf/types/known/emptypb"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	"nova.home.arpa/nova/internal/problem"
)

// followLog relays the event log as server-sent events. A position that cannot be resumed from is
// refused before the stream opens, since that is what stops an EventSource from trying it again.
func (s *server) followLog(w http.ResponseWriter, r *http.Request) {
	request, err := followRequest(r)
	if err != nil {
		writeError(w, err)
		return
	}
	open, cancel := context.WithCancel(r.Context())
	defer cancel()
	group, ctx := errgroup.WithContext(open)
	stream, err := eventv1.NewEventServiceClient(s.home).Follow(ctx, request)
	var first *eventv1.FollowResponse
	if err == nil {
		first, err = stream.Recv()
	}
	if err != nil {
		writeError(w, err)
		return
	}
	responses := make(chan *eventv1.FollowResponse)
	group.Go(func() error { return s.watchSession(ctx) })
	group.Go(func() error {
		return relay(stream, nil, func(response *eventv1.FollowResponse) error {
			select {
			case responses <- response:
				return nil
			case <-ctx.Done():
				return ctx.Err()
			}
		})
	})
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	group.Go(func() error { return writeLog(ctx, w, first.GetPosition(), responses) })
	if err := group.Wait(); r.Context().Err() == nil {
		_ = writeEvent(w, event{name: "end", data: errorBody(err)})
	}
}

// writeLog gives each heartbeat the position, so that a reader who has seen no event can resume too.
func writeLog(ctx context.Context, w http.ResponseWriter, position uint64, responses <-chan *eventv1.FollowResponse) error {
	beat := func() error { return writeEvent(w, event{name: "heartbeat", data: &emptypb.Empty{}, id: position}) }
	heartbeat := time.Tick(heartbeatInterval)
	err := beat()
	for err == nil {
		select {
		case response := <-responses:
			for _, logged := range response.GetEvents() {
				if err := writeEvent(w, event{name: logged.GetType(), data: logged, id: logged.GetId()}); err != nil {
					return err
				}
			}
			position = response.GetPosition()
		case <-heartbeat:
			err = beat()
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	return err
}

// followRequest prefers the header, since an EventSource keeps its first address when it reconnects.
func followRequest(r *http.Request) (*eventv1.FollowRequest, error) {
	query, request := r.URL.Query(), &eventv1.FollowRequest{}
	for _, pattern := range query["types"] {
		request.Types = append(request.Types, strings.ToValidUTF8(pattern, "?"))
	}
	if last := cmp.Or(r.Header.Get("Last-Event-ID"), query.Get("after")); last != "" {
		after, err := strconv.ParseUint(last, 10, 64)
		if err != nil {
			return nil, problem.InvalidArgument.Errorf("give Last-Event-ID, or after, as the id of an event, which is a whole number")
		}
		request.After = &after
	}
	return request, nil
}
