package icalendar_test

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"nova.home.arpa/nova/internal/icalendar"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

var (
	newYork = must(time.LoadLocation("America/New_York"))
	// New York's clocks go forward on 14 March 2027, and Europe's on the 28th.
	march = icalendar.Span{Start: time.Date(2027, 3, 1, 0, 0, 0, 0, newYork), End: time.Date(2027, 4, 1, 0, 0, 0, 0, newYork), Location: newYork}
)

// sample is a file written in the manner of one provider's.
func sample(name string) string { return string(must(os.ReadFile("testdata/" + name + ".ics"))) }

// calendar takes each event's lines, parted by spaces.
func calendar(events ...string) string {
	parts := []string{"BEGIN:VCALENDAR"}
	for _, event := range events {
		parts = append(parts, "BEGIN:VEVENT", event, "END:VEVENT")
	}
	return strings.ReplaceAll(strings.Join(parts, " ")+" END:VCALENDAR ", " ", "\n")
}

func occurrences(t *testing.T, span icalendar.Span, file string) ([]icalendar.Occurrence, []string) {
	t.Helper()
	agenda := icalendar.Agenda{Span: span}
	if err := agenda.Add(t.Context(), []byte(file)); err != nil {
		t.Fatal(err)
	}
	return agenda.Result()
}

// inMarch gives the occurrences as New York sees them, and then the omissions.
func inMarch(t *testing.T, file string) (lines []string) {
	t.Helper()
	found, omissions := occurrences(t, march, file)
	for _, o := range found {
		start, end := o.Start.In(newYork), o.End.In(newYork)
		when := start.Format("Jan 2 15:04") + " " + end.Sub(start).String()
		if o.AllDay {
			when = strings.ReplaceAll(start.Format("Jan 2 15:04 to ")+end.Format("Jan 2 15:04"), " 00:00", "")
		}
		lines = append(lines, strings.TrimSuffix(when+" "+o.Title+" @ "+o.Location, " @ "))
	}
	return append(lines, omissions...)
}

func want(t *testing.T, got []string, wanted ...string) {
	t.Helper()
	if diff := cmp.Diff(wanted, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func TestGooglesManner(t *testing.T) {
	want(t, inMarch(t, sample("google")),
		"Mar 9 16:00 45m0s Piano @ 12 Elm Street, Springfield",
		"Mar 13 to Mar 16 Ski trip",
		"Mar 16 16:00 45m0s Piano @ 12 Elm Street, Springfield",
		"Mar 18 09:30 30m0s Zoë's dentist",
		"Mar 24 17:30 1h0m0s Piano (moved)",
		"Mar 30 16:00 45m0s Piano @ 12 Elm Street, Springfield")
}

func TestOutlooksManner(t *testing.T) {
	want(t, inMarch(t, sample("outlook")),
		"Mar 4 to Mar 5 Bins",
		"Mar 8 09:00 30m0s Berlin call",
		"Mar 12 to Mar 13 Bins",
		"Mar 15 10:00 30m0s Berlin call",
		"Mar 18 to Mar 19 Bins",
		"Mar 26 to Mar 27 Day off",
		"Mar 29 09:00 30m0s Berlin call",
		"Mar 31 12:00 1h0m0s Review")
}

func TestICloudsManner(t *testing.T) {
	want(t, inMarch(t, sample("icloud")),
		"Mar 6 10:00 1h0m0s Swimming 🏊 @ Leisure Centre\n1 Pool Road, Springfield",
		"Mar 9 to Mar 10 Gran’s birthday",
		"Mar 20 10:00 1h0m0s Swimming 🏊 @ Leisure Centre\n1 Pool Road, Springfield",
		"Mar 25 20:30 7h0m0s Flight")
}

func TestHowAFileWasSavedMakesNoDifference(t *testing.T) {
	clean := sample("google")
	for name, file := range map[string]string{
		"CRLF":                      strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":                        strings.ReplaceAll(clean, "\n", "\r"),
		"a byte order mark":         "\ufeff" + clean,
		"UTF-16":                    must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)),
		"Windows-1252":              must(charmap.Windows1252.NewEncoder().String(clean)),
		"a fold within a character": strings.Replace(clean, "ë", "\xc3\r\n \xab", 1),
		"empty lines":               strings.ReplaceAll(clean, "END:VEVENT\n", "END:VEVENT\n\n"),
		"no last line end":          strings.TrimSpace(clean),
		"small letters":             strings.NewReplacer("BEGIN:VEVENT", "begin:vevent", "DTSTART", "dtstart", "TZID", "tzid").Replace(clean),
		"commas not escaped":        strings.ReplaceAll(clean, `\,`, ","),
		"twice over":                clean + clean,
	} {
		t.Run(name, func(t *testing.T) { want(t, inMarch(t, file), inMarch(t, clean)...) })
	}
}

