package energy

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/shopspring/decimal"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	paging "nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const maxBills = 1200

// bill is what the retailer charged.
type bill struct {
	tariff.Days
	amount decimal.Decimal
	kwh    decimal.NullDecimal
	// line is where a file has it.
	line int
}

// shared is how many days it has in common with others.
func (b bill) shared(days tariff.Days) tariff.Day {
	return min(b.End, days.End) - max(b.First, days.First)
}

func within(bills []bill, days tariff.Days) []bill {
	return slices.DeleteFunc(slices.Clone(bills), func(b bill) bool { return b.shared(days) <= 0 })
}

// bills returns them all, oldest first.
func (b book) bills(ctx context.Context) (bills []bill, err error) {
	rows, err := b.db.QueryContext(ctx, "SELECT first_day, last_day + 1, amount, kwh FROM energy_bills ORDER BY first_day")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var read bill
		if err := rows.Scan(&read.First, &read.End, &read.amount, &read.kwh); err != nil {
			return nil, err
		}
		bills = append(bills, read)
	}
	return bills, rows.Err()
}

func (b book) keep(ctx context.Context, bills []bill) error {
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, kept := range bills {
		if _, err := tx.ExecContext(ctx, "REPLACE INTO energy_bills VALUES (?, ?, ?, ?)", kept.First, kept.End-1, kept.amount, kept.kwh); err != nil {
			return err
		}
	}
	return tx.Commit()
}

// compare puts Nova's own figure beside each bill.
func (l ledger) compare(ctx context.Context, bills []bill) (compared []*energyv1.Bill, err error) {
	for _, b := range bills {
		told := &energyv1.Bill{FirstDay: b.First.String(), LastDay: (b.End - 1).String(), Amount: l.money(b.amount)}
		if b.kwh.Valid {
			told.ImportedKwh = new(b.kwh.Decimal.InexactFloat64())
		}
		compared = append(compared, told)
		if b.End <= l.firstDay {
			continue
		}
		tally, err := l.tallyAsBilled(ctx, b.Days)
		if err != nil {
			return nil, err
		}
		if tally.Seconds == 0 {
			continue
		}
		if told.Own = l.usage(tally, l.start(b.First), l.start(b.End)); told.GetOwn().GetCost() != "" {
			_, own := l.tariff.Bill(tally)
			told.Difference = l.money(b.amount.Sub(own))
		}
	}
	return compared, nil
}

// tallyAsBilled takes some days as one billing period, whatever the household's cycle is.
func (l ledger) tallyAsBilled(ctx context.Context, days tariff.Days) (tariff.Tally, error) {
	series, err := l.series(ctx, days)
	tally := l.tariff.Tally(series, tariff.Cycle{Anchor: days.First, Days: int(days.End - days.First)}, l.start(days.First), l.start(days.End))[0]
	l.tariff.ChargeDays(&tally, days)
	return tally, err
}

// ListBills implements energyv1.EnergyServiceServer.
func (s *Service) ListBills(ctx context.Context, request *energyv1.ListBillsRequest) (*energyv1.ListBillsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.ledger(ctx)
	if err != nil {
		return nil, err
	}
	bills, err := s.book.bills(ctx)
	if err != nil {
		return nil, err
	}
	compared, err := l.compare(ctx, bills)
	if err != nil {
		return nil, err
	}
	listed, next, err := paging.Of(request, paging.Whole, compared, func(bill *energyv1.Bill) paging.Key {
		first, _ := time.Parse(time.DateOnly, bill.GetFirstDay()) // Nova wrote it.
		return paging.Newest(first, bill.GetLastDay())
	})
	return &energyv1.ListBillsResponse{Currency: l.tariff.Currency, Bills: listed, NextPageToken: next}, err
}

// ImportBills implements energyv1.EnergyServiceServer.
func (s *Service) ImportBills(ctx context.Context, request *energyv1.ImportBillsRequest) (*energyv1.ImportBillsResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	l, err := s.ledger(ctx)
	if err != nil {
		return nil, err
	}
	response := &energyv1.ImportBillsResponse{Currency: l.tariff.Currency}
	bills, err := readBills(request, response)
	if err != nil {
		return nil, status.Error(codes.InvalidArgument, err.Error())
	}
	kept, err := s.book.bills(ctx)
	if err != nil {
		return nil, err
	}
	for _, old := range kept {
		if slices.ContainsFunc(bills, func(b bill) bool { return b.First == old.First }) {
			response.Replaced++
			continue
		}
		// One shared day is the day of a meter reading, which retailers print on both bills.
		if i := slices.IndexFunc(bills, func(b bill) bool { return b.shared(old.Days) > 1 }); i >= 0 {
			response.Problems = append(response.Problems, fmt.Sprintf("line %d: it overlaps the bill from %s to %s; correct its dates, or remove that bill first", bills[i].line, old.First, old.End-1))
		}
	}
	if len(kept)+len(bills)-int(response.GetReplaced()) > maxBills {
		return nil, status.Errorf(codes.ResourceExhausted, "at most %d bills are kept", maxBills)
	}
	if len(response.GetProblems())+len(response.GetQuestions()) > 0 {
		return response, nil
	}
	if response.Bills, err = l.compare(ctx, bills); err != nil || request.GetPreview() {
		return response, err
	}
	response.Saved = true
	return response, s.book.keep(ctx, bills)
}

// DeleteBill implements energyv1.EnergyServiceServer.
func (s *Service) DeleteBill(ctx context.Context, request *energyv1.DeleteBillRequest) (*energyv1.DeleteBillResponse, error) {
	day, err := tariff.ParseDay(request.GetFirstDay())
	if err != nil {
		return nil, status.Errorf(codes.InvalidArgument, "%q is not a date such as 2027-03-31", request.GetFirstDay())
	}
	_, err = s.book.db.ExecContext(ctx, "DELETE FROM energy_bills WHERE first_day = ?", day)
	return &energyv1.DeleteBillResponse{}, err
}
