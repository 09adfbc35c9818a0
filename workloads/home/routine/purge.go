package routine

import (
	"context"
	"time"

	"nova.home.arpa/nova/internal/rpc"
)

// Purge forgets where a person is, and takes their name from the runs that they started.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	err = s.change(ctx, func(time.Time) error {
		if s.people[person] != nil {
			delete(s.people, person)
			s.book.put(kindPerson, person, nil)
			count++
		}
		for _, r := range s.runs {
			if rpc.Names(r.From.By, person) || rpc.Names(r.From.Starter, person) {
				r.From.Cause, r.From.By, r.From.Starter = "By "+rpc.Purged, "", rpc.Purged
				s.keep(r)
				count++
			}
		}
		return s.book.commit(ctx)
	})
	return count, err
}
