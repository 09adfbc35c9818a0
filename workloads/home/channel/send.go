package channel

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/home/message"
)

const (
	// maxWaiting is for one account, and for urgent and ordinary letters apart.
	maxWaiting   = 50
	urgentAnswer = 5 * time.Second
	// After these a letter is given up.
	ordinaryLasts, urgentLasts, replyLasts = 24 * time.Hour, time.Hour, time.Hour
)

// letter is one message on its way to one account. The service's mutex guards it.
type letter struct {
	ID      string
	To      address
	Title   string
	Parts   []string
	Urgent  bool
	Written time.Time
	Expires time.Time
	// Sent counts the parts that the service has taken.
	Sent int

	// held is true until an ordinary letter is stored.
	held, sending, tried bool
	failures             int
	notBefore            time.Time
}

// Send is a message.Send.
func (s *Service) Send(ctx context.Context, m message.Message) (message.Receipt, error) {
	patience, cancel := context.WithTimeout(ctx, urgentAnswer)
	defer cancel()
	for plan := range s.plan.All(patience) {
		people, addresses := plan.resolve(m.To)
		lasts := ordinaryLasts
		if m.Urgent {
			lasts = urgentLasts
		}
		letters, err := s.enqueue(ctx, plan, addresses, m, lasts)
		for {
			_, stirred := s.stirred.Get()
			receipt, settled := s.receipt(people, letters)
			if settled || patience.Err() != nil {
				return receipt, err
			}
			select {
			case <-stirred:
			case <-patience.Done():
			}
		}
	}
	return message.Receipt{Unreached: m.To.People}, errors.New("send a message: home is waiting for the household's manifests")
}

// enqueue returns a letter for each address. The queue has taken none that it knew, or had no room for.
func (s *Service) enqueue(ctx context.Context, plan *Plan, addresses []address, m message.Message, lasts time.Duration) ([]*letter, error) {
	if m.Key == "" {
		m.Key = rand.Text()
	}
	var letters []*letter
	for _, to := range addresses {
		l := &letter{ID: digest(m.Key, to.Channel, to.Account), To: to, Urgent: m.Urgent, held: !m.Urgent, Written: time.Now()}
		l.Expires = l.Written.Add(lasts)
		if l.Title, l.Parts = mannersOf(plan.Channels[to.Channel]).compose(m.Title, m.Text); len(l.Parts) > 0 {
			letters = append(letters, l)
		}
	}
	if len(letters) == 0 {
		return nil, nil
	}
	defer s.stirred.Set(struct{}{})
	if m.Urgent {
		s.admit(letters)
		return letters, nil
	}
	s.writing.Lock()
	defer s.writing.Unlock()
	s.admit(letters)
	err := s.write(ctx)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.letters = slices.DeleteFunc(s.letters, func(l *letter) bool { return l.held })
		return letters, fmt.Errorf("store a message: %w", err)
	}
	for _, l := range letters {
		l.held = false
	}
	return letters, nil
}

func (s *Service) admit(letters []*letter) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range letters {
		// An urgent one that was given up gets another chance.
		if past, known := s.marks[l.ID]; known && (past.taken || !l.Urgent) || s.waiting(l.ID) != nil {
			continue
		}
		alike := s.alike(l.To, l.Urgent)
		if len(alike) >= maxWaiting {
			telemetry.Messages.Dropped(1)
			slog.Warn("too many messages wait for one account, so one is dropped", "channel", l.To.Channel)
			if !l.Urgent {
				continue
			}
			s.finish(alike[0], false)
		}
		s.letters, s.unsaved[l.ID] = append(s.letters, l), true
	}
}

func (s *Service) waiting(id string) *letter {
	if at := slices.IndexFunc(s.letters, func(l *letter) bool { return l.ID == id }); at >= 0 {
		return s.letters[at]
	}
	return nil
}

func (s *Service) alike(to address, urgent bool) []*letter {
	return slices.DeleteFunc(slices.Clone(s.letters), func(l *letter) bool { return l.To != to || l.Urgent != urgent })
}

// receipt is settled when nobody who is unreached has an urgent letter that is yet to be tried.
func (s *Service) receipt(people []string, letters []*letter) (receipt message.Receipt, settled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	reached, hoped := map[string]bool{}, map[string]bool{}
	for _, l := range letters {
		switch queued := s.waiting(l.ID); {
		case s.marks[l.ID].taken, queued != nil && (!l.Urgent || queued.Sent > 0):
			reached[l.To.Person] = true
		case queued != nil && !queued.tried:
			hoped[l.To.Person] = true
		}
	}
	settled = true
	for _, person := range people {
		if reached[person] {
			receipt.Reached = append(receipt.Reached, person)
		} else {
			receipt.Unreached, settled = append(receipt.Unreached, person), settled && !hoped[person]
		}
	}
	return receipt, settled
}
