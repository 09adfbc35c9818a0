// Package sheet reads CSV as spreadsheets save it, and writes CSV that they open safely.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	encoding "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// Column is one that the caller knows. Headings match in any letter case and with any punctuation,
// and failing that without what they have in brackets.
type Column struct {
	Name     string
	Aliases  []string
	Required bool
}

// Row is a row under the headings that is not empty.
type Row struct {
	// Line is where it starts in the file, from 1.
	Line int
	// Cells are trimmed, under their Column's Name. A column that the file lacks reads as empty.
	Cells map[string]string
	// Err says why the cells cannot be trusted, when they do not line up with the headings.
	Err error
}

// Table is what a file holds.
type Table struct {
	Rows []Row
	// Headings has the file's own heading for each Column that it has, by Name.
	Headings map[string]string
	// Separator is a hint to the decimal mark: semicolons usually go with decimal commas.
	Separator rune
}

var (
	separatorLine = regexp.MustCompile(`(?i)\A"?sep=(.)"?[,;\t ]*\n`)
	bracketed     = regexp.MustCompile(`[(\[].*`)
	lineEnds      = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n")
)

// Text decodes a file: by its byte-order mark, else as UTF-8, else as Windows-1252, which is Excel's
// plain "CSV". Lines end in "\n".
func Text(file []byte) (string, error) {
	if bytes.HasPrefix(file, []byte("PK\x03\x04")) || bytes.HasPrefix(file, []byte("\xd0\xcf\x11\xe0")) {
		return "", errors.New("this is a workbook; save it as CSV first")
	}
	unmarked := encoding.UTF8
	if !utf8.Valid(file) {
		unmarked = charmap.Windows1252
	}
	decoded, _, err := transform.Bytes(encoding.BOMOverride(unmarked.NewDecoder()), file)
	if err != nil || bytes.ContainsRune(decoded, 0) {
		return "", errors.New("this is not text that Nova can read; save it as CSV UTF-8")
	}
	return lineEnds.Replace(norm.NFC.String(strings.TrimRight(string(decoded), "\x1a"))), nil
}

// Read finds the row of headings, under any title, and returns the rows below it. Columns may come in
// any order, and unknown ones are passed over.
func Read(file []byte, columns ...Column) (Table, error) {
	text, err := Text(file)
	if err != nil {
		return Table{}, err
	}
	if strings.TrimSpace(text) == "" {
		return Table{}, errors.New("the file is empty")
	}
	separators := ",;\t|"
	if found := separatorLine.FindStringSubmatch(text); found != nil {
		separators, text = found[1], "\n"+text[len(found[0]):]
	}
	var best headings
	for _, separator := range separators {
		if found := findHeadings(text, separator, columns); found.beats(best) {
			best = found
		}
	}
	if err := best.check(columns); err != nil {
		return Table{}, err
	}
	if err := checkQuotes(text, best); err != nil {
		return Table{}, err
	}
	table := Table{Separator: best.separator, Headings: map[string]string{}}
	for name, places := range best.places {
		table.Headings[name] = best.cells[places[0]]
	}
	for _, r := range records(text, best.separator) {
		// Files that were joined repeat their headings.
		if r.line > best.line && !slices.Equal(r.cells, best.cells) {
			table.Rows = append(table.Rows, best.row(r))
		}
	}
	return table, nil
}

type record struct {
	line  int
	cells []string
}

func reader(text string, separator rune) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, !unicode.IsSpace(separator)
	return r
}

// records leaves out empty rows, and the empty cells that end a row.
func records(text string, separator rune) (all []record) {
	r := reader(text, separator)
	r.LazyQuotes = true // For 5" nails. checkQuotes finds the ones that do harm.
	for {
		cells, err := r.Read()
		if err != nil {
			return all
		}
		for i, cell := range cells {
			cells[i] = strings.TrimSpace(cell)
		}
		for len(cells) > 0 && cells[len(cells)-1] == "" {
			cells = cells[:len(cells)-1]
		}
		if line, _ := r.FieldPos(0); len(cells) > 0 {
			all = append(all, record{line, cells})
		}
	}
}

// checkQuotes refuses a quotation mark that would swallow the cells after it.
func checkQuotes(text string, h headings) error {
	for r := reader(text, h.separator); ; {
		_, err := r.Read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if parse, ok := errors.AsType[*csv.ParseError](err); ok && errors.Is(err, csv.ErrQuote) && parse.Line >= h.line {
			return fmt.Errorf("line %d: a cell opens with a quotation mark, and does not end with one", parse.StartLine)
		}
	}
}
