package turn

import (
	"context"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"
)

// reportPresence keeps home told of what each satellite is doing.
func (t *Turn) reportPresence(ctx context.Context) {
	for {
		t.streamPresence(ctx)
		select {
		case <-ctx.Done():
			return
		case <-time.After(reportRetry):
		}
	}
}

// streamPresence returns when its stream has ended.
func (t *Turn) streamPresence(ctx context.Context) {
	var watching sync.WaitGroup
	defer watching.Wait()
	ctx, end := context.WithCancel(ctx)
	defer end()
	stream, err := presencev1.NewPresenceServiceClient(t.options.Home).Report(ctx)
	if err != nil {
		return
	}
	// In a quiet house nothing is sent, so only a read notices that home has gone.
	watching.Go(func() {
		_ = stream.RecvMsg(&presencev1.ReportResponse{})
		end()
	})
	var sent *presencev1.ReportRequest
	for sources := range t.hub.Presence(ctx) {
		report := &presencev1.ReportRequest{Sources: sources}
		if proto.Equal(report, sent) {
			continue
		}
		if sent = report; stream.Send(report) != nil {
			return
		}
	}
}
