package judgement

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
	"nova.home.arpa/nova/workloads/home/judgement/ledger"
	"nova.home.arpa/nova/workloads/home/judgement/watch"
)

const (
	falseAlarm      = judgementv1.Mistake_MISTAKE_FALSE_ALARM
	miss            = judgementv1.Mistake_MISTAKE_MISS
	wrongPrediction = judgementv1.Mistake_MISTAKE_WRONG_PREDICTION
	revertedAction  = judgementv1.Mistake_MISTAKE_REVERTED_ACTION
)

// file keeps a review, unless its occasion has one already.
func (s *Service) file(review *judgementv1.Review, at moment) *judgementv1.Review {
	if s.reviews.get(review.GetId()) == nil {
		review.At = timestamppb.New(at.now)
		s.reviews.put(review.GetId(), review)
	}
	return s.reviews.get(review.GetId())
}

// subject is what a matter is about, without what tells one piece of a monitor's news from the next.
func (m *matter) subject() string {
	if m.Watch == v1.WatchMonitor {
		return strings.TrimPrefix(m.Source, monitorPrefix)
	}
	return m.Subject
}

// mark takes a person's word on a matter. Marking it the other way takes back the review, but no suspicion.
func (s *Service) mark(m *matter, mark judgementv1.Mark, at moment) {
	if m.Mark == mark {
		return
	}
	m.Mark = mark
	s.matters.put(m.ID, m)
	right := mark == judgementv1.Mark_MARK_RIGHT
	// A forecaster is graded by the weather.
	if m.Source != "" && m.Watch != v1.WatchRainOnOpenWindow {
		s.note(m.Source, ledger.Outcome{Event: m.ID, Right: right, Marked: true}, at)
	}
	review := &judgementv1.Review{Id: "mark/" + m.ID, Watch: string(m.Watch), Subject: m.subject()}
	s.reviews.remove(review.GetId())
	switch {
	case !right:
		review.Mistake, review.Expected, review.Happened = falseAlarm, m.Statement, "Someone said that it was wrong."
		review.Why, review.Keep = cmp.Or(m.Grounds.GetDissent(), "Nova knows of no reason."), keepAfterFalseAlarm(m)
	// What is slight belongs in the summary, and what was held was never in doubt.
	case m.Rung == budget.Journal && m.Stakes > budget.Slight:
		review.Mistake, review.Expected, review.Happened = miss, "That this could go untold: "+m.Statement, "Someone said that it was right."
		review.Why, review.Keep = m.Reason, "Noting even what is not told, so that it can be found."
	default:
		return
	}
	// Reviews are for any adult to read, and a monitor may be one person's.
	if len(m.For) > 0 {
		review.Expected = "That a monitor's news was worth telling."
	}
	s.file(review, at)
}

func keepAfterFalseAlarm(m *matter) string {
	switch {
	case m.isAlarm():
		return "Sounding at once, every time. If it goes on, clean the alarm or move it."
	case m.Told == budget.Ask:
		return "Asking, and not telling, when only one sensor says so."
	case m.Told < budget.Ask:
		return "Leaving such things for the summary."
	default:
		return "Taking a device's word until it has been wrong three times running."
	}
}

func (s *Service) reviewReversal(m *matter, device string, at moment) {
	s.file(&judgementv1.Review{
		Id: "reverted/" + m.ID, Mistake: revertedAction, Watch: string(m.Watch), Subject: m.subject(),
		Expected: "That the routine was wanted: " + m.Statement, Happened: device + " was put back within half an hour.",
		Why: cmp.Or(m.Innocent, "Nova knows of no reason."), Keep: "Acting only with two keys, and saying what was done.",
	}, at)
}

// reviewMiss explains, as far as Nova can, why it said nothing.
func (s *Service) reviewMiss(setting watch.Setting, device, happened string, at moment) *judgementv1.Review {
	why := "No sensor reported it for long enough, or there is none there."
	var last *matter
	for _, m := range s.matters.all() {
		if m.Watch == setting.Name && (device == "" || m.subject() == device) && !m.private() && (m.Ended.IsZero() || at.now.Sub(m.Ended) < day) {
			last = m
		}
	}
	switch suspicion := s.source(device).Suspicion; {
	case !setting.Enabled():
		why = "That watch is switched off."
	case !setting.Covers(device) || s.adjustments.get(adjustmentID(ignore, watch.Key(setting.Name, device))) != nil:
		why = "That watch leaves " + at.nameOf(device) + " out."
	case last != nil && last.Told >= budget.Ask:
		why = "Nova did speak up, at " + last.TellingAt.In(at.Location).Format("15:04") + ", but it seems that nobody heard."
	case last != nil && last.Hold != judgementv1.Hold_HOLD_UNSPECIFIED:
		why = "Nova noticed it, and was waiting for a better time to say so."
	case last != nil:
		why = "Nova noticed it, and kept quiet. " + last.Reason
	case suspicion != nil:
		why = fmt.Sprintf("%s %s.", at.nameOf(device), suspicion.Seen)
	}
	return s.file(&judgementv1.Review{
		Id: "miss/" + watch.Key(setting.Name, device) + "/" + at.now.Format(time.DateOnly), Mistake: miss, Watch: string(setting.Name), Subject: device,
		Expected: "That Nova would speak up about " + setting.For + ".", Happened: cmp.Or(happened, "It happened, and Nova said nothing."),
		Why: why, Keep: "Hearing from the household what Nova cannot see.",
	}, at)
}
