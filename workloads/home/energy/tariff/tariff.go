// Package tariff prices electricity. It is pure, and its sums are exact: energy is whole
// milliwatt-hours, and money is decimal.
package tariff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"
	"golang.org/x/text/currency"

	v1 "nova.home.arpa/nova/api/v1"
)

// Energy is in milliwatt-hours.
type Energy int64

// KWh is one kilowatt-hour.
const KWh Energy = 1_000_000

// InKWh is exact.
func (e Energy) InKWh() decimal.Decimal { return decimal.New(int64(e), -6) }

// Kind says what a charge is for.
type Kind int

// The kinds, in the order of a bill.
const (
	Import Kind = iota
	Export
	Daily
)

// Charge is what one line of a bill is for.
type Charge struct {
	Kind Kind
	Name string
	// Price is for a kWh or a day. For a live price it is the markup.
	Price decimal.Decimal
	Live  bool

	factor decimal.Decimal
	order  int
}

// Tariff is a v1.Tariff made ready for use. The zero value prices nothing.
type Tariff struct {
	Currency string

	plans   []plan
	charges []*Charge
}

// plan is the prices from one day on.
type plan struct {
	from Day
	v1.Prices
	// rates end with the standard one, which always applies.
	rates []rate
	daily *Charge
	// onQuarters means that no rate starts or ends within a quarter of an hour.
	onQuarters bool
}

type rate struct {
	when
	// tiers rise from zero. There are none for a live price that nothing stands in for.
	tiers                    []tier
	live, export, liveExport *Charge
}

type tier struct {
	above  Energy
	charge *Charge
}

// New takes a spec that its schema has admitted.
func New(spec v1.TariffSpec, usualCurrency string) *Tariff {
	t := &Tariff{Currency: cmp.Or(spec.Currency, usualCurrency)}
	t.addPlan(0, spec.Prices)
	byDate := func(a, b v1.PriceChange) int { return cmp.Compare(a.From, b.From) }
	for _, change := range slices.SortedFunc(slices.Values(spec.Changes), byDate) {
		from, _ := ParseDay(change.From)
		t.addPlan(from, change.Prices)
	}
	return t
}

func (t *Tariff) addPlan(from Day, prices v1.Prices) {
	p := plan{from: from, Prices: prices, onQuarters: true}
	standard := rate{
		when:       when{length: minutesADay},
		live:       t.live(Import, "Live price", prices.Live),
		export:     t.fixed(Export, "Export", prices.ExportPrice),
		liveExport: t.live(Export, "Export at the live price", prices.LiveExport),
	}
	if prices.Price != nil {
		standard.tiers = t.tiers("Standard", *prices.Price, prices.Tiers)
	}
	for _, declared := range prices.Rates {
		r := rate{when: whenOf(declared), tiers: t.tiers(declared.Name, declared.Price, declared.Tiers), export: standard.export, liveExport: standard.liveExport}
		if declared.ExportPrice != nil {
			r.export, r.liveExport = t.fixed(Export, "Export, "+declared.Name, declared.ExportPrice), nil
		}
		p.onQuarters = p.onQuarters && r.start%minutesAQuarter == 0 && r.length%minutesAQuarter == 0
		p.rates = append(p.rates, r)
	}
	p.rates, p.daily = append(p.rates, standard), t.fixed(Daily, "Daily charge", prices.DailyCharge)
	t.plans = append(t.plans, p)
}

func (t *Tariff) tiers(name string, price v1.Decimal, declared []v1.Tier) []tier {
	if len(declared) == 0 {
		return []tier{{charge: t.fixed(Import, name, &price)}}
	}
	all := append([]v1.Tier{{Price: price}}, declared...)
	slices.SortStableFunc(all, func(a, b v1.Tier) int { return cmp.Compare(a.Above, b.Above) })
	tiers := make([]tier, len(all))
	for i, step := range all {
		tiers[i] = tier{Energy(exact(step.Above).Shift(6).IntPart()), t.fixed(Import, fmt.Sprintf("%s, tier %d", name, i+1), &step.Price)}
	}
	return tiers
}

func (t *Tariff) fixed(kind Kind, name string, price *v1.Decimal) *Charge {
	if price == nil {
		return nil
	}
	return t.charge(Charge{Kind: kind, Name: name, Price: exact(*price)})
}

func (t *Tariff) live(kind Kind, name string, live *v1.LivePrice) *Charge {
	if live == nil {
		return nil
	}
	markup, factor := cmp.Or(live.Markup, new(v1.Decimal(0))), cmp.Or(live.Factor, new(v1.Decimal(1)))
	return t.charge(Charge{Kind: kind, Name: name, Live: true, Price: exact(*markup), factor: exact(*factor)})
}

// charge gives charges that read the same one line between them, which is then rounded once.
func (t *Tariff) charge(wanted Charge) *Charge {
	for _, c := range t.charges {
		if c.Kind == wanted.Kind && c.Name == wanted.Name && c.Live == wanted.Live && c.Price.Equal(wanted.Price) && c.factor.Equal(wanted.factor) {
			return c
		}
	}
	wanted.order = len(t.charges)
	t.charges = append(t.charges, &wanted)
	return &wanted
}

