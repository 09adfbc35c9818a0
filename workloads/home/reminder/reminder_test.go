package reminder

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

func TestOneStaysDueUntilCompletedAndIsThenForgotten(t *testing.T) {
	inHousehold(t, func(h *household) {
		id := h.add("parcel", "Kitchen", "2027-03-10T13:00", "")
		h.until("2027-03-12T12:00")
		h.want(h.list(nil), "parcel DUE Mar 10 13:00 EST kitchen")
		h.change(snooze, id)
		h.downFor(time.Minute)
		h.want(h.list(nil), "parcel SNOOZED Mar 12 12:10 EST kitchen")
		h.wait(time.Hour)
		h.change(complete, id)
		h.change(reopen, id)
		h.want(h.list(nil), "parcel DUE Mar 12 12:10 EST kitchen")
		h.change(complete, id)
		h.want(h.list(nil), "parcel DONE Mar 12 13:01 EST kitchen")
		h.downFor(31 * 24 * time.Hour)
		h.want(h.list(nil))
		h.want(h.heard(), "Mar 10 13:00 EST kitchen Reminder: parcel.", "Mar 12 12:10 EST kitchen Reminder: parcel.")
		if slices.Contains(slices.Collect(maps.Values(h.posted)), true) {
			t.Errorf("the queue has %v, want what was dealt with withdrawn", h.posted)
		}
	})
}

func TestCompletingOrSnoozingEarlyTouchesOnlyTheNextTime(t *testing.T) {
	inHousehold(t, func(h *household) {
		id := h.add("tablets", "", "2027-03-10T18:00", "FREQ=DAILY;COUNT=3")
		h.change(complete, id)
		h.change(snooze, id)
		h.change(snooze, id)
		h.until("2027-03-13T20:00")
		h.want(h.heard(), "Mar 11 18:20 EST Reminder: tablets.", "Mar 12 18:00 EST Reminder: tablets.")
	})
}

func TestEditingTheWordsLeavesOneDueAndANewTimeDoesNot(t *testing.T) {
	inHousehold(t, func(h *household) {
		edit := &reminderv1.UpdateReminderRequest{Id: h.add("parcel", "", "2027-03-10T13:00", ""), Text: "two parcels", Start: "2027-03-10T13:00"}
		h.until("2027-03-10T14:00")
		must(h.UpdateReminder(t.Context(), edit))
		h.want(h.list(nil), "two parcels DUE Mar 10 13:00 EST")
		edit.Rule = "rrule:freq=daily;interval=2"
		must(h.UpdateReminder(t.Context(), edit))
		h.want(h.list(nil), "two parcels WAITING Mar 12 13:00 EST every 2 days")
		h.change(remove, edit.GetId())
		if _, err := h.UpdateReminder(t.Context(), edit); status.Code(err) != codes.NotFound {
			t.Errorf("editing a deleted one gave %v, want NotFound", err)
		}
	})
}

func TestARepeatedRequestChangesNothingMore(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("Tablets", "", "2027-03-10T18:00", "FREQ=DAILY")
		h.add("tablets", "", "2027-03-09T18:00", "FREQ=DAILY")
		for range 2 {
			must(h.ChangeReminders(t.Context(), &reminderv1.ChangeRemindersRequest{RequestId: "a", Operation: complete}))
			h.downFor(time.Minute)
		}
		h.want(h.list(nil), "Tablets WAITING Mar 11 18:00 EST every day")
	})
}

