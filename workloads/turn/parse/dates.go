package parse

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"nova.home.arpa/nova/workloads/turn/plan"
)

const (
	day = 24 * time.Hour
	// horizon is how many days ahead a date is looked for, which is far enough for 29 February.
	horizon = 4*365 + 1
)

// partHours gives the hours at which each part of a day begins and ends. A night runs into the next day.
var partHours = map[string][2]int{"morning": {5, 12}, "afternoon": {12, 18}, "evening": {17, 24}, partNight: {18, 30}}

// wall returns what the clock reads, in UTC, where every day is as long as the next.
func wall(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.UTC)
}

func monday(date time.Time) time.Time { return date.Add(-time.Duration((date.Weekday()+6)%7) * day) }

// monthsOn keeps to the last day of a shorter month.
func monthsOn(date time.Time, months int) time.Time {
	on := date.AddDate(0, months, 0)
	if on.Day() != date.Day() {
		return on.AddDate(0, 0, -on.Day())
	}
	return on
}

// dates returns the first and last of the days among which the occasion's first day lies.
func (o *occasion) dates(today time.Time) (first, last time.Time) {
	if o.weekLater {
		today = today.Add(7 * day)
	}
	first, last = today, today.Add(horizon*day)
	switch {
	case o.hasDays:
		first = today.Add(time.Duration(o.days) * day)
	case o.ahead > 0:
		days := map[plan.Period]int{plan.Day: 1, plan.Week: 7, periodFortnight: 14}[o.period]
		months := map[plan.Period]int{plan.Month: 1, plan.Year: 12}[o.period]
		first = monthsOn(today, o.ahead*months).AddDate(0, 0, o.ahead*days)
	case o.year != 0:
		return time.Date(o.year, time.January, 1, 0, 0, 0, 0, time.UTC), time.Date(o.year, time.December, 31, 0, 0, 0, 0, time.UTC)
	case o.period == plan.Weekend:
		first = monday(today).Add(time.Duration(5+7*o.shift) * day)
		return first, first.Add(day)
	case !o.shifted:
		return first, last
	case o.period == plan.Week:
		first = monday(today).Add(time.Duration(7*o.shift) * day)
		return first, first.Add(6 * day)
	case o.period == plan.Month:
		first = time.Date(today.Year(), today.Month()+time.Month(o.shift), 1, 0, 0, 0, 0, time.UTC)
		return first, first.AddDate(0, 1, -1)
	case o.period == plan.Year:
		first = time.Date(today.Year()+o.shift, time.January, 1, 0, 0, 0, 0, time.UTC)
		return first, first.AddDate(1, 0, -1)
	default:
		// "Next Tuesday" is never today.
		return first.Add(time.Duration(max(o.shift, 0)) * day), last
	}
	if !o.repeats && o.weekdays == 0 {
		last = first
	}
	return first, last
}

// ofMonth reports whether nth counts a weekday's turns in the month, and is no date beside one.
func (o *occasion) ofMonth() bool {
	return o.nth != 0 && o.weekdays != 0 && o.nth <= 5 && (o.period == plan.Month || o.repeats || o.nth < 0)
}

func (o *occasion) falls(date time.Time) bool {
	if o.weekdays != 0 && o.weekdays&(1<<date.Weekday()) == 0 {
		return false
	}
	_, month, number := date.Date()
	switch {
	case o.month != 0 && month != o.month:
		return false
	case o.ofMonth() && o.nth < 0:
		return date.Add(7*day).Month() != month
	case o.ofMonth():
		return (number+6)/7 == o.nth
	case o.nth < 0:
		return date.Add(day).Month() != month
	}
	return o.nth == 0 || number == o.nth
}

// hours lists the hours after midnight that the clock's reading could mean, likeliest first.
func (o *occasion) hours(now time.Time) []int {
	// Nobody wants a reminder in the small hours, nor on another day before the household is up.
	const smallHours, earliestErrand = 6, 7
	hour := o.clock.hour
	am, pm := hour%12, hour%12+12
	switch {
	case hour == 0 && (o.part == partNight || o.hasDays && o.days == 0):
		return []int{24}
	case hour == 0 || hour > 12:
		return []int{hour}
	case o.part == partNight && o.clock.half != "pm" && am < smallHours-1:
		return []int{24 + am}
	case o.clock.half == "am", o.clock.half == "" && o.part == "morning":
		return []int{am}
	case o.clock.half == "pm", o.part != "":
		return []int{pm}
	case !o.repeats && (!o.dated() || o.hasDays && o.days == 0) && (am >= smallHours || now.Hour() < smallHours):
		return []int{am, pm}
	case am < earliestErrand:
		return []int{pm}
	}
	return []int{am}
}

// first returns the first time after now that the occasion means, as the clock reads. It is zero
// for a date that never comes, and past for one that has been.
func (o *occasion) first(now time.Time) (at time.Time) {
	now = wall(now)
	hours, minute := []int{now.Hour()}, now.Minute()
	if o.hasClock {
		hours, minute = o.hours(now), o.clock.minute
	}
	date, last := o.dates(now.Truncate(day))
	for ; !date.After(last); date = date.Add(day) {
		if !o.falls(date) {
			continue
		}
		for _, hour := range hours {
			if at = date.Add(time.Duration(hour)*time.Hour + time.Duration(minute)*time.Minute); at.After(now) {
				return at
			}
		}
	}
	return at
}

