package timer

import (
	"context"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"

	timerv1 "nova.home.arpa/nova/api/proto/nova/timer/v1"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

// SetAlarm sets a wake-up alarm.
func (s *Service) SetAlarm(ctx context.Context, request *timerv1.SetAlarmRequest) (*timerv1.SetAlarmResponse, error) {
	at, days := request.GetTime(), slices.Compact(slices.Sorted(slices.Values(request.GetWeekdays())))
	if at == nil || at.GetHour() > 23 || at.GetMinute() > 59 {
		return nil, status.Error(codes.InvalidArgument, "that is not a time of day")
	}
	if len(days) > 0 && (days[0] < timerv1.Weekday_WEEKDAY_MONDAY || days[len(days)-1] > timerv1.Weekday_WEEKDAY_SUNDAY) {
		return nil, status.Error(codes.InvalidArgument, "that is not a day of the week")
	}
	location := s.deps.Location()
	if location == nil {
		return nil, status.Error(codes.Unavailable, "I don't know the household's time zone yet")
	}

	response := &timerv1.SetAlarmResponse{}
	return response, s.write(ctx, request, response, func(b book, entries []entry, now time.Time) error {
		alarm := entry{
			Timer:     &timerv1.Timer{Kind: timerv1.Kind_KIND_ALARM, Name: request.GetName(), Zone: request.GetZone(), Time: at, Weekdays: days},
			notBefore: request.GetNotBefore().AsTime(),
		}
		alarm.plan(now, location)
		if i := slices.IndexFunc(entries, alarm.sameAlarm); i >= 0 {
			response.Timer = entries[i].Timer
			return nil
		}
		response.Timer = alarm.Timer
		return add(ctx, b, entries, alarm)
	})
}

func (e entry) sameAlarm(other entry) bool {
	return proto.Equal(e.GetTime(), other.GetTime()) && e.due().Equal(other.due()) && e.GetZone() == other.GetZone() &&
		slices.Equal(e.GetWeekdays(), other.GetWeekdays()) && strings.EqualFold(e.GetName(), other.GetName())
}

// plan makes an alarm due at its first time after now.
func (e *entry) plan(now time.Time, location *time.Location) {
	after := now
	if e.notBefore.After(now) {
		after = e.notBefore.Add(-time.Nanosecond)
	}
	e.timeZone = location.String()
	e.set(nextRing(e.Timer, after, location).Sub(now), false, now)
}

// nextRing is the first moment after a given one at which an alarm rings.
func nextRing(alarm *timerv1.Timer, after time.Time, location *time.Location) time.Time {
	year, month, day := after.In(location).Date()
	for ; ; day++ {
		reading := time.Date(year, month, day, int(alarm.GetTime().GetHour()), int(alarm.GetTime().GetMinute()), 0, 0, time.UTC)
		onThatDay := len(alarm.GetWeekdays()) == 0 || slices.ContainsFunc(alarm.GetWeekdays(), func(weekday timerv1.Weekday) bool {
			return time.Weekday(weekday%7) == reading.Weekday()
		})
		if ring := wallclock.FirstReached(reading, location); onThatDay && ring.After(after) {
			return ring
		}
	}
}
