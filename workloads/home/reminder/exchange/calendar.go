package exchange

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/emersion/go-ical"

	"nova.home.arpa/nova/internal/icalendar"
	"nova.home.arpa/nova/internal/sheet"
	"nova.home.arpa/nova/workloads/home/reminder/repeat"
	"nova.home.arpa/nova/workloads/home/wallclock"
)

const (
	roomProp, stateProp = "X-NOVA-ROOM", "X-NOVA-STATE"
	readingLayout       = "20060102T150405"
	maxComponents       = 20_000
	lastZoneYear        = 2170
)

var (
	// A fold may fall inside a character, so lines are joined before the bytes are decoded.
	fold           = regexp.MustCompile(`\r?\n[ \t]`)
	paddedBoundary = regexp.MustCompile(`(?im)^((?:BEGIN|END):\S+)[ \t]+$`)
	untilInstant   = regexp.MustCompile(`UNTIL=(\d{8}T\d{6})Z`)
)

func readCalendar(file []byte, options Options) ([]Item, error) {
	calendars, err := decode(file)
	if err != nil {
		return nil, err
	}
	var items []Item
	zones := icalendar.NewZones(time.Date(lastZoneYear, 1, 1, 0, 0, 0, 0, time.UTC))
	for _, calendar := range calendars {
		for _, component := range calendar.Children {
			zones.Describe(component)
		}
		items = append(items, calendarReader{Options: options, zones: zones}.items(calendar)...)
	}
	if len(items) == 0 {
		return nil, errors.New("the file has no to-dos or events")
	}
	return items, nil
}

func decode(file []byte) (calendars []*ical.Calendar, err error) {
	defer func() {
		// The library panics on some malformed parameters.
		if recover() != nil {
			err = errors.New("a line of this iCalendar file has a malformed parameter")
		}
	}()
	text, err := sheet.Text(fold.ReplaceAll(file, nil))
	if err != nil {
		return nil, err
	}
	text = paddedBoundary.ReplaceAllString(strings.TrimSpace(text), "$1")
	if upper := strings.ToUpper(text); !strings.HasSuffix(upper, "END:VCALENDAR") {
		return nil, errors.New("the file does not end with END:VCALENDAR, so it is cut short, or is no calendar")
	} else if strings.Count(upper, "\nBEGIN:") > maxComponents {
		return nil, fmt.Errorf("a file can have at most %d parts", maxComponents)
	}
	for decoder := ical.NewDecoder(strings.NewReader(text + "\n")); ; {
		calendar, err := decoder.Decode()
		if errors.Is(err, io.EOF) {
			return calendars, nil
		}
		if err != nil {
			return nil, fmt.Errorf("this iCalendar file is damaged: %s", strings.TrimPrefix(err.Error(), "ical: "))
		}
		calendars = append(calendars, calendar)
	}
}

type calendarReader struct {
	Options
	zones *icalendar.Zones
}

// items makes a changed occurrence a reminder of its own, which its series then passes over.
func (r calendarReader) items(calendar *ical.Calendar) (items []Item) {
	replaced := map[string][]moment{}
	for _, c := range calendar.Children {
		if c.Name != ical.CompToDo && c.Name != ical.CompEvent {
			continue
		}
		item := Item{UID: icalendar.Text(c, ical.PropUID), Text: icalendar.Text(c, ical.PropSummary), Notes: icalendar.Text(c, ical.PropDescription)}
		if c.Props.Get(roomProp) != nil {
			item.Room = new(icalendar.Text(c, roomProp))
		}
		switch status := strings.ToLower(icalendar.Text(c, ical.PropStatus)); {
		case status == "completed" || status == "cancelled":
			item.Skipped = "it is " + status
		case status == "" && c.Props.Get(ical.PropCompleted) != nil:
			item.Skipped = "it is completed"
		default:
			item.Err = r.schedule(&item, c)
		}
		item.Due = icalendar.Text(c, stateProp) == dueStatus || c.Name == ical.CompToDo && item.Rule == ""
		if id := c.Props.Get(ical.PropRecurrenceID); id != nil {
			original, err := r.moment(id, id.Value)
			replaced[item.UID] = append(replaced[item.UID], original)
			item.UID, item.Err = item.UID+"/"+id.Value, cmp.Or(item.Err, err)
		}
		items = append(items, item)
	}
	for i := range items {
		items[i].passOver(replaced[items[i].UID])
	}
	return items
}

func (i *Item) passOver(moments []moment) {
	readings := make([]time.Time, len(moments))
	for n, m := range moments {
		switch readings[n] = m.reading; {
		case m.dateOnly:
			readings[n] = onDay(m.reading, i.Start)
		case i.OnceADay():
			// The nearest is meant, as another zone's clocks may change on other dates than ours.
			readings[n] = i.Start.Add(m.reading.Sub(i.Start).Round(24 * time.Hour))
		}
	}
	i.Schedule = i.Without(readings...)
}

