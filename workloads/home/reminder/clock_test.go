package reminder

import (
	"errors"
	"maps"
	"strings"
	"testing"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
)

func TestWeekdaysAtSevenStayAtSevenAcrossTheClockChange(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("tablets", "bedroom", "2027-03-11T07:00", "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR")
		h.until("2027-03-16T23:59")
		h.want(h.heard(), "Mar 11 07:00 EST bedroom Reminder: tablets.", "Mar 12 07:00 EST bedroom Reminder: tablets.",
			"Mar 15 07:00 EDT bedroom Reminder: tablets.", "Mar 16 07:00 EDT bedroom Reminder: tablets.")
	})
}

func TestAYearWithBothClockChangesLosesAndDoublesNothing(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("skipped", "", "2027-03-11T02:30", "FREQ=DAILY")
		h.add("repeated", "", "2027-03-14T01:30", "FREQ=WEEKLY")
		h.add("rent", "", "2027-03-11T09:00", "FREQ=MONTHLY;BYMONTHDAY=-1")
		// A restart in the second run of the repeated hour must not bring the first one back.
		h.wait(time.Until(time.Date(2027, 11, 7, 6, 10, 0, 0, time.UTC)))
		h.downFor(time.Minute)
		h.until("2028-03-10T12:00")
		got := map[string]int{}
		for _, said := range h.heard() {
			got[strings.SplitN(said, " ", 3)[2]]++
		}
		// Summer time runs from 14 March to 7 November, which is 238 days or 34 weeks.
		want := map[string]int{
			"03:00 EDT Reminder: skipped.": 1, "02:30 EDT Reminder: skipped.": 237, "02:30 EST Reminder: skipped.": 366 - 238,
			"01:30 EDT Reminder: repeated.": 34, "01:30 EST Reminder: repeated.": 52 - 34,
			"09:00 EDT Reminder: rent.": 8, "09:00 EST Reminder: rent.": 4,
		}
		if !maps.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestEveryZoneSoundsADailyReminderOnceADay(t *testing.T) {
	for _, zone := range []string{"Europe/London", "Australia/Lord_Howe", "America/Santiago", "Africa/Casablanca"} {
		for _, clock := range []string{"00:00", "01:30", "02:15", "23:30"} {
			now := time.Date(2026, 12, 31, 23, 45, 0, 0, must(time.LoadLocation(zone)))
			var e entry
			e.plan(repeat.Schedule{Start: must(time.Parse("2006-01-02 15:04", "2027-01-01 "+clock)), Rule: "FREQ=DAILY"}, time.Time{}, now)
			days := 0
			for ; now.Year() < 2028; now = now.Add(15 * time.Minute) {
				if e.comeDue(now) {
					if days++; now.YearDay() != days {
						t.Fatalf("%s at %s sounded for time %d on %v", zone, clock, days, now)
					}
				}
			}
			if days != 365 {
				t.Errorf("%s at %s sounded %d times, want 365", zone, clock, days)
			}
		}
	}
}

func TestOnesMadeInTheRepeatedHourSoundInIt(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.downFor(time.Until(time.Date(2027, 11, 7, 6, 10, 0, 0, time.UTC)))
		must(h.CreateReminder(t.Context(), &reminderv1.CreateReminderRequest{Text: "oven", At: timestamppb.New(time.Now().Add(10 * time.Minute))}))
		h.add("bed", "", "2027-11-07T01:45", "")
		h.wait(2 * time.Hour)
		h.want(h.heard(), "Nov 7 01:20 EST Reminder: oven.", "Nov 7 01:45 EST Reminder: bed.")
	})
}

func TestANewTimeZoneKeepsLocalTimes(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("lunch", "", "2027-03-10T12:30", "FREQ=DAILY")
		h.add("once", "", "2027-03-11T08:00", "")
		h.wait(time.Hour)
		// It is 10:00 there, so today's 12:30 is about to come a second time.
		h.location.Store(must(time.LoadLocation("America/Los_Angeles")))
		h.until("2027-03-11T13:00")
		h.want(h.heard(), "Mar 10 12:30 EST Reminder: lunch.", "Mar 11 08:00 PST Reminder: once.", "Mar 11 12:30 PST Reminder: lunch.")
	})
}

func TestAfterAnOutageEachIsSaidOnceAndLate(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.add("tablets", "", "2027-03-11T07:00", "FREQ=DAILY")
		h.add("parcel", "kitchen", "2027-03-12T12:00", "")
		h.downFor(72 * time.Hour)
		h.downFor(time.Minute)
		h.want(h.heard(), "Mar 13 12:00 EST kitchen Reminder: parcel. 24h0m0s late", "Mar 13 12:00 EST Reminder: tablets. 5h0m0s late")
	})
}

func TestACrashBetweenAnnouncingAndRecordingSaysItOnce(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.afterPost = errors.New("the power went")
		h.add("parcel", "", "2027-03-10T13:00", "")
		h.until("2027-03-10T13:00")
		h.want(h.list(nil), "parcel WAITING Mar 10 13:00 EST")
		h.stop()
		h.afterPost = nil
		h.boot()
		h.want(h.heard(), "Mar 10 13:00 EST Reminder: parcel.")
		h.want(h.list(nil), "parcel DUE Mar 10 13:00 EST")
	})
}
