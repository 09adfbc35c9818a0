package timer

import (
	"context"
	"time"

	"nova.home.arpa/nova/internal/rpc"
)

// Purge takes a person's name from their delayed commands. Those still run: one may be to lock a door.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	entries, err := book{s.db}.entries(ctx, time.Now())
	for _, e := range entries {
		if err == nil && rpc.Names(e.GetPrincipal(), person) {
			e.Principal, count = rpc.Purged, count+1
			err = book{s.db}.put(ctx, e)
		}
	}
	if err == nil {
		_, err = s.db.ExecContext(ctx, `DELETE FROM timer_requests WHERE instr(response, ?)`, []byte(person))
	}
	return count, err
}