func TestEvents(t *testing.T) {
	const weekly = "UID:a SUMMARY:A DTSTART:20270301T090000 DURATION:PT1H RRULE:FREQ=WEEKLY;COUNT=3"
	for name, c := range map[string]struct{ events, want string }{
		"a date alone lasts a day":          {"SUMMARY:A DTSTART:20270305", "Mar 5 to Mar 6 A"},
		"so does one that ends as it began": {"SUMMARY:A DTSTART:20270305 DTEND:20270305", "Mar 5 to Mar 6 A"},
		"a time alone takes none":           {"SUMMARY:A DTSTART:20270305T090000", "Mar 5 09:00 0s A"},
		"a day's duration is by the clock":  {"SUMMARY:A DTSTART:20270313T120000 DURATION:P1D", "Mar 13 12:00 23h0m0s A"},
		"hours are exact":                   {"SUMMARY:A DTSTART:20270313T120000 DURATION:PT24H", "Mar 13 12:00 24h0m0s A"},
		"one under way at the start shows":  {"SUMMARY:A DTSTART:20270220 DTEND:20270302", "Feb 20 to Mar 2 A"},
		"ends are exclusive":                {"SUMMARY:A DTSTART:20270228|SUMMARY:B DTSTART:20270401", ""},
		"a zone with a vendor's prefix":     {"SUMMARY:A DTSTART;TZID=/mozilla.org/20050126_1/Europe/Paris:20270305T150000", "Mar 5 09:00 0s A"},
		"a series in UTC keeps to UTC":      {"SUMMARY:A DTSTART:20270313T140000Z RRULE:FREQ=DAILY;COUNT=2", "Mar 13 09:00 0s A|Mar 14 10:00 0s A"},
		"an end date takes in its day":      {"SUMMARY:A DTSTART:20270301T220000 RRULE:FREQ=DAILY;UNTIL=20270302;", "Mar 1 22:00 0s A|Mar 2 22:00 0s A"},
		"an exception in UTC":               {weekly + " EXDATE:20270315T130000Z", "Mar 1 09:00 1h0m0s A|Mar 8 09:00 1h0m0s A"},
		"an exception by date":              {weekly + " EXDATE;VALUE=DATE:20270301,20270315", "Mar 8 09:00 1h0m0s A"},
		"extra dates": {
			"SUMMARY:A DTSTART:20270301T090000 DURATION:PT1H RDATE;VALUE=DATE:20270303 RDATE;VALUE=PERIOD:20270304T100000/PT2H",
			"Mar 1 09:00 1h0m0s A|Mar 3 09:00 1h0m0s A|Mar 4 10:00 2h0m0s A",
		},
		"one moved out of the span": {weekly + "|UID:a RECURRENCE-ID:20270308T090000 DTSTART:20270408T090000", "Mar 1 09:00 1h0m0s A|Mar 15 09:00 1h0m0s A"},
		"one moved into it, with its series' title": {
			"UID:a SUMMARY:A DTSTART:20270501T090000 RRULE:FREQ=DAILY|UID:a RECURRENCE-ID:20270502T090000 DTSTART:20270330T080000", "Mar 30 08:00 0s A",
		},
		"this one and those after it": {
			weekly + "|UID:a SUMMARY:B RECURRENCE-ID;RANGE=THISANDFUTURE:20270308T090000 DTSTART:20270309T100000",
			"Mar 1 09:00 1h0m0s A|Mar 9 10:00 0s B|Mar 16 10:00 0s B",
		},
		"a cancelled series takes its exceptions along": {weekly + " STATUS:CANCELLED|UID:a RECURRENCE-ID:20270308T090000 DTSTART:20270309T090000", ""},
		"an invitation to one of a series":              {"UID:a SUMMARY:A RECURRENCE-ID:20270308T090000 DTSTART:20270309T090000", "Mar 9 09:00 0s A"},
		"the last revision wins":                        {"UID:a SUMMARY:New SEQUENCE:2 DTSTART:20270306|UID:a SUMMARY:Old SEQUENCE:1 DTSTART:20270305", "Mar 6 to Mar 7 New"},
		"a feed with one UID for all":                   {"UID:a SUMMARY:A DTSTART:20270305|UID:a SUMMARY:B DTSTART:20270306", "Mar 5 to Mar 6 A|Mar 6 to Mar 7 B"},
	} {
		t.Run(name, func(t *testing.T) {
			if got := strings.Join(inMarch(t, calendar(strings.Split(c.events, "|")...)), "|"); got != c.want {
				t.Errorf("got  %s\nwant %s", got, c.want)
			}
		})
	}
}

