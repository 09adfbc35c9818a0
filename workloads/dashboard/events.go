package dashboard

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/emptypb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

const (
	// heartbeatInterval lets the page tell a quiet house from a dead network.
	heartbeatInterval = 5 * time.Second
	// writeTimeout frees a stream whose reader has stopped reading.
	writeTimeout = 30 * time.Second
)

// events relays HouseService.Watch as server-sent events. It queues nothing: a slow reader holds
// home back, which then sends each device's latest state.
func (s *server) events(w http.ResponseWriter, r *http.Request) {
	group, ctx := errgroup.WithContext(r.Context())
	updates := make(chan *housev1.WatchResponse)
	group.Go(func() error { return s.watchSession(ctx) })
	group.Go(func() error { return s.watchHouse(ctx, r.URL.Query().Get("panel") == "true", updates) })

	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	group.Go(func() error {
		heartbeat := time.Tick(heartbeatInterval)
		for {
			var err error
			select {
			case update := <-updates:
				err = writeEvent(w, "house", update)
			case <-heartbeat:
				err = writeEvent(w, "heartbeat", &emptypb.Empty{})
			case <-ctx.Done():
				err = ctx.Err()
			}
			if err != nil {
				return err
			}
		}
	})
	if err := group.Wait(); r.Context().Err() == nil {
		_ = writeEvent(w, "end", status.Convert(err).Proto())
	}
}

func (s *server) watchHouse(ctx context.Context, panel bool, updates chan<- *housev1.WatchResponse) error {
	stream, err := s.house.Watch(ctx, &housev1.WatchRequest{})
	if err != nil {
		return err
	}
	var link *housev1.Link
	for {
		update, err := stream.Recv()
		if err != nil {
			return err
		}
		if panel {
			update.Devices = slices.DeleteFunc(update.Devices, unusedByPanels)
		}
		if !update.GetReplace() && len(update.GetDevices()) == 0 && proto.Equal(link, update.GetLink()) {
			continue
		}
		link = update.GetLink()
		select {
		case updates <- update:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// unusedByPanels spares groups and sensitive devices although they are not drawn, because a panel
// asks before a touch reaches something sensitive through a group.
func unusedByPanels(device *housev1.Device) bool {
	return !device.GetShown() && len(device.GetMembers()) == 0 &&
		!slices.ContainsFunc(device.GetCapabilities(), (*housev1.Capability).GetSensitive)
}

func writeEvent(w http.ResponseWriter, name string, message proto.Message) error {
	data, err := protojson.Marshal(message)
	if err != nil {
		return err
	}
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err := fmt.Fprintf(w, "event: %s\ndata: %s\n\n", name, data); err != nil {
		return err
	}
	return control.Flush()
}
