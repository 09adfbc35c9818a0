// Package exchange reads and writes reminders as iCalendar and CSV.
package exchange

import (
	"strings"
	"time"

	"nova.home.arpa/nova/internal/sheet"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
)

// Item is a reminder as a file holds it.
type Item struct {
	// UID is empty when the file gives none.
	UID, Text, Notes string
	// Room is a zone's id or name, and nil when the file does not speak of rooms.
	Room *string
	repeat.Schedule
	// Due says that a time already past is still to be dealt with.
	Due bool

	// Line is 0 in iCalendar.
	Line int
	// Remarks say what was assumed.
	Remarks []string
	// Skipped says why it is no reminder, when it is finished, cancelled or without a date.
	Skipped string
	// Err says why it cannot be read.
	Err error
}

// Options is what a file may leave unsaid.
type Options struct {
	Location *time.Location
	// DefaultTime is the time of day for a bare date.
	DefaultTime time.Duration
	Order       sheet.Order
}

// Read tells the two formats apart by content. The error is a *sheet.AmbiguousDateError when Options
// needs an Order.
func Read(file []byte, options Options) ([]Item, error) {
	if isCalendar(file) {
		return readCalendar(file, options)
	}
	return readCSV(file, options)
}

func isCalendar(file []byte) bool {
	text, _ := sheet.Text(file) // Either reader reports a failure.
	return strings.HasPrefix(strings.ToUpper(strings.TrimSpace(text)), "BEGIN:")
}

func (i *Item) atDefaultTime(day time.Time, options Options) time.Time {
	start := day.Add(options.DefaultTime)
	i.Remarks = append(i.Remarks, "it has no time of day, so it sounds at "+start.Format("15:04"))
	return start
}

// onDay gives a day the time of day of another reading.
func onDay(day, reading time.Time) time.Time { return day.Add(reading.Sub(dayOf(reading))) }

func dayOf(reading time.Time) time.Time { return reading.Truncate(24 * time.Hour) }
