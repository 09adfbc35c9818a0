package sheet

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/shopspring/decimal"
)

var (
	// amount is what comes before the digits, the digits, and what comes after.
	amount = regexp.MustCompile(`^(\D*?)([.,]?\d(?:[\d.,' ]*\d)?)(\D*)$`)
	// credit and debit are how a statement marks the sign.
	credit    = regexp.MustCompile(`(?i)[-()]|\bcr\b`)
	debit     = regexp.MustCompile(`(?i)\+|\bdr\b`)
	lookalike = strings.NewReplacer("−", "-", "–", "-", "’", "'", ",-", "", ".-", "", ",–", "", ".–", "")
	// Digits are grouped in threes, or in India in twos and then a three.
	byMark = map[string]*regexp.Regexp{
		".": regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[,' ]\d{2,3})*[,' ]\d{3})(?:\.(\d+))?$`),
		",": regexp.MustCompile(`^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$`),
	}
	otherMark = map[string]string{".": ",", ",": "."}
	groupers  = strings.NewReplacer(".", "", ",", "", "'", "", " ", "")
)

// ParseNumber reads a number as spreadsheets show it, such as "1.234,56 €", "($84.20)" or "312 kWh",
// and returns any unit beside it. The decimal mark, "." or ",", decides only what could be read in two ways.
func ParseNumber(cell, mark string) (number decimal.Decimal, unit string, err error) {
	for _, tried := range []string{mark, otherMark[mark]} {
		if number, unit, ok := parseNumber(cell, tried); ok {
			return number, unit, nil
		}
	}
	return number, "", fmt.Errorf("%q is not a number; write it as 1234.56", cell)
}

func parseNumber(cell, mark string) (number decimal.Decimal, unit string, ok bool) {
	parts := amount.FindStringSubmatch(lookalike.Replace(strings.Join(strings.Fields(cell), " ")))
	if parts == nil {
		return number, "", false
	}
	before, digits, after := parts[1], parts[2], parts[3]
	// The point of "Fr.84" is not a decimal one.
	if strings.HasPrefix(digits, ".") && strings.ContainsFunc(before, func(r rune) bool { return r >= 'a' && r <= 'z' }) {
		before, digits = before+".", digits[1:]
	}
	halves := byMark[mark].FindStringSubmatch(digits)
	if halves == nil {
		return number, "", false
	}
	number, err := decimal.NewFromString("0" + groupers.Replace(halves[1]) + "." + halves[2] + "0")
	around := before + " " + after
	if credit.MatchString(around) {
		number = number.Neg()
	}
	return number, strings.TrimSpace(debit.ReplaceAllString(credit.ReplaceAllString(around, ""), "")), err == nil
}

// DecimalMark works out the mark from every number in some columns: one 84,20 settles them all. Where
// that leaves a number open to two readings the mark is the one given, and if none is, that is an error.
func (t Table) DecimalMark(given string, columns ...string) (string, error) {
	var (
		ambiguous    error
		point, comma bool
	)
	for _, row := range t.Rows {
		for _, column := range columns {
			asPoint, _, isPoint := parseNumber(row.Cells[column], ".")
			asComma, _, isComma := parseNumber(row.Cells[column], ",")
			point, comma = point || isPoint && !isComma, comma || isComma && !isPoint
			if ambiguous == nil && isPoint && isComma && !asPoint.Equal(asComma) {
				ambiguous = fmt.Errorf("line %d: %q could be %s or %s; say how this file writes its numbers", row.Line, row.Cells[column], asPoint, asComma)
			}
		}
	}
	switch {
	case point && !comma:
		return ".", nil
	case comma && !point:
		return ",", nil
	case given != "":
		return given, nil
	}
	return ".", ambiguous
}
