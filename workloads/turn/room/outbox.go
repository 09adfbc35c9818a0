package room

import (
	"context"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	maxUrgent  = 256
	maxOrdered = 8
)

// outbox queues what a satellite is sent. Nothing is dropped but the rest of a stopped sound: a
// satellite that falls maxUrgent messages behind is disconnected.
type outbox struct {
	// urgent overtakes ordered, so that a stop never waits behind speech.
	urgent  chan *satellitev1.ConnectResponse
	ordered chan queued
	end     context.CancelCauseFunc
}

type queued struct {
	message *satellitev1.ConnectResponse
	// void, once closed, means that the message is no longer wanted.
	void <-chan struct{}
}

func newOutbox(end context.CancelCauseFunc) *outbox {
	return &outbox{urgent: make(chan *satellitev1.ConnectResponse, maxUrgent), ordered: make(chan queued, maxOrdered), end: end}
}

// post never blocks.
func (o *outbox) post(message *satellitev1.ConnectResponse) {
	select {
	case o.urgent <- message:
	default:
		telemetry.SatelliteOutbox.Dropped(1)
		o.end(ErrSlow)
	}
}

// enqueue waits for room. The message is not sent once ctx has ended.
func (o *outbox) enqueue(ctx context.Context, message *satellitev1.ConnectResponse) error {
	select {
	case o.ordered <- queued{message, ctx.Done()}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (o *outbox) drain(ctx context.Context, link Link) error {
	for {
		var next queued
		select {
		case next.message = <-o.urgent:
		default:
			select {
			case next.message = <-o.urgent:
			case next = <-o.ordered:
			case <-ctx.Done():
				return nil
			}
		}
		select {
		case <-next.void:
		default:
			if err := link.Send(next.message); err != nil {
				return err
			}
		}
	}
}
