package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"google.golang.org/protobuf/proto"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
)

// WriteTurn stores a turn's trace, and its words if it has any. A stored trace never changes.
func (j *Journal) WriteTurn(ctx context.Context, turn *turnv1.Turn) error {
	id, at := turn.GetTrace().GetId(), turn.GetTrace().GetStartedAt().AsTime().UnixMicro()
	err := j.transact(ctx, func(tx *sql.Tx) error {
		trace, err := proto.Marshal(turn.GetTrace())
		if err != nil {
			return err
		}
		_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO traces VALUES (?, ?, ?)`, id, at, trace)
		if err == nil && turn.GetHeard()+turn.GetReply() != "" {
			_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO transcripts VALUES (?, ?, ?, ?)`, id, at, turn.GetHeard(), turn.GetReply())
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("journal turn %s: %w", id, err)
	}
	return nil
}

// Turns lists the latest turns, newest first, with the words of those that began after a time.
func (j *Journal) Turns(ctx context.Context, limit int, wordsAfter time.Time) ([]*turnv1.Turn, error) {
	scan := func(rows *sql.Rows) (*turnv1.Turn, error) {
		var trace []byte
		turn := &turnv1.Turn{Trace: &turnv1.Trace{}}
		err := rows.Scan(&trace, &turn.Heard, &turn.Reply)
		return turn, errors.Join(err, proto.Unmarshal(trace, turn.GetTrace()))
	}
	return collect(ctx, j.db, scan, `SELECT trace, coalesce(heard, ''), coalesce(reply, '')
		FROM traces LEFT JOIN transcripts ON turn_id = id AND transcripts.at >= ?
		ORDER BY traces.at DESC LIMIT ?`, wordsAfter.UnixMicro(), limit)
}
