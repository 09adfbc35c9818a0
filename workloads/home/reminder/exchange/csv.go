package exchange

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/internal/sheet"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	textColumn, dateColumn, timeColumn, repeatColumn, roomColumn = "Reminder", "Date", "Time", "Repeat", "Room"
	notesColumn, exceptColumn, statusColumn, idColumn            = "Notes", "Except", "Status", "UID"

	dueStatus    = "due"
	exceptLayout = "2006-01-02T15:04:05"
)

// columns are in the order of an export.
var columns = []sheet.Column{
	{Name: textColumn, Required: true, Aliases: []string{"text", "title", "subject", "summary", "task", "task name", "what", "name", "content"}},
	{Name: dateColumn, Required: true, Aliases: []string{"due date", "due", "when", "date time", "date and time", "start date", "start", "day"}},
	{Name: timeColumn, Aliases: []string{"due time", "start time", "at"}},
	{Name: repeatColumn, Aliases: []string{"repeats", "recurrence", "rule", "rrule", "frequency"}},
	{Name: roomColumn, Aliases: []string{"zone"}},
	{Name: notesColumn, Aliases: []string{"note", "description", "details"}},
	{Name: exceptColumn},
	{Name: statusColumn, Aliases: []string{"done", "completed"}},
	// Not "ID", which is often a row's number, and so the same in unrelated files.
	{Name: idColumn},
}

var finished = []string{"done", "completed", "complete", "finished", "cancelled", "canceled", "yes", "y", "true", "1", "x", "✓", "✔"}

func readCSV(file []byte, options Options) ([]Item, error) {
	table, err := sheet.Read(file, columns...)
	if err != nil {
		return nil, err
	}
	if options.Order, err = table.DateOrder(options.Order, dateColumn, exceptColumn); err != nil {
		return nil, err
	}
	var items []Item
	for _, row := range table.Rows {
		item := Item{Line: row.Line, UID: row.Cells[idColumn], Text: row.Cells[textColumn], Notes: row.Cells[notesColumn], Err: row.Err}
		if table.Headings[roomColumn] != "" {
			item.Room = new(row.Cells[roomColumn])
		}
		status := strings.ToLower(row.Cells[statusColumn])
		switch item.Due = status == dueStatus; {
		case item.Err != nil:
		case slices.Contains(finished, status):
			item.Skipped = "it is marked as finished"
		case row.Cells[dateColumn] == "":
			item.Err = errors.New("it has no date")
		default:
			item.Err = item.readSchedule(row.Cells, options)
		}
		items = append(items, item)
	}
	return items, nil
}

func (i *Item) readSchedule(cells map[string]string, options Options) error {
	date, err := sheet.ParseDate(cells[dateColumn], options.Order)
	if err != nil {
		return err
	}
	start := date.Time
	// Spreadsheets show a bare date as midnight in a column that is formatted for times.
	midnight := start.Equal(dayOf(start))
	if date.Zoned {
		start = wallclock.Reading(start, options.Location)
	}
	if cell := cells[timeColumn]; cell != "" {
		clock, err := sheet.ParseClock(cell)
		if err != nil {
			return err
		}
		if midnight {
			start = date.Add(clock)
		} else if !start.Equal(dayOf(start).Add(clock)) {
			return fmt.Errorf("it has two times of day, in %q and %q", cells[dateColumn], cell)
		}
	} else if midnight && !date.Zoned {
		start = i.atDefaultTime(start, options)
	}
	rule, err := repeat.Typed(cells[repeatColumn], start)
	if err != nil {
		return err
	}
	if i.Schedule, err = repeat.New(start, rule, options.Location); err != nil {
		return err
	}
	return i.readExceptions(cells[exceptColumn], options.Order)
}

func (i *Item) readExceptions(cell string, order sheet.Order) error {
	words := strings.Fields(strings.NewReplacer(",", " ", ";", " ").Replace(cell))
	// A spreadsheet takes a lone one for a date, and saves it in its own form. A list it leaves as text.
	if _, err := sheet.ParseDate(cell, order); err == nil {
		words = []string{cell}
	} else {
		order = sheet.UnknownOrder
	}
	var except []time.Time
	for _, word := range words {
		day, err := sheet.ParseDate(word, order)
		if err != nil {
			return err
		}
		if !day.HasTime {
			day.Time = onDay(day.Time, i.Start)
		}
		except = append(except, day.Time)
	}
	i.Schedule = i.Without(except...)
	return nil
}

// CSV writes items for a spreadsheet.
func CSV(items []Item) []byte {
	rows := make([][]string, 1, len(items)+1)
	for _, column := range columns {
		rows[0] = append(rows[0], column.Name)
	}
	for _, item := range items {
		var except []string
		for _, reading := range item.Except {
			except = append(except, reading.Format(exceptLayout))
		}
		status := ""
		if item.Due {
			status = dueStatus
		}
		rows = append(rows, []string{
			item.Text, item.Start.Format(time.DateOnly), strings.TrimSuffix(item.Start.Format(time.TimeOnly), ":00"), item.Rule, *item.Room,
			item.Notes, strings.Join(except, " "), status, item.UID,
		})
	}
	return sheet.Write(rows)
}
