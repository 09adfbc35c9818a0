package search

import (
	"context"
	"database/sql"
	"fmt"
	"math"
)

// Tx is a transaction in which a feature changes its own tables and the index together.
type Tx struct {
	*sql.Tx
	// committed are the catalogue's changes.
	committed []func(*catalogue)
}

// Update commits all that change does, or none of it. The database has one connection, so change
// must use the transaction alone. Words are searched as soon as it returns, and meanings soon after.
func (x *Index) Update(ctx context.Context, change func(*Tx) error) error {
	x.writing.Lock()
	defer x.writing.Unlock()
	// A commit that was cancelled may have happened, and the catalogue must know.
	begun, err := x.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return err
	}
	defer begun.Rollback() //nolint:errcheck // It fails only after a commit.
	tx := &Tx{Tx: begun}
	if err := change(tx); err != nil {
		return err
	}
	if err := tx.Commit(); err != nil {
		return err
	}
	x.catalogue.apply(tx.committed...)
	wake(x.unembedded)
	return nil
}

// Put adds passages in a transaction of their own.
func (x *Index) Put(ctx context.Context, passages ...Passage) error {
	return x.Update(ctx, func(tx *Tx) error { return tx.Put(ctx, passages...) })
}

// partsAtOnce is all that a command can wait behind, as it shares the database's one connection.
const partsAtOnce = 32

// Remove removes all of a source's passages, a few in each transaction.
func (x *Index) Remove(ctx context.Context, kind Kind, source string) (err error) {
	for removed := partsAtOnce; removed == partsAtOnce && err == nil; {
		err = x.Update(ctx, func(tx *Tx) (err error) {
			removed, err = tx.remove(ctx, kind, source, 0, math.MaxInt32, partsAtOnce)
			return err
		})
	}
	return err
}

// Put adds passages. Each takes the place of the one with its kind, source and part.
func (tx *Tx) Put(ctx context.Context, passages ...Passage) error {
	for _, p := range passages {
		if _, err := tx.remove(ctx, p.Kind, p.Source, p.Part, p.Part, 1); err != nil {
			return err
		}
		var id int64
		added, err := tx.ExecContext(ctx, `INSERT INTO search_passages (kind, source, part, owner, title, page, text) VALUES (?, ?, ?, ?, ?, ?, ?)`,
			string(p.Kind), p.Source, p.Part, p.Owner, p.Title, p.Page, p.Text)
		if err == nil {
			id, err = added.LastInsertId()
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, `INSERT INTO search_words (rowid, title, text) VALUES (?, ?, ?)`, id, p.Title, p.Text)
		}
		if err != nil {
			return fmt.Errorf("index a %s: %w", p.Kind, err)
		}
		tx.committed = append(tx.committed, func(c *catalogue) { c.add(id, shelf{p.Kind, p.Owner}, len(p.Text), aboutOf(p.Kind, p.Text)) })
	}
	return nil
}

// Remove removes all of a source's passages. It may have none.
func (tx *Tx) Remove(ctx context.Context, kind Kind, source string) error {
	_, err := tx.remove(ctx, kind, source, 0, math.MaxInt32, math.MaxInt32)
	return err
}

func (tx *Tx) remove(ctx context.Context, kind Kind, source string, first, last, limit int) (int, error) {
	found, err := readPassages(ctx, tx, `kind = ? AND source = ? AND part BETWEEN ? AND ? ORDER BY part LIMIT ?`, string(kind), source, first, last, limit)
	if err != nil {
		return 0, err
	}
	for _, p := range found {
		_, err := tx.ExecContext(ctx, `INSERT INTO search_words (search_words, rowid, title, text) VALUES ('delete', ?, ?, ?)`, p.id, p.Title, p.Text)
		if err == nil {
			_, err = tx.ExecContext(ctx, `DELETE FROM search_passages WHERE id = ?`, p.id)
		}
		if err != nil {
			return 0, fmt.Errorf("remove a %s from the index: %w", kind, err)
		}
		tx.committed = append(tx.committed, func(c *catalogue) { c.remove(p.id) })
	}
	return len(found), nil
}

// Parts returns at most limit of a source's passages, in order from the part first.
func (x *Index) Parts(ctx context.Context, kind Kind, source string, first, limit int) ([]Passage, error) {
	found, err := readPassages(ctx, x.db, `kind = ? AND source = ? AND part >= ? ORDER BY part LIMIT ?`, string(kind), source, first, limit)
	passages := make([]Passage, len(found))
	for i, p := range found {
		passages[i] = p.Passage
	}
	return passages, err
}

type stored struct {
	Passage
	id int64
}

type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

func readPassages(ctx context.Context, db querier, where string, args ...any) (found []stored, err error) {
	var p stored
	err = each(ctx, db, `SELECT id, kind, source, part, owner, title, page, text FROM search_passages WHERE `+where, args,
		[]any{&p.id, &p.Kind, &p.Source, &p.Part, &p.Owner, &p.Title, &p.Page, &p.Text}, func() { found = append(found, p) })
	return found, err
}

// each scans every row into the same places, and calls row after each.
func each(ctx context.Context, db querier, query string, args, into []any, row func()) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// These queries are short, and cancelling one costs everyone the connection.
	rows, err := db.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return fmt.Errorf("read the search index: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(into...); err != nil {
			return err
		}
		row()
	}
	return rows.Err()
}
