package reply

import (
	"slices"
	"strconv"
	"strings"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// quoted readies somebody's own words to stand inside a sentence.
func quoted(text string) string { return strings.TrimRight(strings.TrimSpace(text), ".!?") }

// ReminderText is what a reminder says, to stand inside a sentence.
func (Writer) ReminderText(r *reminderv1.Reminder) string { return quoted(r.GetText()) }

// Reminding confirms a new reminder in the times that home has for it, so that a mishearing shows.
func (w Writer) Reminding(r *reminderv1.Reminder, asked *plan.Reminder) string {
	at := r.GetAt().AsTime()
	when := w.Lang.Say("reminding.at", w.moment(at))
	switch {
	case r.GetRule() != "":
		when = w.Lang.Say("reminding.repeats", r.GetRepeats(), w.moment(at))
	case asked.Length > 0:
		when = w.Lang.Say("reminding.in", w.Duration(asked.Length))
	}
	if asked.Zone != "" {
		when = w.Lang.Say("in", when, w.zone(asked.Zone))
	}
	return w.Say("reminder.set", w.ReminderText(r), when)
}

// ChangedReminders confirms an operation on reminders, which are as they are now.
func (w Writer) ChangedReminders(op plan.Op, changed []*reminderv1.Reminder) []string {
	r := changed[0]
	text, at := w.ReminderText(r), r.GetAt().AsTime()
	switch {
	case len(changed) > 1:
		return []string{w.Say("reminder.cancel.several", strconv.Itoa(len(changed)))}
	case op == plan.OpSnooze:
		return []string{w.Say("reminder.snooze", text, w.soon(at))}
	case op != plan.OpComplete:
		return []string{w.Say("reminder.cancel", text)}
	case r.GetState() == reminderv1.State_STATE_WAITING:
		return []string{w.Say("reminder.complete", text), w.Say("reminding.next", w.moment(at))}
	}
	return []string{w.Say("reminder.complete", text)}
}

// NotDue says that a reminder cannot be put off to a time before its own.
func (w Writer) NotDue(r *reminderv1.Reminder) string {
	return w.Say("reminders.not_before", w.moment(r.GetAt().AsTime()))
}

// Restored confirms that cancelled reminders are back, if any are.
func (w Writer) Restored(reminders []*reminderv1.Reminder) string {
	switch len(reminders) {
	case 0:
		return ""
	case 1:
		return w.Say("reminder.restore", w.ReminderText(reminders[0]))
	}
	return w.Say("reminder.restore.several", strconv.Itoa(len(reminders)))
}

// NoReminder says that the selector matched nothing.
func (w Writer) NoReminder(selector *reminderv1.Selector) string {
	switch {
	case selector.GetJustSounded():
		return w.Say("reminders.none.sounded")
	case selector.GetText() != "" || selector.GetId() != "":
		return w.Say("reminders.no_match")
	}
	return w.Say("reminders.none")
}

// WhichReminder asks which of several is meant.
func (w Writer) WhichReminder(reminders []*reminderv1.Reminder) string {
	return w.Say("ask.choices", w.list(w.reminderItems(plan.Span{}, reminders), "or", plan.MaxChoices))
}

// OfferCancelReminders asks whether to cancel all of them.
func (w Writer) OfferCancelReminders(reminders []*reminderv1.Reminder) string {
	return w.Say("ask.cancel", w.count(len(reminders), "reminder"))
}

func (w Writer) reminderItems(span plan.Span, reminders []*reminderv1.Reminder) []string {
	items := make([]string, len(reminders))
	for i, r := range reminders {
		key := map[bool]string{true: "reminders.item.due", false: "reminders.item"}[r.GetState() == reminderv1.State_STATE_DUE && !r.GetAt().AsTime().After(w.Now)]
		items[i] = w.Lang.Say(key, w.ReminderText(r), w.within(span, r.GetAt().AsTime()))
	}
	return items
}

// Reminders reads reminders out, soonest first.
func (w Writer) Reminders(report *plan.Report, reminders []*reminderv1.Reminder) []string {
	span := report.Span
	if report.Subject != "" && len(reminders) > 0 {
		others := &plan.Report{Topic: report.Topic, Span: span}
		about := slices.DeleteFunc(slices.Clone(reminders), func(r *reminderv1.Reminder) bool { return !w.Lang.Mentions(r.GetText(), report.Subject) })
		if len(about) == 0 {
			// It may be there in other words.
			return append([]string{w.Say("reminders.no_match")}, w.Reminders(others, reminders)...)
		}
		return []string{w.Say("events.reminder", w.reminderItems(plan.Span{}, about)[0])}
	}
	if report.Topic == plan.NextReminder {
		reminders = slices.DeleteFunc(reminders, func(r *reminderv1.Reminder) bool { return r.GetState() == reminderv1.State_STATE_DUE })
	}
	items := w.reminderItems(span, reminders)
	switch {
	case len(items) == 0 && report.Topic == plan.Due:
		return []string{w.Say("reminders.none.due")}
	case len(items) == 0 && span.IsZero():
		return []string{w.Say("reminders.none")}
	case len(items) == 0:
		return []string{w.Say("reminders.none.in", w.span(span))}
	case report.Topic == plan.NextReminder:
		return []string{w.Say("reminders.next", items[0])}
	case span.IsZero():
		return []string{w.Say("reminders.all", w.count(len(items), "reminder"), w.list(items, "and", maxNames))}
	}
	return []string{w.Say("reminders.in", w.count(len(items), "reminder"), w.list(items, "and", maxNames), w.span(span))}
}
