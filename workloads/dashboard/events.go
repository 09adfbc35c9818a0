package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	identityv1 "nova.home.arpa/nova/api/proto/nova/identity/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	panelv1 "nova.home.arpa/nova/api/proto/nova/panel/v1"
	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
)

const (
	// heartbeatInterval lets the page tell a quiet house from a dead network.
	heartbeatInterval = 5 * time.Second
	// writeTimeout frees a stream whose reader has stopped reading.
	writeTimeout = 30 * time.Second
)

type event struct {
	name string
	data proto.Message
	// id, when set, is the position in the event log to resume from.
	id uint64
}

// events relays home's watches as server-sent events, on one connection because a browser has few.
// It queues nothing: a slow reader holds home back, which then sends the latest state.
func (s *server) events(w http.ResponseWriter, r *http.Request) {
	group, ctx := errgroup.WithContext(r.Context())
	events := make(chan event)
	emit := func(name string, data proto.Message) error {
		select {
		case events <- event{name: name, data: data}:
			return nil
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	forPanel := r.URL.Query().Get("panel") == "true"
	group.Go(func() error {
		return s.followSession(ctx, func(session *identityv1.Session) error { return emit("session", session) })
	})
	group.Go(func() error { return s.watchHouse(ctx, forPanel, emit) })
	group.Go(func() error {
		stream, err := presencev1.NewPresenceServiceClient(s.home).Watch(ctx, &presencev1.WatchRequest{})
		return relay(stream, err, func(update *presencev1.WatchResponse) error { return emit("presence", update) })
	})
	if forPanel {
		group.Go(func() error {
			stream, err := panelv1.NewPanelServiceClient(s.home).Watch(ctx, &panelv1.WatchRequest{Panel: visitorOf(ctx).session.GetPanel()})
			return relay(stream, err, func(update *panelv1.WatchResponse) error { return emit("screens", update) })
		})
		group.Go(func() error {
			stream, err := judgementv1.NewJudgementServiceClient(s.home).Watch(ctx, &judgementv1.WatchRequest{})
			return relay(stream, err, func(update *judgementv1.WatchResponse) error { return emit("alerts", update) })
		})
		group.Go(func() error {
			stream, err := approvalv1.NewApprovalServiceClient(s.home).Watch(ctx, &approvalv1.WatchRequest{})
			return relay(stream, err, func(update *approvalv1.WatchResponse) error { return emit("approvals", update) })
		})
	}

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	group.Go(func() error {
		heartbeat := time.Tick(heartbeatInterval)
		for {
			next := event{name: "heartbeat", data: &emptypb.Empty{}}
			select {
			case next = <-events:
			case <-heartbeat:
			case <-ctx.Done():
				return ctx.Err()
			}
			if err := writeEvent(w, next); err != nil {
				return err
			}
		}
	})
	if err := group.Wait(); r.Context().Err() == nil {
		_ = writeEvent(w, event{name: "end", data: errorBody(err)})
	}
}

// relay passes on a stream that was just opened. A home of an earlier release may lack the service,
// which loses only that part.
func relay[T any](stream grpc.ServerStreamingClient[T], err error, send func(*T) error) error {
	for err == nil {
		var message *T
		if message, err = stream.Recv(); err == nil {
			err = send(message)
		}
	}
	if status.Code(err) == codes.Unimplemented {
		return nil
	}
	return err
}

func (s *server) watchHouse(ctx context.Context, forPanel bool, emit func(string, proto.Message) error) error {
	var link *housev1.Link
	stream, err := housev1.NewHouseServiceClient(s.home).Watch(ctx, &housev1.WatchRequest{})
	return relay(stream, err, func(update *housev1.WatchResponse) error {
		if forPanel {
			update.Devices = slices.DeleteFunc(update.Devices, func(device *housev1.Device) bool { return !device.GetShown() })
		}
		if !update.GetReplace() && len(update.GetDevices()) == 0 && proto.Equal(link, update.GetLink()) {
			return nil
		}
		link = update.GetLink()
		return emit("house", update)
	})
}

func writeEvent(w http.ResponseWriter, next event) error {
	data, err := protojson.Marshal(next.data)
	if err != nil {
		return err
	}
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	var id string
	if next.id != 0 {
		id = fmt.Sprintf("id: %d\n", next.id)
	}
	if _, err := fmt.Fprintf(w, "%sevent: %s\ndata: %s\n\n", id, next.name, data); err != nil {
		return err
	}
	return control.Flush()
}
