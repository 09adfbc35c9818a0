package reminder

import (
	"context"
	"time"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

// AddSamples gives the demo house some reminders once it is connected, unless it has any. None sounds
// in the first two hours.
func (s *Service) AddSamples(ctx context.Context) error {
	for current := range s.deps.House.All(ctx) {
		if current != nil && current.Link().GetUp() {
			break
		}
	}
	if ctx.Err() != nil || len(s.entries.Now()) > 0 {
		return nil //nolint:nilerr // Stopping is no failure.
	}
	now := s.now()
	in := func(days int, clock string) string { return now.AddDate(0, 0, days).Format("2006-01-02T") + clock }
	for _, sample := range []*reminderv1.CreateReminderRequest{
		{Text: "Collect the parcel", Start: now.Add(3 * time.Hour).Format("2006-01-02T15:00")},
		{Text: "Put the recycling out", Zone: "kitchen", Start: in(2, "19:00"), Rule: "FREQ=WEEKLY;BYDAY=TU"},
		{Text: "Water the tomatoes", Zone: "garden", Start: in(1, "18:00"), Rule: "FREQ=DAILY;INTERVAL=3"},
		{Text: "Test the smoke alarms", Start: in(2, "10:00"), Rule: "FREQ=MONTHLY;BYDAY=1SA", Notes: "Spare batteries are in the hall drawer."},
		{Text: "Renew the car insurance", Start: in(19, "09:00"), Rule: "FREQ=YEARLY"},
	} {
		if s.layout().Zone(sample.GetZone()) == nil {
			sample.Zone = ""
		}
		if _, err := s.CreateReminder(ctx, sample); err != nil {
			return err
		}
	}
	return nil
}
