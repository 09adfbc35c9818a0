package tariff

import (
	"cmp"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

const secondsADay = 24 * 60 * 60

// Day is a date, as the number of days since 1970.
type Day int

// Date is a day of the calendar. Months and days beyond their range carry over.
func Date(year int, month time.Month, day int) Day {
	return Day(time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / secondsADay)
}

// DayOf is the date that a time shows in its own zone.
func DayOf(at time.Time) Day { return Date(at.Date()) }

// ParseDay reads "2027-03-31".
func ParseDay(text string) (Day, error) {
	at, err := time.Parse(time.DateOnly, text)
	return DayOf(at), err
}

func (d Day) utc() time.Time { return time.Unix(int64(d)*secondsADay, 0).UTC() }

// Date is its year, month and day.
func (d Day) Date() (int, time.Month, int) { return d.utc().Date() }

// Weekday is its day of the week.
func (d Day) Weekday() time.Weekday { return d.utc().Weekday() }

func (d Day) String() string { return d.utc().Format(time.DateOnly) }

// Start is its first moment in a zone.
func (d Day) Start(zone *time.Location) time.Time {
	year, month, day := d.Date()
	start := time.Date(year, month, day, 0, 0, 0, 0, zone)
	// In some zones the clocks skip midnight, or show it twice.
	if DayOf(start) < d {
		return start.Add(time.Hour)
	}
	if earlier := start.Add(-time.Hour); DayOf(earlier) == d {
		return earlier
	}
	return start
}

// Days run from First up to, and without, End.
type Days struct{ First, End Day }

// Cycle divides the calendar into periods of so many days, or else of so many months.
type Cycle struct {
	// Anchor is the first day of any one period.
	Anchor       Day
	Months, Days int
}

// Billing is a household's cycle: calendar months, unless it says otherwise.
func Billing(period *v1.BillingPeriod) Cycle {
	if period == nil {
		return Cycle{Months: 1}
	}
	anchor, _ := ParseDay(period.Start) // The schema admits only dates.
	return Cycle{Anchor: anchor, Months: cmp.Or(int(period.Months), 1), Days: int(period.Days)}
}

// Around is the period that a day is in.
func (c Cycle) Around(day Day) Days { return c.Beside(day, 0) }

// Beside is the period that comes so many after the one that a day is in.
func (c Cycle) Beside(day Day, offset int) Days {
	n := int(day-c.Anchor) / cmp.Or(c.Days, c.Months*31)
	for c.first(n) > day {
		n--
	}
	for c.first(n+1) <= day {
		n++
	}
	return Days{c.first(n + offset), c.first(n + offset + 1)}
}

func (c Cycle) first(n int) Day {
	if c.Days > 0 {
		return c.Anchor + Day(n*c.Days)
	}
	year, month, day := c.Anchor.Date()
	month += time.Month(n * c.Months)
	// A period that starts on the 31st starts on a shorter month's last day.
	return min(Date(year, month, day), Date(year, month+1, 0))
}
