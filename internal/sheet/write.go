package sheet

import (
	"bytes"
	"encoding/csv"
	"regexp"
)

// A spreadsheet set to another separator starts a cell after a semicolon, a tab or a line's end too.
const cellStart, formula = `(\A|[;\t\n\r])`, `([ "']*[-=+@＝＋－＠])`

var (
	dangerous = regexp.MustCompile(cellStart + formula)
	guarded   = regexp.MustCompile(cellStart + `'` + formula)
)

// Write makes a CSV file in UTF-8, with the mark by which Excel knows it. An apostrophe goes before
// whatever a spreadsheet would take for a formula, negative numbers included; Read takes it off again.
func Write(rows [][]string) []byte {
	file := bytes.NewBufferString("\ufeff")
	w := csv.NewWriter(file)
	w.UseCRLF = true
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = dangerous.ReplaceAllString(cell, "$1'$2")
		}
		_ = w.Write(cells) // A buffer takes everything.
	}
	w.Flush()
	return file.Bytes()
}

func unguard(cell string) string { return guarded.ReplaceAllString(cell, "$1$2") }