func TestABadEventIsNamedAndCostsNoOther(t *testing.T) {
	for lines, cause := range map[string]string{
		"UID:b":                                       "it has no start",
		"DTSTART:20270231":                            `"20270231" is not a date or time`,
		"DTSTART:20270301T090000 DURATION:long":       `"long" is not a duration`,
		"DTSTART;TZID=Atlantis:20270301T090000":       `its time zone, "Atlantis", is not known`,
		"DTSTART;TZID=Local:20270301T090000":          `its time zone, "Local", is not known`,
		`DTSTART;TZID="Europe/Paris:20270301T090000`:  "it is not valid iCalendar",
		"DTSTART:20270301 RRULE:FREQ=SOMETIMES":       "its rule for repeating is not valid",
		"DTSTART:20270301T090000 RRULE:FREQ=SECONDLY": "it repeats too often",
		"DTSTART:19000301T090000 RRULE:FREQ=HOURLY":   "it repeats too often",
	} {
		want(t, inMarch(t, calendar("SUMMARY:Bad "+lines, "SUMMARY:Good DTSTART:20270305")), "Mar 5 to Mar 6 Good", `"Bad" is left out, as `+cause)
	}
}

func TestAFileOfNoUseIsRefusedWhole(t *testing.T) {
	for file, cause := range map[string]string{"": "not a calendar", "<html>Sign in</html>": "not a calendar", sample("google")[:900]: "cut short"} {
		agenda := icalendar.Agenda{Span: march}
		if err := agenda.Add(t.Context(), []byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.20q gave %v, want %q", file, err, cause)
		}
	}
}

func TestTheSoonestOfTooManyAreKept(t *testing.T) {
	var events []string
	for n := range 400 {
		events = append(events, fmt.Sprintf("SUMMARY:%d DTSTART:20270301T090000 RRULE:FREQ=DAILY", n))
	}
	found, omissions := occurrences(t, march, calendar(events...))
	want(t, omissions, "only the first 5000 events are kept")
	if last := found[len(found)-1].Start; len(found) != icalendar.MaxOccurrences || last.Day() != 13 {
		t.Errorf("kept %d, up to %v; want 5000, up to the 13th", len(found), last)
	}
}

func TestADailyEventHappensOnceADayThroughBothClockChanges(t *testing.T) {
	for zone, skipped := range map[string]string{"America/New_York": "03-14 03:30", "Europe/Berlin": "03-28 03:30", "Australia/Sydney": "10-03 03:30", "Asia/Kolkata": ""} {
		location := must(time.LoadLocation(zone))
		year := icalendar.Span{Start: time.Date(2027, 1, 1, 0, 0, 0, 0, location), End: time.Date(2028, 1, 1, 0, 0, 0, 0, location), Location: location}
		found, _ := occurrences(t, year, calendar("DTSTART;TZID="+zone+":20201231T023000 RRULE:FREQ=DAILY"))
		var odd []string
		for i, o := range found {
			if start := o.Start.In(location); start.YearDay() != i+1 || start.Format("15:04") != "02:30" {
				odd = append(odd, start.Format("01-02 15:04"))
			}
		}
		if len(found) != 365 || strings.Join(odd, ",") != skipped {
			t.Errorf("%s has %d, and these off 02:30: %q; want 365, and %q", zone, len(found), odd, skipped)
		}
	}
}

func TestADescribedZoneAgreesWithTheDatabaseAllYear(t *testing.T) {
	year := icalendar.Span{Start: time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC), End: time.Date(2028, 1, 1, 0, 0, 0, 0, time.UTC), Location: time.UTC}
	description, _, _ := strings.Cut(sample("outlook"), "BEGIN:VEVENT")
	in := func(zone string) []icalendar.Occurrence {
		event := "BEGIN:VEVENT\nDTSTART;TZID=" + zone + ":20270101T023000\nRRULE:FREQ=DAILY;BYHOUR=1,2,4\nEND:VEVENT\nEND:VCALENDAR"
		found, _ := occurrences(t, year, description+event)
		return found
	}
	described := in("Customized Time Zone")
	if diff := cmp.Diff(in("Europe/Berlin"), described); diff != "" || len(described) != 3*365-1 {
		t.Errorf("%d occurrences, -database +described:\n%s", len(described), diff)
	}
}

func TestATimeThatComesTwiceIsTheFirst(t *testing.T) {
	got := must(icalendar.NewZones(march.End).Instant(time.Date(2027, 11, 7, 1, 30, 0, 0, time.UTC), "Eastern Standard Time"))
	if wanted := time.Date(2027, 11, 7, 5, 30, 0, 0, time.UTC); !got.Equal(wanted) {
		t.Errorf("got %v, want %v", got, wanted)
	}
}

func FuzzAnyFileGivesEventsWithinTheSpanOrAnError(f *testing.F) {
	for _, name := range []string{"google", "outlook", "icloud"} {
		f.Add([]byte(sample(name)))
	}
	f.Fuzz(func(t *testing.T, file []byte) {
		agenda := icalendar.Agenda{Span: march}
		_ = agenda.Add(t.Context(), file)
		found, _ := agenda.Result()
		for _, o := range found {
			if !o.Start.Before(march.End) || o.Start.Before(march.Start) && !o.End.After(march.Start) {
				t.Errorf("%v lies outside the span", o)
			}
		}
	})
}