func (r calendarReader) schedule(item *Item, c *ical.Component) error {
	rule := icalendar.Text(c, ical.PropRecurrenceRule)
	// A to-do sounds when it is due, but a rule counts from the start.
	prop := cmp.Or(c.Props.Get(ical.PropDue), c.Props.Get(ical.PropDateTimeStart), alarmTime(c))
	if begins := c.Props.Get(ical.PropDateTimeStart); rule != "" && begins != nil && !strings.HasPrefix(prop.Value, strings.Split(begins.Value, "T")[0]) {
		prop = begins
	}
	if prop == nil {
		item.Skipped = "it has no date"
		return nil
	}
	start, err := r.moment(prop, prop.Value)
	if err != nil {
		return err
	}
	if start.dateOnly {
		start.reading = item.atDefaultTime(start.reading, r.Options)
	}
	if rule != "" && start.foreign {
		if start.otherDay && strings.Contains(strings.ToUpper(rule), "BY") || strings.Contains(strings.ToUpper(rule), "BYHOUR") {
			return errors.New("its rule names days or hours of another time zone; make it again in Nova")
		}
		item.Remarks = append(item.Remarks, "it comes from another time zone, and will repeat at "+start.reading.Format("15:04")+" on the household's clock")
	}
	if len(c.Props[ical.PropRecurrenceDates]) > 0 || len(c.Props[ical.PropRecurrenceRule]) > 1 {
		item.Remarks = append(item.Remarks, "its extra dates are left out")
	}
	if item.Schedule, err = repeat.New(start.reading, r.endingAsWritten(rule, prop, start), r.Location); err != nil {
		return err
	}
	var except []moment
	for _, prop := range c.Props[ical.PropExceptionDates] {
		for value := range strings.SplitSeq(prop.Value, ",") {
			passed, err := r.moment(&prop, value)
			if err != nil {
				return err
			}
			except = append(except, passed)
		}
	}
	item.passOver(except)
	return nil
}

// endingAsWritten moves a rule's end by as much as its start was moved. Here the repeat keeps one time of
// day, which may be an hour from the instant of its last time, and that time must stay the last.
func (r calendarReader) endingAsWritten(rule string, prop *ical.Prop, start moment) string {
	zone := prop.Params.Get(ical.ParamTimezoneID)
	digits, utc := strings.CutSuffix(strings.ToUpper(strings.TrimSpace(prop.Value)), "Z")
	written, err := time.Parse(readingLayout, digits)
	found := untilInstant.FindStringSubmatch(rule)
	if err != nil || found == nil || zone == "" && !utc {
		return rule
	}
	end, err := time.Parse(readingLayout, found[1])
	if err == nil && !utc {
		end, err = r.readingIn(zone, end)
	}
	if err != nil {
		return rule
	}
	return strings.Replace(rule, found[0], "UNTIL="+end.Add(start.reading.Sub(written)).Format(readingLayout), 1)
}

// readingIn is what a zone's clocks show at an instant.
func (r calendarReader) readingIn(zone string, at time.Time) (time.Time, error) {
	// The first guess may lie across a clock change from the answer, which the second puts right.
	reading := at
	for range 2 {
		guessed, err := r.zones.Instant(reading, zone)
		if err != nil {
			return reading, err
		}
		reading = reading.Add(at.Sub(guessed))
	}
	return reading, nil
}

// alarmTime finds an alarm that is set for a time, which is all the date that some to-dos have.
func alarmTime(c *ical.Component) *ical.Prop {
	for _, alarm := range c.Children {
		if trigger := alarm.Props.Get(ical.PropTrigger); trigger != nil && trigger.ValueType() == ical.ValueDateTime {
			return trigger
		}
	}
	return nil
}

type moment struct {
	// reading is on the household's clock.
	reading  time.Time
	dateOnly bool
	// foreign says that the file's clock showed something else, and otherDay that it was on another day.
	foreign, otherDay bool
}

func (r calendarReader) moment(prop *ical.Prop, value string) (moment, error) {
	value = strings.ToUpper(strings.TrimSpace(value))
	if day, err := time.Parse("20060102", value); err == nil {
		return moment{reading: day, dateOnly: true}, nil
	}
	digits, utc := strings.CutSuffix(value, "Z")
	written, err := time.Parse(readingLayout, digits)
	if err != nil {
		return moment{}, fmt.Errorf("its %s, %q, is not a date", prop.Name, value)
	}
	zone, at := prop.Params.Get(ical.ParamTimezoneID), written
	if !utc {
		if zone == "" || zone == r.Location.String() {
			return moment{reading: written}, nil
		}
		if at, err = r.zones.Instant(written, zone); err != nil {
			return moment{}, err
		}
	}
	reading := wallclock.Reading(at, r.Location)
	return moment{reading: reading, foreign: !reading.Equal(written), otherDay: !dayOf(reading).Equal(dayOf(written))}, nil
}
