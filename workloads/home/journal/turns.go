package journal

import (
	"context"
	"database/sql"
	"fmt"
	"math"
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
	return j.TurnsUntil(ctx, time.UnixMicro(math.MaxInt64), limit, wordsAfter)
}
