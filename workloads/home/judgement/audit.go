package judgement

import (
	"context"
	"log/slog"
	"slices"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/journal"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	// auditEvery outlasts the gate's wait for an answer, so that a change's own call has been answered and journalled.
	auditEvery = 15 * time.Second
	// A journalled call that Home Assistant never answered may have made a change this long after it.
	unansweredWithin = 2 * time.Minute
	namedAtMost      = 20
)

// Audit flags what was changed with Nova's credentials and has no entry in the journal.
type Audit struct {
	Service *Service
	Journal *journal.Journal
	// Take gives, by entity, when each was changed as Nova's user by a call that Nova does not know,
	// and whether a person has that user too.
	Take func(before time.Time) (changed map[string]time.Time, shared bool)
}

// Run audits until ctx ends.
func (a *Audit) Run(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			return nil
		case now := <-time.After(auditEvery):
			if changed, shared := a.Take(now.Add(-auditEvery)); len(changed) > 0 {
				if err := a.flag(ctx, changed, shared); err != nil && ctx.Err() == nil {
					slog.Error("changes in Nova's name were not audited", "error", err)
				}
			}
		}
	}
}

func (a *Audit) flag(ctx context.Context, changed map[string]time.Time, shared bool) error {
	at, _ := a.Service.deps.moment()
	var lines []string
	for _, device := range at.house.Devices() {
		when, did := changed[device.GetEntityId()]
		if !did || !at.setting(v1.WatchUnjournalledChange).Covers(device.GetId()) {
			continue
		}
		entries, err := a.Journal.Requests(ctx, device.GetId(), when, 1)
		if err != nil {
			return err
		}
		if len(entries) == 0 || entries[0].Response.GetSentAt() != nil || when.Sub(entries[0].Response.GetAuthorizedAt().AsTime()) > unansweredWithin {
			lines = append(lines, device.GetName()+" was changed at "+when.In(at.Location).Format("15:04")+".")
		}
	}
	if len(lines) == 0 {
		return nil
	}
	f := watch.Finding{
		Watch: v1.WatchUnjournalledChange, Stakes: budget.Medium, Direct: true, WouldChange: "Someone says that it was they.",
		Statement: "Something was changed in Nova's name, and Nova has no record of doing it.",
		Advice:    "If nobody else should have Nova's token, replace it in Home Assistant.", Innocent: "Another of the household's programs may use the same user.",
	}
	if shared {
		f.Stakes, f.Advice = budget.Slight, "Nova shares a person's user in Home Assistant, so this was most likely they. Give Nova a user of its own to tell the two apart."
	}
	return a.Service.change(ctx, func(at moment) error {
		// A day's changes make one alert.
		m := a.Service.raise(f, at)
		if m.Until.IsZero() {
			m.Until = at.now.Add(day)
		}
		m.Done = slices.Concat(m.Done, lines)
		m.Done = m.Done[max(0, len(m.Done)-namedAtMost):]
		a.Service.matters.put(m.ID, m)
		return nil
	})
}
