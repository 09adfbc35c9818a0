package calendar

import (
	"context"
	"iter"
	"log/slog"
	"maps"
	"slices"
	"sync"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

const (
	pollEvery = 5 * time.Minute
	// retrySoon is for questions that stay within the house. Outside itself spares a server that has
	// refused it, until the password is another.
	retrySoon = 20 * time.Second
	maxAtOnce = 4
)

// Plan is what the household reads.
type Plan struct {
	// Calendars each have a display name. One that no manifest declares is named after its entity.
	Calendars []v1.Calendar
	// Partial means that Home Assistant has not said which it has, so those that it had last time stay.
	Partial    bool
	Location   *time.Location
	PersonName func(person string) string
}

// followed is a calendar, and what is known of it. The service's mutex guards spec, last and trouble.
type followed struct {
	id      string
	spec    v1.CalendarSpec
	last    reading
	trouble trouble
	// stop ends its polling and waits for that. It is nil until polling starts.
	stop func()
}

// Run keeps each plan's calendars read, until the plans end.
func (s *Service) Run(ctx context.Context, plans iter.Seq[Plan]) {
	for plan := range plans {
		s.adopt(ctx, plan)
	}
	for _, f := range s.known {
		f.halt()
	}
}

func (f *followed) halt() {
	if f.stop != nil {
		f.stop()
		f.stop = nil
	}
}

func (s *Service) adopt(ctx context.Context, plan Plan) {
	wanted := slices.Clone(plan.Calendars)
	if plan.Partial {
		wanted = append(wanted, s.remembered(plan.Calendars)...)
	}
	moved := s.plan.Location.String() != plan.Location.String()
	known, listed := map[string]*followed{}, make([]*followed, len(wanted))
	for i, calendar := range wanted {
		f := s.known[calendar.Name]
		if f == nil || sourceOf(f.spec) != sourceOf(calendar.Spec) {
			f = &followed{id: calendar.Name}
		}
		// Home Assistant's first answer brings a plan, and is the moment to ask it again.
		if moved || s.plan.Partial && !plan.Partial && calendar.Spec.Entity != "" {
			f.halt()
		}
		known[f.id], listed[i] = f, f
	}
	for id, f := range s.known {
		if known[id] != f {
			f.halt()
			if err := forget(ctx, s.db, id); err != nil && ctx.Err() == nil {
				slog.Warn("a removed calendar's events stay on disk until the next start", "calendar", id, "error", err)
			}
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.plan, s.known, s.listed = plan, known, listed
	for i, f := range listed {
		if f.spec = wanted[i].Spec; f.stop == nil {
			ctx, cancel := context.WithCancel(ctx)
			var polling sync.WaitGroup
			polling.Go(func() { s.poll(ctx, f, plan.Location) })
			f.stop = func() {
				cancel()
				polling.Wait()
			}
		}
	}
}

// remembered lists the undeclared calendars that Home Assistant had, less any that a manifest now claims.
func (s *Service) remembered(declared []v1.Calendar) (implied []v1.Calendar) {
	for _, id := range slices.Sorted(maps.Keys(s.known)) {
		spec := s.known[id].spec
		claimed := slices.ContainsFunc(declared, func(c v1.Calendar) bool { return c.Name == id || c.Spec.Entity == id })
		if spec.Entity == id && !claimed {
			calendar := v1.Calendar{Spec: spec}
			calendar.Name = id
			implied = append(implied, calendar)
		}
	}
	return implied
}

func (s *Service) poll(ctx context.Context, f *followed, location *time.Location) {
	for {
		wait := pollEvery
		switch s.refresh(ctx, f, location).reason {
		case reasonRefused, reasonThrottled, reasonSecretMissing, reasonOutsideAway:
			wait = retrySoon
		case reasonHomeAssistant:
			// It may be passing the question on to someone's server.
			wait = time.Minute
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(wait):
		}
	}
}

func (s *Service) refresh(ctx context.Context, f *followed, location *time.Location) trouble {
	s.mu.Lock()
	spec, before := f.spec, f.trouble
	s.mu.Unlock()
	if spec.UsesOutside() {
		select {
		case s.slots <- struct{}{}:
			defer func() { <-s.slots }()
		case <-ctx.Done():
		}
	}
	fresh, failed := s.readers.read(ctx, f.id, spec, location)
	switch {
	case ctx.Err() != nil:
		return failed
	case failed.reason == "":
		if err := save(ctx, s.db, f.id, spec, fresh); err != nil && ctx.Err() == nil {
			slog.Warn("a calendar's events will not outlast a restart", "calendar", f.id, "error", err)
		}
	case failed.reason != before.reason && !failed.internal():
		slog.Warn("a calendar cannot be read", "calendar", f.id, "reason", failed.reason, "problem", failed.clause)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if f.trouble = failed; failed.reason == "" {
		f.last = fresh
	}
	return failed
}

// internal troubles are usual while Nova starts, and have their own reports.
func (t trouble) internal() bool {
	return t.reason == reasonHomeAssistant || t.reason == reasonOutsideAway
}
