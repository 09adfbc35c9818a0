package identity

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"

	"nova.home.arpa/nova/internal/problem"
)

const (
	// The failure that reaches allowedFailures locks for firstLock, and each later one for twice as long.
	allowedFailures = 5
	firstLock       = time.Minute
	longestLock     = time.Hour
	failureMemory   = 24 * time.Hour
	// nobody starts the key of a name that is no Person's. Those lock too, or a lock-out would tell
	// that a name is real; maxNobodies bounds their rows.
	nobody      = "?"
	maxNobodies = 1000
)

// counter is what failures are counted against. Each browser that a person has signed in on has
// its own, so a stranger's guesses never lock that browser out.
type counter struct {
	person  string
	kind    secretKind
	browser string
}

func (c counter) args(more ...any) []any {
	return append(more, sql.Named("person", c.person), sql.Named("kind", c.kind), sql.Named("browser", c.browser))
}

const ofCounter = `person = :person AND kind = :kind AND browser = :browser`

// guess checks a secret, and returns wrong or a lock-out unless it is right.
func (s *Service) guess(ctx context.Context, against counter, secret string, wrong error) error {
	line := s.insiders
	if against.kind == password && against.browser == "" {
		line = s.strangers
	}
	return line.run(ctx, func() error {
		// It is counted first, so that neither a full disk nor hanging up gives a free guess.
		lock, err := s.countFailure(ctx, against)
		if err != nil {
			return err
		}
		hash, err := s.secret(ctx, against.person, against.kind)
		switch {
		case err != nil:
			return err
		case matches(hash, secret):
			_, err := s.db.ExecContext(ctx, `DELETE FROM identity_failures WHERE `+ofCounter, against.args()...)
			return err
		case lock > 0:
			return lockedOut(against.kind, lock)
		default:
			return wrong
		}
	})
}

// countFailure returns the lock that this failure begins, and fails during an earlier one.
func (s *Service) countFailure(ctx context.Context, against counter) (lock time.Duration, err error) {
	now := time.Now()
	forgotten := sql.Named("forgotten", now.Add(-failureMemory).Unix())
	var failures, lockedUntil int64
	err = s.db.QueryRowContext(ctx, `SELECT failures, locked_until FROM identity_failures WHERE failed_at > :forgotten AND `+ofCounter,
		against.args(forgotten)...).Scan(&failures, &lockedUntil)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return 0, fmt.Errorf("read failed attempts: %w", err)
	}
	if left := time.Unix(lockedUntil, 0).Sub(now); left > 0 {
		return 0, lockedOut(against.kind, left)
	}
	if failures++; failures >= allowedFailures {
		lock = min(firstLock<<min(failures-allowedFailures, 16), longestLock)
	}
	err = s.transact(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []string{
			`DELETE FROM identity_failures WHERE failed_at <= :forgotten OR rowid IN
				(SELECT rowid FROM identity_failures WHERE person LIKE :nobody ORDER BY rowid DESC LIMIT -1 OFFSET :most)`,
			`INSERT OR REPLACE INTO identity_failures (person, kind, browser, failures, failed_at, locked_until)
				VALUES (:person, :kind, :browser, :failures, :now, :until)`,
		}, against.args(forgotten, sql.Named("nobody", nobody+"%"), sql.Named("most", maxNobodies),
			sql.Named("failures", failures), sql.Named("now", now.Unix()), sql.Named("until", now.Add(lock).Unix()))...)
	})
	if err != nil {
		return 0, fmt.Errorf("count an attempt: %w", err)
	}
	return lock, nil
}

func lockedOut(kind secretKind, left time.Duration) error {
	wait := "a minute"
	if minutes := (left + time.Minute - 1) / time.Minute; minutes > 1 {
		wait = fmt.Sprintf("%d minutes", minutes)
	}
	return problem.LockedOut.After(left, "too many wrong %ss; try again in %s, or ask an owner to lift the lock", kind, wait)
}
