package energy

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/shopspring/decimal"

	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

const (
	quartersADay    = 96
	secondsAQuarter = int64(tariff.QuarterLength / time.Second)
	// worthPlaces keeps a price of six places times a milliwatt-hour exact.
	worthPlaces = 12
)

// page is one day of UTC.
type page [quartersADay]tariff.Quarter

// pages are keyed by the days since 1970.
type pages map[int64]*page

func quarterOf(at time.Time) int64 { return at.Unix() / secondsAQuarter }

func (p pages) quarter(number int64) *tariff.Quarter {
	day := number / quartersADay
	if p[day] == nil {
		p[day] = new(page)
	}
	return &p[day][number%quartersADay]
}

// Each quarter is a number whose bits say which of its fields are not zero, and then those fields.
const packedFields = 10

func (p *page) pack() (packed []byte) {
	for _, q := range p {
		fields := [packedFields]int64{secondsAQuarter - q.Seconds, int64(q.Import.Energy), int64(q.Export.Energy), 0, int64(q.Import.Priced), 0, 0, int64(q.Export.Priced)}
		if q.Modelled {
			fields[3] = 1
		}
		fields[5], fields[6] = splitWorth(q.Import.Worth)
		fields[8], fields[9] = splitWorth(q.Export.Worth)
		var present int64
		for i, field := range fields {
			if field != 0 {
				present |= 1 << i
			}
		}
		packed = binary.AppendVarint(packed, present)
		for _, field := range fields {
			if field != 0 {
				packed = binary.AppendVarint(packed, field)
			}
		}
	}
	return packed
}

// splitWorth keeps the whole part apart, as one number would overflow in a currency of small units.
func splitWorth(worth decimal.Decimal) (whole, fraction int64) {
	if worth.IsZero() {
		return 0, 0
	}
	whole = worth.IntPart()
	return whole, worth.Sub(decimal.NewFromInt(whole)).Shift(worthPlaces).Round(0).IntPart()
}

func joinWorth(whole, fraction int64) (worth decimal.Decimal) {
	if fraction != 0 {
		worth = decimal.New(fraction, -worthPlaces)
	}
	if whole != 0 {
		worth = worth.Add(decimal.NewFromInt(whole))
	}
	return worth
}

// addPacked adds a stored day to this one.
func (p *page) addPacked(packed []byte) error {
	from := bytes.NewReader(packed)
	for q := range p {
		var fields [packedFields]int64
		present, err := binary.ReadVarint(from)
		for i := range fields {
			if err == nil && present&(1<<i) != 0 {
				fields[i], err = binary.ReadVarint(from)
			}
		}
		if err != nil {
			return fmt.Errorf("unpack a day of energy: %w", err)
		}
		p[q].Add(tariff.Quarter{
			Seconds: secondsAQuarter - fields[0], Modelled: fields[3] != 0,
			Import: tariff.Flow{Energy: tariff.Energy(fields[1]), Priced: tariff.Energy(fields[4]), Worth: joinWorth(fields[5], fields[6])},
			Export: tariff.Flow{Energy: tariff.Energy(fields[2]), Priced: tariff.Energy(fields[7]), Worth: joinWorth(fields[8], fields[9])},
		})
	}
	return nil
}

// book is the stored history.
type book struct{ db *sql.DB }

// add stores more use with the meters' state, in one commit, so that after a crash a running total
// is counted on from exactly what was stored.
func (b book) add(ctx context.Context, added pages, state meters, keepDays int) error {
	encoded, err := json.Marshal(state)
	if err != nil {
		return err
	}
	tx, err := b.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	grew := false
	for day, more := range added {
		sum := *more
		var stored []byte
		switch err = tx.QueryRowContext(ctx, "SELECT quarters FROM energy_days WHERE day = ?", day).Scan(&stored); {
		case errors.Is(err, sql.ErrNoRows):
			grew, err = true, nil
		case err == nil:
			err = sum.addPacked(stored)
		}
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, "REPLACE INTO energy_days VALUES (?, ?)", day, sum.pack()); err != nil {
			return err
		}
	}
	if grew {
		// By count and not by age, or a clock that was briefly years ahead would erase everything.
		if _, err := tx.ExecContext(ctx, "DELETE FROM energy_days WHERE day <= (SELECT day FROM energy_days ORDER BY day DESC LIMIT 1 OFFSET ?)", keepDays); err != nil {
			return err
		}
	}
	if _, err := tx.ExecContext(ctx, "REPLACE INTO energy_meters VALUES (1, ?)", string(encoded)); err != nil {
		return err
	}
	return tx.Commit()
}

func (b book) meters(ctx context.Context) (state meters, err error) {
	var encoded string
	if err := b.db.QueryRowContext(ctx, "SELECT coalesce((SELECT state FROM energy_meters), '[]')").Scan(&encoded); err != nil {
		return state, err
	}
	err = json.Unmarshal([]byte(encoded), &state)
	return state, err
}

// read returns the quarters from one time to another: those stored, and those still to be.
func (b book) read(ctx context.Context, from, to time.Time, unsaved pages) (tariff.Series, error) {
	first, end := quarterOf(from), quarterOf(to)
	firstDay, lastDay := first/quartersADay, end/quartersADay
	all := make([]tariff.Quarter, (lastDay-firstDay+1)*quartersADay)
	pageOf := func(day int64) *page { return (*page)(all[(day-firstDay)*quartersADay:]) }
	for day, more := range unsaved {
		if day >= firstDay && day <= lastDay {
			*pageOf(day) = *more
		}
	}
	rows, err := b.db.QueryContext(ctx, "SELECT day, quarters FROM energy_days WHERE day BETWEEN ? AND ?", firstDay, lastDay)
	if err != nil {
		return tariff.Series{}, err
	}
	defer rows.Close()
	for rows.Next() {
		var day int64
		var packed []byte
		if err := rows.Scan(&day, &packed); err != nil {
			return tariff.Series{}, err
		}
		if err := pageOf(day).addPacked(packed); err != nil {
			return tariff.Series{}, err
		}
	}
	return tariff.Series{Start: from, Quarters: all[first%quartersADay:][:end-first]}, rows.Err()
}

// beginning is when the first recorded quarter starts, or now if there is none.
func (b book) beginning(ctx context.Context, now time.Time, unsaved pages) (time.Time, error) {
	day := quarterOf(now) / quartersADay
	if err := b.db.QueryRowContext(ctx, "SELECT min(?1, coalesce(min(day), ?1)) FROM energy_days", day).Scan(&day); err != nil {
		return now, err
	}
	for pending := range unsaved {
		day = min(day, pending)
	}
	start := time.Unix(day*quartersADay*secondsAQuarter, 0).In(now.Location())
	series, err := b.read(ctx, start, start.Add(24*time.Hour), unsaved)
	for i, quarter := range series.Quarters {
		if quarter.Seconds > 0 {
			return series.At(i), nil
		}
	}
	return now, err
}
