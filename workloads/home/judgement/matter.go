package judgement

import (
	"context"
	"fmt"
	"slices"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

// resumeWithin makes one matter of something that comes straight back.
const resumeWithin = 10 * time.Minute

// matter is a finding from its beginning to its end, with all that Nova made of it.
type matter struct {
	watch.Finding
	ID    string    `json:"id"`
	Began time.Time `json:"began"`
	Ended time.Time `json:"ended,omitzero"`
	// Until is when one that no watch sustains, such as a monitor's news, ends by itself.
	Until time.Time `json:"until,omitzero"`
	// For are the only people who may see it. With none, that is for the owners or everyone, by its watch.
	For []string `json:"for,omitempty"`

	Grounds *judgementv1.Grounds `json:"grounds,omitempty"`
	Rung    budget.Rung          `json:"rung"`
	Reason  string               `json:"reason,omitempty"`
	Hold    judgementv1.Hold     `json:"hold,omitempty"`

	// Told is the highest rung at which Nova has spoken up, and TellingAt when it last did or acted.
	Told      budget.Rung `json:"told,omitempty"`
	TellingAt time.Time   `json:"tellingAt,omitzero"`
	// Ran and Shared say that the offers are spent, and Unasked that Nova ran the routine by itself.
	Ran     bool     `json:"ran,omitempty"`
	Unasked bool     `json:"unasked,omitempty"`
	Shared  bool     `json:"shared,omitempty"`
	Done    []string `json:"done,omitempty"`
	Changes []change `json:"changes,omitempty"`

	Mark      judgementv1.Mark `json:"mark,omitempty"`
	Dismissed bool             `json:"dismissed,omitempty"`
}

func (m *matter) isAlarm() bool { return m.Stakes == budget.Life }

// settled says that someone has seen it, so that there is no more to tell.
func (m *matter) settled() bool { return m.Dismissed || m.Mark != judgementv1.Mark_MARK_UNSPECIFIED }

// words are what Nova can honestly say of it now.
func (m *matter) words() string {
	switch {
	case !m.Ended.IsZero() && m.Past != "":
		return m.Past
	case !established(m.Grounds) && m.Question != "" && !m.isAlarm() && m.Mark != judgementv1.Mark_MARK_RIGHT:
		return m.Question
	default:
		return m.Statement
	}
}

// reconcile opens a matter for each new finding, and ends those that are no longer found.
func (s *Service) reconcile(ctx context.Context, found []watch.Finding, at moment) {
	standing := map[string]bool{}
	for _, f := range found {
		if adjusted := s.adjustments.get(adjustmentID(ignore, f.Key())); adjusted == nil {
			standing[f.Key()] = true
			s.raise(f, at)
		}
	}
	for key, m := range s.open {
		switch {
		case standing[key], m.isAlarm():
		case !m.Until.IsZero():
			// News that is held is never dropped.
			if at.now.After(m.Until) && m.Hold == judgementv1.Hold_HOLD_UNSPECIFIED {
				s.end(ctx, m, at)
			}
		// Nothing is known to be over while Home Assistant is away.
		case m.Watch == ruleNotice, at.house.Live(at.house.Device(m.Subject)):
			s.end(ctx, m, at)
		}
	}
}

func (s *Service) raise(f watch.Finding, at moment) *matter {
	m := s.open[f.Key()]
	if m != nil && m.Statement == f.Statement && m.Advice == f.Advice && m.Stakes == f.Stakes {
		m.Finding = f
		return m
	}
	if m == nil {
		m = &matter{ID: fmt.Sprintf("%s/%d", f.Key(), at.now.UnixMicro()), Began: at.now.Add(-f.Lasted), Rung: budget.Journal}
		for _, ended := range s.matters.records {
			// What is grave is news again, once it has been told or dealt with.
			spent := ended.Stakes >= budget.High && (ended.Told > budget.Journal || ended.settled() || ended.Ran)
			if ended.Key() == f.Key() && !spent && ended.Until.IsZero() && at.now.Sub(ended.Ended).Abs() < resumeWithin {
				m = ended
			}
		}
	}
	m.Finding, m.Ended, s.open[f.Key()] = f, time.Time{}, m
	s.matters.put(m.ID, m)
	return m
}

func (s *Service) end(ctx context.Context, m *matter, at moment) {
	delete(s.open, m.Key())
	m.Ended = at.now
	s.matters.put(m.ID, m)
	s.withdraw(ctx, m)
	s.tellOthers(m, at)
}

// recordAlarms keeps a matter for each of the sentinel's alarms, which it has told already.
func (s *Service) recordAlarms(at moment) {
	alarms := s.sentinel.alarms.Now()
	for _, a := range alarms {
		m := s.matters.get(a.id)
		if m == nil {
			m = a.matter()
			m.Ended = time.Time{}
			s.matters.put(m.ID, m)
			s.tellOthers(m, at)
		}
		if m.Finding = a.Finding; !m.Ended.Equal(a.ended) {
			m.Ended = a.ended
			s.matters.put(m.ID, m)
			s.tellOthers(m, at)
		}
		if earlier := s.open[m.Key()]; m.Ended.IsZero() && earlier != m {
			if earlier != nil {
				earlier.Ended = at.now
				s.matters.put(earlier.ID, earlier)
			}
			s.open[m.Key()] = m
		}
	}
	for key, m := range s.open {
		// One from before a restart is over once its sensor is seen not to be on.
		if m.isAlarm() && m.Ended.IsZero() && at.house.Link().GetUp() && !at.isOn(m.Subject) && !slices.ContainsFunc(alarms, func(a alarm) bool { return a.id == m.ID }) {
			m.Ended = at.now
			s.matters.put(m.ID, m)
			s.tellOthers(m, at)
		}
		if !m.Ended.IsZero() {
			delete(s.open, key)
		}
	}
}

func (a alarm) matter() *matter {
	decision := budget.Decide(budget.Case{Stakes: budget.Life})
	return &matter{
		Finding: a.Finding, ID: a.id, Began: a.began, Ended: a.ended, Rung: decision.Rung, Reason: decision.Reason,
		Told: decision.Rung, TellingAt: a.began, Shared: true,
	}
}
