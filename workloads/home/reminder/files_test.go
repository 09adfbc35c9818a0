package reminder

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	reminderv1 "nova.home.arpa/nova/api/proto/nova/reminder/v1"
)

func (h *household) imported(request *reminderv1.ImportRemindersRequest) (rows []string) {
	for _, row := range must(h.ImportReminders(h.t.Context(), request)).GetRows() {
		what := row.GetReminder().GetText()
		if row.GetReminder().GetAt() != nil {
			what = h.describe(row.GetReminder())
		}
		rows = append(rows, strings.TrimSuffix(fmt.Sprintf("%s %s: %s", row.GetOutcome().String()[len("OUTCOME_"):], what, row.GetRemark()), ": "))
	}
	return rows
}

func file(content string) *reminderv1.ImportRemindersRequest {
	return &reminderv1.ImportRemindersRequest{File: []byte(content)}
}

func sample(name string) string { return string(must(os.ReadFile("testdata/" + name))) }

func TestASpreadsheetImportsOnceHoweverItWasSaved(t *testing.T) {
	clean := sample("reminders.csv")
	const local = "sep=;\r\nNOTES;due date;time;subject;room;repeats\r\nGreen, then black;16.03.2027;19.00;Put the bins out;kitchen;Fortnightly\r\n" +
		"\"Bring the book\r\nand the charger\";03.04.27;10:30:00;Café with Zoë;;\r\n;11.03.2027;7:00 AM;Take the tablets;BEDROOM;Mon, Tue, Wed, Thu & Fri\r\n" +
		"£950;31.03.2027 09:15;;Pay the rent;;every month\r\n;;;;;\r\n"
	american := strings.NewReplacer("2027-03-16", "3/16/2027", "2027-04-03", "4/3/2027", "2027-03-11", "3/11/27", "19:00", "7:00 PM").Replace(clean)
	rows := []string{
		"Put the bins out WAITING Mar 16 19:00 EDT kitchen every 2 weeks on Tuesday", "Café with Zoë WAITING Apr 3 10:30 EDT",
		"Take the tablets WAITING Mar 11 07:00 EST bedroom every weekday", "Pay the rent WAITING Mar 31 09:15 EDT every month on the 31st or the last day",
	}
	as := func(outcome string) []string { return strings.Split(outcome+strings.Join(rows, "\n"+outcome), "\n") }
	inHousehold(t, func(h *household) {
		for _, content := range []string{
			clean, "\ufeff" + american, must(charmap.Windows1252.NewEncoder().String(local)),
			must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(local[len("sep=;"):], ";", "\t"))),
		} {
			h.want(h.imported(&reminderv1.ImportRemindersRequest{File: []byte(content), Preview: true}), as("NEW ")...)
		}
		h.downFor(0)
		h.want(h.list(nil))
		h.want(h.imported(file(clean)), as("NEW ")...)
		h.want(h.imported(file(local)), as("SAME ")...)
	})
}

func TestAnAmbiguousDateIsAskedAboutAndBadRowsAreNamed(t *testing.T) {
	inHousehold(t, func(h *household) {
		request := file("Task,Due,Repeat,Room,Done\nDentist,03/04/2027,,Attic\nA,soon\nB,2027-05-01,sometimes\nC,2027-05-01,,,TRUE\nD,2026-05-01\nE\n")
		got := must(h.ImportReminders(t.Context(), request)).GetAmbiguity()
		h.want([]string{fmt.Sprint(got.GetLine()), got.GetValue(), got.GetDayFirst(), got.GetMonthFirst()}, "2", "03/04/2027", "3 April 2027", "4 March 2027")
		h.want(h.list(nil))
		request.DateOrder = reminderv1.DateOrder_DATE_ORDER_DAY_FIRST
		h.want(h.imported(request),
			"NEW Dentist WAITING Apr 3 09:00 EDT: it has no time of day, so it sounds at 09:00; there is no room called Attic, so it sounds everywhere",
			`UNREADABLE A: "soon" is not a date; write it as 2027-04-30`,
			`UNREADABLE B: "sometimes" is no repeat that Nova knows; write "weekly", "every 2 days", "Mon, Thu" or an RRULE`,
			"SKIPPED C: it is marked as finished", "SKIPPED D: its time has passed", "UNREADABLE E: it has no date")
	})
}

