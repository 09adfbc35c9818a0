package hass

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"nova.home.arpa/nova/workloads/home/hass/wire"
)

const (
	pingEvery   = 10 * time.Second
	pingTimeout = 10 * time.Second
	// fetchTimeout allows for a large house on a small computer that is still starting.
	fetchTimeout = 2 * time.Minute
	// settle lets the several events of one edit lead to one reading of the registries.
	settle = 50 * time.Millisecond
	// Only administrators may hear that Home Assistant has started, so Nova asks.
	startingPoll = time.Second
	// No event tells of a change to the exposure of an entity that has no registry entry.
	exposurePoll = time.Minute
)

var registryEvents = []string{
	"floor_registry_updated", "area_registry_updated", "device_registry_updated", "entity_registry_updated", "core_config_updated",
}

// session is one connection's work. Its loop alone changes the mirror and calls the observer.
type session struct {
	*Client
	conn   *wire.Conn
	states int               // the id of the subscription to states
	chores chan func()       // run by the loop, after the events that came before them
	fail   func(error)       // ends the session
	tasks  sync.WaitGroup    // all that the loop starts
	timer  <-chan time.Time  // set while a refresh waits to begin
	result chan *registries  // set while one is under way
	stale  bool              // the registries changed after the last refresh began
	synced []chan<- struct{} // waiting for the registries to be current
	// silences leads from each Silence's nonce to the channel on which it waits.
	silences sync.Map
}

// attend serves one connection until it ends, and says whether it got as far as an import.
func (c *Client) attend(ctx context.Context, token string) (imported bool, err error) {
	conn, err := wire.Dial(ctx, c.config.HTTPClient, c.config.URL, token)
	if err != nil {
		return false, err
	}
	ctx, fail := context.WithCancelCause(ctx)
	s := &session{Client: c, conn: conn, chores: make(chan func()), fail: fail}
	defer s.tasks.Wait()
	defer conn.Close()
	defer fail(nil)
	s.tasks.Go(func() { s.every(ctx, pingEvery, s.ping) })

	if err := s.begin(ctx); err != nil {
		return false, fmt.Errorf("cannot read the house from Home Assistant (%w); check that it is running, and look at its log", causeOr(ctx, err))
	}
	c.live.Store(s)
	defer c.live.Store(nil)
	c.observer.Imported(c.mirror.inventory())
	s.tasks.Go(func() { s.every(ctx, exposurePoll, s.checkExposure) })
	s.tasks.Go(func() { s.awaitStart(ctx) })
	return true, fmt.Errorf("lost the connection to Home Assistant (%w); it may be restarting, and Nova will reconnect by itself", s.loop(ctx))
}

func causeOr(ctx context.Context, err error) error {
	if cause := context.Cause(ctx); cause != nil {
		return cause
	}
	return err
}

// begin subscribes to changes before it reads, so that none falls in between.
func (s *session) begin(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	for _, event := range registryEvents {
		if _, err := s.conn.Subscribe(ctx, "subscribe_events", wire.Fields{"event_type": event}); err != nil {
			return err
		}
	}
	registries, err := fetchRegistries(ctx, s.conn)
	if err != nil {
		return err
	}
	var own user
	if err := s.conn.Call(ctx, "auth/current_user", nil, &own); err != nil {
		return err
	}
	s.mirror.own.setUser(own)
	if s.states, err = s.conn.Subscribe(ctx, "subscribe_entities", nil); err != nil {
		return err
	}
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-s.conn.Done():
			return s.conn.Err()
		case event := <-s.conn.Events():
			if event.Subscription != s.states {
				s.stale = true
				continue
			}
			var snapshot stateEvent
			if err := json.Unmarshal(event.Data, &snapshot); err != nil {
				return fmt.Errorf("decode the states: %w", err)
			}
			s.mirror.replace(snapshot, registries)
			return nil
		}
	}
}

