package mute

import (
	"context"
	"maps"

	"nova.home.arpa/nova/internal/rpc"
)

// Purge takes a person's name from the mutes that they set, which hold as before.
func (s *Service) Purge(ctx context.Context, person string, _ []string) (count int, err error) {
	s.editing.Lock()
	defer s.editing.Unlock()
	all := maps.Clone(s.mutes.Now())
	for zone, m := range all {
		if rpc.Names(m.By, person) {
			m.By = rpc.Purged
			all[zone], count = m, count+1
		}
	}
	s.mutes.Set(all)
	return count, s.store(ctx, all)
}
