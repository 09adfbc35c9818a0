package memory

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/workloads/home/search"
	"nova.home.arpa/nova/workloads/home/store"
)

const (
	// scrubAtOnce is the largest database that is written afresh while someone waits, since commands wait too.
	scrubAtOnce = 16 << 20
	// scrubHour is when a larger one is, on the household's clock.
	scrubHour  = 3
	sweepEvery = 20 * time.Minute
)

var errNoSuch = status.Error(codes.NotFound, "there is no such memory; it may have been forgotten already")

// forget erases memories, all or none: a fact with its history and its lessons.
func (s *Service) forget(ctx context.Context, v viewer, ids []string, undo bool) (erased int, err error) {
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	// A waiting memory is seen only by adults, but whoever has just taught it can take it back.
	v.overseer = v.overseer || undo
	worthScrubbing := false
	err = s.deps.Index.Update(ctx, func(tx *search.Tx) error {
		found, err := s.byID(ctx, tx, v, ids)
		if err != nil {
			return err
		} else if len(found) < len(ids) {
			return errNoSuch
		}
		for _, e := range found {
			if err := v.mayChange(e); err != nil && (!undo || !e.Waiting) {
				return err
			}
			versions, err := history(ctx, tx, e)
			if err == nil {
				err = s.dropWarnings(ctx, tx, versions...)
			}
			if err != nil {
				return err
			}
			n := 1
			switch {
			case e.Kind != kindFact || e.Waiting:
				n, err = remove(ctx, tx, `id = ?`, number(e.Id))
			case undo || !e.inUse():
				err = s.withdraw(ctx, tx, e)
			default:
				n, err = remove(ctx, tx, `topic = ? AND person = ?`, e.topic, e.Person)
			}
			if erased, worthScrubbing = erased+n, worthScrubbing || !e.noticed(); err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `INSERT OR IGNORE INTO memory_traces VALUES (1)`)
		return err
	})
	if err != nil {
		return 0, err
	}
	if worthScrubbing {
		s.scrub(ctx, false)
	}
	return erased, s.publish(ctx, worthScrubbing)
}

// withdraw takes one fact out of its history. If it was the newest, the one before is true again.
func (s *Service) withdraw(ctx context.Context, tx *search.Tx, e entry) error {
	if _, err := remove(ctx, tx, `id = ? OR ? AND topic = ? AND person = ? AND +kind = ?`, number(e.Id), e.inUse(), e.topic, e.Person, kindLesson); err != nil || !e.inUse() {
		return err
	}
	earlier, err := history(ctx, tx, e)
	if err != nil || len(earlier) == 0 {
		return err
	}
	earlier[0].ValidUntil, earlier[0].otherWords = nil, s.factOf(earlier[0]).OtherWords()
	return save(ctx, tx, earlier[0])
}

// scrub leaves the files without a trace of what was forgotten. The rows themselves were overwritten
// when they were deleted, so only stray copies can wait for the night.
func (s *Service) scrub(ctx context.Context, whateverTheSize bool) {
	ctx = context.WithoutCancel(ctx)
	var traces, size int64
	err := s.db.QueryRowContext(ctx, `SELECT (SELECT count(*) FROM memory_traces), page_count * page_size FROM pragma_page_count(), pragma_page_size()`).Scan(&traces, &size)
	switch {
	case err != nil || traces == 0:
	case size > scrubAtOnce && !whateverTheSize:
		_, err = s.db.ExecContext(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
	default:
		if err = store.Scrub(ctx, s.db); err == nil {
			_, err = s.db.ExecContext(ctx, `DELETE FROM memory_traces`)
		}
	}
	if err != nil {
		slog.Warn("the database may still hold traces of a forgotten memory, and will be written afresh tonight", "error", err)
	}
}

// Erase implements LearningService.
func (s *Service) Erase(ctx context.Context, request *memoryv1.EraseRequest) (*memoryv1.EraseResponse, error) {
	v, err := s.teller(request.GetTeller())
	if err != nil {
		return nil, err
	}
	erased, err := s.forget(ctx, v, request.GetIds(), request.GetUndo())
	return &memoryv1.EraseResponse{Erased: uint32(erased), Names: s.names.Now()}, err
}

// Run erases what has expired, and scrubs at night, until ctx ends.
func (s *Service) Run(ctx context.Context) error {
	for {
		_, err := s.db.ExecContext(context.WithoutCancel(ctx), `DELETE FROM memories WHERE expires_ms > 0 AND expires_ms <= ?`, time.Now().UnixMilli())
		if err != nil {
			slog.Warn("expired memories were not erased", "error", err)
		}
		if compiled := s.deps.Compiled.Now(); compiled != nil && time.Now().In(compiled.Location).Hour() == scrubHour {
			s.scrub(ctx, true)
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(sweepEvery):
		}
	}
}

// Purge erases a person's memories, and anyone's that name them. What else they taught the household
// stays, without their name.
func (s *Service) Purge(ctx context.Context, person string, names []string) (erased int, err error) {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = regexp.QuoteMeta(name)
	}
	mention, err := regexp.Compile(`(?i)(^|[^\pL\pN])(` + strings.Join(quoted, "|") + `)($|[^\pL\pN])`)
	if err != nil {
		return 0, err
	}
	err = s.deps.Index.Update(ctx, func(tx *search.Tx) error {
		all, err := read(ctx, tx, `true`)
		if err != nil {
			return err
		}
		for _, e := range all {
			theirs := e.Person == person || e.by() == person && (e.noticed() || e.Kind != kindName && s.factOf(e).Personal)
			if !theirs && !mention.MatchString(e.Text+" "+e.Subject+" "+e.Object+" "+e.Detail) {
				continue
			}
			// Earlier values of a fact that is gone could never be seen or forgotten.
			n, err := remove(ctx, tx, `id = ? OR ? AND topic = ? AND person = ?`, number(e.Id), e.Kind == kindFact && e.inUse(), e.topic, e.Person)
			if erased += n; err != nil {
				return err
			}
		}
		_, err = tx.ExecContext(ctx, `UPDATE memories SET taught_by = '', source = '' WHERE taught_by = ?`, person)
		return err
	})
	if err != nil {
		return 0, err
	}
	return erased, s.publish(ctx, true)
}