func TestACalendarImportsWithItsZonesAndExceptions(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.want(h.imported(file(sample("outlook.ics"))),
			"NEW Call the café, then the bank WAITING Jul 1 12:00 EDT",
			"NEW Piano WAITING Mar 30 16:00 EDT every Tuesday until 30 March 2027",
			"NEW Piano, moved WAITING Mar 24 17:00 EDT",
			"NEW Birthday WAITING May 12 09:00 EDT every year on the 12th of May: it has no time of day, so it sounds at 09:00",
			"SKIPPED Last year's party: its time has passed",
			"NEW Return the drill DUE Mar 1 12:00 EST",
			"SKIPPED Buy paint: it is completed",
			"SKIPPED Learn to juggle: it has no date",
			`UNREADABLE Somewhere else: its time zone, "Atlantis", is not known`)
		h.want(h.heard())
		h.change(complete, h.entries.Now()[4].ID)
		again := h.imported(file(strings.NewReplacer("20270701", "20270702", "END:VTODO\n", "END:VTODO \r\n").Replace(sample("outlook.ics"))))
		h.want([]string{again[0], again[1][:4], again[5], fmt.Sprint(len(h.list(nil)))},
			"UPDATED Call the café, then the bank WAITING Jul 2 12:00 EDT", "SAME", "SAME Return the drill DONE Mar 10 12:00 EST", "5")
	})
}

func TestARepeatFromAnotherZoneKeepsItsExceptionsAndItsLastTime(t *testing.T) {
	inHousehold(t, func(h *household) {
		// New York's clocks go forward on 14 March, and London's on the 28th.
		h.location.Store(must(time.LoadLocation("Europe/London")))
		h.imported(file(sample("outlook.ics")))
		h.imported(file("BEGIN:VCALENDAR\nBEGIN:VEVENT\nSUMMARY:Choir\nDTSTART;TZID=America/New_York:20270304T160000\n" +
			"RRULE:FREQ=WEEKLY;UNTIL=20270325T200000Z\nEXDATE:20270318T200000Z\nEND:VEVENT\nEND:VCALENDAR"))
		h.until("2027-04-10T00:00")
		h.want(h.heard(), "Mar 11 21:00 GMT Reminder: Choir.", "Mar 24 21:00 GMT Reminder: Piano, moved.", "Mar 25 21:00 GMT Reminder: Choir.",
			"Mar 30 21:00 BST Reminder: Piano.")
	})
}

func TestADayThatIsPassedOverStaysSoAtANewTime(t *testing.T) {
	inHousehold(t, func(h *household) {
		h.imported(file("Reminder,Date,Time,Repeat,Except\nGym,2027-03-11,06:30,daily,2027-03-12"))
		must(h.UpdateReminder(t.Context(), &reminderv1.UpdateReminderRequest{Id: h.entries.Now()[0].ID, Text: "Gym", Start: "2027-03-11T20:00", Rule: "FREQ=DAILY"}))
		h.until("2027-03-13T23:00")
		h.want(h.heard(), "Mar 11 20:00 EST Reminder: Gym.", "Mar 13 20:00 EST Reminder: Gym.")
	})
}

