package judgement

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/judgement/budget"
)

// viewer reports whether someone may see a matter.
type viewer func(*matter) bool

func anyone(m *matter) bool { return !m.private() }

// viewerOf shows nothing private on a wall panel, or to whatever comes as words.
func viewerOf(ctx context.Context) viewer {
	visitor, owner := rpc.Visitor(ctx), rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER)
	return func(m *matter) bool {
		return !m.private() || visitor.GetPanel() == "" && (slices.Contains(m.For, visitor.GetPerson()) || len(m.For) == 0 && owner)
	}
}

func stamp(t time.Time) *timestamppb.Timestamp {
	if t.IsZero() {
		return nil
	}
	return timestamppb.New(t)
}

// alert shares nothing with the matter.
func (m *matter) alert(at moment) *judgementv1.Alert {
	alert := &judgementv1.Alert{
		Id: m.ID, Watch: string(m.Watch), Subject: m.subject(), Zone: m.Zone, Text: m.words(), Stakes: m.Stakes, Rung: m.Rung, Reason: m.Reason,
		Grounds: proto.CloneOf(m.Grounds), BeganAt: stamp(m.Began), EndedAt: stamp(m.Ended), ToldAt: stamp(m.TellingAt), Hold: m.Hold,
		Mark: m.Mark, Dismissed: m.Dismissed, Done: slices.Clone(m.Done),
	}
	if m.Ended.IsZero() || !m.Until.IsZero() {
		alert.Advice = m.Advice
	}
	if !m.Ended.IsZero() || m.private() || m.Mark == judgementv1.Mark_MARK_WRONG {
		return alert
	}
	if routine := at.setting(m.Watch).Declared.Routine; routine != "" && !m.Ran {
		alert.Offers = append(alert.Offers, &judgementv1.Offer{Kind: judgementv1.OfferKind_OFFER_KIND_RUN_ROUTINE, Label: "Run " + at.routineName(routine)})
	}
	if m.Stakes >= budget.Medium && !m.Shared {
		alert.Offers = append(alert.Offers, &judgementv1.Offer{Kind: judgementv1.OfferKind_OFFER_KIND_TELL_EVERYONE, Label: "Tell everyone"})
	}
	return alert
}

// board is what the screens show, as the last look or call left it.
type board struct {
	posts      []post
	hold       judgementv1.Hold
	quietUntil time.Time
	morning    string
	degraded   []string
}

// post is an alert, with as much of its matter as says who may see it.
type post struct {
	audience *matter
	alert    *judgementv1.Alert
}

func (s *Service) publish(at moment) {
	b := board{hold: s.quiet(at), degraded: s.degraded()}
	if s.failed != nil {
		b.degraded = append(b.degraded, weighingFailed)
	}
	if until := s.diary().QuietUntil; at.now.Before(until) {
		b.quietUntil = until
	}
	for _, m := range s.gravestFirst() {
		// One that was marked right stays while there is something to be done about it.
		alert := m.alert(at)
		if m.isAlarm() || m.Rung > budget.Journal && !m.Dismissed && (!m.settled() || len(alert.GetOffers()) > 0) {
			b.posts = append(b.posts, post{&matter{Finding: m.Finding, For: m.For}, alert})
		}
	}
	if morning, _ := at.lastDue(); at.now.Sub(morning) < morningFor && s.turnovers.get(turnoverID(morning)) != nil {
		b.morning = s.summary(at, anyone).GetBottomLine()
	}
	s.board.Set(b)
}

// watchResponse takes alarms from the sentinel itself.
func (s *Service) watchResponse(b board, alarms []alarm, testing bool, sees viewer) *judgementv1.WatchResponse {
	response := &judgementv1.WatchResponse{Hold: b.hold, QuietUntil: stamp(b.quietUntil), Morning: b.morning, Testing: testing}
	if len(b.degraded) > 0 {
		response.Hold = judgementv1.Hold_HOLD_DEGRADED
	}
	for _, a := range alarms {
		if !a.ended.IsZero() {
			continue
		}
		alert := a.matter().alert(moment{house: s.deps.House.Now()})
		if i := slices.IndexFunc(b.posts, func(p post) bool { return p.alert.GetId() == a.id }); i >= 0 {
			alert = proto.CloneOf(b.posts[i].alert)
		}
		alert.Dismissed = a.sound == ""
		response.Alerts = append(response.Alerts, alert)
	}
	for _, p := range b.posts {
		if !p.audience.isAlarm() && sees(p.audience) {
			response.Alerts = append(response.Alerts, p.alert)
		}
	}
	return response
}

// Loss says why alerts are held, for the household's status, or nothing.
func (s *Service) Loss() string {
	if causes := s.board.Now().degraded; len(causes) > 0 {
		return "Alerts are shown and not told, but for those of life safety, because " + strings.Join(causes, " and ") + "."
	}
	return ""
}
