package icalendar

import (
	"bytes"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/emersion/go-ical"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const (
	maxComponentBytes = 128 << 10
	maxTextLineBytes  = 2 << 10
)

var (
	errNotCalendar = errors.New("what the address holds is not a calendar; use the one that ends in .ics or starts with webcal://")
	errCutShort    = errors.New("the calendar's file is cut short")
	errMalformed   = errors.New("it is not valid iCalendar")
)

// wanted lists the properties that Nova reads. The rest never reach the decoder, so a mangled
// attendee cannot cost an event, and descriptions stay out of the house.
var wanted = map[string]bool{
	ical.PropUID: true, ical.PropSequence: true, ical.PropStatus: true, ical.PropSummary: true, ical.PropLocation: true,
	ical.PropDateTimeStart: true, ical.PropDateTimeEnd: true, ical.PropDuration: true, propOutlookAllDay: true,
	ical.PropRecurrenceRule: true, ical.PropRecurrenceDates: true, ical.PropExceptionDates: true, ical.PropRecurrenceID: true,
	ical.PropTimezoneID: true, ical.PropTimezoneOffsetFrom: true, ical.PropTimezoneOffsetTo: true,
}

// piece is the text of one event or time zone. Each is decoded alone, because the decoder gives up
// a whole file at its first bad line.
type piece struct {
	kind, title string
	lines       []byte
}

func split(file []byte) ([]*piece, error) {
	var pieces []*piece
	var open *piece
	var began, ended, inAlarm bool
	for line := range contentLines(file) {
		name := strings.ToUpper(line[:max(0, strings.IndexAny(line, ";:"))])
		var component string
		if name == "BEGIN" || name == "END" {
			component = strings.ToUpper(strings.TrimSpace(line[len(name)+1:]))
			line = name + ":" + component
		}
		switch {
		case component == ical.CompCalendar:
			began, ended, open = true, name == "END", nil
		case component == ical.CompEvent || component == ical.CompTimezone:
			open, inAlarm = nil, false
			if name == "BEGIN" {
				open = &piece{kind: component}
				pieces = append(pieces, open)
			}
		case open == nil:
		case open.kind == ical.CompEvent && component != "":
			inAlarm = name == "BEGIN"
		case !inAlarm && (component != "" || wanted[name]):
			open.add(name, line)
		}
	}
	switch {
	case !began:
		return nil, errNotCalendar
	case !ended:
		return nil, errCutShort
	}
	return pieces, nil
}

func (p *piece) add(name, line string) {
	if name == ical.PropSummary || name == ical.PropLocation {
		line = strings.ToValidUTF8(line[:min(len(line), maxTextLineBytes)], "")
	}
	if name == ical.PropSummary {
		_, p.title, _ = strings.Cut(line, ":")
	}
	p.lines = append(append(p.lines, line...), "\r\n"...)
}

// contentLines unfolds a file, however it was saved.
func contentLines(file []byte) iter.Seq[string] {
	if decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), file); err == nil {
		file = decoded
	}
	// A fold may fall inside a character, so the encoding is judged afterwards.
	unfolded := strings.NewReplacer("\r\n ", "", "\r\n\t", "", "\n ", "", "\n\t", "", "\r ", "", "\r\t", "", "\r", "\n").Replace(string(file))
	return func(yield func(string) bool) {
		for line := range strings.SplitSeq(unfolded, "\n") {
			if !utf8.ValidString(line) {
				line, _ = charmap.Windows1252.NewDecoder().String(line) // Every byte decodes.
			}
			if !yield(strings.TrimSpace(line)) {
				return
			}
		}
	}
}

func (p *piece) decode() (component *ical.Component, err error) {
	if len(p.lines) > maxComponentBytes {
		return nil, errors.New("it is too large")
	}
	defer refuseOnPanic(&err, errMalformed)
	var text bytes.Buffer
	text.WriteString("BEGIN:VCALENDAR\r\nBEGIN:" + p.kind + "\r\n")
	text.Write(p.lines)
	text.WriteString("END:" + p.kind + "\r\nEND:VCALENDAR\r\n")
	calendar, err := ical.NewDecoder(&text).Decode()
	if err != nil {
		return nil, errMalformed
	}
	return calendar.Children[0], nil
}

// refuseOnPanic is deferred around the decoder and the rule library, which panic on some bad input.
func refuseOnPanic(err *error, refusal error) {
	if recover() != nil {
		*err = refusal
	}
}

// Unlike the decoder's own, this keeps a comma or a backslash that the writer did not escape.
var unescaper = strings.NewReplacer(`\\`, `\`, `\,`, ",", `\;`, ";", `\n`, "\n", `\N`, "\n")

// Text is a property's value, or empty when the component lacks it.
func Text(component *ical.Component, name string) string {
	if prop := component.Props.Get(name); prop != nil {
		return strings.TrimSpace(unescaper.Replace(prop.Value))
	}
	return ""
}
