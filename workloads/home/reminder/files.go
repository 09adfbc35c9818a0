package reminder

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/status"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/internal/sheet"
	"nova.home.arpa/nova/workloads/home/reminder/exchange"
)

const (
	// maxFile fits in a request of 1 MiB, as base64.
	maxFile     = 700 << 10
	maxRows     = 5000
	defaultTime = "09:00"
)

var (
	dateOrders = map[reminderv1.DateOrder]sheet.Order{
		reminderv1.DateOrder_DATE_ORDER_DAY_FIRST: sheet.DayFirst, reminderv1.DateOrder_DATE_ORDER_MONTH_FIRST: sheet.MonthFirst,
	}
	// errPreviewed rolls a preview back, so that it is the very import that it foretells.
	errPreviewed = errors.New("only a preview")
)

// ImportReminders stores what can be read of a file, all at once, and says what became of each row.
func (s *Service) ImportReminders(ctx context.Context, request *reminderv1.ImportRemindersRequest) (*reminderv1.ImportRemindersResponse, error) {
	if len(request.GetFile()) > maxFile {
		return nil, refusal(fmt.Errorf("a file can be at most %d KiB", maxFile>>10))
	}
	clock, _ := sheet.ParseClock(string(cmp.Or(s.deps.Settings().DefaultTime, defaultTime))) // The schema admits nothing else.
	items, err := exchange.Read(request.GetFile(), exchange.Options{Location: s.deps.Location(), DefaultTime: clock, Order: dateOrders[request.GetDateOrder()]})
	if ambiguous, ok := errors.AsType[*sheet.AmbiguousDateError](err); ok {
		const layout = "2 January 2006"
		return &reminderv1.ImportRemindersResponse{Ambiguity: &reminderv1.Ambiguity{
			Line: uint32(ambiguous.Line), Value: ambiguous.Value, DayFirst: ambiguous.DayFirst.Format(layout), MonthFirst: ambiguous.MonthFirst.Format(layout),
		}}, nil
	}
	if err != nil {
		return nil, refusal(err)
	}
	if len(items) > maxRows {
		return nil, refusal(fmt.Errorf("the file has %d entries, and at most %d can be read at once", len(items), maxRows))
	}
	response := &reminderv1.ImportRemindersResponse{}
	err = s.write(ctx, func(ctx context.Context, b *book) error {
		used := map[string]bool{}
		for _, item := range items {
			// A row that was copied in a spreadsheet has the UID of its original, and must not replace it.
			if used[item.UID] {
				item.UID = ""
			}
			used[item.UID] = true
			row, err := s.importItem(ctx, b, item)
			if err != nil {
				return err
			}
			response.Rows = append(response.Rows, row)
		}
		if request.GetPreview() {
			return errPreviewed
		}
		return nil
	})
	if err != nil && !errors.Is(err, errPreviewed) {
		return nil, err
	}
	return response, nil
}

func (s *Service) importItem(ctx context.Context, b *book, item exchange.Item) (*reminderv1.ImportedRow, error) {
	e := newEntry()
	row := &reminderv1.ImportedRow{Line: uint32(item.Line), Outcome: reminderv1.Outcome_OUTCOME_NEW}
	leftOut := func(outcome reminderv1.Outcome, why string) (*reminderv1.ImportedRow, error) {
		row.Reminder, row.Outcome, row.Remark = &reminderv1.Reminder{Text: e.Text}, outcome, why
		return row, nil
	}
	known := slices.IndexFunc(b.entries, func(other entry) bool { return other.UID == item.UID })
	if known >= 0 {
		e, row.Outcome = b.entries[known], reminderv1.Outcome_OUTCOME_UPDATED
	}
	e.UID = cmp.Or(item.UID, e.UID)
	// Invitations carry pages of boilerplate, which is no reason to lose the reminder.
	if notes := []rune(item.Notes); len(notes) > maxNotes {
		item.Notes, item.Remarks = string(notes[:maxNotes]), append(item.Remarks, "its notes are cut short")
	}
	if err := e.word(item.Text, item.Notes); item.Skipped != "" {
		return leftOut(reminderv1.Outcome_OUTCOME_SKIPPED, item.Skipped)
	} else if err = cmp.Or(item.Err, err); err != nil {
		return leftOut(reminderv1.Outcome_OUTCOME_UNREADABLE, err.Error())
	}
	if item.Room != nil {
		if err := s.place(&e, *item.Room); err != nil {
			e.Zone, item.Remarks = "", append(item.Remarks, err.Error()+", so it sounds everywhere")
		}
	}
	replanned := !e.Equal(item.Schedule)
	if replanned {
		// One that is overdue shows as due. It is not announced, since whoever imports it is looking at it.
		if passed := e.plan(item.Schedule, time.Time{}, b.now); item.Due {
			e.DueSince = passed
		}
	}
	if known < 0 {
		known = slices.IndexFunc(b.entries, e.like)
	} else if was := b.entries[known]; replanned || was.Text != e.Text || was.Notes != e.Notes || was.Zone != e.Zone {
		known = -1
	}
	switch {
	case known >= 0:
		row.Reminder, row.Outcome = b.entries[known].message(b.now), reminderv1.Outcome_OUTCOME_SAME
		return row, nil
	case e.done():
		return leftOut(reminderv1.Outcome_OUTCOME_SKIPPED, "its time has passed")
	}
	row.Reminder, row.Remark = e.message(b.now), strings.Join(item.Remarks, "; ")
	err := b.put(ctx, e)
	if errors.Is(err, errFull) {
		return nil, status.Errorf(status.Code(err), "that would make more than %d reminders, so none was imported", maxReminders)
	}
	return row, err
}

// ExportReminders writes the reminders that are not done.
func (s *Service) ExportReminders(_ context.Context, request *reminderv1.ExportRemindersRequest) (*reminderv1.ExportRemindersResponse, error) {
	var items []exchange.Item
	for _, e := range keep(s.entries.Now(), func(e entry) bool { return !e.done() }) {
		items = append(items, exchange.Item{UID: e.UID, Text: e.Text, Notes: e.Notes, Room: &e.Zone, Schedule: e.Schedule, Due: e.open()})
	}
	switch format := request.GetFormat(); {
	case format == reminderv1.Format_FORMAT_CSV:
		return &reminderv1.ExportRemindersResponse{FileName: "reminders.csv", ContentType: "text/csv", File: exchange.CSV(items)}, nil
	case format != reminderv1.Format_FORMAT_TODOS && format != reminderv1.Format_FORMAT_EVENTS:
		return nil, refusal(errors.New("choose a format: FORMAT_CSV, FORMAT_TODOS or FORMAT_EVENTS"))
	case len(items) == 0:
		return nil, refusal(errors.New("there are no reminders to export"))
	default:
		file, err := exchange.Calendar(items, format == reminderv1.Format_FORMAT_EVENTS, s.now())
		return &reminderv1.ExportRemindersResponse{FileName: "reminders.ics", ContentType: "text/calendar", File: file}, err
	}
}
