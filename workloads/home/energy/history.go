package energy

import (
	"context"
	"time"

	"github.com/shopspring/decimal"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/types/known/timestamppb"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

var (
	daily   = tariff.Cycle{Days: 1}
	weekly  = tariff.Cycle{Anchor: tariff.Date(2024, time.January, 1), Days: 7}
	monthly = tariff.Cycle{Months: 1}
	yearly  = tariff.Cycle{Months: 12}
	// Dates outside these are slips of the finger.
	knownDays = tariff.Days{First: tariff.Date(1990, time.January, 1), End: tariff.Date(2200, time.January, 1)}

	lineKinds = map[tariff.Kind]energyv1.LineKind{
		tariff.Import: energyv1.LineKind_LINE_KIND_IMPORT, tariff.Export: energyv1.LineKind_LINE_KIND_EXPORT, tariff.Daily: energyv1.LineKind_LINE_KIND_DAILY,
	}
)

func known(day tariff.Day) bool { return day >= knownDays.First && day < knownDays.End }

// ledger answers one request. It needs the service's mu.
type ledger struct {
	view
	service *Service
	// firstDay is that of the first sample.
	firstDay tariff.Day
}

func (s *Service) ledger(ctx context.Context) (ledger, error) {
	v, err := s.view()
	if err != nil {
		return ledger{}, err
	}
	beginning, err := s.book.beginning(ctx, v.now, s.unsaved)
	return ledger{v, s, tariff.DayOf(beginning)}, err
}

func (l ledger) start(day tariff.Day) time.Time { return day.Start(l.Location) }

func (l ledger) series(ctx context.Context, days tariff.Days) (tariff.Series, error) {
	return l.service.book.read(ctx, l.start(days.First), l.start(days.End), l.service.unsaved)
}

// chargeDays leaves out days to come, and billing periods from before Nova knew the household.
func (l ledger) chargeDays(tally *tariff.Tally, days tariff.Days) {
	l.tariff.ChargeDays(tally, tariff.Days{First: max(days.First, l.billing.Around(l.firstDay).First), End: min(days.End, l.today()+1)})
}

// usageOf prices some days out of a series that starts with their billing period.
func (l ledger) usageOf(series tariff.Series, days tariff.Days) (*energyv1.Usage, tariff.Tally) {
	tally := l.tariff.Tally(series, l.billing, l.start(days.First), l.start(days.End))[0]
	l.chargeDays(&tally, days)
	return l.usage(tally, l.start(days.First), l.start(days.End)), tally
}

func (l ledger) usage(tally tariff.Tally, start, end time.Time) *energyv1.Usage {
	// The meters are always up to one sample behind.
	past := min(end.Unix(), l.now.Add(-SampleEvery).Unix()) - start.Unix()
	usage := &energyv1.Usage{
		Start: timestamppb.New(start), End: timestamppb.New(end),
		ImportedKwh: kwh(tally.Imported), ExportedKwh: kwh(tally.Exported), UnpricedKwh: kwh(tally.Unpriced),
		Modelled: tally.Modelled, RecordedSeconds: uint32(tally.Seconds), MissingSeconds: uint32(max(0, past-tally.Seconds)),
	}
	lines, total := l.tariff.Bill(tally)
	if len(lines) > 0 || l.tariff.Exists() && tally.Seconds > 0 && tally.Unpriced == 0 {
		usage.Cost = l.money(total)
	}
	for _, line := range lines {
		told := &energyv1.Line{Kind: lineKinds[line.Kind], Name: line.Name, Quantity: line.Quantity.InexactFloat64(), Amount: l.money(line.Amount)}
		if !line.Live {
			told.Price = line.Price.String()
		}
		usage.Lines = append(usage.Lines, told)
	}
	return usage
}

func kwh(energy tariff.Energy) float64 { return float64(energy) / float64(tariff.KWh) }

func (s *setup) money(amount decimal.Decimal) string { return amount.StringFixed(s.tariff.Places()) }

// GetHistory implements energyv1.EnergyServiceServer.
func (s *Service) GetHistory(ctx context.Context, request *energyv1.GetHistoryRequest) (*energyv1.GetHistoryResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.ledger(ctx)
	if err != nil {
		return nil, err
	}
	days, err := l.daysOf(request)
	if err != nil {
		return nil, err
	}
	series, err := l.series(ctx, tariff.Days{First: l.billing.Around(days.First).First, End: days.End})
	if err != nil {
		return nil, err
	}
	response := &energyv1.GetHistoryResponse{Currency: l.tariff.Currency, FirstDay: days.First.String(), LastDay: (days.End - 1).String()}
	var total tariff.Tally
	edges := l.edges(request.GetSpan(), days)
	for i, tally := range l.tariff.Tally(series, l.billing, edges...) {
		total.Add(tally)
		if days.End-days.First > 1 {
			l.chargeDays(&tally, tariff.Days{First: tariff.DayOf(edges[i]), End: tariff.DayOf(edges[i+1])})
		}
		part := l.usage(tally, edges[i], edges[i+1])
		part.Lines = nil
		response.Parts = append(response.Parts, part)
	}
	l.chargeDays(&total, days)
	response.Total = l.usage(total, l.start(days.First), l.start(days.End))

	bills, err := s.book.bills(ctx)
	if err != nil {
		return nil, err
	}
	if days.First > l.firstDay || len(bills) > 0 && days.First > bills[0].First {
		response.PreviousDate = (days.First - 1).String()
	}
	if days.End <= l.today() {
		response.NextDate = days.End.String()
	}
	response.Bills, err = l.compare(ctx, within(bills, days))
	return response, err
}

func (l ledger) daysOf(request *energyv1.GetHistoryRequest) (days tariff.Days, err error) {
	day := l.today()
	if request.GetDate() != "" {
		if day, err = tariff.ParseDay(request.GetDate()); err != nil {
			return days, status.Errorf(codes.InvalidArgument, "%q is not a date such as 2027-03-31", request.GetDate())
		}
	}
	cycle, valid := map[energyv1.Span]tariff.Cycle{
		energyv1.Span_SPAN_UNSPECIFIED: daily, energyv1.Span_SPAN_DAY: daily, energyv1.Span_SPAN_WEEK: weekly,
		energyv1.Span_SPAN_MONTH: monthly, energyv1.Span_SPAN_YEAR: yearly, energyv1.Span_SPAN_PERIOD: l.billing,
	}[request.GetSpan()]
	if !valid {
		return days, status.Error(codes.InvalidArgument, "the span must be a day, a week, a month, a year or a billing period")
	}
	if days = cycle.Beside(day, int(request.GetOffset())); !known(days.First) {
		return days, status.Error(codes.InvalidArgument, "that is too far from today")
	}
	return days, nil
}

// edges divides a span into its parts.
func (l ledger) edges(span energyv1.Span, days tariff.Days) (edges []time.Time) {
	end, parts := l.start(days.End), daily
	if days.End-days.First == 1 {
		for at := l.start(days.First); at.Before(end); at = at.Add(time.Hour) {
			edges = append(edges, at)
		}
		return append(edges, end)
	}
	if span == energyv1.Span_SPAN_YEAR {
		parts = monthly
	}
	for day := days.First; day < days.End; day = parts.Around(day).End {
		edges = append(edges, l.start(day))
	}
	return append(edges, end)
}
