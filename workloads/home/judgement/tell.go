package judgement

import (
	"context"
	"fmt"
	"log/slog"
	"strings"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/message"
)

// keyPrefix begins the ids of the service's announcements, messages and requests.
const keyPrefix = "alert/"

// private matters are for the owners, or for those whom they name. They are never spoken.
func (m *matter) private() bool {
	return m.Watch == v1.WatchMonitor || m.Watch == v1.WatchUnjournalledChange || m.Watch == ruleNotice
}

// tell does what was decided and is not held.
func (s *Service) tell(ctx context.Context, at moment) {
	for _, m := range s.gravestFirst() {
		degraded := m.Hold == judgementv1.Hold_HOLD_DEGRADED || s.unstored != nil
		if degraded && !m.isAlarm() || m.settled() && !m.isAlarm() {
			continue
		}
		if m.Rung == budget.Act && !m.Ran && m.Mark != judgementv1.Mark_MARK_WRONG {
			m.Unasked, m.TellingAt = true, at.now
			s.runRoutine(ctx, m, at)
		}
		if m.Rung <= max(m.Told, budget.Journal) || m.Hold != judgementv1.Hold_HOLD_UNSPECIFIED || m.isAlarm() {
			continue
		}
		if err := s.deliver(ctx, m); err != nil {
			slog.Error("an alert waits, because it could not be told", "watch", m.Watch, "error", err)
			continue
		}
		m.Told, m.TellingAt = m.Rung, at.now
		s.matters.put(m.ID, m)
		s.tellOthers(m, at)
	}
}

// tellOthers passes on to the event log that an alert was told, or that one which was is over.
func (s *Service) tellOthers(m *matter, at moment) {
	if m.Told >= budget.Ask && !m.private() {
		s.deps.Told(m.alert(at))
	}
}

// deliver speaks at home, and reaches no phone but the owners' and those of people whom the matter names.
// Both take an id, so doing it again repeats nothing.
func (s *Service) deliver(ctx context.Context, m *matter) error {
	grave, more := m.Stakes >= budget.High, m.Done
	if m.Rung >= budget.Recommend && len(more) == 0 || m.private() {
		more = []string{m.Advice}
	}
	if !m.private() && (m.Rung > budget.Ask || grave) {
		text := strings.TrimSpace(strings.Join(append([]string{m.words()}, more...), " "))
		if err := s.deps.Loudspeakers.Say(ctx, m.tellingID(m.Rung), "", text, grave && (m.Rung >= budget.Escalate || s.onlyWasAway(m))); err != nil {
			return err
		}
	}
	if m.Rung == budget.Mention && !m.private() {
		return nil
	}
	_, err := s.deps.Send(ctx, m.message(message.To{People: m.For, Owners: len(m.For) == 0}, m.tellingID(m.Rung), more))
	return err
}

// onlyWasAway reports whether a matter's source is suspect for nothing worse than a flat battery.
func (s *Service) onlyWasAway(m *matter) bool {
	suspicion := s.source(m.Source).Suspicion
	return suspicion != nil && suspicion.Fault == ledger.Silent
}

func (m *matter) message(to message.To, key string, more []string) message.Message {
	sent := message.Message{To: to, Title: m.words(), Text: strings.Join(more, " "), Key: key, Urgent: m.Stakes >= budget.High}
	if m.Watch == v1.WatchMonitor {
		sent.Title = m.Called
	}
	if sent.Text == "" {
		sent.Title, sent.Text = "", sent.Title
	}
	return sent
}

func (m *matter) tellingID(rung budget.Rung) string {
	return fmt.Sprintf("%s%s/%d", keyPrefix, m.ID, rung)
}

// withdraw stops what is still waiting to be said, or ringing.
func (s *Service) withdraw(ctx context.Context, m *matter) {
	for rung := budget.Ask; rung <= m.Told && !m.private() && !m.isAlarm(); rung++ {
		if err := s.deps.Loudspeakers.Withdraw(ctx, m.tellingID(rung)); err != nil {
			slog.Error("an alert that is over may still be spoken", "error", err)
		}
	}
}
