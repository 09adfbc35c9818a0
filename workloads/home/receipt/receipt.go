// Package receipt remembers answers, so that a request that is sent again changes nothing more.
package receipt

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"
)

// Memory is how long an answer is kept.
const Memory = time.Hour

// Table names a feature's own table, with the columns digest, response and at_ms.
type Table string

// Request is one that may carry an id.
type Request interface {
	proto.Message
	GetRequestId() string
}

type executor interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
}

// Once fills in the response by calling fill, unless the same request was answered lately. The whole
// request is the key, because one sentence may ask for several things under one id.
func (t Table) Once(ctx context.Context, tx *sql.Tx, request Request, response proto.Message, now time.Time, fill func() error) error {
	if request.GetRequestId() == "" {
		return fill()
	}
	encoded, err := proto.MarshalOptions{Deterministic: true}.MarshalAppend([]byte(proto.MessageName(request)), request)
	if err != nil {
		return fmt.Errorf("encode a request: %w", err)
	}
	digest := sha256.Sum256(encoded)
	if err := t.Forget(ctx, tx, now); err != nil {
		return err
	}
	var first []byte
	switch err := tx.QueryRowContext(ctx, t.in(`SELECT response FROM %s WHERE digest = ?`), digest[:]).Scan(&first); {
	case err == nil:
		return proto.Unmarshal(first, response)
	case !errors.Is(err, sql.ErrNoRows):
		return fmt.Errorf("read %s: %w", t, err)
	}

	if err := fill(); err != nil {
		return err
	}
	if first, err = proto.Marshal(response); err != nil {
		return fmt.Errorf("encode a response: %w", err)
	}
	if _, err := tx.ExecContext(ctx, t.in(`INSERT INTO %s VALUES (?, ?, ?)`), digest[:], first, now.UnixMilli()); err != nil {
		return fmt.Errorf("add to %s: %w", t, err)
	}
	return nil
}

// Forget removes the answers that are older than Memory.
func (t Table) Forget(ctx context.Context, db executor, now time.Time) error {
	if _, err := db.ExecContext(ctx, t.in(`DELETE FROM %s WHERE at_ms < ?`), now.Add(-Memory).UnixMilli()); err != nil {
		return fmt.Errorf("trim %s: %w", t, err)
	}
	return nil
}

func (t Table) in(statement string) string { return fmt.Sprintf(statement, t) }
