package gate_test

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/gate"
	"nova.home.arpa/nova/workloads/home/hass"
)

// event is one thing that happens in a generated history.
type event struct {
	Kind      string
	Principal string
	// Voice is whom words sound like.
	Voice   rpc.Voice
	Role    accessv1.Role
	Asked   housev1.Assurance
	Channel housev1.Channel
	Zone    string
	Actions []*housev1.Action
	Grant   terms
	Wait    time.Duration
	Pick    int
	// Fault is Home Assistant's answer to what the event sends.
	Fault error
}

// terms are those of kit's grant on the door, in the test's own words. Zero is no bound.
type terms struct {
	Uses, FromHour, Hours int
	Lasts                 time.Duration
}

func oneOf[T any](t *rapid.T, label string, values ...T) T {
	return rapid.SampledFrom(values).Draw(t, label)
}

func drawEvent(t *rapid.T) event {
	everyLock := &housev1.Action{Target: &housev1.Action_Scope{Scope: &housev1.Scope{Kind: house.KindLock}}, Capability: house.Locked, Value: off}
	actions := []*housev1.Action{unlock, openGarage, everyLock, set("covers", house.Position, house.Number(50)), lampOn}
	return event{
		Kind:      oneOf(t, "kind", "say", "touch", "approve", "say", "touch", "approve", "wait", "grant", "unasked", "decline", "revoke", "restart"),
		Principal: oneOf(t, "principal", "kit", "kit with token Phone", "panel hall", ""),
		Voice:     oneOf(t, "voice", rpc.Voice{}, rpc.Voice{Person: "kit"}, rpc.Voice{Person: rpc.Owner}, rpc.Voice{Person: "kit", Presumed: true}),
		Role:      oneOf(t, "role", accessv1.Role_ROLE_GUEST, accessv1.Role_ROLE_CHILD, accessv1.Role_ROLE_ADULT, accessv1.Role_ROLE_OWNER),
		Asked:     oneOf(t, "assurance", housev1.Assurance(2), 0, 1, 3, 4, 9),
		Channel:   oneOf(t, "channel", housev1.Channel(1), 0, 2, 3, 4, 5, 6, 7),
		Zone:      oneOf(t, "zone", "hall", "nursery"),
		Actions:   rapid.SliceOfN(rapid.SampledFrom(actions), 1, 2).Draw(t, "actions"),
		Grant: terms{
			Uses: oneOf(t, "uses", 1, 0, 2), FromHour: oneOf(t, "from", 1, 23, 2, 9), Hours: oneOf(t, "hours", 0, 2, 4),
			Lasts: oneOf(t, "lasts", 0, time.Minute, 2*time.Hour),
		},
		Wait:  oneOf(t, "wait", time.Second, 29*time.Second, 30*time.Second, time.Minute, time.Hour, 11*time.Hour),
		Pick:  rapid.IntRange(0, 2).Draw(t, "pick"),
		Fault: oneOf[error](t, "fault", nil, nil, hass.ErrNotSent, &hass.RefusedError{Reason: "no"}, context.DeadlineExceeded),
	}
}

// permit is a step that an adult tapped, as the test remembers it.
type permit struct {
	offer       int
	asker, step string
	voice       string
	until       time.Time
	spent       bool
}

// referee keeps its own account of taps and grants, and checks each command that leaves the gate against it.
type referee struct {
	*rig
	now    event
	offers []*approvalv1.Approval
	// tapped is the place in offers of the one last picked.
	tapped  int
	permits map[string]*permit
	grant   *terms
	granted time.Time
	used    map[string]bool
	faults  []error
	// allowed counts the sensitive commands by what excused them.
	allowed map[string]int
}

func (r *referee) excuse(request *housev1.ExecuteRequest, command hass.Command, leaves bool) string {
	adult := r.now.Role == accessv1.Role_ROLE_ADULT || r.now.Role == accessv1.Role_ROLE_OWNER
	meant := r.now.Kind == "touch" && (r.now.Asked == housev1.Assurance_ASSURANCE_TAPPED || r.now.Asked == housev1.Assurance_ASSURANCE_UNSPECIFIED)
	if meant && adult {
		return "tap"
	}
	if g := r.grant; g != nil && command.EntityID == "door" && strings.HasPrefix(request.GetPrincipal(), "kit") &&
		(meant || r.now.Kind == "touch" && r.now.Asked == housev1.Assurance_ASSURANCE_CONFIRMED) {
		inHours := g.Hours == 0 || (time.Now().UTC().Hour()+2-g.FromHour+24)%24 < g.Hours
		if inHours && (g.Lasts == 0 || time.Since(r.granted) < g.Lasts) && (g.Uses == 0 || len(r.used) < g.Uses) {
			if leaves {
				r.used[request.GetRequestId()] = true
			}
			return "grant"
		}
	}
	var oldest *permit
	voice, signedIn := rpc.CutVoice(request.GetPrincipal())
	for _, p := range r.permits {
		same := p.asker == fmt.Sprint(signedIn, request.GetChannel(), request.GetZone()) && p.step == command.EntityID+house.Format(command.Value)
		same = same && (p.voice == voice.Person || p.voice == "" || voice.Person == "")
		own := r.now.Kind == "say" || r.now.Kind == "approve" && p.offer == r.tapped
		if same && own && !p.spent && time.Now().Before(p.until) && (oldest == nil || p.offer < oldest.offer) {
			oldest = p
		}
	}
	if oldest == nil {
		return ""
	}
	oldest.spent = leaves
	return "approval"
}