func TestSpokenSelectors(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("take the bins out", "kitchen", "2027-03-10T12:10", "FREQ=WEEKLY")
		h.add("wash the bins", "", "2027-03-13T10:00", "")
		h.add("call Mum", "upstairs", "2027-03-10T12:20", "")
		h.until("2027-03-10T12:30")
		day := func(n int) *timestamppb.Timestamp { return timestamppb.New(time.Date(2027, 3, n, 0, 0, 0, 0, newYork)) }
		h.want(h.list(&reminderv1.Selector{From: day(17), Until: day(18)}), "take the bins out DUE Mar 17 12:10 EDT kitchen every Wednesday")
		for _, c := range []struct {
			selector   *reminderv1.Selector
			here, want string
		}{
			{&reminderv1.Selector{JustSounded: true}, "kitchen", "take the bins out"},
			{&reminderv1.Selector{JustSounded: true}, "bedroom", "call Mum"},
			{&reminderv1.Selector{JustSounded: true}, "garden", ""},
			{&reminderv1.Selector{Text: "calling my mum"}, "kitchen", "call Mum"},
			{&reminderv1.Selector{Text: "the bin"}, "bedroom", "take the bins out"},
			{&reminderv1.Selector{Text: "bins", From: day(13), Until: day(14)}, "", "wash the bins"},
			{&reminderv1.Selector{Text: "dentist"}, "", ""},
			{&reminderv1.Selector{Due: true}, "", "take the bins out? call Mum?"},
			{&reminderv1.Selector{Due: true}, "bedroom", "call Mum"},
		} {
			response := must(h.ChangeReminders(t.Context(), &reminderv1.ChangeRemindersRequest{Operation: complete, Selector: c.selector, SpeakerZone: c.here}))
			var got []string
			for _, r := range response.GetChanged() {
				got = append(got, r.GetText())
				h.change(reopen, r.GetId())
			}
			for _, r := range response.GetCandidates() {
				got = append(got, r.GetText()+"?")
			}
			if strings.Join(got, " ") != c.want {
				t.Errorf("%v in %q gave %q, want %q", c.selector, c.here, got, c.want)
			}
		}
		deletion := &reminderv1.ChangeRemindersRequest{Operation: remove, Selector: &reminderv1.Selector{Text: "bins"}, SpeakerZone: "kitchen"}
		if response := must(h.ChangeReminders(t.Context(), deletion)); len(response.GetCandidates()) != 2 {
			t.Errorf("deleting one of two gave %v, want a question", response)
		}
	})
}

func TestRefusalsSayWhy(t *testing.T) {
	const later = "2027-04-01T09:00"
	inHousehold(t, func(h *household) {
		for want, request := range map[string]*reminderv1.CreateReminderRequest{
			"something to say":     {Text: " \x00", Start: later},
			"300 characters":       {Text: strings.Repeat("é", 301), Start: later},
			"no room called attic": {Text: "x", Zone: "attic", Start: later},
			"needs one time":       {Text: "x"},
			"not a date":           {Text: "x", Start: "2027-02-30T09:00"},
			"time has already":     {Text: "x", Start: "2027-03-10T11:00"},
			"times have already":   {Text: "x", Start: "2027-03-01T11:00", Rule: "FREQ=DAILY;COUNT=2"},
			"can't read the rule":  {Text: "x", Start: later, Rule: "often"},
		} {
			if _, err := h.CreateReminder(t.Context(), request); status.Code(err) != codes.InvalidArgument || !strings.Contains(err.Error(), want) {
				t.Errorf("%v gave %v, want %q", request, err, want)
			}
		}
		h.want(h.list(nil))
	})
}

func TestPanelsShowWhatIsDueAndWhatSoonWillBe(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("éclairs", "kitchen", "2027-03-10T12:10", "")
		h.add("soon", "", "2027-03-10T13:00", "")
		h.add("later", "", "2027-03-10T15:00", "")
		changed := h.Changed()
		h.wait(10 * time.Minute)
		<-changed
		var got []string
		for _, due := range must(h.Due(t.Context())) {
			got = append(got, fmt.Sprintf("%s/%s/%v", due.GetTitle(), due.GetZoneName(), due.GetOutstanding()))
		}
		h.want(got, "Éclairs/Kitchen/true", "Soon//false")
	})
}
