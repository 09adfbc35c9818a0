package sheet

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// Order says how to read 03/04/2027.
type Order int

// The orders.
const (
	UnknownOrder Order = iota
	DayFirst
	MonthFirst
)

// AmbiguousDateError is a date that can be read in two ways, which nothing else in its file settles.
type AmbiguousDateError struct {
	Line                 int
	Value                string
	DayFirst, MonthFirst time.Time
}

func (e *AmbiguousDateError) Error() string {
	return fmt.Sprintf("line %d: %q could be %s or %s; say whether the day or the month comes first",
		e.Line, e.Value, e.DayFirst.Format("2 January 2006"), e.MonthFirst.Format("2 January 2006"))
}

// DateOrder works out the order from every date in some columns: one 25/03/2027 settles them all.
// Where that leaves a date open to two readings the order is the one given, and if none is, the error
// is an *AmbiguousDateError.
func (t Table) DateOrder(given Order, columns ...string) (Order, error) {
	var (
		ambiguous            *AmbiguousDateError
		dayFirst, monthFirst bool
	)
	for _, row := range t.Rows {
		for _, column := range columns {
			asDay, dayErr := ParseDate(row.Cells[column], DayFirst)
			asMonth, monthErr := ParseDate(row.Cells[column], MonthFirst)
			switch {
			case dayErr == nil && monthErr != nil:
				dayFirst = true
			case dayErr != nil && monthErr == nil:
				monthFirst = true
			case ambiguous == nil && !asDay.Equal(asMonth.Time):
				ambiguous = &AmbiguousDateError{Line: row.Line, Value: row.Cells[column], DayFirst: asDay.Time, MonthFirst: asMonth.Time}
			}
		}
	}
	switch {
	case dayFirst && !monthFirst:
		return DayFirst, nil
	case monthFirst && !dayFirst:
		return MonthFirst, nil
	case ambiguous != nil && given == UnknownOrder:
		return UnknownOrder, ambiguous
	}
	return cmp.Or(given, DayFirst), nil
}

// Date is a cell's date, and perhaps its time.
type Date struct {
	// Time is in UTC, and only a reading of the clock, unless Zoned.
	time.Time
	HasTime bool
	// Zoned says that the cell gave an offset, so that Time is an instant.
	Zoned bool
}

var (
	weekday   = regexp.MustCompile(`^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? `)
	ordinal   = regexp.MustCompile(`(\d)(st|nd|rd|th)\b( of)?`)
	withClock = regexp.MustCompile(`^(.*?\d)(?:t|,? (?:at )?)(\d{1,2}(?:[:.h]\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]\.?m\.?)?| ?[ap]\.?m\.?)) ?(z|(?:utc|gmt)? ?[+-]\d\d(?::?\d\d)?|utc|gmt)?$`)
	clock     = regexp.MustCompile(`^(\d{1,2})(?:[:.h](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)?)? ?(?:([ap])\.?m?\.?)?$`)
	dotted    = regexp.MustCompile(`^\d{1,2}\. ?\d{1,2}\. ?\d+\.?$`)
	serial    = regexp.MustCompile(`^[3-7]\d{4}([.,]\d+)?$`)
	fraction  = regexp.MustCompile(`^0[.,](\d|\d{3,})$`)
	breaks    = regexp.MustCompile(`[-/., ]+`)
)

func tidy(cell string) string { return strings.ToLower(strings.Join(strings.Fields(cell), " ")) }

// ParseDate reads a date as spreadsheets show it: 2027-04-03, 03/04/2027, 3.4.27 (always day first),
// 3 Apr 2027, "Saturday, April 3rd, 2027" or a day number such as 46480, with or without a time.
func ParseDate(cell string, order Order) (Date, error) {
	text := ordinal.ReplaceAllString(weekday.ReplaceAllString(tidy(cell), ""), "$1")
	if serial.MatchString(text) {
		days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return Date{Time: time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC).Add(ofDays(days)), HasTime: days != math.Trunc(days)}, nil
	}
	if day, ok := parseDay(text, order); ok {
		return Date{Time: day}, nil
	}
	if parts := withClock.FindStringSubmatch(text); parts != nil {
		day, ok := parseDay(parts[1], order)
		if since, err := ParseClock(parts[2]); ok && err == nil {
			return Date{Time: day.Add(since - offset(parts[3])), HasTime: true, Zoned: parts[3] != ""}, nil
		}
	}
	return Date{}, fmt.Errorf("%q is not a date; write it as 2027-04-30", cell)
}

func parseDay(text string, order Order) (time.Time, bool) {
	layouts := []string{"2006 1 2", "20060102", "2 Jan 2006", "2 January 2006", "Jan 2 2006", "January 2 2006", "2 Jan 06", "2 January 06", "Jan 2 06", "2006 Jan 2"}
	switch {
	case order == DayFirst || dotted.MatchString(text):
		layouts = append(layouts, "2 1 2006", "2 1 06")
	case order == MonthFirst:
		layouts = append(layouts, "1 2 2006", "1 2 06")
	}
	text = strings.Replace(strings.TrimSpace(breaks.ReplaceAllString(text, " ")), "sept ", "sep ", 1)
	for _, layout := range layouts {
		if day, err := time.Parse(layout, text); err == nil {
			return day, true
		}
	}
	return time.Time{}, false
}

// offset reads what withClock admits.
func offset(zone string) time.Duration {
	zone = strings.ReplaceAll(strings.TrimLeft(zone, "zutcgm "), ":", "")
	if zone == "" {
		return 0
	}
	hoursAndMinutes, _ := strconv.Atoi((zone + "00")[:5])
	return time.Duration(hoursAndMinutes/100*60+hoursAndMinutes%100) * time.Minute
}

func ofDays(days float64) time.Duration {
	return time.Duration(math.Round(days*24*60)) * time.Minute
}

// ParseClock reads a time of day, such as 19:30, 19.30, 7:30:00 PM, 7pm or 0.8125, as the time since midnight.
func ParseClock(cell string) (time.Duration, error) {
	text := tidy(cell)
	if fraction.MatchString(text) {
		days, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return ofDays(days), nil
	}
	if parts := clock.FindStringSubmatch(text); parts != nil && parts[2]+parts[4] != "" {
		hour, _ := strconv.Atoi(parts[1])
		minute, _ := strconv.Atoi(parts[2])
		second, _ := strconv.Atoi(parts[3])
		half := parts[4]
		if minute < 60 && second < 60 && (half == "" && hour < 24 || hour >= 1 && hour <= 12) {
			if half != "" {
				hour %= 12
			}
			if half == "p" {
				hour += 12
			}
			return time.Duration(hour*3600+minute*60+second) * time.Second, nil
		}
	}
	return 0, fmt.Errorf("%q is not a time of day; write it as 19:30", cell)
}
