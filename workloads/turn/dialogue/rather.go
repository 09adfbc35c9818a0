package dialogue

import (
	"context"
	"slices"
	"time"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// justNow is how lately a reminder must have sounded to take a bare "snooze" from an alarm.
const justNow = 5 * time.Minute

// rather returns the plan's other meaning, if home has what that needs, and otherwise the plan.
func (e *errand) rather(ctx context.Context, p plan.Plan) plan.Plan {
	if p.Rather == nil || p.Withheld != "" {
		return p
	}
	step := *p.Rather
	if step.Report != nil {
		sentences, err := e.consult(ctx, step.Report)
		if err != nil {
			return p
		}
		e.consulted = sentences
	} else if !e.meansReminder(ctx, step.Reminder, p) {
		return p
	}
	return plan.Plan{Tier: plan.TierParser, Steps: []plan.Step{step}}
}

func (e *errand) meansReminder(ctx context.Context, r *plan.Reminder, otherwise plan.Plan) bool {
	response, _ := e.reminders.ListReminders(ctx, &reminderv1.ListRemindersRequest{Selector: selectorOf(r), SpeakerZone: e.utterance.Zone})
	found := response.GetReminders()
	switch {
	case len(found) == 0:
		return false
	case r.Text == "":
		return e.utterance.Now.Sub(found[0].GetAt().AsTime()) < justNow
	case slices.ContainsFunc(found, func(r *reminderv1.Reminder) bool { return r.GetState() != reminderv1.State_STATE_WAITING }):
		return true
	case len(otherwise.Steps) == 0 || len(otherwise.Steps[0].Actions) == 0:
		return otherwise.Understood()
	}
	// What is on a list and in a reminder for later is checked off the list.
	items, _ := e.openItems(ctx, otherwise.Steps[0].Actions[0].Device)
	return !slices.ContainsFunc(items, func(item string) bool { return e.lang.Mentions(item, r.Text) })
}

// unaccounted finds a meaning for words that the parser could only guess at, before any model is asked.
func (d *Dialogue) unaccounted(ctx context.Context, c Context, p plan.Plan) (plan.Plan, bool) {
	if p.Rather == nil {
		return p, false
	}
	p = d.newErrand(c).rather(ctx, p)
	return p, p.Rather == nil
}

// tentative reports whether the plan is a question that may be about something other than the calendar.
func tentative(p plan.Plan) bool {
	return len(p.Steps) == 1 && p.Steps[0].Report != nil && p.Steps[0].Report.Tentative
}

// knows reports whether home has an answer to the question.
func (d *Dialogue) knows(ctx context.Context, c Context, report *plan.Report) bool {
	_, err := d.newErrand(c).consult(ctx, report)
	return err == nil
}
