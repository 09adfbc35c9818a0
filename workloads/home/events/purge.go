package events

import (
	"context"
	"errors"
	"strings"

	"google.golang.org/protobuf/proto"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// Purge takes a person's name out of the events. It deletes none, so every position stays good.
func (l *Log) Purge(ctx context.Context, person string, _ []string) (int, error) {
	if err := l.flush(ctx); err != nil {
		return 0, err
	}
	redacted, err := l.redacted(ctx, person)
	if err != nil {
		return 0, err
	}
	tx, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return 0, err
	}
	defer tx.Rollback() //nolint:errcheck // It only fails after a commit.
	for id, blob := range redacted {
		if _, err := tx.ExecContext(ctx, `UPDATE events SET event = ? WHERE id = ?`, blob, id); err != nil {
			return 0, err
		}
	}
	return len(redacted), tx.Commit()
}

func (l *Log) redacted(ctx context.Context, person string) (map[uint64][]byte, error) {
	rows, err := l.db.QueryContext(ctx, `SELECT id, event FROM events WHERE instr(event, ?)`, []byte(person))
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	redacted := map[uint64][]byte{}
	for rows.Next() {
		var id uint64
		var blob []byte
		event := &eventv1.Event{}
		err := errors.Join(rows.Scan(&id, &blob), proto.Unmarshal(blob, event))
		if err == nil && redact(event, person) {
			redacted[id], err = proto.Marshal(event)
		}
		if err != nil {
			return nil, err
		}
	}
	return redacted, rows.Err()
}

func redact(event *eventv1.Event, person string) (found bool) {
	erase := func(principal *string) {
		if rpc.Names(*principal, person) {
			*principal, found = rpc.Purged, true
		}
	}
	// A routine acts under what it is called, which may be anyone's name.
	if action := event.GetData().GetAction(); action != nil && action.GetChannel() != housev1.Channel_CHANNEL_ROUTINE {
		erase(&action.Principal)
	}
	if approval := event.GetData().GetApproval(); approval != nil {
		erase(&approval.Principal)
	}
	asked := found
	for _, outcome := range outcomesOf(event) {
		erase(&outcome.ApprovedBy)
		if asked {
			if outcome.Grant = ""; strings.HasPrefix(outcome.GetReason(), "the grant ") {
				outcome.Reason = ""
			}
		}
	}
	return found
}