func (s *session) loop(ctx context.Context) error {
	for {
		s.schedule()
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-s.conn.Done():
			return s.conn.Err()
		case event := <-s.conn.Events():
			s.take(event)
			s.drain()
		case chore := <-s.chores:
			s.drain()
			chore()
		case <-s.timer:
			s.refresh(ctx)
		case registries := <-s.result:
			s.result = nil
			s.mirror.adopt(registries)
		}
		s.tell()
	}
}

// drain takes the events that are waiting, so that a burst is told at once.
func (s *session) drain() {
	for range len(s.conn.Events()) {
		s.take(<-s.conn.Events())
	}
}

func (s *session) take(event wire.Event) {
	if event.Subscription != s.states {
		if !s.takeSilence(event) {
			s.stale = true
		}
		return
	}
	var states stateEvent
	if err := json.Unmarshal(event.Data, &states); err != nil {
		s.fail(fmt.Errorf("decode a change of state: %w", err))
		return
	}
	if cameOrWent := s.mirror.apply(states); cameOrWent {
		s.stale = true
	}
}

func (s *session) tell() {
	switch changed, reshaped := s.mirror.news(); {
	case reshaped:
		s.observer.Imported(s.mirror.inventory())
	case len(changed) > 0:
		s.observer.Changed(changed)
	}
}

// schedule starts the wait for a refresh if one is due, or else releases those who wait in sync.
func (s *session) schedule() {
	switch {
	case s.timer != nil || s.result != nil:
	case s.stale:
		s.timer = time.After(settle)
	default:
		for _, waiter := range s.synced {
			close(waiter)
		}
		s.synced = nil
	}
}

// refresh reads the registries beside the loop, so that states keep flowing meanwhile.
func (s *session) refresh(ctx context.Context) {
	result := make(chan *registries, 1)
	s.timer, s.stale, s.result = nil, false, result
	s.mirror.beginRefresh()
	s.tasks.Go(func() {
		ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
		defer cancel()
		registries, err := fetchRegistries(ctx, s.conn)
		if err != nil {
			s.fail(err)
			return
		}
		result <- registries
	})
}

// do hands a chore to the loop.
func (s *session) do(ctx context.Context, chore func()) error {
	select {
	case s.chores <- chore:
		return nil
	case <-s.conn.Done():
		return errLinkDown
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *session) sync(ctx context.Context) error {
	if err := s.conn.Call(ctx, "ping", nil, nil); err != nil {
		return err
	}
	current := make(chan struct{})
	if err := s.do(ctx, func() { s.synced = append(s.synced, current) }); err != nil {
		return err
	}
	select {
	case <-current:
		return nil
	case <-s.conn.Done():
		return errLinkDown
	case <-ctx.Done():
		return ctx.Err()
	}
}

// every repeats a check until it fails, which ends the session.
func (s *session) every(ctx context.Context, interval time.Duration, check func(context.Context) error) {
	for pause(ctx, interval) {
		if err := check(ctx); err != nil {
			s.fail(err)
			return
		}
	}
}

func (s *session) ping(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, pingTimeout)
	defer cancel()
	err := s.conn.Call(ctx, "ping", nil, nil)
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it gave no answer for %v", pingTimeout)
	}
	return err
}

func (s *session) checkExposure(ctx context.Context) error {
	exposure, err := fetchExposure(ctx, s.conn)
	if err != nil {
		return err
	}
	return s.do(ctx, func() { s.stale = s.stale || !exposure.equal(s.mirror.current().exposure) })
}

func (s *session) awaitStart(ctx context.Context) {
	for config := s.mirror.current().config; !config.running() && pause(ctx, startingPoll); {
		err := s.conn.Call(ctx, "get_config", nil, &config)
		if err == nil && config.running() {
			err = s.do(ctx, func() { s.stale = true })
		}
		if err != nil {
			s.fail(err)
			return
		}
	}
}
