package sheet_test

import (
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"nova.home.arpa/nova/internal/sheet"
)

var columns = []sheet.Column{{Name: "text", Aliases: []string{"subject"}, Required: true}, {Name: "due date"}}

func TestFilesAsSpreadsheetsSaveThemReadAlike(t *testing.T) {
	const clean = "text,due date\n\"Café, then\nhome\",2027-04-03\n5\" nails,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("text\tdue date\r\n\"Café, then\r\nhome\"\t2027-04-03\r\n5\" nails\t\r\n")
	windows, _ := charmap.Windows1252.NewEncoder().String(clean)
	want := []map[string]string{{"text": "Café, then\nhome", "due date": "2027-04-03"}, {"text": `5" nails`}}
	for name, file := range map[string]string{
		"clean": clean, "marked": "\ufeff" + clean, "UTF-16": utf16, "Windows-1252": windows,
		"old Mac":    strings.ReplaceAll(clean, "\n", "\r"),
		"decomposed": strings.ReplaceAll(clean, "é", "e\u0301"),
		"titled":     "Jobs, mostly\n,\n" + clean + ",,\n\n",
		"semicolons": "SUBJECT;Due_Date (local);Other\n\"Café, then\nhome\"; 2027-04-03 ;x\n\"5\"\" nails\";;\n",
		"declared":   "sep=:\ntext:due date\n\"Café, then\nhome\":2027-04-03\n5\" nails\n",
	} {
		table, err := sheet.Read([]byte(file), columns...)
		var got []map[string]string
		for _, row := range table.Rows {
			got, err = append(got, row.Cells), errors.Join(err, row.Err)
		}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: error %v, and (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestABadFileNamesItsFault(t *testing.T) {
	for file, want := range map[string]string{
		" \n":                        "empty",
		"PK\x03\x04":                 "workbook",
		"t\x00e\x00":                 "not text",
		"bins,2027-04-03":            `no column is headed "text"`,
		"text,Text\na,b":             "two columns",
		"text\na\n\"b\nc\n":          "line 3",
		"text,due date\na,b,2027\n":  `"2027" is under no heading`,
		"sep=;\ntext;due date\n\"a;": "line 3",
	} {
		table, err := sheet.Read([]byte(file), columns...)
		for _, row := range table.Rows {
			err = errors.Join(err, row.Err)
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", file, err, want)
		}
	}
}

func TestWrittenCellsAreNoFormulasAndReadBack(t *testing.T) {
	live := regexp.MustCompile(`[\n;\t][ "]*[-=+@]`)
	rapid.Check(t, func(t *rapid.T) {
		cell := strings.TrimSpace(rapid.StringOf(rapid.SampledFrom([]rune("=+-@'\";, \t\na"))).Draw(t, "cell"))
		file := sheet.Write([][]string{{"text", "due date"}, {cell, "x"}})
		if live.Match(file) {
			t.Fatalf("%q holds a formula", file)
		}
		if table, err := sheet.Read(file, columns...); err != nil || table.Rows[0].Cells["text"] != cell {
			t.Fatalf("read back %v, %v; want %q", table.Rows, err, cell)
		}
	})
}

func TestDatesAndTimesInLocalForms(t *testing.T) {
	for want, cells := range map[string][]string{
		"2027-04-03 00:00": {"2027-04-03", "2027/4/3", "20270403", "4/3/27", "03.04.2027", "3-Apr-27", "3rd of April 2027", "Saturday, April 3, 2027", "46480"},
		"2027-04-03 19:30": {"2027-04-03T19:30:00", "4/3/2027 7:30\u202fPM", "3.4.2027 19.30", "Apr 3, 2027 at 7:30 p.m.", "46480.8125", "2027-04-03T14:00-05:30", "2027-04-03 19:30:00.000Z"},
		"2027-04-03 00:05": {"2027-04-03 12:05 AM"},
	} {
		for _, cell := range cells {
			if got, err := sheet.ParseDate(cell, sheet.MonthFirst); err != nil || got.Format("2006-01-02 15:04") != want {
				t.Errorf("%q gave %v, %v; want %s", cell, got, err, want)
			}
		}
	}
	for _, cell := range []string{"", "soon", "2027-02-30", "3/4", "2027-04-03 25:00", "2027-04-03 13:00 pm", "########"} {
		if got, err := sheet.ParseDate(cell, sheet.DayFirst); err == nil {
			t.Errorf("%q gave %v, want an error", cell, got)
		}
	}
	if got, err := sheet.ParseClock("0.8125"); got != 19*time.Hour+30*time.Minute {
		t.Errorf("a fraction of a day gave %v, %v", got, err)
	}
}

func TestTheOrderOfDatesIsWorkedOutOrAskedFor(t *testing.T) {
	for _, c := range []struct {
		dates       string
		given, want sheet.Order
	}{
		{"03/04/2027 25/04/2027", sheet.UnknownOrder, sheet.DayFirst},
		{"03/04/2027 04/25/2027", sheet.UnknownOrder, sheet.MonthFirst},
		{"04/04/2027 2027-01-02 03.04.2027", sheet.UnknownOrder, sheet.DayFirst},
		{"03/04/2027", sheet.MonthFirst, sheet.MonthFirst},
		{"03/04/2027 2027-04-25", sheet.UnknownOrder, sheet.UnknownOrder},
		{"03/04/2027 25/04/2027 04/25/2027", sheet.UnknownOrder, sheet.UnknownOrder},
	} {
		table, _ := sheet.Read([]byte("text\n"+strings.ReplaceAll(c.dates, " ", "\n")), columns...)
		got, err := table.DateOrder(c.given, "text")
		asked := err != nil && strings.Contains(err.Error(), `line 2: "03/04/2027" could be 3 April 2027 or 4 March 2027`)
		if got != c.want || asked != (c.want == sheet.UnknownOrder) {
			t.Errorf("%s gave %v, %v; want %v", c.dates, got, err, c.want)
		}
	}
}
