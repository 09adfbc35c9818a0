package dialogue

import (
	"cmp"
	"context"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/turn/parse"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// clockLayout is how home takes a reading of the household's clock.
const clockLayout = "2006-01-02T15:04:05"

var reminderOperations = map[plan.Op]reminderv1.Operation{
	plan.OpComplete: reminderv1.Operation_OPERATION_COMPLETE, plan.OpSnooze: reminderv1.Operation_OPERATION_SNOOZE,
	plan.OpCancel: reminderv1.Operation_OPERATION_DELETE, plan.OpCancelAll: reminderv1.Operation_OPERATION_DELETE,
}

func selectorOf(r *plan.Reminder) *reminderv1.Selector {
	if r.ID != "" {
		return &reminderv1.Selector{Id: r.ID}
	}
	return &reminderv1.Selector{Text: r.Text, JustSounded: r.Text == "" && (r.Op == plan.OpComplete || r.Op == plan.OpSnooze)}
}

func (e *errand) reminder(ctx context.Context, step plan.Step) {
	e.next.Memory = parse.Memory{}
	switch r := step.Reminder; {
	case r.Op == plan.OpStart:
		e.newReminder(ctx, step)
	case r.Op == plan.OpCancelAll && !offersReminders(e.conversation.Ask):
		e.offerToCancelReminders(ctx, step)
	default:
		e.changeReminders(ctx, r)
	}
}

func (e *errand) newReminder(ctx context.Context, step plan.Step) {
	r := step.Reminder
	request := &reminderv1.CreateReminderRequest{RequestId: e.requestID(), Text: r.Text, Zone: cmp.Or(r.Zone, e.utterance.Zone), Rule: r.Rule}
	if r.Length > 0 {
		request.At = timestamppb.New(e.utterance.Now.Add(r.Length).Round(time.Second))
	} else {
		request.Start = r.Start.Format(clockLayout)
	}
	response, err := e.reminders.CreateReminder(ctx, request)
	if e.failed(err) {
		return
	}
	made := response.GetReminder()
	e.next.Reminder, e.next.Words = made.GetId(), step.Words
	e.undo.later(func(ctx context.Context, e *errand) string {
		return e.reverseReminder(ctx, reminderv1.Operation_OPERATION_DELETE, made.GetId(), "reminder.cancel")
	})
	e.tell(e.write.Reminding(made, r))
}

func offersReminders(ask *plan.Ask) bool {
	return ask != nil && len(ask.Offer) > 0 && ask.Offer[0].Reminder != nil
}

// offerToCancelReminders asks first, since a year's reminders could go with one misheard sentence.
func (e *errand) offerToCancelReminders(ctx context.Context, step plan.Step) {
	switch response, err := e.reminders.ListReminders(ctx, &reminderv1.ListRemindersRequest{}); {
	case e.failed(err):
	case len(response.GetReminders()) == 0:
		e.tell(e.write.Say("reminders.none"))
	default:
		e.asks(&plan.Ask{For: plan.MissingConsent, Offer: []plan.Step{step}}, e.write.OfferCancelReminders(response.GetReminders()))
	}
}

func (e *errand) changeReminders(ctx context.Context, r *plan.Reminder) {
	request := &reminderv1.ChangeRemindersRequest{
		RequestId: e.requestID(), Operation: reminderOperations[r.Op], Selector: selectorOf(r), All: r.Op == plan.OpCancelAll, SpeakerZone: e.utterance.Zone,
	}
	if r.Length > 0 {
		length, ok := e.snoozeLength(ctx, r)
		if !ok {
			return
		}
		request.Snooze = durationpb.New(length)
	}
	response, err := e.reminders.ChangeReminders(ctx, request)
	e.next.foreign = true
	switch changed := response.GetChanged(); {
	case e.failed(err):
	case len(response.GetCandidates()) > 0:
		ask := &plan.Ask{For: plan.MissingReminder}
		for _, candidate := range response.GetCandidates() {
			ask.Reminders = append(ask.Reminders, plan.Reminder{Op: r.Op, ID: candidate.GetId(), Text: candidate.GetText(), Length: r.Length, Until: r.Until})
		}
		e.asks(ask, e.write.WhichReminder(response.GetCandidates()))
	case len(changed) == 0:
		e.tell(e.write.NoReminder(request.GetSelector()))
	default:
		e.noteReversal(r.Op, changed)
		e.tell(e.write.ChangedReminders(r.Op, changed)...)
	}
}

// snoozeLength allows for home's counting from a reminder's own time, while that is still ahead.
func (e *errand) snoozeLength(ctx context.Context, r *plan.Reminder) (length time.Duration, ok bool) {
	if !r.Until {
		return r.Length, true
	}
	found, err := e.remindersIn(ctx, plan.Span{}, selectorOf(r))
	if e.failed(err) {
		return 0, false
	}
	if len(found) != 1 || found[0].GetState() != reminderv1.State_STATE_WAITING {
		return r.Length, true
	}
	if length = e.utterance.Now.Add(r.Length).Sub(found[0].GetAt().AsTime()).Truncate(time.Second); length <= 0 {
		e.tell(e.write.NotDue(found[0]))
	}
	return length, length > 0
}

func (e *errand) noteReversal(op plan.Op, changed []*reminderv1.Reminder) {
	switch op {
	case plan.OpSnooze:
		e.undo.lasting = true
	case plan.OpComplete:
		e.undo.later(func(ctx context.Context, e *errand) string {
			return e.reverseReminder(ctx, reminderv1.Operation_OPERATION_REOPEN, changed[0].GetId(), "reminder.reopen")
		})
	default:
		e.undo.later(func(ctx context.Context, e *errand) string { return e.restoreReminders(ctx, changed) })
	}
}

func (e *errand) reverseReminder(ctx context.Context, operation reminderv1.Operation, id, key string) string {
	response, err := e.reminders.ChangeReminders(ctx, &reminderv1.ChangeRemindersRequest{
		RequestId: e.requestID(), Operation: operation, Selector: &reminderv1.Selector{Id: id},
	})
	if e.failed(err) || len(response.GetChanged()) == 0 {
		return ""
	}
	e.next.foreign, e.next.Reminder = true, ""
	return e.write.Say(key, e.write.ReminderText(response.GetChanged()[0]))
}

// restoreReminders makes deleted reminders again. One that was due sounds once more.
func (e *errand) restoreReminders(ctx context.Context, deleted []*reminderv1.Reminder) string {
	var restored []*reminderv1.Reminder
	for _, old := range deleted {
		request := &reminderv1.CreateReminderRequest{
			RequestId: e.requestID(), Text: old.GetText(), Zone: old.GetZone(), Start: old.GetStart(), Rule: old.GetRule(), Notes: old.GetNotes(),
		}
		if old.GetRule() == "" {
			request.Start, request.At = "", old.GetAt()
			if soon := e.utterance.Now.Add(time.Minute); old.GetAt().AsTime().Before(soon) {
				request.At = timestamppb.New(soon)
			}
		}
		if response, err := e.reminders.CreateReminder(ctx, request); !e.failed(err) {
			restored = append(restored, response.GetReminder())
		}
	}
	e.next.foreign = true
	return e.write.Restored(restored)
}

// remindersIn lists the reminders that have a time in the span, or all of them for no span.
func (e *errand) remindersIn(ctx context.Context, span plan.Span, selector *reminderv1.Selector) ([]*reminderv1.Reminder, error) {
	if !span.IsZero() {
		selector.From, selector.Until = timestamppb.New(span.From), timestamppb.New(span.Until)
	}
	response, err := e.reminders.ListReminders(ctx, &reminderv1.ListRemindersRequest{Selector: selector, SpeakerZone: e.utterance.Zone})
	return response.GetReminders(), err
}

func (e *errand) reportReminders(ctx context.Context, report *plan.Report) ([]string, error) {
	found, err := e.remindersIn(ctx, report.Span, &reminderv1.Selector{Due: report.Topic == plan.Due})
	if err != nil {
		return nil, err
	}
	e.next.foreign = true
	return e.write.Reminders(report, found), nil
}
