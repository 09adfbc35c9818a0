package task

import (
	"context"
	"slices"

	taskv1 "nova.home.arpa/nova/api/proto/nova/task/v1"
	"nova.home.arpa/nova/internal/rpc"
)

// Purge erases a person's tasks, and takes their name from the calls that they approved for others.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, _ error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	all, err := s.find(ctx, `TRUE`)
	if err != nil {
		return 0, err
	}
	for _, r := range all {
		approved := slices.DeleteFunc(slices.Clone(r.GetCalls()), func(c *taskv1.Call) bool { return !rpc.Names(c.GetApprovedBy(), person) })
		for _, call := range approved {
			call.ApprovedBy = rpc.Purged
		}
		switch {
		case r.person == person:
			count, err = count+1, s.remove(ctx, r.GetId())
		case len(approved) > 0:
			count, err = count+1, s.save(ctx, r)
		}
		if err != nil {
			return count, err
		}
	}
	return count, nil
}
