package sheet

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// headingsWithin is how many rows are looked at for the headings.
const headingsWithin = 30

type headings struct {
	record
	separator rune
	// places has the cells that could be each column, by its name.
	places   map[string][]int
	required int
}

func (h headings) beats(other headings) bool {
	return h.required > other.required || h.required == other.required && len(h.places) > len(other.places)
}

func findHeadings(text string, separator rune, columns []Column) (best headings) {
	all := records(text, separator)
	for _, r := range all[:min(len(all), headingsWithin)] {
		found := headings{record: r, separator: separator, places: map[string][]int{}}
		for _, column := range columns {
			if places := column.find(r.cells); len(places) > 0 {
				found.places[column.Name] = places
				if column.Required {
					found.required++
				}
			}
		}
		if found.beats(best) {
			best = found
		}
	}
	return best
}

// find prefers a whole heading to one without its brackets, and then an earlier name to a later.
func (c Column) find(cells []string) (places []int) {
	for _, whole := range []bool{true, false} {
		for _, name := range append([]string{c.Name}, c.Aliases...) {
			for i, cell := range cells {
				if !whole {
					cell = bracketed.ReplaceAllString(cell, "")
				}
				if fold(cell) == fold(name) {
					places = append(places, i)
				}
			}
			if len(places) > 0 {
				return places
			}
		}
	}
	return nil
}

func fold(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, heading)
}

func (h headings) check(columns []Column) error {
	for _, column := range columns {
		switch places := h.places[column.Name]; {
		case len(places) > 1:
			return fmt.Errorf("line %d: two columns are headed %q; remove or rename one", h.line, h.cells[places[1]])
		case len(places) == 0 && column.Required:
			return fmt.Errorf("no column is headed %q; put a row of headings above the others", column.Name)
		}
	}
	if len(h.places) == 0 {
		return fmt.Errorf("none of the first %d rows has a heading that Nova knows", headingsWithin)
	}
	return nil
}

func (h headings) row(r record) Row {
	row := Row{Line: r.line, Cells: map[string]string{}}
	for name, places := range h.places {
		if places[0] < len(r.cells) {
			row.Cells[name] = unguard(r.cells[places[0]])
		}
	}
	if len(r.cells) > len(h.cells) {
		extra := slices.IndexFunc(r.cells[len(h.cells):], func(cell string) bool { return cell != "" })
		row.Err = fmt.Errorf("%q is under no heading; a cell with %q in it needs quotation marks", r.cells[len(h.cells)+extra], string(h.separator))
	}
	return row
}
