package memory

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/workloads/home/search"
)

// entry is a stored memory.
type entry struct {
	*memoryv1.Memory
	topic string
	// otherWords are those that the index finds it by, beside its text. They are not stored here.
	otherWords string
}

func (e entry) by() string { return e.GetProvenance().GetPerson() }

func (e entry) from() time.Time { return e.GetValidFrom().AsTime() }

// inUse reports whether it is true now, and has been kept.
func (e entry) inUse() bool { return e.GetValidUntil() == nil && !e.GetWaiting() }

func (e entry) noticed() bool { return e.GetKind() == kindWarning || e.GetKind() == kindGap }

// shown leaves out who asked what Nova could not answer, which is stored only for a purge.
func shown(entries ...entry) []*memoryv1.Memory {
	all := make([]*memoryv1.Memory, len(entries))
	for i, e := range entries {
		if all[i] = e.Memory; e.noticed() {
			e.Provenance.Person = ""
		}
	}
	return all
}

type database interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

const columns = `kind, person, topic, text, subject, predicate, object, from_ms, until_ms, origin, taught_by, source, taught_ms,
	device, zone, everywhere, detail, times, waiting, expires_ms`

func stamp(ms int64) *timestamppb.Timestamp {
	if ms == 0 {
		return nil
	}
	return timestamppb.New(time.UnixMilli(ms))
}

func millis(at *timestamppb.Timestamp) int64 {
	if at == nil {
		return 0
	}
	return at.AsTime().UnixMilli()
}

// number is an id as it is stored, and 0 for what is no id.
func number(id string) int64 {
	n, _ := strconv.ParseInt(id, 10, 64)
	return n
}

func read(ctx context.Context, db database, where string, args ...any) (found []entry, err error) {
	// Cancelling a query would cost everyone the one connection.
	rows, err := db.QueryContext(context.WithoutCancel(ctx), `SELECT id, `+columns+` FROM memories WHERE `+where, args...)
	if err != nil {
		return nil, fmt.Errorf("read memories: %w", err)
	}
	defer rows.Close()
	for rows.Next() {
		p := &memoryv1.Provenance{}
		e := entry{Memory: &memoryv1.Memory{Provenance: p}}
		var from, until, taught, expires int64
		if err := rows.Scan(&e.Id, &e.Kind, &e.Person, &e.topic, &e.Text, &e.Subject, &e.Predicate, &e.Object, &from, &until, &p.Origin, &p.Person, &p.Source, &taught,
			&e.Device, &e.Zone, &e.Everywhere, &e.Detail, &e.Times, &e.Waiting, &expires); err != nil {
			return nil, fmt.Errorf("read a memory: %w", err)
		}
		e.ValidFrom, e.ValidUntil, p.At, e.ExpiresAt = stamp(from), stamp(until), stamp(taught), stamp(expires)
		found = append(found, e)
	}
	return found, rows.Err()
}

// history lists the memories of an entry's kind, owner and topic that have been kept, newest first.
func history(ctx context.Context, db database, e entry) ([]entry, error) {
	return read(ctx, db, `topic = ? AND person = ? AND +kind = ? AND NOT waiting ORDER BY from_ms DESC, id DESC`, e.topic, e.GetPerson(), e.GetKind())
}

func count(ctx context.Context, db database, where string, args ...any) (n int, err error) {
	rows, err := db.QueryContext(context.WithoutCancel(ctx), `SELECT count(*) FROM memories WHERE `+where, args...)
	if err != nil {
		return 0, fmt.Errorf("count memories: %w", err)
	}
	defer rows.Close()
	if rows.Next() {
		err = rows.Scan(&n)
	}
	return n, errors.Join(err, rows.Err())
}

// write stores an entry, and gives a new one its id.
func write(ctx context.Context, db database, e entry) error {
	p := e.GetProvenance()
	written, err := db.ExecContext(ctx, `INSERT OR REPLACE INTO memories (id, `+columns+`) VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		number(e.Id), e.Kind, e.Person, e.topic, e.Text, e.Subject, e.Predicate, e.Object, millis(e.ValidFrom), millis(e.ValidUntil),
		p.GetOrigin(), p.GetPerson(), p.GetSource(), millis(p.GetAt()), e.Device, e.Zone, e.Everywhere, e.Detail, e.Times, e.Waiting, millis(e.ExpiresAt))
	if err != nil {
		return fmt.Errorf("store a memory: %w", err)
	}
	id, err := written.LastInsertId()
	e.Id = strconv.FormatInt(id, 10)
	return err
}

var searched = map[memoryv1.Kind]search.Kind{kindFact: search.Fact, kindLesson: search.Lesson}

// save stores an entry, which the index has only while it is in use.
func save(ctx context.Context, tx *search.Tx, e entry) error {
	if err := write(ctx, tx, e); err != nil {
		return err
	}
	switch kind, indexed := searched[e.GetKind()]; {
	case !indexed:
		return nil
	case e.inUse():
		return tx.Put(ctx, search.Passage{Kind: kind, Source: e.GetId(), Owner: e.GetPerson(), Title: e.otherWords, Text: e.GetText()})
	default:
		return tx.Remove(ctx, kind, e.GetId())
	}
}

// remove deletes the memories that a condition selects, and counts them.
func remove(ctx context.Context, tx *search.Tx, where string, args ...any) (int, error) {
	found, err := read(ctx, tx, where, args...)
	if err != nil || len(found) == 0 {
		return 0, err
	}
	for _, e := range found {
		if kind, indexed := searched[e.GetKind()]; indexed {
			if err := tx.Remove(ctx, kind, e.GetId()); err != nil {
				return 0, err
			}
		}
	}
	_, err = tx.ExecContext(ctx, `DELETE FROM memories WHERE `+where, args...)
	return len(found), err
}
