package channel

import (
	"context"
	"log/slog"
	"slices"
	"strconv"
	"sync"
	"time"

	outsidev1 "nova.home.arpa/nova/api/proto/nova/outside/v1"
)

const (
	firstRetry                       = time.Second
	longestRetry, longestUrgentRetry = 5 * time.Minute, 15 * time.Second
	// lateAfter is when a letter begins to say when it was written.
	lateAfter = 5 * time.Minute
)

// post starts each letter's next attempt when it is due. It never waits for one.
func (s *Service) post(ctx context.Context) {
	var attempts sync.WaitGroup
	defer attempts.Wait()
	for ctx.Err() == nil {
		_, stirred := s.stirred.Get()
		var alarm <-chan time.Time
		if next := s.startDue(ctx, &attempts); !next.IsZero() {
			alarm = time.After(time.Until(next))
		}
		select {
		case <-ctx.Done():
		case <-stirred:
		case <-alarm:
		}
	}
}

// startDue keeps an account's ordinary letters in order, and lets each urgent one go by itself.
func (s *Service) startDue(ctx context.Context, attempts *sync.WaitGroup) (next time.Time) {
	s.mu.Lock()
	defer s.mu.Unlock()
	plan, now, behind := s.plan.Now(), time.Now(), map[address]bool{}
	if plan == nil {
		return next
	}
	for _, l := range slices.Clone(s.letters) {
		if !l.sending && !l.held && (!plan.lists(l.To) || !now.Before(l.Expires)) {
			slog.Warn("a message is given up, as it is too old or its account is no longer listed", "channel", l.To.Channel)
			s.finish(l, false)
			s.stirred.Set(struct{}{})
			continue
		}
		blocked := l.sending || l.held || !l.Urgent && behind[l.To]
		if behind[l.To] = behind[l.To] || !l.Urgent; blocked {
			continue
		}
		line, due := s.lines[l.To.Channel], l.notBefore
		if !l.Urgent {
			short := max(0, 1-line.pace.TokensAt(now)) / float64(line.pace.Limit())
			due = slices.MaxFunc([]time.Time{due, line.paused, now.Add(time.Duration(short * float64(time.Second)))}, time.Time.Compare)
		}
		if due.After(now) {
			if next.IsZero() || due.Before(next) {
				next = due
			}
			continue
		}
		line.pace.ReserveN(now, 1)
		l.sending = true
		request := l.request(plan)
		attempts.Go(func() {
			// A service may take it as Nova stops, so what it answered is kept even then.
			if setback := s.deliver(ctx, request); setback == nil || ctx.Err() == nil {
				s.settle(l, line, setback)
			}
		})
	}
	return next
}

func (l *letter) request(plan *Plan) *outsidev1.DeliverRequest {
	text := l.Parts[l.Sent]
	if time.Since(l.Written) >= lateAfter {
		text = "From " + l.Written.In(plan.Location).Format("Monday at 15:04") + ": " + text
	}
	return &outsidev1.DeliverRequest{
		Messenger: plan.messenger(l.To.Channel), Account: l.To.Account, Id: digest(l.ID, strconv.Itoa(l.Sent)), Title: l.Title, Text: text, Urgent: l.Urgent,
	}
}

func (s *Service) settle(l *letter, line *line, setback *outsidev1.Setback) {
	defer s.stirred.Set(struct{}{})
	s.mu.Lock()
	defer s.mu.Unlock()
	l.sending, l.tried = false, true
	line.note(l.To, setback)
	switch {
	case s.waiting(l.ID) != l:
	case setback == nil:
		l.Sent, l.failures, s.unsaved[l.ID] = l.Sent+1, 0, true
		if l.Sent == len(l.Parts) {
			s.finish(l, true)
		}
	case setback.GetFinal():
		s.finish(l, false)
	default:
		wait := max(min(firstRetry<<min(l.failures, 16), longestRetry), setback.GetWait().AsDuration())
		if l.Urgent {
			// The pause that a service asks for may outlast the letter.
			wait = min(wait, longestUrgentRetry)
		}
		l.notBefore = time.Now().Add(wait)
		l.failures++
	}
}

// note keeps what a service answered. The setback may be nil.
func (l *line) note(to address, setback *outsidev1.Setback) {
	if setback != nil && l.failures[to.Account] == "" {
		slog.Warn("a message cannot be sent", "channel", to.Channel, "problem", setback.GetProblem())
	}
	l.failures[to.Account] = setback.GetProblem()
	if until := time.Now().Add(setback.GetWait().AsDuration()); until.After(l.paused) {
		l.paused = until
	}
}

// hasten has a channel's letters tried again now, as there is reason to think that it works.
func (s *Service) hasten(channel string) {
	for _, l := range s.letters {
		if l.To.Channel == channel {
			l.notBefore, l.failures = time.Time{}, 0
		}
	}
	s.stirred.Set(struct{}{})
}

func (s *Service) finish(l *letter, taken bool) {
	s.letters = slices.DeleteFunc(s.letters, func(other *letter) bool { return other == l })
	s.mark(l.ID, taken)
}
