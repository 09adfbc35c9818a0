package tariff

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/shopspring/decimal"
)

// QuarterLength is how finely use is kept. Every time zone's days and hours start on a quarter.
const QuarterLength = 15 * time.Minute

// Flow is energy in one direction.
type Flow struct {
	Energy Energy
	// Priced is the part for which a price sensor had a price, and Worth what that came to.
	Priced Energy
	Worth  decimal.Decimal
}

// Add adds another to it.
func (f *Flow) Add(other Flow) {
	f.Energy += other.Energy
	if other.Priced != 0 {
		f.Priced, f.Worth = f.Priced+other.Priced, f.Worth.Add(other.Worth)
	}
}

// Share is part/whole of it.
func (f Flow) Share(part, whole int64) Flow {
	shared := Flow{Energy: f.Energy * Energy(part) / Energy(whole), Priced: f.Priced * Energy(part) / Energy(whole)}
	if shared.Priced != 0 {
		shared.Worth = f.Worth.Mul(decimal.NewFromInt(part)).Div(decimal.NewFromInt(whole))
	}
	return shared
}

// Quarter is what was recorded of a quarter of an hour.
type Quarter struct {
	Import, Export Flow
	// Seconds is how much of it was recorded.
	Seconds  int64
	Modelled bool
}

// Add adds another to it.
func (q *Quarter) Add(other Quarter) {
	q.Import.Add(other.Import)
	q.Export.Add(other.Export)
	q.Seconds += other.Seconds
	q.Modelled = q.Modelled || other.Modelled
}

// Series is every quarter from a time on.
type Series struct {
	// Start is the start of a day, in the household's zone.
	Start    time.Time
	Quarters []Quarter
}

// At is when a quarter starts.
func (s Series) At(index int) time.Time { return s.Start.Add(time.Duration(index) * QuarterLength) }

// Tally is the use of some stretch of time, by what it is charged as.
type Tally struct {
	Imported, Exported, Unpriced Energy
	Seconds                      int64
	Modelled                     bool

	lines []line
}

type line struct {
	charge *Charge
	// quantity is energy, or for the daily charge millionths of a day.
	quantity Energy
	worth    decimal.Decimal
}

func (t *Tally) charge(charge *Charge, quantity Energy, worth decimal.Decimal) {
	if quantity == 0 {
		return
	}
	i := slices.IndexFunc(t.lines, func(l line) bool { return l.charge == charge })
	if i < 0 {
		t.lines = append(t.lines, line{charge, quantity, worth})
		return
	}
	t.lines[i].quantity += quantity
	if charge.Live {
		t.lines[i].worth = t.lines[i].worth.Add(worth)
	}
}

// Add adds another to it, with nothing rounded.
func (t *Tally) Add(other Tally) {
	t.Imported, t.Exported, t.Unpriced = t.Imported+other.Imported, t.Exported+other.Exported, t.Unpriced+other.Unpriced
	t.Seconds, t.Modelled = t.Seconds+other.Seconds, t.Modelled || other.Modelled
	for _, l := range other.lines {
		t.charge(l.charge, l.quantity, l.worth)
	}
}

// ChargeDays adds the daily charge of each day.
func (t *Tariff) ChargeDays(tally *Tally, days Days) {
	for day := days.First; day < days.End; day++ {
		if daily := t.planOn(day).daily; daily != nil {
			tally.charge(daily, KWh, decimal.Decimal{})
		}
	}
}

// Tally prices a series, and returns a tally for the time between each edge and the next. Tiers count
// from the start of the series, so that should be the start of a billing period.
func (t *Tariff) Tally(series Series, billing Cycle, edges ...time.Time) []Tally {
	tallies := make([]Tally, len(edges)-1)
	var (
		used          Used
		today         Day
		nextPeriod    Day
		p             *plan
		part          = -1
		beforeTheEdge Tally
	)
	for i, quarter := range series.Quarters {
		at := series.At(i)
		for part < len(tallies) && !at.Before(edges[part+1]) {
			part++
		}
		if part == len(tallies) {
			break
		}
		if day := DayOf(at); p == nil || day != today {
			today, p, used.Today = day, t.planOn(day), 0
			if day >= nextPeriod {
				nextPeriod, used.Period = billing.Around(day).End, 0
			}
		}
		tally := &beforeTheEdge
		if part >= 0 {
			tally = &tallies[part]
		}
		p.price(tally, &used, momentOf(at), quarter)
	}
	return tallies
}

// price shares a quarter between the rates that hold in it, by their minutes.
func (p *plan) price(tally *Tally, used *Used, at moment, quarter Quarter) {
	tally.Imported, tally.Exported = tally.Imported+quarter.Import.Energy, tally.Exported+quarter.Export.Energy
	tally.Seconds, tally.Modelled = tally.Seconds+quarter.Seconds, tally.Modelled || quarter.Modelled
	for left := int64(minutesAQuarter); left > 0; {
		r, minutes := p.rateAt(at), left
		if !p.onQuarters {
			for minutes = 0; minutes < left && p.rateAt(at) == r; minutes++ {
				at.minute++
			}
		}
		imported, exported := take(&quarter.Import, minutes, left), take(&quarter.Export, minutes, left)
		r.priceImport(tally, p.counted(*used), imported)
		r.priceExport(tally, exported)
		used.Today, used.Period, left = used.Today+imported.Energy, used.Period+imported.Energy, left-minutes
	}
}

func take(from *Flow, part, whole int64) Flow {
	if part == whole {
		return *from
	}
	taken := from.Share(part, whole)
	from.Add(Flow{-taken.Energy, -taken.Priced, taken.Worth.Neg()})
	return taken
}

func (r *rate) priceImport(tally *Tally, used Energy, flow Flow) {
	if r.live != nil {
		tally.charge(r.live, flow.Priced, flow.Worth)
		flow.Energy -= flow.Priced
	}
	if len(r.tiers) == 0 {
		tally.Unpriced += flow.Energy
	}
	for i, step := range r.tiers {
		top := Energy(math.MaxInt64)
		if i+1 < len(r.tiers) {
			top = r.tiers[i+1].above
		}
		tally.charge(step.charge, max(0, min(used+flow.Energy, top)-max(used, step.above)), decimal.Decimal{})
	}
}

func (r *rate) priceExport(tally *Tally, flow Flow) {
	if r.liveExport != nil {
		tally.charge(r.liveExport, flow.Priced, flow.Worth)
		flow.Energy -= flow.Priced
	}
	switch {
	case r.export != nil:
		tally.charge(r.export, flow.Energy, decimal.Decimal{})
	case r.liveExport != nil:
		tally.Unpriced += flow.Energy
	}
}

// Line is a line of a bill.
type Line struct {
	*Charge
	// Quantity is kWh or days.
	Quantity, Amount decimal.Decimal
}

// Bill rounds each line to the currency's smallest unit, halves away from zero, and adds them up.
func (t *Tariff) Bill(tally Tally) (lines []Line, total decimal.Decimal) {
	for _, l := range tally.lines {
		amount := l.quantity.InKWh().Mul(l.charge.Price).Add(l.worth.Mul(l.charge.factor)).Round(t.Places())
		if l.charge.Kind == Export {
			amount = amount.Neg()
		}
		lines, total = append(lines, Line{l.charge, l.quantity.InKWh(), amount}), total.Add(amount)
	}
	slices.SortFunc(lines, func(a, b Line) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.order, b.order)) })
	return lines, total
}
