package task

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"slices"
	"sync"
	"time"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
)

const (
	reviewEvery = time.Minute
	// afterTrouble keeps a full disk from spinning the work.
	afterTrouble = 10 * time.Second
)

// resume settles the calls that were out when home stopped. They may have arrived, so they never leave again.
func (s *Service) resume(ctx context.Context) error {
	found, err := s.find(ctx, `open OR untold`)
	for _, r := range found {
		switch {
		case r.GetCreatedAt().AsTime().Before(s.deps.Restored):
			if r.open() {
				r.end(taskv1.State_STATE_CANCELLED, "Nova was restored from a backup, and cannot tell how far this had come.")
			}
			r.untold = false
		case r.last().GetState() == taskv1.CallState_CALL_STATE_SENT:
			r.settle(taskv1.CallState_CALL_STATE_UNKNOWN, "Nova restarted before the answer came")
		default:
			continue
		}
		err = errors.Join(err, s.save(ctx, r))
	}
	return err
}

// Run works on the tasks until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	var workers sync.WaitGroup
	defer workers.Wait()
	workers.Go(func() { s.probe(ctx) })
	for {
		_, changed := s.changed.Get()
		compiled, recompiled := s.deps.Compiled.Get()
		if compiled != nil {
			if err := s.review(ctx, &workers); err != nil && ctx.Err() == nil {
				slog.Warn("tasks are held up", "error", err)
			}
		}
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
		case <-recompiled:
		case <-time.After(reviewEvery):
		}
	}
}

// review starts whatever can go ahead. Calls go side by side, and the model takes one task at a time.
func (s *Service) review(ctx context.Context, workers *sync.WaitGroup) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	found, err := s.find(ctx, `open OR untold`)
	slices.Reverse(found)
	slices.SortStableFunc(found, func(a, b *record) int { return cmp.Compare(b.GetPriority(), a.GetPriority()) })
	for _, r := range found {
		switch barred, waits := bar(s.deps.Compiled.Now(), r.person), r.GetState() == taskv1.State_STATE_WAITING; {
		case r.open() && barred != "":
			r.end(taskv1.State_STATE_FAILED, "It was stopped: "+barred+".")
			err = errors.Join(err, s.save(ctx, r))
		case s.working[r.GetId()] != nil:
		case r.untold:
			s.begin(ctx, workers, r, s.tell)
		case waits && !time.Now().Before(r.lapsesAt()):
			r.end(taskv1.State_STATE_FAILED, "Nobody approved its use of "+r.last().GetTool()+" within a day.")
			err = errors.Join(err, s.save(ctx, r))
		case waits:
		case r.last().GetState() == taskv1.CallState_CALL_STATE_ALLOWED:
			s.begin(ctx, workers, r, s.send)
		case s.thinking == "":
			s.thinking = r.GetId()
			s.begin(ctx, workers, r, s.think)
		}
	}
	return errors.Join(err, s.forgetOld(ctx))
}

// begin needs mu.
func (s *Service) begin(ctx context.Context, workers *sync.WaitGroup, r *record, step func(context.Context, *record) error) {
	id := r.GetId()
	ctx, cancel := context.WithCancel(ctx)
	s.working[id] = cancel
	workers.Go(func() {
		defer cancel()
		if err := step(ctx, r); err != nil && ctx.Err() == nil {
			slog.Warn("a task is held up", "task", id, "error", err)
			select {
			case <-ctx.Done():
			case <-time.After(afterTrouble):
			}
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		if delete(s.working, id); s.thinking == id {
			s.thinking = ""
		}
		s.changed.Set(struct{}{})
	})
}

// stop needs mu.
func (s *Service) stop(id string) {
	if cancel := s.working[id]; cancel != nil {
		cancel()
	}
}
