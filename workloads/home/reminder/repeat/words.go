package repeat

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/teambition/rrule-go"
)

const (
	weekdays = "Monday, Tuesday, Wednesday, Thursday and Friday"
	weekend  = "Saturday and Sunday"
)

var units = map[rrule.Frequency]string{rrule.YEARLY: "year", rrule.MONTHLY: "month", rrule.WEEKLY: "week", rrule.DAILY: "day", rrule.HOURLY: "hour"}

// Words says how the schedule repeats, such as "every 2 weeks on Tuesday". It is empty for once.
func (s Schedule) Words() string {
	if s.Rule == "" {
		return ""
	}
	o := s.option()
	words := "every " + units[o.Freq]
	if o.Interval > 1 {
		words = fmt.Sprintf("every %d %ss", o.Interval, units[o.Freq])
	}
	days, months := s.days(o), series(o.Bymonth, func(month int) string { return time.Month(month).String() })
	switch plain := o.Interval <= 1 && (o.Freq == rrule.WEEKLY || o.Freq == rrule.DAILY) && len(o.Bymonthday) == 0; {
	case len(o.Byyearday)+len(o.Byweekno) > 0:
		words += " on set days"
	case plain && len(o.Byweekday) == 7:
		words = "every day"
	case plain && days == weekdays:
		words = "every weekday"
	case plain && days != "":
		words = "every " + days
	case days != "":
		words += " on " + days
	}
	switch {
	case o.Freq == rrule.YEARLY && months == "" && len(o.Byweekday)+len(o.Bymonthday)+len(o.Byyearday)+len(o.Byweekno) == 0:
		words += " of " + s.Start.Month().String()
	case o.Freq == rrule.YEARLY && months != "":
		words += " of " + months
	case months != "":
		words += " in " + months
	}
	if times := max(len(o.Byhour), 1) * max(len(o.Byminute), 1); times > 1 && o.Freq != rrule.HOURLY {
		words += fmt.Sprintf(", %d times a day", times)
	} else if len(o.Byhour) > 0 && o.Freq == rrule.HOURLY {
		words += " at set hours"
	}
	if o.Count > 0 {
		words += ", " + english.Plural(o.Count, "time", "") + " in all"
	}
	if !o.Until.IsZero() {
		words += " until " + o.Until.Format("2 January 2006")
	}
	return words
}

func (s Schedule) days(o *rrule.ROption) string {
	named := series(o.Byweekday, func(day rrule.Weekday) string {
		name := time.Weekday((day.Day() + 1) % 7).String()
		if day.N() != 0 {
			return "the " + place(day.N()) + " " + name
		}
		return name
	})
	dated := series(o.Bymonthday, func(day int) string {
		if day < 0 {
			return "the " + place(day) + " day"
		}
		return "the " + humanize.Ordinal(day)
	})
	switch {
	case named == "" && slices.Equal(o.Bysetpos, []int{-1}) && len(o.Bymonthday) > 1 && o.Bymonthday[0] == 28:
		return "the " + humanize.Ordinal(slices.Max(o.Bymonthday)) + " or the last day"
	case len(o.Bysetpos) > 0 && named == weekdays:
		return "the " + series(o.Bysetpos, place) + " weekday"
	case len(o.Bysetpos) > 0 && len(o.Byweekday) == 1:
		return "the " + series(o.Bysetpos, place) + " " + named
	case len(o.Bysetpos) > 0:
		return "the " + series(o.Bysetpos, place) + " of " + named + dated
	case named+dated != "":
		return strings.TrimSpace(named + " " + dated)
	case o.Freq == rrule.WEEKLY:
		return s.Start.Weekday().String()
	case o.Freq < rrule.WEEKLY:
		return "the " + humanize.Ordinal(s.Start.Day())
	}
	return ""
}

func place(n int) string {
	switch {
	case n == -1:
		return "last"
	case n < 0:
		return place(-n) + " last"
	}
	if word, ok := map[int]string{1: "first", 2: "second", 3: "third", 4: "fourth", 5: "fifth"}[n]; ok {
		return word
	}
	return humanize.Ordinal(n)
}

func series[T any](items []T, word func(T) string) string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = word(item)
	}
	return english.WordSeries(words, "and")
}

var (
	shorthands = strings.NewReplacer(
		"hourly", "hour", "daily", "day", "biweekly", "2 weeks", "bi-weekly", "2 weeks", "weekly", "week", "fortnightly", "2 weeks", "fortnight", "2 weeks",
		"monthly", "month", "quarterly", "3 months", "yearly", "year", "annually", "year", "other", "2",
		"weekdays", strings.ToLower(weekdays), "weekday", strings.ToLower(weekdays), "weekends", strings.ToLower(weekend), "weekend", strings.ToLower(weekend),
	)
	typedRule = regexp.MustCompile(`^(?:(?:every|each) ?)?(?:([1-9]\d*) )?(?:(hour|day|week|month|year)s?\b ?)?(?:on )?(.*)$`)
	typedDay  = regexp.MustCompile(`^(mon|tues?|wed(nes)?|thu(rs?)?|fri|sat(ur)?|sun)(days?)?$`)
	dayBreak  = regexp.MustCompile(`(?:[ ,&/+]|\band\b)+`)
)

// Typed turns what people type in a column of repeats, such as "weekdays", "every 2 weeks" or
// "Mon, Thu", into a rule. A rule stays as it is.
func Typed(cell string, start time.Time) (string, error) {
	text := strings.ToLower(strings.Join(strings.Fields(cell), " "))
	if strings.Contains(text, "freq=") {
		return cell, nil
	}
	if slices.Contains([]string{"", "-", "no", "none", "never", "once", "n/a", "false"}, text) {
		return "", nil
	}
	unknown := fmt.Errorf(`%q is no repeat that Nova knows; write "weekly", "every 2 days", "Mon, Thu" or an RRULE`, cell)
	parts := typedRule.FindStringSubmatch(shorthands.Replace(text))
	interval, unit, named := parts[1], parts[2], parts[3]
	// "Every 2 Mondays" and "every other Monday" are weekly, and "every 2" is nothing.
	if unit+named == "" || named != "" && unit != "" && unit != "week" {
		return "", unknown
	}
	rule := "FREQ=WEEKLY"
	for frequency, name := range units {
		if name == unit {
			rule = "FREQ=" + frequency.String()
		}
	}
	if interval != "" {
		rule += ";INTERVAL=" + interval
	}
	// Rent that is due monthly on the 31st is due in April too.
	if day := start.Day(); unit == "month" && day > 28 {
		rule += ";BYSETPOS=-1;BYMONTHDAY=" + strings.Join([]string{"28", "29", "30", "31"}[:day-27], ",")
	}
	if named == "" {
		return rule, nil
	}
	days := dayBreak.Split(named, -1)
	for i, day := range days {
		if !typedDay.MatchString(day) {
			return "", unknown
		}
		days[i] = strings.ToUpper(day[:2])
	}
	return rule + ";BYDAY=" + strings.Join(days, ","), nil
}
