package gate

import (
	"context"
	"crypto/rand"
	"slices"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/timestamppb"

	approvalv1 "nova.home.arpa/nova/api/proto/nova/approval/v1"
	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/internal/telemetry"
)

const (
	// taskWindow is how long a tap holds for the steps that could not go ahead with it.
	taskWindow = 30 * time.Second
	// maxApprovals wait at once; the oldest is dropped.
	maxApprovals = 16
)

var errNotWaiting = status.Error(codes.NotFound, "that no longer waits for approval: it was answered, or its time ran out")

// approval is the sensitive part of a request in words. Only memory holds it, so a restart ends it.
// The gate's mu guards it.
type approval struct {
	id      string
	request *housev1.ExecuteRequest
	// steps are those not yet spent. One that is being sent is taken out, and put back if it never left.
	steps   []*housev1.Outcome
	expires time.Time
	// by is the adult who tapped, and is empty until one has.
	by string
	// sending counts the requests that are acting on it.
	sending int
	// ended says that an event has told what became of it.
	ended bool
}

func sameStep(a, b *housev1.Outcome) bool {
	return settingOf(a) == settingOf(b) && proto.Equal(a.GetWanted(), b.GetWanted())
}

func (a *approval) find(outcome *housev1.Outcome) int {
	return slices.IndexFunc(a.steps, func(step *housev1.Outcome) bool { return sameStep(step, outcome) })
}

// own keeps the outcomes that are its steps, and those that name what a scene among them cannot reach.
func (a *approval) own(outcomes []*housev1.Outcome) (kept []*housev1.Outcome) {
	for _, outcome := range outcomes {
		lostMember := len(kept) > 0 && outcome.GetVerdict() == housev1.Verdict_VERDICT_UNREACHABLE &&
			outcome.GetCapability() == house.Activate && outcome.GetAction() == kept[len(kept)-1].GetAction()
		if lostMember || a.find(outcome) >= 0 {
			kept = append(kept, outcome)
		}
	}
	return kept
}

// askedBy reports whether a request comes in the same way, from the same room and person. A voice is not
// recognised each time, so only two that were, and differ, count as two people.
func (a *approval) askedBy(request *housev1.ExecuteRequest) bool {
	first, firstSignedIn := rpc.CutVoice(a.request.GetPrincipal())
	voice, signedIn := rpc.CutVoice(request.GetPrincipal())
	return a.request.GetChannel() == request.GetChannel() && a.request.GetZone() == request.GetZone() && firstSignedIn == signedIn &&
		(first.Person == voice.Person || first.Person == "" || voice.Person == "")
}

// covering finds the approval that an adult gave for exactly this. A tap uses only its own.
func (g *Gate) covering(request *housev1.ExecuteRequest, outcome *housev1.Outcome, tapped *approval, at time.Time) *approval {
	for _, a := range g.approvals {
		if (tapped == nil || a == tapped) && a.by != "" && at.Before(a.expires) && a.askedBy(request) && a.find(outcome) >= 0 {
			return a
		}
	}
	return nil
}

// take removes the steps that the outcomes use from their approvals. Once those have their
// verdicts, giveBack returns the steps that did not go ahead. Both need mu.
func (g *Gate) take(request *housev1.ExecuteRequest, outcomes []*housev1.Outcome, tapped *approval, at time.Time) (giveBack func()) {
	type loan struct {
		from          *approval
		step, outcome *housev1.Outcome
	}
	var loans []loan
	for _, outcome := range outcomes {
		if verdict := outcome.GetVerdict(); outcome.GetApprovedBy() == "" || verdict != pending && verdict != housev1.Verdict_VERDICT_ALREADY {
			continue
		}
		if a := g.covering(request, outcome, tapped, at); a != nil {
			i := a.find(outcome)
			loans = append(loans, loan{a, a.steps[i], outcome})
			a.steps, a.sending = slices.Delete(a.steps, i, i+1), a.sending+1
		}
	}
	return func() {
		for _, l := range loans {
			l.from.sending--
			if neverLeft(l.outcome) {
				l.from.steps = append(l.from.steps, l.step)
			}
		}
	}
}

// offer puts what was held back from words or an agent before the adults. It needs mu.
func (g *Gate) offer(request *housev1.ExecuteRequest, outcomes []*housev1.Outcome) {
	if !slices.Contains([]housev1.Channel{housev1.Channel_CHANNEL_VOICE, housev1.Channel_CHANNEL_CHAT, housev1.Channel_CHANNEL_AGENT}, request.GetChannel()) {
		return
	}
	var steps []*housev1.Outcome
	for _, outcome := range outcomes {
		if outcome.GetVerdict() == housev1.Verdict_VERDICT_NEEDS_APPROVAL {
			steps = append(steps, proto.CloneOf(outcome))
		}
	}
	if len(steps) == 0 {
		return
	}
	expires := time.Now().Add(house.TapWindow)
	for _, a := range g.approvals {
		// Asking twice must not pull the offer from under an adult who is entering a PIN.
		if a.by == "" && a.askedBy(request) && slices.EqualFunc(a.steps, steps, sameStep) {
			a.expires = expires
			return
		}
	}
	a := &approval{id: rand.Text(), request: proto.CloneOf(request), steps: steps, expires: expires}
	g.publish(eventv1.ApprovalRequested, &eventv1.Approval{
		Id: a.id, Principal: request.GetPrincipal(), Zone: request.GetZone(), Steps: steps, ExpiresAt: timestamppb.New(expires),
	})
	if g.approvals = append(g.approvals, a); len(g.approvals) > maxApprovals {
		telemetry.Approvals.Dropped(1)
		g.end(g.approvals[0], eventv1.ApprovalLapsed)
		g.approvals = g.approvals[1:]
	}
}

