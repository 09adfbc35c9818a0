package judgement

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	shift = 8 * time.Hour
	// morningFor is how long after its time the summary is offered.
	morningFor = 3 * time.Hour
	// keptAtMost bounds the alerts and the reviews, however short of the journal's retention.
	keptAtMost    = 1000
	turnoversKept = 30 * day
	linesAtMost   = 20
)

// lastDue is when the day's first turnover, and the latest of its three, were last due.
func (at moment) lastDue() (morning, latest time.Time) {
	clock := wallclock.Reading(at.now, at.Location)
	first := clock.Truncate(day).Add(sinceMidnight(at.SummaryAt, "07:00"))
	if first.After(clock) {
		first = first.Add(-day)
	}
	return wallclock.FirstReached(first, at.Location), wallclock.FirstReached(first.Add(clock.Sub(first)/shift*shift), at.Location)
}

func turnoverID(due time.Time) string { return due.UTC().Format(time.RFC3339) }

func (s *Service) turnOver(ctx context.Context, scene watch.Scene, at moment) {
	defer s.speakSummary(ctx, at)
	d := s.diary()
	morning, due := at.lastDue()
	switch {
	// A new household, or one whose clock was set back, begins with the next.
	case d.LastTurnover.IsZero() || d.LastTurnover.After(at.now.Add(day)):
		s.editDiary(func(d *diary) { d.LastTurnover, d.LastRollUp = at.now, at.now })
		return
	// Just after a start, Home Assistant is given a moment to answer.
	case !due.After(d.LastTurnover), !at.house.Link().GetUp() && at.now.Sub(s.started) < longestGap:
		return
	}
	s.check(watch.Comparisons(scene), at)
	if morning.After(d.LastTurnover) {
		s.score(at)
		s.predict(ctx, at)
		s.forget(at)
		d.SummaryOwed = morning
		// Half a day short, so that the morning which ends the week counts.
		if at.now.Sub(d.LastRollUp) > week-day/2 {
			s.rollUp(at)
			d.LastRollUp = at.now
		}
	}
	d.LastTurnover = at.now
	s.diaries.put(only, &d)
	s.turnovers.put(turnoverID(due), s.turnover(at))
}

func (s *Service) turnover(at moment) *judgementv1.Turnover {
	t := &judgementv1.Turnover{At: timestamppb.New(at.now), Degraded: s.blindSpots(at)}
	for _, m := range s.gravestFirst() {
		if !m.private() {
			t.Open = append(t.Open, m.words())
		}
	}
	watches := 0
	for _, rule := range s.rules(at) {
		if rule.GetKind() == judgementv1.RuleKind_RULE_KIND_WATCH {
			watches++
		} else if !rule.GetLapsed() {
			t.Standing = append(t.Standing, rule.GetText())
		}
	}
	t.Standing = append(t.Standing, counted(watches, "watch is", "watches are")+" on.")
	for _, p := range s.predictions.all() {
		switch {
		case p.Happened != nil:
		case p.Probability >= 0.5:
			t.Expected = append(t.Expected, p.line())
		default:
			t.Surprises = append(t.Surprises, p.line())
		}
	}
	for _, id := range s.index.Hazards {
		if !at.isOn(id) && at.house.Device(id).GetAvailable() && s.source(id).Suspicion == nil {
			t.Surprises = append(t.Surprises, at.nameOf(id)+" going off.")
		}
	}
	for _, lines := range []*[]string{&t.Open, &t.Standing, &t.Surprises} {
		*lines = (*lines)[:min(len(*lines), linesAtMost)]
	}
	return t
}

// speakSummary waits for the household to be up, within the morning.
func (s *Service) speakSummary(ctx context.Context, at moment) {
	owed := s.diary().SummaryOwed
	if owed.IsZero() || at.SummaryZone == "" || at.now.Sub(owed) >= morningFor || s.quiet(at) != judgementv1.Hold_HOLD_UNSPECIFIED || len(s.degraded()) > 0 {
		return
	}
	brief := s.summary(at, anyone).GetBrief()
	if err := s.deps.Loudspeakers.Say(ctx, keyPrefix+"summary/"+owed.Format(time.DateOnly), at.SummaryZone, "Good morning. "+strings.Join(brief, " "), false); err != nil {
		slog.Error("the morning summary waits", "error", err)
		return
	}
	s.editDiary(func(d *diary) { d.SummaryOwed = time.Time{} })
}

// forget drops what has outlived its use. Without a Household the owner's own retention is not known.
func (s *Service) forget(at moment) {
	if at.Spec.Household.Name == "" {
		return
	}
	// The allowance and the roll-up read back further than the shortest retention.
	expiry := at.now.Add(-max(at.Settings.GetJournalRetention().AsDuration(), lookBack))
	s.matters.keepNewest(expiry, func(m *matter) time.Time {
		if m.Ended.IsZero() {
			return at.now
		}
		return m.Ended
	})
	s.reviews.keepNewest(expiry, func(r *judgementv1.Review) time.Time { return r.GetAt().AsTime() })
	s.predictions.keepNewest(expiry, func(p *prediction) time.Time { return p.Made })
	s.turnovers.keepNewest(at.now.Add(-turnoversKept), func(t *judgementv1.Turnover) time.Time { return t.GetAt().AsTime() })
	if at.HasEntities && at.house.Link().GetUp() {
		s.watcher.Forget(at.house)
		s.sources.discard(func(id string, _ *ledger.Source) bool { return !at.has(id) })
	}
}

// keepNewest discards what is older than a time, or than the newest keptAtMost.
func (s *shelf[T]) keepNewest(expiry time.Time, dated func(*T) time.Time) {
	if records := s.all(); len(records) > keptAtMost {
		slices.SortFunc(records, func(a, b *T) int { return dated(b).Compare(dated(a)) })
		if last := dated(records[keptAtMost-1]); last.After(expiry) {
			expiry = last
		}
	}
	s.discard(func(_ string, record *T) bool { return dated(record).Before(expiry) })
}

// has reports whether the household still has a source.
func (at moment) has(id string) bool {
	for _, monitor := range at.Spec.Monitors {
		if id == monitorPrefix+monitor.Name {
			return true
		}
	}
	return at.house.Device(id) != nil
}
