package timer

import (
	"context"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/receipt"
)

const (
	// longestSleep bounds how long a step of the system clock, or a new time zone, goes unnoticed.
	longestSleep = 10 * time.Second
	// idleSleep applies with no timers, when all there is to do is forget old requests and their names.
	idleSleep = receipt.Memory
	// retryInterval paces waiting for Home Assistant, and for a database that refuses writes.
	retryInterval = time.Second
	// maxOverdue is how late a command may still run. Any later, and it would take people by surprise.
	maxOverdue = 15 * time.Minute
)

// Changed returns a channel that closes when a timer is next set, changed or due.
func (s *Service) Changed() <-chan struct{} {
	_, changed := s.settled.Get()
	return changed
}

// Run acts on timers as they come due, until ctx ends. A command that has started is seen through.
func (s *Service) Run(ctx context.Context) error {
	var commands sync.WaitGroup
	defer commands.Wait()
	for {
		_, changed := s.changed.Get()
		sleep, err := s.actOnDue(ctx, &commands)
		s.settled.Set(struct{}{})
		if err != nil && ctx.Err() == nil {
			slog.Error("timers cannot come due; trying again", "error", err)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-time.After(sleep):
		}
	}
}

func (s *Service) actOnDue(ctx context.Context, commands *sync.WaitGroup) (sleep time.Duration, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := time.Now()
	entries, err := s.pending(ctx, book{s.db}, now)
	if err != nil {
		return retryInterval, err
	}
	if len(entries) == 0 {
		return idleSleep, receipts.Forget(ctx, s.db, now)
	}
	sleep = longestSleep
	for _, e := range entries {
		switch {
		case e.GetPaused():
		case !e.dueBy(now):
			err = s.followTimeZone(ctx, &e, now)
			sleep = min(sleep, e.remainingAt(now))
		case e.GetKind() == timerv1.Kind_KIND_ALARM:
			err = s.ringAlarm(ctx, e, now)
		case e.GetKind() == timerv1.Kind_KIND_COUNTDOWN:
			err = s.finish(ctx, e, countdownDone(e.Timer), true)
		case now.Sub(e.due()) > maxOverdue, !e.due().After(s.deps.Restored):
			err = s.finish(ctx, e, commandMissed(e.Timer), false)
		case !s.houseIsLive(e.GetActions()):
			sleep = min(sleep, retryInterval)
		default:
			s.started[e.GetId()] = true
			commands.Go(func() { s.carryOut(context.WithoutCancel(ctx), e) })
		}
		if err != nil {
			return retryInterval, err
		}
	}
	return sleep, nil
}

// houseIsLive reports whether Home Assistant is connected, or none of the actions needs it.
func (s *Service) houseIsLive(actions []*housev1.Action) bool {
	current, _ := s.deps.House.Get()
	return current != nil && !slices.ContainsFunc(actions, func(action *housev1.Action) bool {
		return !current.Link().GetUp() && !house.IsAdapted(current.Device(action.GetDevice()))
	})
}

// followTimeZone keeps an alarm at its time of day when the household's zone changes.
func (s *Service) followTimeZone(ctx context.Context, e *entry, now time.Time) error {
	location := s.deps.Location()
	if e.GetKind() != timerv1.Kind_KIND_ALARM || location == nil || location.String() == e.timeZone {
		return nil
	}
	e.plan(now, location)
	return book{s.db}.put(ctx, *e)
}

func (s *Service) ringAlarm(ctx context.Context, e entry, now time.Time) error {
	if len(e.GetWeekdays()) == 0 {
		return s.finish(ctx, e, alarmDue(e.Timer), true)
	}
	location := s.deps.Location()
	if location == nil {
		var err error
		if location, err = time.LoadLocation(e.timeZone); err != nil {
			return fmt.Errorf("load an alarm's time zone: %w", err)
		}
	}
	// Of the days that were missed while Nova was down, only the last is worth a word.
	due := e.due()
	for next := due; !next.After(now); next = nextRing(e.Timer, next, location) {
		due = next
	}
	if err := s.announce(ctx, e, due, alarmDue(e.Timer), true); err != nil {
		return err
	}
	e.plan(now, location)
	return book{s.db}.put(ctx, e)
}

// finish announces before it removes. A crash in between repeats the announcement's id, which is
// then ignored, so a timer is neither lost nor rung twice.
func (s *Service) finish(ctx context.Context, e entry, text string, rings bool) error {
	if text != "" {
		if err := s.announce(ctx, e, e.due(), text, rings); err != nil {
			return err
		}
	}
	return book{s.db}.remove(ctx, e)
}

func (s *Service) announce(ctx context.Context, e entry, due time.Time, text string, rings bool) error {
	id := fmt.Sprintf("timer/%s/%d", e.GetId(), due.Unix())
	return s.deps.Announcer.Post(ctx, &announcementv1.Announcement{Id: id, Zone: e.GetZone(), Text: text, Rings: rings}, due)
}

// carryOut sends a command to the gate. The entry outlives the call, and its request id never
// varies, so after a crash the gate gives its first result and sends nothing.
func (s *Service) carryOut(ctx context.Context, e entry) {
	response, err := s.deps.Execute(ctx, &housev1.ExecuteRequest{
		RequestId: "timer/" + e.GetId(), Actions: e.GetActions(), Principal: e.GetPrincipal(), Zone: e.GetZone(),
		Channel: housev1.Channel_CHANNEL_SCHEDULE, Assurance: housev1.Assurance_ASSURANCE_HEARD,
	})
	if err != nil {
		slog.Error("a delayed command failed", "timer", e.GetId(), "error", err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.finish(ctx, e, commandTrouble(e.Timer, response, err), false); err != nil {
		// It stays marked as started: a gate that cannot write either would not know it again.
		slog.Error("a delayed command ran, and could not be crossed off", "timer", e.GetId(), "error", err)
		return
	}
	delete(s.started, e.GetId())
}
