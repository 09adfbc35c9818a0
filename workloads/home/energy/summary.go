package energy

import (
	"context"
	"time"

	"github.com/shopspring/decimal"
	"google.golang.org/protobuf/types/known/timestamppb"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

// hourlyPlaces shows what a lamp costs in an hour.
const hourlyPlaces = 4

// GetSummary implements energyv1.EnergyServiceServer.
func (s *Service) GetSummary(ctx context.Context, _ *energyv1.GetSummaryRequest) (*energyv1.GetSummaryResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.ledger(ctx)
	if err != nil {
		return nil, err
	}
	period := l.billing.Around(l.today())
	series, err := l.series(ctx, period)
	if err != nil {
		return nil, err
	}
	recent, err := l.series(ctx, tariff.Days{First: l.today() - habitDays, End: l.today() + 1})
	if err != nil {
		return nil, err
	}
	devices, standbyWatts := l.demands()
	summary := &energyv1.GetSummaryResponse{SetUp: l.metered() || len(devices) > 0, Currency: l.tariff.Currency, Devices: devices, Now: s.demandNow(l.view, devices)}
	if summary.GetSetUp() {
		summary.Problems = s.problems(l.view)
	}
	var today, soFar tariff.Tally
	summary.Today, today = l.usageOf(series, daily.Around(l.today()))
	summary.Period, soFar = l.usageOf(series, period)

	used := tariff.Used{Today: today.Imported, Period: soFar.Imported}
	l.cost(summary.GetNow(), used)
	for _, device := range devices {
		l.cost(device.GetDemand(), used)
	}
	summary.Price, summary.NextPrice, summary.CheapestPrice = l.prices(used, period)

	usual := habitsOf(recent)
	if summary.Projection = l.project(series, period, usual); summary.GetProjection() != nil {
		summary.Projection.MissingSeconds = summary.GetPeriod().GetMissingSeconds()
	}
	summary.BaseLoad = l.baseLoad(recent, standbyWatts, used, usual)
	return summary, nil
}

func (s *Service) demandNow(v view, devices []*energyv1.DeviceDemand) *energyv1.Demand {
	if !v.metered() {
		return totalOf(devices)
	}
	if demand := v.measure(v.PowerMeter); demand != nil {
		return demand
	}
	watts := func(kind tariff.Kind) (float64, bool) {
		reading, err := v.gauge(kind)
		if err == nil && reading.Cumulative {
			return s.meters[kind].Watts(v.now)
		}
		return reading.Watts, err == nil
	}
	importing, known := watts(tariff.Import)
	if !known {
		return nil
	}
	exporting, _ := watts(tariff.Export)
	return &energyv1.Demand{Watts: importing - exporting}
}

// cost fills in what a demand costs in an hour at the present price.
func (v view) cost(demand *energyv1.Demand, used tariff.Used) {
	kind := tariff.Import
	if demand.GetWatts() < 0 {
		kind = tariff.Export
	}
	live, _ := v.livePrice(kind)
	if charge, price := v.tariff.Quote(kind, v.now, used, live); charge != nil && demand != nil {
		demand.CostPerHour = decimal.NewFromFloat(demand.GetWatts()).Shift(-3).Mul(price).StringFixed(hourlyPlaces)
	}
}

func (v view) prices(used tariff.Used, period tariff.Days) (now, next, cheapest *energyv1.Price) {
	live, _ := v.livePrice(tariff.Import)
	priceAt := func(at time.Time) (*energyv1.Price, decimal.Decimal) {
		used := used
		if day := tariff.DayOf(at); day >= period.End {
			used = tariff.Used{}
		} else if day > v.today() {
			used.Today = 0
		}
		charge, price := v.tariff.Quote(tariff.Import, at, used, live)
		if charge == nil {
			return nil, price
		}
		return &energyv1.Price{PerKwh: price.String(), Name: charge.Name, Live: charge.Live}, price
	}
	now, lowest := priceAt(v.now)
	first := v.tariff.NextChange(v.now)
	for at := first; !at.IsZero() && (at.Equal(first) || at.Sub(v.now) < 24*time.Hour); at = v.tariff.NextChange(at) {
		later, price := priceAt(at)
		if later == nil || later.GetLive() {
			// Nobody knows what the live price will be by then.
			continue
		}
		if later.From = timestamppb.New(at); at.Equal(first) {
			next = later
		}
		if price.LessThan(lowest) && at.Sub(v.now) < 24*time.Hour {
			cheapest, lowest = later, price
		}
	}
	return now, next, cheapest
}
