package judgement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	maxProposals = 5
	// lookBack is how far a roll-up reads, since a quiet house makes few mistakes in one week.
	lookBack = 4 * week
)

// remedy is a way in which a watch can be adjusted.
type remedy string

const (
	ignore   remedy = "ignore"
	later    remedy = "later"
	sooner   remedy = "sooner"
	withdraw remedy = "withdraw"
)

// adjustment is a rule that came from a proposal.
type adjustment struct {
	Remedy remedy `json:"remedy"`
	Key    string `json:"key"`
	Text   string `json:"text"`
	Why    string `json:"why"`
}

func adjustmentID(r remedy, key string) string { return fmt.Sprintf("proposed/%s/%s", r, key) }

func (a adjustment) id() string { return adjustmentID(a.Remedy, a.Key) }

type proposal struct {
	adjustment
	// Decided is when the owner accepted or declined it. Mistakes up to then never raise it again.
	Decided time.Time `json:"decided,omitzero"`
}

// patience scales how long something must be so.
func (s *Service) patience(key string) float64 {
	switch {
	case s.adjustments.get(adjustmentID(later, key)) != nil:
		return 2
	case s.adjustments.get(adjustmentID(sooner, key)) != nil:
		return 0.5
	default:
		return 1
	}
}

// remedyFor is false for a mistake that no adjustment would mend. Nothing here may quieten an alarm or a leak.
func remedyFor(review *judgementv1.Review, at moment) (a adjustment, least int, what string, found bool) {
	setting, subject := at.setting(v1.WatchName(review.GetWatch())), review.GetSubject()
	a.Key = watch.Key(setting.Name, subject)
	switch mistake, name := review.GetMistake(), at.nameOf(subject); {
	case mistake == revertedAction && setting.Declared.Routine != "":
		a.Remedy, a.Key, a.Text = withdraw, watch.Key(setting.Name, ""), fmt.Sprintf("Ask before running the routine %s, for %s.", setting.Declared.Routine, setting.For)
		return a, 1, "What it did was undone", true
	case subject == "" || subject == watch.Several || setting.Name == "" || setting.Urgency == v1.UrgencyLifeSafety || setting.Name == v1.WatchWaterLeak:
		return a, 0, "", false
	case mistake == miss && setting.After > 0:
		a.Remedy, a.Text = sooner, fmt.Sprintf("Wait half as long with %s, for %s.", name, setting.For)
		return a, 1, "Nova missed it", true
	case mistake == falseAlarm && (setting.Name == v1.WatchLeftOpen || setting.Name == v1.WatchWindowWhileHeating):
		a.Remedy, a.Text = later, fmt.Sprintf("Wait twice as long with %s, for %s.", name, setting.For)
		return a, 2, "Nova was wrong about it", true
	case mistake == falseAlarm:
		a.Remedy, a.Text = ignore, fmt.Sprintf("Leave %s out of the watch for %s.", name, setting.For)
		return a, 2, "Nova was wrong about it", true
	default:
		return a, 0, "", false
	}
}

// rollUp puts the proposals that the recent reviews best support in the place of those undecided.
func (s *Service) rollUp(at moment) {
	s.proposals.discard(func(_ string, p *proposal) bool { return at.now.Sub(p.Decided) > lookBack })
	counts, supported := map[string]int{}, map[string]adjustment{}
	for _, review := range s.reviews.records {
		a, least, what, found := remedyFor(review, at)
		made := review.GetAt().AsTime()
		if decided := s.proposals.get(a.id()); !found || at.now.Sub(made) > lookBack || s.adjustments.get(a.id()) != nil || decided != nil && !made.After(decided.Decided) {
			continue
		}
		if counts[a.id()]++; counts[a.id()] >= least {
			a.Why = fmt.Sprintf("%s %s in four weeks.", what, times(counts[a.id()]))
			supported[a.id()] = a
		}
	}
	ids := slices.SortedFunc(maps.Keys(supported), func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	for _, id := range ids[:min(len(ids), maxProposals)] {
		s.proposals.put(id, &proposal{adjustment: supported[id]})
	}
}

func times(count int) string {
	switch count {
	case 1:
		return "once"
	case 2:
		return "twice"
	default:
		return fmt.Sprintf("%d times", count)
	}
}

func (s *Service) accept(a adjustment) {
	// Sooner and later undo each other.
	for r, opposite := range map[remedy]remedy{sooner: later, later: sooner} {
		if other := adjustmentID(opposite, a.Key); a.Remedy == r && s.adjustments.get(other) != nil {
			s.adjustments.remove(other)
			return
		}
	}
	s.adjustments.put(a.id(), &a)
}