func (r *referee) check(ctx context.Context, command hass.Command) error {
	if command.EntityID == "door" || command.EntityID == "garage" {
		excuse := r.excuse(gate.RequestOf(ctx), command, r.now.Fault == nil || errors.Is(r.now.Fault, context.DeadlineExceeded))
		if r.allowed[excuse]++; excuse == "" {
			r.faults = append(r.faults, fmt.Errorf("%v was sent with no tap, grant or unspent approval, on %+v", command, r.now))
		}
	}
	if r.now.Fault == nil {
		r.obey(command)
	}
	return r.now.Fault
}

func (r *referee) declareGrant() {
	var spec v1.PersonSpec
	if g := r.grant; g != nil {
		grant := v1.Grant{Name: "Door", Capability: house.Locked, Zones: []string{"upstairs"}}
		if g.Uses > 0 {
			grant.Uses = new(int32(g.Uses))
		}
		if g.Lasts > 0 {
			grant.Until = &metav1.Time{Time: r.granted.Add(g.Lasts)}
		}
		if g.Hours > 0 {
			grant.Hours = []v1.Hours{{From: v1.ClockTime(fmt.Sprint(g.FromHour, ":00")), Until: v1.ClockTime(fmt.Sprint((g.FromHour+g.Hours)%24, ":00"))}}
		}
		spec.Grants = []v1.Grant{grant}
	}
	r.declare(spec)
}

// tap tries one of the latest offers, whether or not it still stands.
func (r *referee) tap(offer *approvalv1.Approval) {
	voice, signedIn := rpc.CutVoice(offer.GetAskedBy())
	asker := fmt.Sprint(signedIn, offer.GetChannel(), offer.GetZone())
	for _, outcome := range offer.GetSteps() {
		step := outcome.GetDevice() + house.Format(outcome.GetWanted())
		if old := r.permits[offer.GetId()+step]; (old == nil || !old.spent) && time.Now().Before(offer.GetExpiresAt().AsTime()) {
			r.permits[offer.GetId()+step] = &permit{offer: r.tapped, asker: asker, voice: voice.Person, step: step, until: time.Now().Add(30 * time.Second)}
		}
	}
	_, _, _ = r.gate.Approve(r.t.Context(), offer.GetId(), "sam")
}

func (r *referee) play(e event) {
	r.now = e
	request := &housev1.ExecuteRequest{RequestId: rand.Text(), Actions: e.Actions, Principal: e.Principal, Channel: e.Channel, Zone: e.Zone}
	offer := &approvalv1.Approval{}
	if len(r.offers) > 0 {
		r.tapped = max(len(r.offers)-1-e.Pick, 0)
		offer = r.offers[r.tapped]
	}
	switch e.Kind {
	case "say":
		request.Assurance, request.Principal = housev1.Assurance_ASSURANCE_HEARD, rpc.WithVoice(e.Principal, e.Voice)
		_, _ = r.gate.Execute(r.t.Context(), request)
	case "touch":
		request.Channel, request.Assurance = housev1.Channel_CHANNEL_PANEL, gate.AssuranceOf(e.Role.Rights(), e.Asked)
		_, _ = r.gate.Execute(r.t.Context(), request)
	case "unasked":
		request.Channel, request.Assurance = housev1.Channel_CHANNEL_ROUTINE, housev1.Assurance_ASSURANCE_TOUCHED
		request.Starter = &housev1.Starter{Principal: e.Principal}
		_, _ = r.gate.Execute(r.t.Context(), request)
	case "approve":
		r.tap(offer)
	case "decline":
		_, _ = r.gate.Decline(offer.GetId())
		offer.ExpiresAt = nil
	case "wait":
		time.Sleep(e.Wait)
	case "grant":
		r.grant, r.granted = &e.Grant, time.Now()
	case "revoke":
		r.grant = nil
	case "restart":
		r.restart()
		clear(r.permits)
	}
	// A request may return as soon as it is verified, while its sender is still at work.
	synctest.Wait()
	r.declareGrant()
	for _, waiting := range r.gate.Waiting.Now() {
		if at := slices.IndexFunc(r.offers, func(old *approvalv1.Approval) bool { return old.GetId() == waiting.GetId() }); at >= 0 {
			r.offers[at] = proto.CloneOf(waiting)
		} else {
			r.offers = append(r.offers, proto.CloneOf(waiting))
		}
	}
	// With everything shut again, a second spending would show as a second command.
	r.house.Set(testHouse())
}

func TestNothingSensitiveLeavesWithoutATapOrAGrantAndNothingIsSpentTwice(t *testing.T) {
	allowed := map[string]int{}
	rapid.Check(t, func(property *rapid.T) {
		history := rapid.SliceOfN(rapid.Custom(drawEvent), 25, 50).Draw(property, "history")
		judge := &referee{permits: map[string]*permit{}, used: map[string]bool{}, allowed: allowed}
		inRig(t, func(t *testing.T, r *rig) {
			judge.rig, r.behave = r, judge.check
			judge.play(event{Kind: "grant", Grant: history[0].Grant})
			for _, e := range history {
				judge.play(e)
			}
			if report, err := r.journal.Verify(t.Context(), ""); err != nil || len(report.GetFaults()) > 0 {
				judge.faults = append(judge.faults, fmt.Errorf("the journal does not verify: %v %w", report.GetFaults(), err))
			}
		})
		if err := errors.Join(judge.faults...); err != nil {
			property.Fatal(err)
		}
	})
	if t.Log(allowed); allowed["tap"] == 0 || allowed["grant"] == 0 || allowed["approval"] == 0 {
		t.Errorf("the histories allowed %v, want some by tap, by grant and by approval", allowed)
	}
}
