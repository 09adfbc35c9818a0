package energy

import (
	"context"
	"fmt"
	"log/slog"
	"time"

	"github.com/shopspring/decimal"

	"nova.home.arpa/nova/workloads/home/energy/meter"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	// SampleEvery is how often the meters are read.
	SampleEvery = 30 * time.Second
	saveEvery   = 15 * time.Minute
	// priceHolds is how long a live price stands when Nova could not read it again.
	priceHolds = time.Minute
)

// meters are those of imports and of exports, by tariff.Kind.
type meters [2]meter.Meter

// quote is a live price, and the Unix times between which it held.
type quote struct {
	from, to int64
	price    decimal.Decimal
}

// Run samples until ctx ends, and then saves what it has.
func (s *Service) Run(ctx context.Context) error {
	for {
		select {
		case <-ctx.Done():
			s.mu.Lock()
			defer s.mu.Unlock()
			if len(s.unsaved) == 0 {
				return nil
			}
			return s.save(context.WithoutCancel(ctx))
		case <-time.After(time.Until(time.Now().Truncate(SampleEvery).Add(SampleEvery))):
		}
		if err := s.Sample(ctx); err != nil && ctx.Err() == nil {
			slog.Warn("energy is kept in memory for now", "error", err)
		}
	}
}

// Sample reads the meters once. It commits only once a quarter of an hour.
func (s *Service) Sample(ctx context.Context) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	v, err := s.view()
	if err != nil {
		return nil // Before the manifests arrive there is nothing to sample.
	}
	for _, kind := range []tariff.Kind{tariff.Import, tariff.Export} {
		s.notePrice(v, kind)
		reading, err := v.gauge(kind)
		modelled := kind == tariff.Import && !v.metered()
		if modelled {
			demands, _ := v.demands()
			if total := totalOf(demands); total != nil {
				reading, err = meter.Reading{At: v.now, Source: "the devices", Watts: total.GetWatts()}, nil
			}
		}
		if err == nil {
			s.enter(kind, v.now.Unix(), s.meters[kind].Read(reading, v.maxWatts()), modelled)
		}
	}
	if s.savedAt.IsZero() {
		s.savedAt = v.now
	}
	if len(s.unsaved) == 0 || v.now.Sub(s.savedAt).Abs() < saveEvery {
		return nil
	}
	s.savedAt = v.now
	return s.save(ctx)
}

func (s *Service) save(ctx context.Context) error {
	if s.saveError = s.book.add(ctx, s.unsaved, s.meters, s.setup.keepDays()); s.saveError != nil {
		return fmt.Errorf("save the energy history: %w", s.saveError)
	}
	clear(s.unsaved)
	return nil
}

// notePrice remembers live prices for as long as a meter may take to report what was used at them.
func (s *Service) notePrice(v view, kind tariff.Kind) {
	now, quotes := v.now.Unix(), s.quotes[kind]
	for len(quotes) > 0 && (now-quotes[0].to > int64(meter.LongestGap.Seconds()) || quotes[0].from > now) {
		quotes = quotes[1:]
	}
	if len(quotes) > 0 {
		last := &quotes[len(quotes)-1]
		last.to = min(last.to, now)
	}
	if price, _ := v.livePrice(kind); price.Valid {
		if n := len(quotes); n == 0 || quotes[n-1].to != now || !quotes[n-1].price.Equal(price.Decimal) {
			quotes = append(quotes, quote{from: now, price: price.Decimal})
		}
		quotes[len(quotes)-1].to = now + int64(priceHolds.Seconds())
	}
	s.quotes[kind] = quotes
}

// enter spreads use that ends now evenly over its quarters, and loses nothing to rounding.
func (s *Service) enter(kind tariff.Kind, now int64, use meter.Use, modelled bool) {
	if kind == tariff.Import {
		s.eachQuarter(now-int64(use.Known.Seconds()), now, func(q *tariff.Quarter, from, to int64) {
			q.Add(tariff.Quarter{Seconds: to - from, Modelled: modelled})
		})
	}
	if use.Energy == 0 {
		return
	}
	start := now - int64(use.Over.Seconds())
	by := func(at int64) tariff.Energy { return use.Energy * tariff.Energy(at-start) / tariff.Energy(now-start) }
	s.eachQuarter(start, now, func(q *tariff.Quarter, from, to int64) {
		flow := &q.Import
		if kind == tariff.Export {
			flow = &q.Export
		}
		flow.Energy += by(to) - by(from)
		for _, held := range s.quotes[kind] {
			if held.from < to && held.to > from {
				priced := by(min(to, held.to)) - by(max(from, held.from))
				flow.Add(tariff.Flow{Priced: priced, Worth: priced.InKWh().Mul(held.price)})
			}
		}
	})
}

func (s *Service) eachQuarter(from, to int64, visit func(q *tariff.Quarter, from, to int64)) {
	for from < to {
		number := from / secondsAQuarter
		until := min(to, (number+1)*secondsAQuarter)
		visit(s.unsaved.quarter(number), from, until)
		from = until
	}
}
