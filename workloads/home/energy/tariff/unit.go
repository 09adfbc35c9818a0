package tariff

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"
)

var (
	// hundredths are what sensors call a hundredth of a currency.
	hundredths = []string{"p", "pence", "gbx", "c", "¢", "ct", "cent", "cents", "eurocent", "€c", "snt", "öre", "øre", "ore", "gr", "rp.", "rappen"}
	wholes     = []string{"kr", "kr.", "zł", "kč", "ft", "fr", "fr.", "lei", "r", "euro"}
	// tenPowers take a price for each of these to one for a kWh.
	tenPowers = map[string]int32{"wh": 3, "kwh": 0, "mwh": -3}
	// symbols holds those that only one currency uses.
	symbols = map[string]string{"€": "EUR", "£": "GBP"}
)

// PerKWh converts a sensor's price, in a unit such as p/kWh or EUR/MWh, to the currency's main unit for a kWh.
func (t *Tariff) PerKWh(price float64, unit string) (decimal.Decimal, error) {
	money, energy, _ := strings.Cut(strings.ReplaceAll(unit, " ", ""), "/")
	shift, known := tenPowers[strings.ToLower(energy)]
	switch named := CurrencyIn(money); {
	case money == "GBp" || slices.Contains(hundredths, strings.ToLower(money)):
		shift -= 2
	case named != "" && t.Currency != "" && named != t.Currency:
		return decimal.Zero, fmt.Errorf("its price is in %s, and the tariff is in %s; use a sensor in %[2]s, or set the tariff's currency", named, t.Currency)
	case !IsMoney(money):
		known = false
	}
	if !known {
		return decimal.Zero, fmt.Errorf("%q is not a unit of price that Nova knows; set unit to one such as EUR/kWh, c/kWh or EUR/MWh", unit)
	}
	return decimal.NewFromFloat(price).Shift(shift), nil
}

// IsMoney reports whether text is the code or the symbol of some currency's main unit.
func IsMoney(text string) bool {
	isSign := func(r rune) bool { return unicode.Is(unicode.Sc, r) && r != '¢' }
	return CurrencyIn(text) != "" || slices.Contains(wholes, strings.ToLower(text)) || strings.ContainsFunc(text, isSign)
}

// CurrencyIn is the one currency that a code or a symbol can mean, or empty.
func CurrencyIn(text string) string {
	if unit, err := currency.ParseISO(text); err == nil {
		return unit.String()
	}
	return symbols[text]
}
