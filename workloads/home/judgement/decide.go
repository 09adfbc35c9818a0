package judgement

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	defaultAllowance = 40
	// priorMarks is how many marks the stakes are worth, in guessing whether a watch's alerts matter.
	priorMarks = 4
	// What was told within repeatWithin is told again only once it has outlasted a blip.
	repeatWithin, blip = 12 * time.Hour, 5 * time.Minute
)

var (
	corroborations = map[corroborate.Verdict]judgementv1.Corroboration{
		corroborate.Corroborated:   judgementv1.Corroboration_CORROBORATION_CORROBORATED,
		corroborate.SingleSource:   judgementv1.Corroboration_CORROBORATION_SINGLE_SOURCE,
		corroborate.Uncorroborated: judgementv1.Corroboration_CORROBORATION_UNCORROBORATED,
		corroborate.Contested:      judgementv1.Corroboration_CORROBORATION_CONTESTED,
	}
	mattersIfTrue = map[budget.Stakes]float64{budget.Slight: 0.35, budget.Low: 0.6, budget.Medium: 0.8, budget.High: 0.95, budget.Life: 1}
)

// gravestFirst orders the open matters, so that the allowance goes to what needs it most.
func (s *Service) gravestFirst() []*matter {
	return slices.SortedFunc(maps.Values(s.open), func(a, b *matter) int {
		return cmp.Or(cmp.Compare(b.Stakes, a.Stakes), a.Began.Compare(b.Began), cmp.Compare(a.ID, b.ID))
	})
}

// past is what the stored matters say of the present ones.
type past struct {
	// spent is by purse.
	spent map[string]int
	// right and marked count the marks on each watch's alerts.
	right, marked map[v1.WatchName]float64
	// told is when Nova last spoke up about each key, in a matter that has ended.
	told map[string]time.Time
}

// purse keeps a busy monitor from spending what the house's own alerts, or another monitor's, need.
func (m *matter) purse() string {
	if m.Watch == v1.WatchMonitor || m.Watch == ruleNotice {
		return string(m.Watch) + m.Source
	}
	return ""
}

// cost is what a matter has taken from the last seven days' allowance.
func (m *matter) cost(now time.Time) int {
	switch {
	case m.isAlarm() || now.Sub(m.TellingAt) >= week:
		return 0
	case m.Unasked:
		return budget.Cost(budget.Act)
	default:
		return budget.Cost(m.Told)
	}
}

func (s *Service) past(at moment) past {
	p := past{map[string]int{}, map[v1.WatchName]float64{}, map[v1.WatchName]float64{}, map[string]time.Time{}}
	for _, m := range s.matters.records {
		p.spent[m.purse()] += m.cost(at.now)
		if m.Mark != judgementv1.Mark_MARK_UNSPECIFIED {
			p.marked[m.Watch]++
		}
		if m.Mark == judgementv1.Mark_MARK_RIGHT {
			p.right[m.Watch]++
		}
		if !m.Ended.IsZero() && m.TellingAt.After(p.told[m.Key()]) {
			p.told[m.Key()] = m.TellingAt
		}
	}
	return p
}

func (at moment) allowance() int { return int(cmp.Or(at.WeeklyAllowance, defaultAllowance)) }

