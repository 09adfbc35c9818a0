package timer

import (
	"slices"
	"testing"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
)

var (
	seven    = &timerv1.TimeOfDay{Hour: 7}
	workdays = []timerv1.Weekday{1, 2, 3, 4, 5}
	newYork  = must(time.LoadLocation("America/New_York"))
)

func (h *household) moveTo(moment time.Time) {
	h.locked(func() { h.location = moment.Location() })
	h.downFor(time.Until(moment))
}

func TestWeekdayAlarmKeepsLocalTimeAcrossAClockChange(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.moveTo(time.Date(2027, 3, 11, 0, 0, 0, 0, newYork))
		must(h.SetAlarm(t.Context(), &timerv1.SetAlarmRequest{Zone: "bedroom", Time: seven, Weekdays: workdays}))
		var got []string
		// Nova is up only around each morning, which keeps the test from waking every ten seconds.
		for day := 11; day <= 16; day++ {
			h.moveTo(time.Date(2027, 3, day, 6, 55, 0, 0, newYork))
			h.after(10 * time.Minute)
		}
		for _, rung := range h.after(0) {
			got = append(got, rung.at.In(newYork).Format("Mon 15:04 ")+rung.GetText())
		}
		const text = " 07:00 This is your 7 AM alarm."
		if want := []string{"Thu" + text, "Fri" + text, "Mon" + text, "Tue" + text}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestAlarmRingsOnceOnTheNightsWhenClocksChange(t *testing.T) {
	for _, c := range []struct {
		zone, after  string
		hour, minute uint32
		want         string
	}{
		{"America/New_York", "2027-03-14T00:00:00-05:00", 2, 30, "2027-03-14T03:00:00-04:00"},
		{"America/New_York", "2027-03-14T03:00:00-04:00", 2, 30, "2027-03-15T02:30:00-04:00"},
		{"America/New_York", "2027-11-07T00:00:00-04:00", 1, 30, "2027-11-07T01:30:00-04:00"},
		{"America/New_York", "2027-11-07T01:30:00-04:00", 1, 30, "2027-11-08T01:30:00-05:00"},
		{"Europe/Berlin", "2027-03-28T00:00:00+01:00", 2, 15, "2027-03-28T03:00:00+02:00"},
		{"Europe/Berlin", "2027-10-31T00:00:00+02:00", 2, 15, "2027-10-31T02:15:00+02:00"},
		{"Europe/Berlin", "2027-10-31T02:15:00+02:00", 2, 15, "2027-11-01T02:15:00+01:00"},
		{"Australia/Lord_Howe", "2027-10-03T00:00:00+10:30", 2, 10, "2027-10-03T02:30:00+11:00"},
		{"Asia/Kolkata", "2027-12-31T23:00:00+05:30", 0, 0, "2028-01-01T00:00:00+05:30"},
	} {
		location := must(time.LoadLocation(c.zone))
		alarm := &timerv1.Timer{Time: &timerv1.TimeOfDay{Hour: c.hour, Minute: c.minute}}
		if got := nextRing(alarm, must(time.Parse(time.RFC3339, c.after)), location).In(location).Format(time.RFC3339); got != c.want {
			t.Errorf("%d:%02d in %s after %s: got %s, want %s", c.hour, c.minute, c.zone, c.after, got, c.want)
		}
	}
}

func TestOnlyTheLastMissedAlarmIsAnnounced(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.moveTo(time.Date(2027, 6, 7, 0, 0, 0, 0, newYork))
		must(h.SetAlarm(t.Context(), &timerv1.SetAlarmRequest{Time: seven, Weekdays: workdays}))
		h.stop()
		h.locked(func() { h.location = nil })
		time.Sleep(time.Until(time.Date(2027, 6, 11, 9, 0, 0, 0, newYork)))
		h.boot()
		if got, want := only(t, h.after(time.Minute)).due, time.Date(2027, 6, 11, 7, 0, 0, 0, newYork); !got.Equal(want) {
			t.Errorf("announced the alarm of %v, want %v", got, want)
		}
		if got, want := only(t, h.list()).GetDueAt().AsTime(), time.Date(2027, 6, 14, 7, 0, 0, 0, newYork); !got.Equal(want) {
			t.Errorf("next due %v, want %v", got, want)
		}
	})
}

func TestAlarmForALaterDayFollowsANewTimeZoneAndRingsOnce(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		h.moveTo(time.Date(2027, 6, 7, 1, 0, 0, 0, time.UTC))
		request := &timerv1.SetAlarmRequest{Time: seven, NotBefore: timestamppb.New(time.Date(2027, 6, 8, 0, 0, 0, 0, time.UTC))}
		must(h.SetAlarm(t.Context(), request))
		must(h.SetAlarm(t.Context(), request))
		h.locked(func() { h.location = newYork })
		h.after(time.Minute)
		h.moveTo(time.Date(2027, 6, 8, 6, 59, 0, 0, newYork))
		if got, want := only(t, h.after(time.Hour)).at, time.Date(2027, 6, 8, 7, 0, 0, 0, newYork); !got.Equal(want) || len(h.list()) > 0 {
			t.Errorf("rang at %v leaving %v, want %v leaving nothing", got, h.list(), want)
		}
	})
}

func TestImpossibleAlarmsAreRefused(t *testing.T) {
	inHousehold(t, func(t *testing.T, h *household) {
		for _, request := range []*timerv1.SetAlarmRequest{
			{}, {Time: &timerv1.TimeOfDay{Hour: 24}}, {Time: &timerv1.TimeOfDay{Minute: 60}}, {Time: seven, Weekdays: []timerv1.Weekday{1, 8}},
		} {
			if _, err := h.SetAlarm(t.Context(), request); status.Code(err) != codes.InvalidArgument {
				t.Errorf("%v: got %v, want InvalidArgument", request, err)
			}
		}
		must(h.SetAlarm(t.Context(), &timerv1.SetAlarmRequest{Time: seven}))
		if _, err := h.ChangeTimers(t.Context(), &timerv1.ChangeTimersRequest{Operation: timerv1.Operation_OPERATION_PAUSE}); status.Code(err) != codes.InvalidArgument {
			t.Errorf("pausing an alarm: got %v, want InvalidArgument", err)
		}
	})
}
