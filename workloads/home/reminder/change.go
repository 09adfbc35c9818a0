package reminder

import (
	"cmp"
	"context"
	"errors"
	"time"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

const (
	defaultSnoozeMinutes = 10
	maxSnooze            = 30 * 24 * time.Hour
)

// ChangeReminders completes, snoozes, deletes or reopens reminders.
func (s *Service) ChangeReminders(ctx context.Context, request *reminderv1.ChangeRemindersRequest) (*reminderv1.ChangeRemindersResponse, error) {
	operation := request.GetOperation()
	if operation < reminderv1.Operation_OPERATION_COMPLETE || operation > reminderv1.Operation_OPERATION_REOPEN {
		return nil, refusal(errors.New("say whether to complete, snooze or delete the reminder"))
	}
	length := time.Duration(cmp.Or(s.deps.Settings().SnoozeMinutes, defaultSnoozeMinutes)) * time.Minute
	if request.GetSnooze() != nil {
		length = request.GetSnooze().AsDuration()
	}
	if length < time.Second || length > maxSnooze {
		return nil, refusal(errors.New("a snooze can last from one second to 30 days"))
	}
	response := &reminderv1.ChangeRemindersResponse{}
	return response, s.write(ctx, func(ctx context.Context, b *book) error {
		return receipts.Once(ctx, b.tx, request, response, b.now, func() error {
			meant := s.meantBy(request, b.entries, b.now)
			if len(meant) > 1 && !request.GetAll() {
				response.Candidates = listed(meant, request.GetSelector(), b.now)
				return nil
			}
			for _, e := range meant {
				if err := b.apply(ctx, &e, operation, length); err != nil {
					return err
				}
				response.Changed = append(response.Changed, e.message(b.now))
			}
			return nil
		})
	})
}

func (b *book) apply(ctx context.Context, e *entry, operation reminderv1.Operation, snooze time.Duration) error {
	switch operation {
	case reminderv1.Operation_OPERATION_COMPLETE:
		e.complete(b.now)
	case reminderv1.Operation_OPERATION_SNOOZE:
		e.snooze(snooze, b.now)
	case reminderv1.Operation_OPERATION_REOPEN:
		e.progress, e.Undo = *e.Undo, nil
	default:
		return b.remove(ctx, *e)
	}
	return b.put(ctx, *e)
}

// meantBy narrows the matches by what the speaker left unsaid.
func (s *Service) meantBy(request *reminderv1.ChangeRemindersRequest, entries []entry, now time.Time) []entry {
	operation, selector, here := request.GetOperation(), request.GetSelector(), request.GetSpeakerZone()
	deleting := operation == reminderv1.Operation_OPERATION_DELETE
	entries = keep(entries, func(e entry) bool {
		if operation == reminderv1.Operation_OPERATION_REOPEN {
			return e.Undo != nil
		}
		return !e.done() || deleting && selector.GetId() != ""
	})
	entries = matching(entries, selector, here, s.layout(), now)
	if request.GetAll() {
		return entries
	}
	if deleting {
		// A deletion cannot be taken back, so the speaker's room alone is too weak a clue.
		return entries
	}
	entries = prefer(prefer(entries, entry.open), entry.due)
	return prefer(entries, func(e entry) bool { return here != "" && (e.Zone == "" || s.layout().Within(here, e.Zone)) })
}
