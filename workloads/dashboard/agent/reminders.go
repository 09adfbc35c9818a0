package agent

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"google.golang.org/protobuf/types/known/durationpb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

func reminderTools() []tool {
	return []tool{
		define(spec{
			name: "reminders", title: "List reminders", needs: view,
			description: "Lists the household's reminders, soonest first.",
		}, listReminders),
		define(spec{
			name: "add_reminder", title: "Add a reminder", needs: control, effect: adds,
			description: "Makes a reminder, which is announced aloud when its time comes.",
		}, func(ctx context.Context, h Household, in addReminderInput) (*reminderv1.CreateReminderResponse, error) {
			return h.reminders().CreateReminder(ctx, &reminderv1.CreateReminderRequest{Text: in.Text, Start: in.Start, Rule: in.Rule, Zone: in.Zone, Notes: in.Notes})
		}),
		define(spec{
			name: "change_reminder", title: "Change a reminder", needs: control, effect: alters,
			choices:     map[string][]string{"operation": {"complete", "snooze", "delete", "reopen"}},
			description: "Completes, snoozes, deletes or reopens one reminder.",
		}, changeReminder),
	}
}

func (h Household) reminders() reminderv1.ReminderServiceClient {
	return reminderv1.NewReminderServiceClient(h.Home)
}

type remindersInput struct {
	Search   string `json:"search,omitempty" jsonschema:"only those with these words"`
	WithDone bool   `json:"withDone,omitempty"`
	Paging
}

func listReminders(ctx context.Context, h Household, in remindersInput) (*reminderv1.ListRemindersResponse, error) {
	return h.reminders().ListReminders(ctx, &reminderv1.ListRemindersRequest{
		Selector: &reminderv1.Selector{Text: in.Search}, WithDone: in.WithDone, PageSize: uint32(in.size()), PageToken: in.Cursor,
	})
}

type addReminderInput struct {
	Text  string `json:"text" jsonschema:"such as: take the bins out"`
	Start string `json:"start" jsonschema:"its first time, on the household's clock, such as 2027-03-11T07:00"`
	Rule  string `json:"rule,omitempty" jsonschema:"an RFC 5545 rule, such as FREQ=WEEKLY;BYDAY=TU; left out for once"`
	Zone  string `json:"zone,omitempty" jsonschema:"where it is announced; left out for the whole house"`
	Notes string `json:"notes,omitempty" jsonschema:"shown, and never spoken"`
}

type changeReminderInput struct {
	ID            string `json:"id"`
	Operation     string `json:"operation"`
	SnoozeMinutes uint16 `json:"snoozeMinutes,omitempty" jsonschema:"the household's usual length when left out"`
}

func changeReminder(ctx context.Context, h Household, in changeReminderInput) (*reminderv1.ChangeRemindersResponse, error) {
	// An empty selector would match any.
	if in.ID == "" {
		return nil, errors.New("give the reminder's id, which the tool reminders lists")
	}
	request := &reminderv1.ChangeRemindersRequest{
		Selector: &reminderv1.Selector{Id: in.ID}, Operation: reminderv1.Operation(reminderv1.Operation_value["OPERATION_"+strings.ToUpper(in.Operation)]),
	}
	if in.SnoozeMinutes > 0 {
		request.Snooze = durationpb.New(time.Duration(in.SnoozeMinutes) * time.Minute)
	}
	response, err := h.reminders().ChangeReminders(ctx, request)
	if err == nil && len(response.GetChanged()) == 0 {
		err = fmt.Errorf("there is no reminder %q to %s; the tool reminders lists them", in.ID, in.Operation)
	}
	return response, err
}
