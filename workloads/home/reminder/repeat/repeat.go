// Package repeat works out the times of an RFC 5545 rule. All its times are readings of the household's
// clock, as package wallclock holds them, so that no clock change can drop or double one.
package repeat

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/teambition/rrule-go"

	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	firstYear, lastYear = 1900, 2200
	maxInterval         = 1000
	maxCount            = 10_000
	maxRuleLength       = 500
	maxTimesADay        = 24
)

var errTooOften = errors.New("a reminder can repeat once an hour at most")

// Schedule is when a reminder sounds.
type Schedule struct {
	// Start is its first time.
	Start time.Time `json:"start"`
	// Rule is empty for once. Its UNTIL is a reading too.
	Rule string `json:"rule,omitempty"`
	// Except has the rule's times that are passed over, in order.
	Except []time.Time `json:"except,omitempty"`
}

// New checks a rule and spells it in one way. The location places an UNTIL that is given in UTC. Errors
// are speakable clauses.
func New(start time.Time, rule string, location *time.Location) (Schedule, error) {
	if start.Year() < firstYear || start.Year() > lastYear {
		return Schedule{}, fmt.Errorf("the year must be from %d to %d", firstYear, lastYear)
	}
	rule = strings.Trim(strings.TrimPrefix(strings.ToUpper(strings.Join(strings.Fields(rule), "")), "RRULE:"), ";")
	if rule == "" {
		return Schedule{Start: start}, nil
	}
	if len(rule) > maxRuleLength {
		return Schedule{}, fmt.Errorf("a rule can be at most %d characters long", maxRuleLength)
	}
	option, err := rrule.StrToROption(rule)
	if err == nil {
		_, err = rrule.NewRRule(*option)
	}
	if err != nil {
		return Schedule{}, fmt.Errorf("I can't read the rule %q: %w", rule, err) //nolint:staticcheck // It is spoken.
	}
	if err := check(option, start); err != nil {
		return Schedule{}, err
	}
	if _, until, ends := strings.Cut(rule, "UNTIL="); ends {
		switch until, _, _ = strings.Cut(until, ";"); {
		case len(until) == len(rrule.DateFormat):
			option.Until = option.Until.Add(24*time.Hour - time.Second)
		case strings.HasSuffix(until, "Z"):
			option.Until = wallclock.Reading(option.Until, location)
		}
	}
	if option.Interval == 1 {
		option.Interval = 0
	}
	slices.SortFunc(option.Byweekday, func(a, b rrule.Weekday) int { return a.Day() - b.Day() })
	// The only Z in a rule is the one that would make UNTIL an instant.
	s := Schedule{Start: start, Rule: strings.Replace(option.RRuleString(), "Z", "", 1)}
	// Other programs count the start as a time, whether or not it fits the rule.
	for s.Start = range s.From(start) {
		return s, nil
	}
	return Schedule{}, errors.New("that rule never comes round")
}

// check refuses what no household needs, some of which would crash or hang the library.
func check(o *rrule.ROption, start time.Time) error {
	minutes := max(len(o.Byminute), 1)
	switch {
	case o.Freq > rrule.HOURLY, len(o.Bysecond) > 1, o.Freq == rrule.HOURLY && minutes > 1, max(len(o.Byhour), 1)*minutes > maxTimesADay:
		return errTooOften
	case len(o.Byeaster) > 0, !o.Dtstart.IsZero():
		return errors.New("a rule can hold neither BYEASTER nor DTSTART")
	case o.Interval > maxInterval:
		return fmt.Errorf("the interval can be at most %d", maxInterval)
	case o.Count < 0 || o.Count > maxCount:
		return fmt.Errorf("the number of times must be from 1 to %d", maxCount)
	case len(o.Bysetpos) > 0 && o.Freq > rrule.MONTHLY:
		return errors.New("BYSETPOS needs a monthly or yearly rule")
	case o.Freq == rrule.HOURLY && len(o.Byhour) > 0 && !reachesAnHour(o, start):
		return errors.New("that rule never comes round")
	}
	for _, day := range o.Byweekday {
		if inMonth := o.Freq == rrule.MONTHLY || len(o.Bymonth) > 0; inMonth && max(day.N(), -day.N()) > 5 {
			return errors.New("a month has at most five of each weekday")
		}
		if (day.N() == 0) != (o.Byweekday[0].N() == 0) {
			return errors.New("the rule must number all of its weekdays, or none")
		}
	}
	return nil
}

func reachesAnHour(o *rrule.ROption, start time.Time) bool {
	for step := range 24 {
		if slices.Contains(o.Byhour, (start.Hour()+step*max(o.Interval, 1))%24) {
			return true
		}
	}
	return false
}

// From yields the schedule's times in order, beginning with one of its own, or with its Start.
func (s Schedule) From(first time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		if s.Rule == "" {
			yield(s.Start)
			return
		}
		option := s.option()
		// Any time of a rule anchors it as well as the first does, unless the times are counted.
		if option.Dtstart = first; option.Count > 0 {
			option.Dtstart = s.Start
		}
		if option.Until.IsZero() {
			option.Until = time.Date(lastYear+1, 1, 1, 0, 0, 0, 0, time.UTC)
		}
		rule, _ := rrule.NewRRule(*option) // New has checked it.
		for next := rule.Iterator(); ; {
			reading, more := next()
			_, passed := slices.BinarySearchFunc(s.Except, reading, time.Time.Compare)
			if !more || !passed && !reading.Before(first) && !yield(reading) {
				return
			}
		}
	}
}

func (s Schedule) option() *rrule.ROption {
	option, _ := rrule.StrToROption(s.Rule) // New has checked it.
	return option
}

// OnceADay reports whether all its times are at the start's time of day.
func (s Schedule) OnceADay() bool {
	return !strings.Contains(s.Rule, "HOUR") && !strings.Contains(s.Rule, "MINUTE")
}

// Without returns the schedule with more of its times passed over. Where a day has but one, the day is
// enough, so an exception outlasts a change to the time of day.
func (s Schedule) Without(readings ...time.Time) Schedule {
	if s.Rule == "" {
		return s
	}
	const day = 24 * time.Hour
	s.Except = slices.Concat(s.Except, readings)
	if s.OnceADay() {
		for i, reading := range s.Except {
			s.Except[i] = reading.Truncate(day).Add(s.Start.Sub(s.Start.Truncate(day)))
		}
	}
	slices.SortFunc(s.Except, time.Time.Compare)
	s.Except = slices.CompactFunc(s.Except, time.Time.Equal)
	return s
}

// Equal reports whether two schedules are the same, exceptions included.
func (s Schedule) Equal(other Schedule) bool {
	return s.Start.Equal(other.Start) && s.Rule == other.Rule && slices.EqualFunc(s.Except, other.Except, time.Time.Equal)
}
