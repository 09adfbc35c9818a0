package dialogue

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"slices"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/model"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
	"nova.home.arpa/nova/workloads/turn/reply"
)

// maxExplained is how many devices one "why" is answered for.
const maxExplained = 2

// errand is one plan being carried out.
type errand struct {
	*Dialogue
	Context
	Result
	write reply.Writer
	// next is the conversation after this turn, and undo what takes this turn back.
	next conversation
	undo reversal
	// calls counts the requests to home, so that each has an id of its own.
	calls int
	// consulted is the answer to the plan's one question, where it has been fetched already.
	consulted []string
	// unknown says that a question which may have been for the calendar found nothing there.
	unknown bool
	// named is the name that the turn taught.
	named plan.Answer
}

func (d *Dialogue) newErrand(c Context) *errand {
	e := &errand{
		Dialogue: d, Context: c, Result: Result{Ending: turnv1.Ending_ENDING_ANSWERED},
		write: reply.Writer{Lang: d.lang, House: c.view, Now: c.utterance.Now}, next: c.conversation,
	}
	e.next.Ask, e.next.foreign, e.next.remembered, e.next.onlyFor = nil, false, false, ""
	return e
}

// Carry does what the plan says, with at most one call to the gate, and remembers the turn.
func (d *Dialogue) Carry(ctx context.Context, c Context, p plan.Plan) Result {
	e := d.newErrand(c)
	p, e.answer = e.rather(ctx, p), p.Answer
	e.utterance.Principal = c.utterance.principalFor(ctx, p)
	if p.Undo && len(p.Steps) > 0 && e.conversation.idle {
		e.conversation.undo = reversal{}
	}
	switch {
	case e.lookUpUnanswered(ctx, &p):
	case p.Outside && p.Understood():
		e.performHeld(ctx, p)
	case !p.Understood():
		e.Ending = turnv1.Ending_ENDING_NOT_UNDERSTOOD
		e.tell(e.write.Say(map[bool]string{true: "not_understood", false: "not_understood.no_model"}[model.Available(c.settings)]))
	case p.Ask != nil:
		e.asks(p.Ask, e.write.Ask(p.Ask))
	case p.Problem != nil:
		e.refuses(p.Problem)
	default:
		e.perform(ctx, p)
	}
	if !e.undo.empty() || p.Undo && e.Ending != turnv1.Ending_ENDING_FAILED {
		e.next.undo, e.next.idle = e.undo, false
	} else if slices.ContainsFunc(p.Steps, plan.Step.Changes) {
		e.next.idle = true
	}
	e.looksBack(ctx, p)
	e.Private = e.next.onlyFor != "" || e.next.remembered
	if e.Sample {
		// The history goes to the language model, which may be outside the house.
		c.utterance.Text = unquoted
	}
	d.conversations.remember(c.utterance, e.next)
	return e.Result
}

func (e *errand) tell(sentences ...string) { e.sentences = append(e.sentences, sentences...) }

func (e *errand) asks(ask *plan.Ask, question string) {
	e.Ending, e.next.Ask = turnv1.Ending_ENDING_ASKED, ask
	e.tell(question)
}

func (e *errand) refuses(problem *plan.Problem) {
	switch {
	case problem.Kind == plan.ModelFailed:
		e.Ending = turnv1.Ending_ENDING_FAILED
	case !e.view.Link().GetUp() && !slices.ContainsFunc(e.view.Devices(), notAdapted) && (len(e.view.Devices()) == 0 || problem.Kind == plan.NoSuchDevice || problem.Kind == plan.NoneOfSort):
		// None of Home Assistant's devices is known yet, so "no such device" would mislead.
		e.fails("link.down")
		return
	}
	e.tell(e.write.Problem(problem))
}

func notAdapted(device *housev1.Device) bool { return !house.IsAdapted(device) }

func (e *errand) fails(key string) {
	e.Ending = turnv1.Ending_ENDING_FAILED
	e.tell(e.write.Say(key))
}

// failed reports whether a call to home failed, and if so says how.
func (e *errand) failed(err error) bool {
	switch code := status.Code(err); code {
	case codes.OK:
		return false
	case codes.Canceled:
	case codes.InvalidArgument, codes.ResourceExhausted, codes.FailedPrecondition, codes.NotFound:
		e.tell(e.write.Say("refused", status.Convert(err).Message()))
	default:
		slog.Warn("home did not answer", "turn", e.utterance.TurnID, "code", code)
		e.fails("home.down")
	}
	return true
}

// requestID names the next request to home, alike each time that the turn is tried.
func (e *errand) requestID() string {
	e.calls++
	if e.utterance.RequestID == "" {
		return ""
	}
	return fmt.Sprintf("%s/%d", e.utterance.RequestID, e.calls)
}

