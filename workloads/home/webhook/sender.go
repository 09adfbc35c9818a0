package webhook

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v5"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/types/known/timestamppb"
	"k8s.io/utils/ptr"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
	webhookv1 "nova.home.arpa/nova/api/proto/nova/webhook/v1"
	"nova.home.arpa/nova/internal/latest"
)

const (
	firstPause   = time.Second
	longestPause = 10 * time.Minute
	// longestAsked bounds a receiver's Retry-After.
	longestAsked = time.Hour
	// callTimeout is longer than outside waits for a receiver.
	callTimeout  = 30 * time.Second
	usualMinutes = 24 * 60
	outsideAway  = "Nova's outside workload is not answering"
)

var errParked = errors.New("parked")

// sender delivers to one receiver, an event at a time.
type sender struct {
	service  *Service
	name     string
	settings settings
	// stop returns once nothing more is sent.
	stop        func()
	deliveredAt *timestamppb.Timestamp
	status      latest.Value[*webhookv1.Webhook]
}

func (s *sender) report(state webhookv1.State, problem string, next *timestamppb.Timestamp) {
	s.status.Set(&webhookv1.Webhook{Name: s.name, State: state, Problem: problem, DeliveredAt: s.deliveredAt, NextAttemptAt: next})
}

// run returns when ctx ends, or the webhook is parked.
func (s *sender) run(ctx context.Context, position uint64) {
	for {
		err := s.sendSome(ctx, &position)
		switch {
		case ctx.Err() != nil || errors.Is(err, errParked):
			return
		case err != nil:
			s.pause(ctx, err.Error(), storageRetry)
			s.report(webhookv1.State_STATE_DELIVERING, "", nil)
		}
	}
}

// sendSome stores the position after each delivery, even as Nova stops, so that only a crash repeats one.
func (s *sender) sendSome(ctx context.Context, position *uint64) error {
	log := s.service.deps.Log
	batch, err := log.Next(ctx, *position)
	if err != nil {
		return err
	}
	for i, event := range batch {
		wanted := eventv1.Filter(s.settings.Spec.Events).Takes(event.GetType())
		if wanted {
			if err := s.deliver(ctx, event); err != nil {
				return err
			}
		}
		if *position = event.GetId(); wanted || i == len(batch)-1 {
			if err := log.Advance(context.WithoutCancel(ctx), sinkOf(s.name), *position); err != nil {
				return fmt.Errorf("its position cannot be stored: %w", err)
			}
		}
	}
	return nil
}

// deliver tries until the receiver takes the event. Only the receiver's failures lead to parking.
func (s *sender) deliver(ctx context.Context, event *eventv1.Event) error {
	request, err := s.request(event)
	if err != nil {
		return err
	}
	pauses := backoff.ExponentialBackOff{InitialInterval: firstPause, MaxInterval: longestPause, Multiplier: 2, RandomizationFactor: 0.2}
	patience := time.Duration(ptr.Deref(s.settings.Spec.RetryMinutes, usualMinutes)) * time.Minute
	var failingSince time.Time
	for {
		response := s.post(ctx, request)
		switch {
		case response != nil && response.GetProblem() == "":
			s.deliveredAt = timestamppb.Now()
			s.report(webhookv1.State_STATE_DELIVERING, "", nil)
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case response == nil:
			s.pause(ctx, outsideAway, min(pauses.NextBackOff(), storageRetry))
			continue
		case failingSince.IsZero():
			failingSince = time.Now()
		}
		left := patience - time.Since(failingSince)
		if response.GetGone() || left <= 0 {
			return s.park(ctx, response.GetProblem())
		}
		s.pause(ctx, response.GetProblem(), max(min(pauses.NextBackOff(), left), min(response.GetRetryAfter().AsDuration(), longestAsked)))
	}
}

func (s *sender) request(event *eventv1.Event) (*outsidev1.PostEventRequest, error) {
	var body bytes.Buffer
	encoded, err := protojson.Marshal(event)
	if err == nil {
		// protojson varies its spaces from build to build.
		err = json.Compact(&body, encoded)
	}
	prefix, spec := "evt", s.settings.Spec
	if event.GetType() == eventv1.EventsLost {
		// It has the id of the last event that was lost, which the receiver may have seen after all.
		prefix = "lost"
	}
	return &outsidev1.PostEventRequest{
		Url: spec.URL, UrlSecret: spec.URLSecretRef.Path(), SigningSecret: spec.SigningSecretRef.Path(), AllowedAddresses: s.settings.Allowed,
		MessageId: fmt.Sprintf("%s_%d", prefix, event.GetId()), Body: body.Bytes(),
	}, err
}

// post returns nil when outside does not answer.
func (s *sender) post(ctx context.Context, request *outsidev1.PostEventRequest) *outsidev1.PostEventResponse {
	if s.service.deps.Outside == nil || ctx.Err() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	response, _ := s.service.deps.Outside.PostEvent(ctx, request)
	return response
}

func (s *sender) pause(ctx context.Context, problem string, length time.Duration) {
	s.report(webhookv1.State_STATE_RETRYING, problem, timestamppb.New(time.Now().Add(length)))
	select {
	case <-time.After(length):
	case <-ctx.Done():
	}
}

func (s *sender) park(ctx context.Context, problem string) error {
	if _, err := s.service.db.ExecContext(ctx, `UPDATE webhooks SET parked = ? WHERE name = ?`, problem, s.name); err != nil {
		return fmt.Errorf("it cannot be parked: %w", err)
	}
	slog.Warn("a webhook is parked", "name", s.name, "cause", problem)
	s.service.deps.Log.Publish(&eventv1.Event{
		Type: eventv1.WebhookParked, Data: &eventv1.Data{Of: &eventv1.Data_Webhook{Webhook: &eventv1.Webhook{Name: s.name, Problem: problem}}},
	})
	s.report(webhookv1.State_STATE_PARKED, problem, nil)
	return errParked
}
