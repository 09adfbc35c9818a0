package energy

import (
	"maps"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	// habitDays is how far back the usual use comes from.
	habitDays = 28
	// leastBasis is the recorded time below which nothing is projected.
	leastBasis = 24 * time.Hour
	// nightEnds is the hour until which the house is taken to be asleep, and the sun down.
	nightEnds = 5
)

// habits are sums of what was lately recorded.
type habits struct {
	// byHour is for weekdays, and then for weekends.
	byHour [2][24]tariff.Quarter
	all    tariff.Quarter
}

func weekend(at time.Time) int {
	if day := at.Weekday(); day == time.Saturday || day == time.Sunday {
		return 1
	}
	return 0
}

func habitsOf(recent tariff.Series) *habits {
	h := new(habits)
	for i, quarter := range recent.Quarters {
		if at := recent.At(i); quarter.Seconds > 0 {
			h.byHour[weekend(at)][at.Hour()].Add(quarter)
			h.all.Add(quarter)
		}
	}
	return h
}

// like is the best basis for a time: its hour on such days, else on other days, else every hour.
func (h *habits) like(at time.Time) tariff.Quarter {
	for _, kind := range []int{weekend(at), 1 - weekend(at)} {
		if sum := h.byHour[kind][at.Hour()]; sum.Seconds >= secondsAQuarter {
			return sum
		}
	}
	return h.all
}

// atUsualPrice gives what has no live price the mean one of a basis.
func atUsualPrice(flow *tariff.Flow, basis tariff.Flow) {
	if rest := flow.Energy - flow.Priced; rest > 0 && basis.Priced > 0 {
		flow.Add(tariff.Flow{Priced: rest, Worth: basis.Worth.Mul(rest.InKWh()).Div(basis.Priced.InKWh())})
	}
}

// project fills every unrecorded second of the period's series with the usual use, and prices the whole.
func (l ledger) project(series tariff.Series, period tariff.Days, usual *habits) *energyv1.Projection {
	if usual.all.Seconds < int64(leastBasis.Seconds()) {
		return nil
	}
	for i := range series.Quarters {
		quarter := &series.Quarters[i]
		if unknown := secondsAQuarter - quarter.Seconds; unknown > 0 {
			basis := usual.like(series.At(i))
			quarter.Import.Add(basis.Import.Share(unknown, basis.Seconds))
			// The export meter may have been read while the other could not be.
			if quarter.Export.Energy == 0 {
				quarter.Export = basis.Export.Share(unknown, basis.Seconds)
			}
		}
		atUsualPrice(&quarter.Import, usual.all.Import)
		atUsualPrice(&quarter.Export, usual.all.Export)
	}
	tally := l.tariff.Tally(series, l.billing, l.start(period.First), l.start(period.End))[0]
	if !l.tariff.Exists() || tally.Unpriced > 0 {
		return nil
	}
	l.tariff.ChargeDays(&tally, period)
	_, cost := l.tariff.Bill(tally)
	return &energyv1.Projection{
		Cost: l.money(cost), ImportedKwh: kwh(tally.Imported), BasisSeconds: uint32(usual.all.Seconds), Modelled: tally.Modelled || usual.all.Modelled,
	}
}

// baseLoad is the median of the last week's nights, each by its quietest hour. An hour takes in a
// refrigerator's whole cycle, and the median passes over a night of charging or of a power cut.
func (l ledger) baseLoad(recent tariff.Series, standbyWatts float64, used tariff.Used, usual *habits) *energyv1.BaseLoad {
	quietest := map[tariff.Day]tariff.Energy{}
	for i := 0; i+4 <= len(recent.Quarters); i++ {
		at := recent.At(i)
		if at.Minute() != 0 || at.Hour() >= nightEnds || tariff.DayOf(at) <= l.today()-7 {
			continue
		}
		var hour tariff.Quarter
		for _, quarter := range recent.Quarters[i : i+4] {
			hour.Add(quarter)
		}
		if least, seen := quietest[tariff.DayOf(at)]; hour.Seconds >= 4*secondsAQuarter && !hour.Modelled && (!seen || hour.Import.Energy < least) {
			quietest[tariff.DayOf(at)] = hour.Import.Energy
		}
	}
	base := &energyv1.BaseLoad{Watts: standbyWatts}
	if nights := slices.Sorted(maps.Values(quietest)); len(nights) > 0 && nights[len(nights)/2] > 0 {
		base = &energyv1.BaseLoad{Watts: 1000 * kwh(nights[len(nights)/2]), FromMeter: true}
	}
	if base.GetWatts() == 0 {
		return nil
	}

	var live decimal.NullDecimal
	if basis := usual.all.Import; basis.Priced > 0 {
		live = decimal.NewNullDecimal(basis.Worth.Div(basis.Priced.InKWh()))
	}
	const quartersAWeek, hoursAYear = 7 * quartersADay, 365 * 24
	var sum decimal.Decimal
	for i := range quartersAWeek {
		charge, price := l.tariff.Quote(tariff.Import, l.now.Add(time.Duration(i)*tariff.QuarterLength), used, live)
		if charge == nil {
			return base
		}
		sum = sum.Add(price)
	}
	base.CostPerYear = l.money(decimal.NewFromFloat(base.GetWatts()).Shift(-3).Mul(sum).Mul(decimal.NewFromInt(hoursAYear)).Div(decimal.NewFromInt(quartersAWeek)))
	return base
}
