package journal

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Entry is a request and its outcomes. Until it is settled, those being sent have no verdict.
type Entry struct {
	Request  *housev1.ExecuteRequest
	Response *housev1.ExecuteResponse
	Settled  bool
	// Grounds are the facts behind the decisions.
	Grounds []byte
	// Uses is true for each grant that the request spends, and false for one that it gives back. It is not read back.
	Uses map[Use]bool
}

// Write stores an entry, or settles one that was stored unsettled. It is on disk when Write returns.
func (j *Journal) Write(ctx context.Context, entry Entry) error {
	id := entry.Request.GetRequestId()
	err := j.transact(ctx, func(tx *sql.Tx) error {
		request, requestErr := proto.Marshal(entry.Request)
		response, responseErr := proto.Marshal(entry.Response)
		if err := errors.Join(requestErr, responseErr); err != nil {
			return err
		}
		_, err := tx.ExecContext(ctx, `INSERT INTO requests VALUES (?, ?, ?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET response = excluded.response, settled = excluded.settled WHERE NOT settled`,
			id, entry.Response.GetAuthorizedAt().AsTime().UnixMicro(), request, response, entry.Settled, entry.Grounds)
		if err == nil && entry.Settled {
			err = writeChanges(ctx, tx, entry)
		}
		if err == nil {
			err = seal(ctx, tx, id)
		}
		if err != nil {
			return err
		}
		return writeUses(ctx, tx, entry)
	})
	if err != nil {
		return fmt.Errorf("journal request %q: %w", id, err)
	}
	if entry.Settled {
		j.Settling.Set(struct{}{})
	}
	return nil
}

func writeChanges(ctx context.Context, tx *sql.Tx, entry Entry) error {
	request := entry.Request
	for _, outcome := range entry.Response.GetOutcomes() {
		change, err := proto.Marshal(&housev1.Change{
			RequestId: request.GetRequestId(), At: entry.Response.GetAuthorizedAt(), Principal: request.GetPrincipal(),
			Channel: request.GetChannel(), Zone: request.GetZone(), TurnId: request.GetTurnId(), Outcome: outcome,
		})
		if err != nil {
			return err
		}
		if _, err := tx.ExecContext(ctx, `INSERT INTO changes VALUES (?, ?, ?)`, request.GetRequestId(), outcome.GetDevice(), change); err != nil {
			return err
		}
	}
	return nil
}

// Find returns the entry for a request id, or nil.
func (j *Journal) Find(ctx context.Context, requestID string) (*Entry, error) {
	found, err := collect(ctx, j.db, scanEntry, `SELECT request, response, settled, grounds FROM requests WHERE id = ?`, requestID)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// Unsettled lists the entries that were written and never settled.
func (j *Journal) Unsettled(ctx context.Context) ([]Entry, error) {
	return collect(ctx, j.db, scanEntry, `SELECT request, response, settled, grounds FROM requests WHERE NOT settled`)
}

func scanEntry(rows *sql.Rows) (Entry, error) {
	entry := Entry{Request: &housev1.ExecuteRequest{}, Response: &housev1.ExecuteResponse{}}
	var request, response []byte
	err := rows.Scan(&request, &response, &entry.Settled, &entry.Grounds)
	return entry, errors.Join(err, proto.Unmarshal(request, entry.Request), proto.Unmarshal(response, entry.Response))
}

// Changes lists the latest outcomes, newest first, of one device or with an empty id of all.
func (j *Journal) Changes(ctx context.Context, device string, limit int) ([]*housev1.Change, error) {
	scan := func(rows *sql.Rows) (*housev1.Change, error) {
		var blob []byte
		change := &housev1.Change{}
		err := rows.Scan(&blob)
		return change, errors.Join(err, proto.Unmarshal(blob, change))
	}
	if device == "" {
		return collect(ctx, j.db, scan, `SELECT change FROM changes ORDER BY rowid DESC LIMIT ?`, limit)
	}
	return collect(ctx, j.db, scan, `SELECT change FROM changes WHERE device = ? ORDER BY rowid DESC LIMIT ?`, device, limit)
}