// decide weighs each open matter afresh, since new evidence can raise it and quiet can end.
func (s *Service) decide(at moment) {
	if len(s.open) == 0 {
		return
	}
	past, quiet, degraded := s.past(at), s.quiet(at), len(s.degraded()) > 0
	for _, m := range s.gravestFirst() {
		grounds, setting := s.grounds(m, past, at), at.setting(m.Watch)
		c := budget.Case{
			Stakes: m.Stakes, Confidence: grounds.GetConfidence(), Ceiling: cmp.Or(setting.Ceiling, budget.Mention), Quiet: quiet, Degraded: degraded,
			Established: established(grounds),
			MayAct:      s.mayAct(setting, at), Waking: setting.Urgency != v1.UrgencyPatient,
			Left: at.allowance() - past.spent[m.purse()] + m.cost(at.now),
		}
		decision := budget.Decide(c)
		if reason := s.nagging(m, grounds, past, at); reason != "" {
			decision = budget.Decision{Rung: budget.Journal, Reason: reason}
		}
		if m.settled() && !m.isAlarm() || decision.Rung <= m.Told {
			decision = budget.Decision{Rung: m.Rung, Reason: cmp.Or(m.Reason, decision.Reason)}
		} else if !m.isAlarm() {
			past.spent[m.purse()] += max(0, budget.Cost(decision.Rung)-m.cost(at.now))
		}
		if decision != (budget.Decision{Rung: m.Rung, Reason: m.Reason, Hold: m.Hold}) || !proto.Equal(grounds, m.Grounds) {
			m.Grounds, m.Rung, m.Reason, m.Hold = grounds, decision.Rung, decision.Reason, decision.Hold
			s.matters.put(m.ID, m)
		}
		if len(m.Reports) > 1 {
			s.check([]watch.Check{{Event: m.ID, Reports: m.Reports}}, at)
		}
	}
}

func established(grounds *judgementv1.Grounds) bool {
	return grounds.GetFact() || grounds.GetCorroboration() == judgementv1.Corroboration_CORROBORATION_CORROBORATED
}

// nagging says why a matter that nothing else bears out is only a repeat of what was told, if it is.
func (s *Service) nagging(m *matter, grounds *judgementv1.Grounds, past past, at moment) string {
	// One that was only away for a while has cried no wolf.
	suspicion := s.source(m.Source).Suspicion
	suspect, sinceTold, between := suspicion != nil && suspicion.Fault != ledger.Silent, at.now.Sub(past.told[m.Key()]), week
	if m.Stakes == budget.High {
		between = day
	}
	switch {
	case m.isAlarm(), !m.Until.IsZero(), len(grounds.GetTestimonies()) > 1 && s.weigh(m.Reports[1:], false).For > 0:
		return ""
	case suspect && sinceTold < between:
		return "Its sensor is suspect, and Nova has asked about it already."
	case (suspect || sinceTold < repeatWithin) && m.Source != "" && m.Lasted < blip:
		return "Its sensor has come and gone like this before, so Nova waits five minutes to see whether it lasts."
	default:
		return ""
	}
}

func (s *Service) grounds(m *matter, past past, at moment) *judgementv1.Grounds {
	source, borne := s.source(m.Source), s.weigh(m.Reports, s.expected(m))
	fact := m.Direct && source.Suspicion == nil
	credibility := ledger.Credit(borne, source, fact)
	useful := (priorMarks*mattersIfTrue[m.Stakes] + past.right[m.Watch]) / (priorMarks + past.marked[m.Watch])
	grounds := &judgementv1.Grounds{
		Grade: string(source.Grade()), Credibility: uint32(credibility), Corroboration: corroborations[borne.Verdict], Fact: fact,
		Confidence: credibility.Confidence(), Likelihood: math.Round(credibility.Confidence()*useful*100) / 100, WouldChange: m.WouldChange,
	}
	var doubts []string
	for _, report := range m.Reports {
		witness, name := s.source(report.Source), at.nameOf(report.Source)
		grounds.Testimonies = append(grounds.Testimonies, &judgementv1.Testimony{
			Source: report.Source, Name: name, Grade: string(witness.Grade()), Contradicts: report.Contradicts, Suspect: witness.Suspicion != nil,
		})
		switch {
		case witness.Suspicion != nil:
			doubts = append(doubts, fmt.Sprintf("%s %s.", name, witness.Suspicion.Seen))
		case report.Contradicts:
			doubts = append(doubts, name+" says otherwise.")
		}
	}
	if len(doubts) == 0 && borne.Verdict != corroborate.Corroborated && len(m.Reports) > 0 {
		doubts = append(doubts, "No second sensor bears it out.")
	}
	grounds.Dissent = strings.TrimSpace(strings.Join(append(doubts, m.Innocent), " "))
	return grounds
}

// nameOf is what people call a source.
func (at moment) nameOf(id string) string {
	if monitor, is := strings.CutPrefix(id, monitorPrefix); is {
		return "The monitor " + monitor
	}
	return cmp.Or(at.house.Device(id).GetName(), id)
}