func (g *Gate) publish(eventType string, about *eventv1.Approval) {
	g.Publish(&eventv1.Event{Type: eventType, Data: &eventv1.Data{Of: &eventv1.Data_Approval{Approval: about}}})
}

// end publishes what became of an approval, the first time that it is called. It needs mu.
func (g *Gate) end(a *approval, eventType string) {
	if !a.ended {
		a.ended = true
		g.publish(eventType, &eventv1.Approval{Id: a.id, Principal: a.by, Zone: a.request.GetZone()})
	}
}

// overtaken reports whether a step has come about by another hand since it was asked for.
func overtaken(view *house.House, step *housev1.Outcome) bool {
	capability := house.Capability(view.Device(step.GetDevice()), step.GetCapability())
	usedAgain := capability.GetShape() == housev1.Shape_SHAPE_COMMAND && step.GetBefore() != nil && capability.GetValue() != nil
	return !proto.Equal(capability.GetValue(), step.GetBefore()) && (usedAgain || house.Holds(capability, step.GetWanted()))
}

// review drops what has expired or come about, and publishes the rest. It needs mu.
func (g *Gate) review() {
	view, now := g.house.Now(), time.Now()
	g.approvals = slices.DeleteFunc(g.approvals, func(a *approval) bool {
		a.steps = slices.DeleteFunc(a.steps, func(step *housev1.Outcome) bool { return overtaken(view, step) })
		over := a.sending == 0 && (len(a.steps) == 0 || !now.Before(a.expires))
		if over {
			g.end(a, eventv1.ApprovalLapsed)
		}
		return over
	})
	var waiting []*approvalv1.Approval
	for _, a := range g.approvals {
		if a.sending == 0 {
			waiting = append(waiting, &approvalv1.Approval{
				Id: a.id, Steps: slices.Clone(a.steps), Zone: a.request.GetZone(), Channel: a.request.GetChannel(),
				AskedBy: a.request.GetPrincipal(), ExpiresAt: timestamppb.New(a.expires),
			})
		}
	}
	if !slices.EqualFunc(waiting, g.Waiting.Now(), func(a, b *approvalv1.Approval) bool { return proto.Equal(a, b) }) {
		g.Waiting.Set(waiting)
	}
}

// waiting finds an approval that nobody is acting on. It needs mu.
func (g *Gate) waiting(id string) *approval {
	g.review()
	if at := slices.IndexFunc(g.approvals, func(a *approval) bool { return a.id == id && a.sending == 0 }); at >= 0 {
		return g.approvals[at]
	}
	return nil
}

// Approve is an adult's tap, whose right to give it is already established. The words are judged
// afresh, and only the approval's steps can come of them. It returns the request as it was asked.
func (g *Gate) Approve(ctx context.Context, id, adult string) (*housev1.ExecuteRequest, *housev1.ExecuteResponse, error) {
	g.mu.Lock()
	a := g.waiting(id)
	if a == nil {
		g.mu.Unlock()
		return nil, nil, errNotWaiting
	}
	a.by, a.expires, a.sending = adult, time.Now().Add(taskWindow), 1
	g.end(a, eventv1.ApprovalApproved)
	g.review()
	g.mu.Unlock()
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		a.sending--
		g.review()
	}()
	request := proto.CloneOf(a.request)
	request.RequestId, request.Deadline = "approval/"+rand.Text(), nil
	response, err := g.execute(ctx, request, a)
	return request, response, err
}

// Decline ends an approval, and returns the request that asked for it.
func (g *Gate) Decline(id string) (*housev1.ExecuteRequest, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	a := g.waiting(id)
	if a == nil {
		return nil, errNotWaiting
	}
	a.steps = nil
	g.end(a, eventv1.ApprovalDeclined)
	g.review()
	return a.request, nil
}

// KeepApprovals withdraws each from Waiting as it expires or comes about, until ctx ends.
func (g *Gate) KeepApprovals(ctx context.Context) error {
	for ctx.Err() == nil {
		_, moved := g.house.Get()
		g.mu.Lock()
		g.review()
		waiting, changed := g.Waiting.Get()
		g.mu.Unlock()
		var expired <-chan time.Time
		if len(waiting) == 0 {
			moved = nil
		} else {
			first := slices.MinFunc(waiting, func(a, b *approvalv1.Approval) int {
				return a.GetExpiresAt().AsTime().Compare(b.GetExpiresAt().AsTime())
			})
			expired = time.After(time.Until(first.GetExpiresAt().AsTime()))
		}
		select {
		case <-ctx.Done():
		case <-changed:
		case <-moved:
		case <-expired:
		}
	}
	return nil
}

// Purge ends the approvals that a person asked for or gave, which would put their name in the journal again.
func (g *Gate) Purge(_ context.Context, person string, _ []string) (count int, _ error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, a := range g.approvals {
		if rpc.Names(a.request.GetPrincipal(), person) || rpc.Names(a.by, person) {
			a.steps, count = nil, count+1
		}
	}
	g.review()
	return count, nil
}
