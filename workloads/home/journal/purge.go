package journal

import (
	"context"
	"database/sql"
	"errors"
	"regexp"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// turnsOf lists the turns that were a person's.
func (j *Journal) turnsOf(ctx context.Context, person string) (ids []string, err error) {
	_, err = collect(ctx, j.db, func(rows *sql.Rows) (none struct{}, err error) {
		var blob []byte
		trace := &turnv1.Trace{}
		err = errors.Join(rows.Scan(&blob), proto.Unmarshal(blob, trace))
		if rpc.Names(trace.GetPrincipal(), person) || approvedAny(trace.GetOutcomes(), person) {
			ids = append(ids, trace.GetId())
		}
		return none, err
	}, `SELECT trace FROM traces WHERE instr(trace, ?)`, []byte(person))
	return ids, err
}

func approvedAny(outcomes []*housev1.Outcome, person string) bool {
	return slices.ContainsFunc(outcomes, func(o *housev1.Outcome) bool { return rpc.Names(o.GetApprovedBy(), person) })
}

// PurgeRequests takes a person out of the requests that they made or approved, with their words and the
// grounds, which hold their limits. Each is linked into the chain again, so every earlier head still holds.
// It comes before PurgeTurns, since only a turn may know whose voice a request was.
func (j *Journal) PurgeRequests(ctx context.Context, person string, _ []string) (int, error) {
	j.forgetting.Lock()
	defer j.forgetting.Unlock()
	turns, err := j.turnsOf(ctx, person)
	if err != nil {
		return 0, err
	}
	spoken := map[string]bool{}
	for _, id := range turns {
		spoken[id] = true
	}
	var entries []Entry
	_, err = collect(ctx, j.db, func(rows *sql.Rows) (none struct{}, err error) {
		entry, err := scanEntry(rows)
		if err == nil && redact(entry, person, spoken[entry.Request.GetTurnId()]) {
			entries = append(entries, entry)
		}
		return none, err
	}, `SELECT request, response, settled, NULL FROM requests`)
	if err != nil {
		return 0, err
	}
	return len(entries), j.transact(ctx, func(tx *sql.Tx) error {
		for _, entry := range entries {
			if err := rewrite(ctx, tx, entry); err != nil {
				return err
			}
		}
		return nil
	})
}

// redact reports whether the entry had anything of the person's.
func redact(entry Entry, person string, spoken bool) bool {
	request, outcomes := entry.Request, entry.Response.GetOutcomes()
	approved, started := approvedAny(outcomes, person), rpc.Names(request.GetStarter().GetPrincipal(), person)
	// A routine acts under what it is called, which may be anyone's name.
	asked := spoken && !approved || request.GetChannel() != housev1.Channel_CHANNEL_ROUTINE && rpc.Names(request.GetPrincipal(), person)
	if started {
		request.Starter.Principal = rpc.Purged
	}
	if asked {
		request.Principal = rpc.Purged
		for _, action := range request.GetActions() {
			action.Value = withoutText(action.GetValue())
		}
	}
	for _, o := range outcomes {
		if rpc.Names(o.GetApprovedBy(), person) {
			o.ApprovedBy = rpc.Purged
		}
		if asked {
			o.Wanted, o.Before, o.After = withoutText(o.GetWanted()), withoutText(o.GetBefore()), withoutText(o.GetAfter())
		}
		if asked || started {
			if o.Grant = ""; strings.HasPrefix(o.GetReason(), "the grant ") {
				o.Reason = ""
			}
		}
	}
	return asked || started || approved
}

func withoutText(value *housev1.Value) *housev1.Value {
	if _, text := value.GetKind().(*housev1.Value_Text); text {
		return nil
	}
	return value
}

// rewrite leaves an entry that does not match its link unsealed, so that a purge never vouches for a forgery.
func rewrite(ctx context.Context, tx *sql.Tx, entry Entry) error {
	id := entry.Request.GetRequestId()
	var content, linked string
	readErr := tx.QueryRowContext(ctx, `SELECT content, coalesce((SELECT content FROM chain WHERE request_id = ?1 ORDER BY number DESC LIMIT 1), '')
		FROM sealed WHERE id = ?1`, id).Scan(&content, &linked)
	request, requestErr := proto.Marshal(entry.Request)
	response, responseErr := proto.Marshal(entry.Response)
	if err := errors.Join(readErr, requestErr, responseErr); err != nil {
		return err
	}
	_, err := tx.ExecContext(ctx, `UPDATE requests SET request = ?2, response = ?3, grounds = NULL WHERE id = ?1; DELETE FROM changes WHERE request_id = ?1`, id, request, response)
	if err == nil && entry.Settled {
		err = writeChanges(ctx, tx, entry)
	}
	if err != nil || digest(content) != linked {
		return err
	}
	return seal(ctx, tx, id)
}

// PurgeTurns deletes a person's turns, with their words.
func (j *Journal) PurgeTurns(ctx context.Context, person string, _ []string) (int, error) {
	ids, err := j.turnsOf(ctx, person)
	if err != nil {
		return 0, err
	}
	return j.deleteEach(ctx, `DELETE FROM traces WHERE id = ?`, ids)
}

// PurgeMentions deletes the words of the turns in which any of the names was said.
func (j *Journal) PurgeMentions(ctx context.Context, _ string, names []string) (int, error) {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	mention, err := regexp.Compile(`(?i)(^|[^\pL\pN])(` + strings.Join(quoted, "|") + `)($|[^\pL\pN])`)
	if err != nil {
		return 0, err
	}
	var ids []string
	_, err = collect(ctx, j.db, func(rows *sql.Rows) (none struct{}, err error) {
		var id, said string
		if err = rows.Scan(&id, &said); mention.MatchString(said) {
			ids = append(ids, id)
		}
		return none, err
	}, `SELECT turn_id, heard || ' ' || reply FROM transcripts`)
	if err != nil {
		return 0, err
	}
	return j.deleteEach(ctx, `DELETE FROM transcripts WHERE turn_id = ?`, ids)
}

// PurgeUses deletes the counted uses of a person's grants, but for those of the grants still held.
func (j *Journal) PurgeUses(ctx context.Context, person string, held []v1.Grant) (count int, err error) {
	uses, err := j.Uses(ctx, person)
	for name, used := range uses {
		if err == nil && !slices.ContainsFunc(held, func(grant v1.Grant) bool { return grant.Name == name }) {
			count += used
			_, err = j.db.ExecContext(ctx, `DELETE FROM grant_uses WHERE person = ? AND name = ?`, person, name)
		}
	}
	return count, err
}

func (j *Journal) deleteEach(ctx context.Context, statement string, ids []string) (int, error) {
	return len(ids), j.transact(ctx, func(tx *sql.Tx) error {
		for _, id := range ids {
			if _, err := tx.ExecContext(ctx, statement, id); err != nil {
				return err
			}
		}
		return nil
	})
}
