package energy

import (
	"context"
	"math"
	"math/rand/v2"
	"time"

	"github.com/shopspring/decimal"

	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	sampleDays  = 400
	sampleBills = 5
)

// Furnish fills an empty history with a made-up year and a few bills, for the demo house.
func (s *Service) Furnish(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.ledger(ctx)
	if err != nil || l.firstDay < l.today() {
		return err
	}
	chance := rand.New(rand.NewPCG(1, 1)) // The same demo every time.
	outage := l.start(l.today() - 9).Add(9 * time.Hour)
	for at := l.start(l.today() - sampleDays); at.Before(l.now); at = at.Add(tariff.QuarterLength) {
		if since := at.Sub(outage); since >= 0 && since < 7*time.Hour {
			continue
		}
		seconds := min(secondsAQuarter, l.now.Unix()-at.Unix())
		net := tariff.Energy(sampleWatts(at, chance) * float64(seconds) / 3.6)
		*s.unsaved.quarter(quarterOf(at)) = tariff.Quarter{Seconds: seconds, Import: tariff.Flow{Energy: max(0, net)}, Export: tariff.Flow{Energy: max(0, -net)}}
	}
	if err := s.save(ctx); err != nil {
		return err
	}
	var bills []bill
	for i := range sampleBills {
		days := l.billing.Beside(l.today(), -1-i)
		tally, err := l.tallyAsBilled(ctx, days)
		if err != nil {
			return err
		}
		_, own := l.tariff.Bill(tally)
		bills = append(bills, bill{Days: days, amount: own.Add(decimal.New(chance.Int64N(180)-40, -2)), kwh: decimal.NewNullDecimal(tally.Imported.InKWh().Round(0))})
	}
	return s.book.keep(ctx, bills)
}

// sampleWatts is a family's day: breakfast, supper and a dishwasher at night, with a few solar panels.
func sampleWatts(at time.Time, chance *rand.Rand) float64 {
	hour := float64(at.Hour()) + float64(at.Minute())/60
	around := func(peak, width float64) float64 { return math.Exp(-(hour - peak) * (hour - peak) / (width * width)) }
	winter := (1 + math.Cos(float64(at.YearDay()-15)/365*2*math.Pi)) / 2
	busy := 800*around(7.5, 1) + 350*around(13, 2.5) + 1300*around(18.5, 2) + 900*around(1.5, 0.5)
	mood := 1 + 0.3*math.Sin(float64(at.YearDay())*2.4) + 0.25*float64(weekend(at))
	return 150 + busy*mood*(0.7+0.6*winter)*(0.6+0.8*chance.Float64()) - 1100*(1.1-winter)*around(13, 2.5)
}
