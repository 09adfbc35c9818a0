package journal

import (
	"context"
	"database/sql"
	"errors"
	"time"

	"google.golang.org/protobuf/proto"

	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
)

// Requests lists settled entries up to and including a time, newest first: those that reached one
// device, or with an empty id all.
func (j *Journal) Requests(ctx context.Context, device string, until time.Time, limit int) ([]Entry, error) {
	if device == "" {
		return collect(ctx, j.db, scanEntry, `SELECT request, response, settled, grounds FROM requests WHERE settled AND at <= ? ORDER BY at DESC LIMIT ?`,
			until.UnixMicro(), limit)
	}
	return collect(ctx, j.db, scanEntry, `SELECT request, response, settled, grounds FROM requests
		WHERE id IN (SELECT request_id FROM changes WHERE device = ?) AND at <= ? ORDER BY at DESC LIMIT ?`, device, until.UnixMicro(), limit)
}

// TurnsUntil lists turns up to and including a time, newest first, with the words of those that began after another.
func (j *Journal) TurnsUntil(ctx context.Context, until time.Time, limit int, wordsAfter time.Time) ([]*turnv1.Turn, error) {
	return collect(ctx, j.db, scanTurn, selectTurns+`WHERE traces.at <= ? ORDER BY traces.at DESC LIMIT ?`, wordsAfter.UnixMicro(), until.UnixMicro(), limit)
}

// Turn returns one turn, or nil.
func (j *Journal) Turn(ctx context.Context, id string, wordsAfter time.Time) (*turnv1.Turn, error) {
	found, err := collect(ctx, j.db, scanTurn, selectTurns+`WHERE id = ?`, wordsAfter.UnixMicro(), id)
	if len(found) == 0 {
		return nil, err
	}
	return found[0], nil
}

const selectTurns = `SELECT trace, coalesce(heard, ''), coalesce(reply, '') FROM traces LEFT JOIN transcripts ON turn_id = id AND transcripts.at >= ? `

func scanTurn(rows *sql.Rows) (*turnv1.Turn, error) {
	var trace []byte
	turn := &turnv1.Turn{Trace: &turnv1.Trace{}}
	err := rows.Scan(&trace, &turn.Heard, &turn.Reply)
	return turn, errors.Join(err, proto.Unmarshal(trace, turn.GetTrace()))
}
