package journal

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"
)

// link is one row of the hash chain. That of a retention has no request id.
type link struct {
	number, at                         int64
	requestID, content, previous, hash string
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (l link) computedHash() string {
	return digest(fmt.Sprintf("%d %d %x %s %s", l.number, l.at, l.requestID, l.content, l.previous))
}

// name is what someone notes down to be able to tell later that the chain was not rewritten.
func (l link) name() string { return fmt.Sprintf("%d:%s", l.number, l.hash) }

func extend(ctx context.Context, tx *sql.Tx, next link) error {
	err := tx.QueryRowContext(ctx, `SELECT number, hash FROM chain ORDER BY number DESC LIMIT 1`).Scan(&next.number, &next.previous)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return err
	}
	next.number++
	_, err = tx.ExecContext(ctx, `INSERT INTO chain VALUES (?, ?, ?, ?, ?, ?)`, next.number, next.requestID, next.at, next.content, next.previous, next.computedHash())
	return err
}

// seal links a request as it is now stored.
func seal(ctx context.Context, tx *sql.Tx, id string) error {
	var at int64
	var content string
	if err := tx.QueryRowContext(ctx, `SELECT at, content FROM sealed WHERE id = ?`, id).Scan(&at, &content); err != nil {
		return err
	}
	return extend(ctx, tx, link{requestID: id, at: at, content: digest(content)})
}

// sealOlder links the requests that were stored before there was a chain.
func (j *Journal) sealOlder(ctx context.Context) error {
	ids, err := collect(ctx, j.db, scanText, `SELECT request_id FROM unsealed ORDER BY rowid`)
	if err != nil || len(ids) == 0 {
		return err
	}
	return j.transact(ctx, func(tx *sql.Tx) error {
		for _, id := range ids {
			if err := seal(ctx, tx, id); err != nil {
				return fmt.Errorf("link request %q into the journal's chain: %w", id, err)
			}
		}
		_, err := tx.ExecContext(ctx, `DELETE FROM unsealed`)
		return err
	})
}

func scanText(rows *sql.Rows) (text string, err error) {
	err = rows.Scan(&text)
	return text, err
}

// shorten records in the chain that requests before a time are about to go, and drops its oldest
// links. After a change of the clock an old link may follow a newer one, and then stays until that goes.
func shorten(ctx context.Context, tx *sql.Tx, before time.Time) error {
	var due bool
	var first int64
	err := tx.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM requests WHERE at < ?1),
		coalesce((SELECT number FROM chain WHERE at >= ?1 ORDER BY number LIMIT 1), (SELECT max(number) + 1 FROM chain), 1)`,
		before.UnixMicro()).Scan(&due, &first)
	if err != nil || !due {
		return err
	}
	if err := extend(ctx, tx, link{at: before.UnixMicro(), content: strconv.FormatInt(first, 10)}); err != nil {
		return err
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM chain WHERE number < ?`, first)
	return err
}
