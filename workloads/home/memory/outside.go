package memory

import (
	"context"
	"time"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
)

// Observation is something that a monitor read outside the house.
type Observation struct {
	// Source is the monitor's name.
	Source string
	// Subject is what was watched, and Value what it is now: "the river's level", "2.1 m".
	Subject, Value string
	// Person is whose it is, and empty for the household's.
	Person string
}

// Observe keeps a fact with outside provenance. It supersedes only what the same source said of the
// same subject, and previous is that value, or empty the first time. Text that is too long is cut.
func (s *Service) Observe(ctx context.Context, o Observation) (previous string, err error) {
	now := time.Now().UnixMilli()
	topic := "outside|" + o.Source + "|" + o.Subject
	err = s.db.QueryRowContext(ctx, `SELECT coalesce(max(object), '') FROM memories WHERE topic = ? AND person = ? AND until_ms = 0`, topic, o.Person).Scan(&previous)
	if err != nil || previous == o.Value {
		return previous, err
	}
	_, err = s.db.ExecContext(ctx, `UPDATE memories SET until_ms = ?1 WHERE topic = ?2 AND person = ?3 AND until_ms = 0;
		INSERT INTO memories VALUES (NULL, ?4, ?3, ?2, ?5 || ' is ' || ?6, ?5, ?7, ?6, ?1, 0, ?8, '', ?9, ?1, '', '', 0, '', 0, 0, 0)`,
		now, topic, o.Person, memoryv1.Kind_KIND_FACT, o.Subject, o.Value, memoryv1.Predicate_PREDICATE_IS, memoryv1.Origin_ORIGIN_OUTSIDE, o.Source)
	return previous, err
}