// exact recovers the digits that were written: they are the shortest that give this float.
func exact(number v1.Decimal) decimal.Decimal { return decimal.NewFromFloat(float64(number)) }

var noPlan = &plan{rates: []rate{{when: when{length: minutesADay}}}, onQuarters: true}

func (t *Tariff) planOn(day Day) *plan {
	for i, p := range slices.Backward(t.plans) {
		if p.from <= day || i == 0 {
			return &t.plans[i]
		}
	}
	return noPlan
}

func (p *plan) rateAt(at moment) *rate {
	last := len(p.rates) - 1
	for i := range last {
		if p.rates[i].holds(at) {
			return &p.rates[i]
		}
	}
	return &p.rates[last]
}

// Exists is false for the zero value.
func (t *Tariff) Exists() bool { return len(t.plans) > 0 }

// On returns the prices of a day, as declared.
func (t *Tariff) On(day Day) v1.Prices { return t.planOn(day).Prices }

// Places is how many decimal places a bill has.
func (t *Tariff) Places() int32 {
	unit, err := currency.ParseISO(t.Currency)
	if err != nil {
		return 2
	}
	places, _ := currency.Standard.Rounding(unit)
	return int32(places)
}

// Used is what has been imported so far, which decides the tier.
type Used struct{ Today, Period Energy }

func (p *plan) counted(used Used) Energy {
	if p.TiersPer == v1.TiersPerDay {
		return used.Today
	}
	return used.Period
}

// Quote is the price of the next kWh imported or exported at a local time, given the live price, if
// there is one. The charge is nil when it has no price.
func (t *Tariff) Quote(kind Kind, at time.Time, used Used, sensor decimal.NullDecimal) (*Charge, decimal.Decimal) {
	p := t.planOn(DayOf(at))
	r := p.rateAt(momentOf(at))
	live, fixed := r.liveExport, r.export
	if kind == Import {
		live, fixed = r.live, nil
		for _, step := range r.tiers {
			if p.counted(used) >= step.above {
				fixed = step.charge
			}
		}
	}
	switch {
	case live != nil && sensor.Valid:
		return live, sensor.Decimal.Mul(live.factor).Add(live.Price)
	case fixed != nil:
		return fixed, fixed.Price
	}
	return nil, decimal.Zero
}

// NextChange finds when, within eight days, the clock or the calendar next changes the price of
// imports. It is the zero time if neither does.
func (t *Tariff) NextChange(now time.Time) time.Time {
	chargeAt := func(at time.Time) *Charge {
		charge, _ := t.Quote(Import, at, Used{}, decimal.NewNullDecimal(decimal.Zero))
		return charge
	}
	present := chargeAt(now)
	if present == nil {
		return time.Time{}
	}
	for at := now.Truncate(time.Minute); at.Sub(now) < 8*24*time.Hour; at = at.Add(time.Minute) {
		if next := chargeAt(at); next != nil && next != present && (next.Live != present.Live || !next.Price.Equal(present.Price)) {
			return at
		}
	}
	return time.Time{}
}

const (
	minutesAQuarter = 15
	minutesADay     = 24 * 60
)

// moment is a reading of the local clock. The hour that autumn repeats reads the same both times.
type moment struct {
	// date is the month times 100, and the day.
	date    int
	weekday time.Weekday
	minute  int
}

func momentOf(at time.Time) moment {
	_, month, day := at.Date()
	hour, minute, _ := at.Clock()
	return moment{int(month)*100 + day, at.Weekday(), hour*60 + minute}
}

// when is the times at which a rate applies.
type when struct {
	start, length int
	notOn         [7]bool
	// first and last are dates as a moment has them, or zero for all year.
	first, last int
}

func whenOf(declared v1.Rate) when {
	w := when{start: pair(string(declared.From), ":", 60)}
	w.length = cmp.Or((pair(string(declared.Until), ":", 60)-w.start+minutesADay)%minutesADay, minutesADay)
	for day := range w.notOn {
		w.notOn[day] = len(declared.Days) > 0 && !slices.Contains(declared.Days, strings.ToLower(time.Weekday(day).String()))
	}
	if season := declared.Season; season != nil {
		w.first, w.last = pair(string(season.First), "-", 100), pair(string(season.Last), "-", 100)
		// Whoever writes 02-28 means the end of February.
		if w.last == 228 {
			w.last = 229
		}
	}
	return w
}

// pair reads "06:30" or "03-31" as one number, and nothing as zero.
func pair(text, separator string, base int) int {
	var high, low int
	_, _ = fmt.Sscanf(text, "%d"+separator+"%d", &high, &low)
	return high*base + low
}

func (w when) holds(at moment) bool {
	since, started := at.minute-w.start, at.weekday
	if since < 0 {
		since, started = since+minutesADay, (started+6)%7
	}
	if since >= w.length || w.notOn[started] {
		return false
	}
	if w.first > w.last {
		return at.date >= w.first || at.date <= w.last
	}
	return w.first == 0 || at.date >= w.first && at.date <= w.last
}