func (e *errand) perform(ctx context.Context, p plan.Plan) {
	outcomes := e.execute(ctx, p)
	for i, step := range p.Steps {
		switch {
		case len(step.Actions) > 0 && step.After > 0:
			e.postpone(ctx, step)
		case len(step.Actions) > 0:
			e.report(ctx, step, outcomes[i])
		case step.Timer != nil:
			e.timer(ctx, step)
		case step.Alarm != nil:
			e.alarm(ctx, step)
		case step.Reminder != nil:
			e.reminder(ctx, step)
		case step.Routine != nil:
			e.routine(ctx, step.Routine)
		case step.Climate != nil:
			e.climate(ctx, step.Climate)
		case step.Alert != nil:
			e.alert(ctx, step.Alert)
		case step.Mute != nil:
			e.mute(ctx, step.Mute)
		case step.Speaker != nil:
			e.speaker(ctx, *step.Speaker)
		case step.Memory != nil:
			e.memory(ctx, *step.Memory)
		case step.Report != nil:
			e.answerReport(ctx, step.Report)
		case step.Task != nil:
			e.task(ctx, step.Task)
		case step.Lookup != "":
			e.lookUp(ctx, step.Lookup)
		case step.Message != nil:
			e.announce(ctx, step.Message)
		case step.Query != nil:
			e.query(ctx, step.Query)
		default:
			e.social(ctx, step.Social)
		}
		if devices := step.Devices(); len(devices) > 0 {
			e.next.Memory = parse.Memory{Words: step.Words, Devices: e.meant(step), Zone: cmp.Or(step.Zone, e.view.Device(devices[0]).GetZone())}
		}
	}
	if p.Withheld != "" && (len(p.Steps) == 0 || !e.write.Expected(p.Withheld)) {
		e.tell(e.write.Withheld(p.Withheld))
	}
	e.sentences = slices.Compact(e.sentences)
}

// meant lists the devices that "them" means after a step: after "which lights are on", those that are.
func (e *errand) meant(step plan.Step) []string {
	if q := step.Query; q != nil && (q.Kind == plan.AskWhich || q.Kind == plan.AskCount || q.Kind == plan.AskAny) {
		step.Query = &plan.Query{Readings: slices.DeleteFunc(slices.Clone(q.Readings), func(r plan.Reading) bool {
			passes, known := r.Passes(e.view)
			return known && !passes
		})}
	}
	return step.Devices()
}

func (e *errand) social(ctx context.Context, social plan.Social) {
	if whose := e.conversation.onlyFor; social == plan.Repeat && whose != "" && (whose != e.utterance.asker(ctx) || e.conversation.remembered && whose != e.utterance.namer()) {
		e.tell(e.write.Say("social.repeat.private"))
		return
	}
	if social == plan.Repeat && e.conversation.reply != "" {
		e.tell(e.conversation.reply)
		e.next.foreign, e.next.remembered, e.next.onlyFor = e.conversation.foreign, e.conversation.remembered, e.conversation.onlyFor
		if e.next.Ask = e.conversation.Ask; e.next.Ask != nil {
			e.Ending = turnv1.Ending_ENDING_ASKED
		}
		return
	}
	if social == plan.Hush {
		e.Ending = turnv1.Ending_ENDING_CANCELLED
	}
	e.tell(e.write.Say("social."+string(social), cmp.Or(e.settings.GetProfile().GetAssistantName(), "Nova")))
}

func (e *errand) announce(ctx context.Context, message *plan.Message) {
	zones := message.Zones
	if len(zones) == 0 {
		zones = []string{""}
	}
	for _, zone := range zones {
		_, err := e.announcements.Announce(ctx, &announcementv1.AnnounceRequest{RequestId: e.requestID(), Zone: zone, Text: message.Text})
		if e.failed(err) {
			return
		}
	}
	e.tell(e.write.Sent(message.Zones))
}

// asksHome reports whether the answer takes more than the house's state.
func asksHome(q *plan.Query) bool { return q.Kind == plan.AskItems || q.Kind == plan.AskWhy }

func (e *errand) query(ctx context.Context, q *plan.Query) {
	switch {
	case !asksHome(q):
		e.tell(e.write.Answer(q)...)
	case !e.view.Link().GetUp():
		e.fails("link.silent")
	case q.Kind == plan.AskItems:
		if open, err := e.openItems(ctx, q.Readings[0].Device); !e.failed(err) {
			e.next.foreign = true
			e.tell(e.write.Items(q, open))
		}
	default:
		for _, reading := range q.Readings[:min(len(q.Readings), maxExplained)] {
			response, err := e.gate.ListChanges(ctx, &housev1.ListChangesRequest{Device: reading.Device})
			if e.failed(err) {
				return
			}
			e.tell(e.write.Why(reading, slices.DeleteFunc(response.GetChanges(), func(c *housev1.Change) bool { return c.GetPrincipal() == house.DuckingPrincipal }))...)
		}
	}
}
