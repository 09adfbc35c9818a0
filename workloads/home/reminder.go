package home

import (
	"context"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/reminder"
)

func (h *Home) wireReminder(ctx context.Context, options Options) error {
	reminders, err := reminder.New(ctx, h.db, reminder.Deps{
		Announcer: h.announcements, Send: h.send, House: &h.state.House, Location: h.location,
		Settings: func() v1.ReminderSettings {
			if compiled := h.state.Compiled.Now(); compiled != nil && compiled.Spec.Household.Spec.Reminders != nil {
				return *compiled.Spec.Household.Spec.Reminders
			}
			return v1.ReminderSettings{}
		},
	})
	if err != nil {
		return err
	}
	h.serve(reminders, reminder.Callers)
	h.due = append(h.due, reminders)
	h.loops = append(h.loops, func(ctx context.Context) error {
		// Nothing may come due before the household's time zone is known.
		for range h.state.Compiled.All(ctx) {
			return reminders.Run(ctx)
		}
		return nil
	})
	if options.Demo {
		h.loops = append(h.loops, reminders.AddSamples)
	}
	return nil
}