// settle puts right what only the whole of an occasion shows.
func (o *occasion) settle() {
	switch {
	case o.repeats && o.nth == 2 && o.period != plan.Month && (o.weekdays != 0 || o.period != ""):
		// "Every second Tuesday."
		o.nth, o.count = 0, 2
	case o.nth != 0 && o.period == plan.Month && !o.shifted:
		// "On the first of the month" names no one month.
		o.repeats = true
	}
	if o.period == periodFortnight && o.repeats {
		o.period, o.count = plan.Week, 2*max(o.count, 1)
	}
	if o.period == plan.Weekend && o.repeats {
		o.period, o.weekdays = plan.Week, 1<<time.Saturday|1<<time.Sunday
	}
}

// rule writes how the occasion repeats, as RFC 5545 does. What it leaves out follows from the first time.
func (o *occasion) rule() string {
	var days []string
	for i, name := range []string{"MO", "TU", "WE", "TH", "FR", "SA", "SU"} {
		if o.weekdays&(1<<((i+1)%7)) != 0 {
			if o.ofMonth() {
				name = strconv.Itoa(o.nth) + name
			}
			days = append(days, name)
		}
	}
	period := o.period
	switch {
	case !o.repeats && bits.OnesCount8(o.weekdays) > 1:
		return "FREQ=WEEKLY;COUNT=" + strconv.Itoa(len(days)) + ";BYDAY=" + strings.Join(days, ",")
	case !o.repeats:
		return ""
	case period != "" && (period != plan.Day || days == nil):
	case o.month != 0:
		period = plan.Year
	case o.nth != 0:
		period = plan.Month
	case days != nil:
		period = plan.Week
	}
	rule := "FREQ=" + cmp.Or(map[plan.Period]string{
		periodMinute: "MINUTELY", periodHour: "HOURLY", plan.Week: "WEEKLY", plan.Month: "MONTHLY", plan.Year: "YEARLY",
	}[period], "DAILY")
	if o.count > 1 {
		rule += ";INTERVAL=" + strconv.Itoa(o.count)
	}
	if period == plan.Year && o.month != 0 {
		rule += ";BYMONTH=" + strconv.Itoa(int(o.month))
	}
	switch {
	case days != nil:
		rule += ";BYDAY=" + strings.Join(days, ",")
	case o.nth != 0 && (period == plan.Month || period == plan.Year):
		rule += ";BYMONTHDAY=" + strconv.Itoa(o.nth)
	}
	return rule
}

// span returns the time that a question asks about, or false where the occasion is no such thing.
// A question that looks back means the last Monday, and not the next.
func (o *occasion) span(now time.Time, back bool) (plan.Span, bool) {
	if !o.timed() {
		return plan.Span{}, true
	}
	if o.repeats || o.hasClock || o.after > 0 || !o.plain() || bits.OnesCount8(o.weekdays) > 1 {
		return plan.Span{}, false
	}
	today := wall(now).Truncate(day)
	first, last := o.dates(today)
	span := plan.Span{Period: o.period, Shift: o.shift}
	hours := [2]int{0, 24}
	switch {
	case o.count > 0 && o.period == plan.Day && o.shift >= 0:
		span.Period, span.Shift, first, last = plan.Days, o.count, today, today.Add(time.Duration(o.count)*day)
	case o.count > 0 && o.period == plan.Week && o.shift >= 0:
		span.Period, span.Shift, first, last = plan.Days, 7*o.count, today, today.Add(time.Duration(7*o.count)*day)
	case o.month != 0 && o.nth == 0 && o.period == "" && o.weekdays == 0 && o.year == 0:
		// Replies name only the months on either side of this one.
		near := occasion{period: plan.Month, shifted: true, shift: (int(o.month-now.Month())+18)%12 - 6}
		if near.shift < -1 || near.shift > 1 || near.shift < 0 && !back {
			return plan.Span{}, false
		}
		return near.span(now, back)
	case o.count > 0, o.month != 0 && o.nth == 0:
		return plan.Span{}, false
	case o.period == "", o.period == plan.Day, o.ahead > 0, o.weekdays != 0, o.nth != 0:
		step := day
		if back && !o.shifted && o.year == 0 {
			step = -day
		}
		for tries := 0; !o.falls(first); first = first.Add(step) {
			if tries++; tries > horizon || first.After(last) {
				return plan.Span{}, false
			}
		}
		if o.part != "" {
			hours = partHours[o.part]
		}
		if !o.dated() && now.Hour() >= hours[1] && !back {
			// "In the morning", said after it.
			first = first.Add(day)
		}
		span, last = plan.Span{Period: plan.Day, Shift: int(first.Sub(today) / day), Part: o.part}, first
	case o.period == periodMinute, o.period == periodHour, o.period == periodFortnight:
		return plan.Span{}, false
	}
	span.From = time.Date(first.Year(), first.Month(), first.Day(), hours[0], 0, 0, 0, now.Location())
	span.Until = time.Date(last.Year(), last.Month(), last.Day(), hours[1], 0, 0, 0, now.Location())
	return span, true
}
