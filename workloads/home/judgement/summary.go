package judgement

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/timestamppb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
)

const summaryItems, briefLines, blindSpotsAtMost = 6, 3, 6

// worthSummary leaves out what someone has dealt with, and what is slight once it has been there for a week.
// Of what is over, it keeps what was grave or was never told, since quiet defers and never drops.
func (m *matter) worthSummary(at moment) bool {
	switch {
	case m.isAlarm() && m.Ended.IsZero():
		return true
	case m.Mark == judgementv1.Mark_MARK_WRONG, m.Watch == v1.WatchUnjournalledChange && m.Stakes == budget.Slight:
		return false
	case m.Ended.IsZero():
		return m.Stakes > budget.Slight && (!m.settled() || m.Until.IsZero()) || !m.settled() && at.now.Sub(m.Began) < week
	default:
		return !m.settled() && m.Watch != ruleNotice && at.now.Sub(m.Ended) < day && (m.Stakes >= budget.High || m.Stakes > budget.Slight && m.Told < budget.Ask)
	}
}

// summary has only what the viewer may see.
func (s *Service) summary(at moment, sees viewer) *judgementv1.Summary {
	matters := slices.DeleteFunc(s.matters.all(), func(m *matter) bool { return !sees(m) || !m.worthSummary(at) })
	// What is over weighs as one step less than it did.
	weight := func(m *matter) float64 {
		stakes := float64(m.Stakes)
		if !m.Ended.IsZero() {
			stakes -= 1.5
		}
		return stakes + m.Grounds.GetLikelihood()
	}
	slices.SortStableFunc(matters, func(a, b *matter) int { return cmp.Compare(weight(b), weight(a)) })
	summary, open := &judgementv1.Summary{BlindSpots: s.blindSpots(at), More: uint32(max(0, len(matters)-summaryItems))}, 0
	for i, m := range matters {
		if m.Ended.IsZero() {
			open++
		}
		if i < summaryItems {
			summary.Items = append(summary.Items, m.alert(at))
		}
	}
	summary.BottomLine = bottomLine(open, len(matters)-open, at.house.Link().GetUp())
	summary.Brief = []string{summary.GetBottomLine()}
	for _, item := range summary.GetItems() {
		summary.Brief = append(summary.Brief, item.GetText())
	}
	// A house with no smoke alarm is not told so every morning.
	if spots := summary.GetBlindSpots(); len(spots) > 0 && spots[0] != noSmokeAlarm && spots[0] != homeAssistantAway {
		summary.Brief = append(summary.Brief, spots[0])
	}
	summary.Brief = summary.Brief[:min(len(summary.Brief), briefLines)]
	if len(matters) > 0 {
		summary.Dissent = matters[0].Grounds.GetDissent()
	}
	for _, p := range s.predictions.all() {
		if p.Happened != nil && at.now.Sub(p.Scored) < day {
			summary.Predictions = append(summary.Predictions, &judgementv1.Prediction{
				Id: p.ID, Text: p.Text, Probability: p.Probability, MadeAt: timestamppb.New(p.Made), Happened: new(*p.Happened),
				Brier: ledger.Forecast{Probability: p.Probability, Happened: *p.Happened}.Brier(),
			})
		}
	}
	return summary
}

func bottomLine(open, over int, sees bool) string {
	switch {
	case !sees:
		return "Home Assistant is not answering, so the house is not being watched."
	case open > 0:
		return counted(open, "thing needs", "things need") + " a look."
	case over > 0:
		return "Nothing needs a look now. " + counted(over, "thing", "things") + " came and went."
	default:
		return "Nothing needs a look."
	}
}

// counted begins a sentence.
func counted(count int, one, many string) string {
	if count == 1 {
		return "One " + one
	}
	if words := []string{"No", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"}; count < len(words) {
		return words[count] + " " + many
	}
	return fmt.Sprintf("%d %s", count, many)
}

const (
	noSmokeAlarm      = "No smoke alarm reports to Nova."
	homeAssistantAway = "Home Assistant is not answering."
)

// blindSpots are what Nova cannot see or trust, the gravest first.
func (s *Service) blindSpots(at moment) (spots []string) {
	if !at.house.Link().GetUp() {
		spots = append(spots, homeAssistantAway)
	}
	for _, cause := range s.degraded() {
		spots = append(spots, "Alerts are held, because "+cause+".")
	}
	smokeAlarms := 0
	for _, id := range s.index.Hazards {
		sensor := at.house.Device(id)
		if sensor.GetClass() == "smoke" {
			smokeAlarms++
		}
		if !sensor.GetAvailable() {
			spots = append(spots, at.nameOf(id)+" cannot be reached.")
		}
	}
	for _, id := range slices.Sorted(maps.Keys(s.sources.records)) {
		if suspicion, device := s.source(id).Suspicion, at.house.Device(id); suspicion != nil && device.GetAvailable() {
			spots = append(spots, fmt.Sprintf("%s %s, and is not trusted.", at.nameOf(id), suspicion.Seen))
		}
	}
	if smokeAlarms == 0 && at.HasEntities {
		spots = append(spots, noSmokeAlarm)
	}
	if len(spots) > blindSpotsAtMost {
		spots = append(spots[:blindSpotsAtMost-1], fmt.Sprintf("There are %d more.", len(spots)-blindSpotsAtMost+1))
	}
	return spots
}
