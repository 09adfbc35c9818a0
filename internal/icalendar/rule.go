package icalendar

import (
	"errors"
	"strings"
	"time"

	"github.com/teambition/rrule-go"
)

const (
	maxRuleBytes  = 512
	maxInterval   = 1000
	maxTimesOfDay = 48
	// maxRepeats covers an hourly event that began twenty years ago.
	maxRepeats = 200_000
)

var (
	errBadRule  = errors.New("its rule for repeating is not valid")
	errTooOften = errors.New("it repeats too often")
)

// repeat visits the clock readings after first at which a rule repeats it, up to the reading last.
// It works in readings, so that nine o'clock stays nine o'clock when the clocks change.
func repeat(rule string, first moment, last time.Time, visit func(wall time.Time)) (err error) {
	defer refuseOnPanic(&err, errBadRule)
	options, until, err := parseRule(rule, first)
	if err != nil {
		return err
	}
	count := options.Count
	options.Dtstart, options.Until, options.Count = first.wall, last, 0
	repeating, err := rrule.NewRRule(*options)
	if err != nil {
		return errBadRule
	}
	next := repeating.Iterator()
	// The first counts, whether or not it fits the rule.
	for made := 1; count <= 0 || made < count; {
		wall, more := next()
		switch {
		case !more || !until.IsZero() && first.zone(wall).After(until):
			return nil
		case made > maxRepeats:
			return errTooOften
		case wall.After(first.wall):
			made++
			visit(wall)
		}
	}
	return nil
}

// parseRule returns the rule's last instant apart, or zero when it has none.
func parseRule(rule string, first moment) (options *rrule.ROption, until time.Time, err error) {
	var parts []string
	for part := range strings.SplitSeq(strings.ToUpper(strings.ReplaceAll(rule, " ", "")), ";") {
		switch name, text, _ := strings.Cut(part, "="); {
		case text == "", strings.HasPrefix(name, "X-"), part == "RSCALE=GREGORIAN", part == "SKIP=OMIT":
		case name == "UNTIL":
			end, err := parseMoment(text, first.zone)
			if err != nil {
				return nil, until, errBadRule
			}
			if end.isDate {
				end.wall = end.wall.Add(day - time.Second)
			} else if first.isDate && end.wall.Equal(end.wall.Truncate(day)) {
				// Midnight in UTC stands for that date, which begins later in the Americas.
				end.zone = first.zone
			}
			until = end.instant()
		default:
			parts = append(parts, part)
		}
	}
	if options, err = rrule.StrToROption(strings.Join(parts, ";")); err != nil || len(rule) > maxRuleBytes || options.Interval > maxInterval {
		return nil, until, errBadRule
	}
	if first.isDate {
		options.Byhour, options.Byminute, options.Bysecond = nil, nil, nil
	}
	return options, until, affordable(options, first.isDate)
}

// affordable refuses the rules on which the library, which cannot be interrupted, would work for
// minutes or for ever. No calendar app writes one.
func affordable(options *rrule.ROption, allDay bool) error {
	hourly := options.Freq == rrule.HOURLY
	switch {
	case options.Freq > rrule.HOURLY, hourly && allDay,
		max(1, len(options.Byhour))*max(1, len(options.Byminute))*max(1, len(options.Bysecond)) > maxTimesOfDay:
		return errTooOften
	case hourly && options.Interval > 1 && len(options.Byhour) > 0, options.Freq >= rrule.DAILY && len(options.Bysetpos) > 0:
		return errBadRule
	}
	return nil
}
