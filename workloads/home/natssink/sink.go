// Package natssink publishes the household's events to NATS JetStream. Its spool is the event log,
// in which it keeps a position, so nothing that makes an event ever waits for NATS.
package natssink

import (
	"context"
	"fmt"
	"log/slog"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/config"
)

const (
	// name is the sink's in the log. No Webhook can be called so.
	name       = "NATS"
	firstRetry = 250 * time.Millisecond
	lastRetry  = 15 * time.Second
)

// Log is the household's event log.
type Log interface {
	Newest() uint64
	Position(ctx context.Context, sink string) (uint64, error)
	Next(ctx context.Context, after uint64) ([]*eventv1.Event, error)
	Advance(ctx context.Context, sink string, position uint64) error
	Forget(ctx context.Context, sink string) error
}

// Sink follows the Household's spec.nats.
type Sink struct {
	Log        Log
	Compiled   *latest.Value[*config.Compiled]
	SecretsDir string

	// problem is nil while there is no sink or no attempt has ended, and empty while it works.
	problem atomic.Pointer[string]
}

// Run publishes until ctx ends.
func (s *Sink) Run(ctx context.Context) error {
	telemetry.Offer(ctx, func() []telemetry.Reading {
		if problem := s.problem.Load(); problem != nil {
			return []telemetry.Reading{telemetry.NATSUp.If(*problem == "")}
		}
		return nil
	})
	var current *target
	stop := func() {}
	for compiled := range s.Compiled.All(ctx) {
		// Without a Household it is not known whether the sink is wanted, and its position must stay.
		if compiled.Spec.Household.Name == "" {
			continue
		}
		if next := targetOf(compiled); !reflect.DeepEqual(next, current) {
			stop()
			current, stop = next, s.start(ctx, *next)
		}
	}
	stop()
	return nil
}

// target is all that publishing depends on.
type target struct {
	settings *v1.NATSSettings
	// fault is why the settings may not be used.
	fault string
}

func targetOf(compiled *config.Compiled) *target {
	t := &target{settings: compiled.Spec.Household.Spec.NATS}
	if t.settings == nil {
		return t
	}
	if compiled.IsToken(t.settings.PasswordSecretRef) {
		t.fault = "its Secret is Home Assistant's token, which Nova sends nowhere else; give it one of its own"
	} else if unknown, found := eventv1.Filter(t.settings.Events).Unknown(); found {
		t.fault = fmt.Sprintf("spec.nats.events has %q, which Nova never sends; use %s, or a family such as approval.*", unknown, strings.Join(eventv1.Types(), ", "))
	}
	return t
}

func (s *Sink) start(ctx context.Context, to target) (stop func()) {
	s.problem.Store(nil)
	if to.settings == nil {
		if err := s.Log.Forget(ctx, name); err != nil && ctx.Err() == nil {
			slog.Warn("a later NATS sink would start from an old position", "error", err)
		}
		return func() {}
	}
	if to.fault != "" {
		s.report(to.fault)
		return func() {}
	}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() { s.keep(ctx, to.settings) })
	return func() {
		cancel()
		running.Wait()
	}
}

func (s *Sink) keep(ctx context.Context, settings *v1.NATSSettings) {
	for wait := firstRetry; ; wait = min(2*wait, lastRetry) {
		began := time.Now()
		err := s.deliver(ctx, settings)
		if ctx.Err() != nil {
			return
		}
		if s.report(err.Error()); time.Since(began) > lastRetry {
			wait = firstRetry
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

// deliver publishes over one connection, and returns why it could not go on.
func (s *Sink) deliver(ctx context.Context, settings *v1.NATSSettings) error {
	// A new sink takes its place first, so that events wait for a server that is not up yet.
	position, err := s.Log.Position(ctx, name)
	if err != nil {
		return err
	}
	link, err := dial(ctx, settings, s.SecretsDir)
	if err != nil {
		return err
	}
	defer link.close()
	// With events waiting, it has yet to show that the stream takes them.
	if position >= s.Log.Newest() {
		s.report("")
	}
	for {
		events, err := s.Log.Next(link.ctx, position)
		if err != nil {
			return link.cause(err)
		}
		for _, event := range events {
			if eventv1.Filter(settings.Events).Takes(event.GetType()) {
				if err := link.publish(event); err != nil {
					return err
				}
			}
			// It is stored after each event, so that a failure repeats at most one.
			position = event.GetId()
			if err := s.Log.Advance(ctx, name, position); err != nil {
				return fmt.Errorf("store the sink's position: %w", err)
			}
		}
		s.report("")
	}
}

func (s *Sink) report(problem string) {
	switch last := s.problem.Swap(&problem); {
	case last != nil && *last == problem:
	case problem != "":
		slog.Warn("events wait for NATS", "problem", problem)
	default:
		slog.Info("events go to NATS")
	}
}

// Loss names no address, since panels show it.
func (s *Sink) Loss() string {
	if problem := s.problem.Load(); problem != nil && *problem != "" {
		return "Events are not reaching NATS; Nova's log says why."
	}
	return ""
}
