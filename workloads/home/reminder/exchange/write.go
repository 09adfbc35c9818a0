package exchange

import (
	"bytes"
	"fmt"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-ical"
)

// Calendar writes one or more items as to-dos or as events, each with an alarm. Its times have no
// zone, which is iCalendar's way to say "by the local clock".
func Calendar(items []Item, asEvents bool, now time.Time) ([]byte, error) {
	calendar := ical.NewCalendar()
	calendar.Props.SetText(ical.PropVersion, "2.0")
	calendar.Props.SetText(ical.PropProductID, "-//Nova//Reminders//EN")
	for _, item := range items {
		calendar.Children = append(calendar.Children, component(item, asEvents, now))
	}
	var file bytes.Buffer
	if err := ical.NewEncoder(&file).Encode(calendar); err != nil {
		return nil, fmt.Errorf("write reminders as iCalendar: %w", err)
	}
	return folded(file.Bytes()), nil
}

func component(item Item, asEvent bool, now time.Time) *ical.Component {
	c, alarm := ical.NewComponent(ical.CompToDo), ical.NewComponent(ical.CompAlarm)
	add := func(name, value string) { c.Props.Add(&ical.Prop{Name: name, Value: value}) }
	c.Props.SetText(ical.PropUID, item.UID)
	c.Props.SetDateTime(ical.PropDateTimeStamp, now.UTC())
	c.Props.SetText(ical.PropSummary, item.Text)
	c.Props.SetText(roomProp, *item.Room)
	add(ical.PropDateTimeStart, item.Start.Format(readingLayout))
	if asEvent {
		c.Name = ical.CompEvent
		add(ical.PropTransparency, "TRANSPARENT")
	} else {
		add(ical.PropDue, item.Start.Format(readingLayout))
		add(ical.PropStatus, "NEEDS-ACTION")
	}
	if item.Notes != "" {
		c.Props.SetText(ical.PropDescription, item.Notes)
	}
	if item.Rule != "" {
		add(ical.PropRecurrenceRule, item.Rule)
	}
	for _, reading := range item.Except {
		add(ical.PropExceptionDates, reading.Format(readingLayout))
	}
	if item.Due {
		add(stateProp, dueStatus)
	}
	alarm.Props.SetText(ical.PropAction, "DISPLAY")
	alarm.Props.SetText(ical.PropDescription, item.Text)
	alarm.Props.Add(&ical.Prop{Name: ical.PropTrigger, Value: "PT0S"})
	c.Children = append(c.Children, alarm)
	return c
}

// folded keeps lines to 75 bytes, as the format asks and the library does not.
func folded(file []byte) (short []byte) {
	const longest = 74
	for line := range bytes.Lines(file) {
		for len(line) > longest+len("\r\n") {
			cut := longest
			for !utf8.RuneStart(line[cut]) {
				cut--
			}
			short, line = append(append(short, line[:cut]...), "\r\n "...), line[cut:]
		}
		short = append(short, line...)
	}
	return short
}