func TestAnExportImportsBackUnchanged(t *testing.T) {
	for _, format := range []reminderv1.Format{reminderv1.Format_FORMAT_CSV, reminderv1.Format_FORMAT_TODOS, reminderv1.Format_FORMAT_EVENTS} {
		export := func(h *household) []byte {
			return must(h.ExportReminders(h.t.Context(), &reminderv1.ExportRemindersRequest{Format: format})).GetFile()
		}
		var exported []byte
		var listed []string
		inHousehold(t, func(h *household) {
			h.imported(file(sample("reminders.csv")))
			h.imported(file(sample("outlook.ics")))
			must(h.CreateReminder(t.Context(), &reminderv1.CreateReminderRequest{
				Text: `=SUM(A1:A2), "quoted"; \n ` + strings.Repeat("é ", 60), Notes: "@first\r\n- second\n\n  END:VCALENDAR", Start: "2027-03-10T12:00:30", Rule: "FREQ=HOURLY;INTERVAL=5",
			}))
			h.wait(time.Minute)
			exported, listed = export(h), h.list(nil)
			for _, row := range h.imported(file(string(exported))) {
				if !strings.HasPrefix(row, "SAME") {
					t.Errorf("%v into the same Nova gave %s", format, row)
				}
			}
		})
		if format == reminderv1.Format_FORMAT_CSV && !bytes.Contains(exported, []byte(`"'=SUM(`)) {
			t.Errorf("%s holds a formula", exported)
		}
		inHousehold(t, func(h *household) {
			h.wait(time.Minute)
			h.imported(file(string(exported)))
			h.want(h.list(nil), listed...)
			h.want([]string{string(export(h))}, string(exported))
		})
	}
}

func TestCellsThatASpreadsheetReformatsKeepTheirMeaning(t *testing.T) {
	inHousehold(t, func(h *household) {
		preview := func(row string) []string {
			return h.imported(&reminderv1.ImportRemindersRequest{File: []byte("Reminder;Date;Time;Repeat;Except\n" + row), Preview: true})
		}
		for _, except := range []string{"2027-03-16T06:30:00", "3/16/2027 6:30", "16.03.2027 06:30:00", "March 16, 2027", "2027-03-16 2027-03-30"} {
			h.want(preview("Gym;2027-03-16;06:30;weekly;"+except), "NEW Gym WAITING Mar 23 06:30 EDT every Tuesday")
		}
		h.want(preview("Vet;2027-04-03 00:00:00"), "NEW Vet WAITING Apr 3 09:00 EDT: it has no time of day, so it sounds at 09:00")
		h.want(preview("Vet;2027-04-03;00:00"), "NEW Vet WAITING Apr 3 00:00 EDT")
	})
}

func TestACopiedRowDoesNotReplaceItsOriginal(t *testing.T) {
	inHousehold(t, func(h *household) {
		for range 2 {
			h.imported(file("Reminder,Date,UID\nOne,2027-04-01 10:00,A\nTwo,2027-04-02 10:00,A\n"))
			h.want(h.list(nil), "One WAITING Apr 1 10:00 EDT", "Two WAITING Apr 2 10:00 EDT")
		}
	})
}

func TestABadFileStoresNothing(t *testing.T) {
	many := []string{"Reminder,Date"}
	for n := range maxReminders + 1 {
		many = append(many, fmt.Sprint(n, ",2027-04-01"))
	}
	inHousehold(t, func(h *household) {
		for want, content := range map[string]string{
			"empty":               "",
			`headed "Date"`:       "Reminder\nbins",
			"cut short":           sample("outlook.ics")[:900],
			"malformed parameter": "BEGIN:VCALENDAR\nX;A=\"b\"c:d\nEND:VCALENDAR",
			"damaged":             "BEGIN:VCALENDAR\nBEGIN:VTODO\nEND:VCALENDAR",
			"700 KiB":             strings.Repeat("x", maxFile+1),
			"more than 1000":      strings.Join(many, "\n"),
		} {
			if _, err := h.ImportReminders(t.Context(), file(content)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%.40q gave %v, want %q", content, err, want)
			}
		}
		h.downFor(0)
		h.want(h.list(nil))
	})
}
