package calendar

import "context"

// Purge forgets the last readings of a person's calendars. One that is still declared is read again in its turn.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for id, f := range s.known {
		if f.spec.Person != person || f.last.at.IsZero() {
			continue
		}
		if err := forget(ctx, s.db, id); err != nil {
			return count, err
		}
		f.last, count = reading{}, count+1
	}
	return count, nil
}
