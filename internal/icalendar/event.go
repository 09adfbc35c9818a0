package icalendar

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/emersion/go-ical"
)

const propOutlookAllDay = "X-MICROSOFT-CDO-ALLDAYEVENT"

// moment is a date, or a reading of some zone's clocks.
type moment struct {
	wall   time.Time
	zone   zone
	isDate bool
}

func (m moment) instant() time.Time { return m.zone(m.wall) }

// parseMoment goes by the text's form, since writers often leave VALUE=DATE out.
func parseMoment(text string, in zone) (m moment, err error) {
	const dateLayout, timeLayout = "20060102", "20060102T150405"
	reading, isUTC := strings.CutSuffix(strings.NewReplacer("-", "", ":", "").Replace(strings.ToUpper(strings.TrimSpace(text))), "Z")
	m = moment{zone: in, isDate: len(reading) == len(dateLayout)}
	layout := timeLayout
	if m.isDate {
		layout = dateLayout
	} else if isUTC {
		m.zone = utc
	}
	if m.wall, err = time.Parse(layout, reading); err != nil {
		return m, fmt.Errorf("%.40q is not a date or time", text)
	}
	return m, nil
}

// length is in days of the calendar, which a change of the clocks stretches, and then exact time.
type length struct {
	days  int
	exact time.Duration
}

// period is a start, with a length of its own if it has one.
type period struct {
	start  moment
	length *length
}

// event is one VEVENT: a single event, a series, or an exception to a series.
type event struct {
	uid, title, location string
	sequence             int
	cancelled            bool
	start                moment
	length               length
	rule                 string
	added, removed       []period
	// replaces is the start that its series would have given it. With andLater, later ones follow suit.
	replaces *moment
	andLater bool
}

// reader reads the events of one file.
type reader struct {
	span  Span
	zones *Zones
}

func (r reader) readEvent(component *ical.Component) (*event, error) {
	e := &event{
		uid: Text(component, ical.PropUID), title: Text(component, ical.PropSummary), location: Text(component, ical.PropLocation),
		cancelled: strings.EqualFold(Text(component, ical.PropStatus), "CANCELLED"), rule: Text(component, ical.PropRecurrenceRule),
	}
	e.sequence, _ = strconv.Atoi(Text(component, ical.PropSequence)) // Without one it is the first.
	start := component.Props.Get(ical.PropDateTimeStart)
	id := component.Props.Get(ical.PropRecurrenceID)
	if start == nil {
		start = id
	}
	if start == nil {
		return nil, errors.New("it has no start")
	}
	var err error
	if e.start, err = r.moment(start, start.Value, known(r.span.Location)); err != nil {
		return nil, err
	}
	if id != nil {
		replaces, err := r.moment(id, id.Value, e.start.zone)
		if err != nil {
			return nil, err
		}
		e.replaces, e.andLater = &replaces, strings.EqualFold(id.Params.Get(ical.ParamRange), "THISANDFUTURE")
	}
	if strings.EqualFold(Text(component, propOutlookAllDay), "TRUE") {
		e.start = moment{wall: r.span.dateOf(e.start), zone: known(r.span.Location), isDate: true}
	}
	if e.length, err = r.lengthOf(component, e.start); err != nil {
		return nil, err
	}
	if e.added, err = r.periods(component.Props.Values(ical.PropRecurrenceDates), e.start.zone); err != nil {
		return nil, err
	}
	e.removed, err = r.periods(component.Props.Values(ical.PropExceptionDates), e.start.zone)
	return e, err
}

// moment reads one of a property's values. A date is the same day everywhere.
func (r reader) moment(prop *ical.Prop, text string, unnamed zone) (moment, error) {
	m, err := parseMoment(text, unnamed)
	switch id := strings.TrimSpace(prop.Params.Get(ical.PropTimezoneID)); {
	case err != nil:
	case m.isDate:
		m.zone = known(r.span.Location)
	case id != "" && !strings.HasSuffix(text, "Z"):
		m.zone, err = r.zones.find(id)
	}
	return m, err
}

func (r reader) lengthOf(component *ical.Component, start moment) (l length, err error) {
	if prop := component.Props.Get(ical.PropDateTimeEnd); prop != nil && prop.Value != "" {
		end, err := r.moment(prop, prop.Value, start.zone)
		if err != nil {
			return l, err
		}
		l = r.span.between(start, end)
	} else if text := Text(component, ical.PropDuration); text != "" {
		if l, err = parseLength(text); err != nil {
			return l, err
		}
	}
	if start.isDate {
		return length{days: max(1, l.days+int(l.exact/day))}, nil
	}
	return l, nil
}

func parseLength(text string) (length, error) {
	parse := func(text string) (time.Duration, error) {
		return (&ical.Prop{Name: ical.PropDuration, Value: text}).Duration()
	}
	whole, err := parse(text)
	datePart, _, _ := strings.Cut(text, "T")
	days, _ := parse(datePart) // It is a part of the whole.
	if err != nil {
		return length{}, fmt.Errorf("%.40q is not a duration", text)
	}
	if whole < 0 {
		return length{}, nil
	}
	return length{int(days / day), whole - days}, nil
}

func (r reader) periods(props []ical.Prop, unnamed zone) ([]period, error) {
	var periods []period
	for _, prop := range props {
		for text := range strings.FieldsFuncSeq(prop.Value, func(r rune) bool { return r == ',' }) {
			first, rest, bounded := strings.Cut(text, "/")
			start, err := r.moment(&prop, first, unnamed)
			p := period{start: start}
			if bounded && err == nil {
				p.length = new(length)
				if end, notMoment := r.moment(&prop, rest, unnamed); notMoment == nil {
					*p.length = r.span.between(start, end)
				} else {
					*p.length, err = parseLength(rest)
				}
			}
			if err != nil {
				return nil, err
			}
			periods = append(periods, p)
		}
	}
	return periods, nil
}

func (s Span) between(start, end moment) length {
	if !start.isDate {
		return length{exact: max(0, end.instant().Sub(start.instant()))}
	}
	// An end at 23:59 takes in that day.
	return length{days: int(s.dateOf(moment{end.wall.Add(time.Minute), end.zone, end.isDate}).Sub(start.wall) / day)}
}

// dateOf is the date that a moment stands for, where a date was due. Writers give a midnight of
// their own zone, or of the household's as UTC.
func (s Span) dateOf(m moment) time.Time {
	if local := m.instant().In(s.Location); local.Hour() == 0 && m.wall.Hour() != 0 {
		return time.Date(local.Year(), local.Month(), local.Day(), 0, 0, 0, 0, time.UTC)
	}
	return m.wall.Truncate(day)
}
