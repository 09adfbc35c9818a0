package memory

import (
	"context"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/internal/fact"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/home/search"
)

// maxObserved is how many of one subject's values are kept. The oldest goes first.
const maxObserved = 500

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
	v := viewer{standing: trusted, origin: memoryv1.Origin_ORIGIN_OUTSIDE, token: o.Source}
	e := newEntry(v, kindFact, clip(o.Subject+" "+language.English().Say("is")+" "+o.Value))
	e.Person, e.Subject, e.Predicate, e.Object = o.Person, clip(o.Subject), fact.Is, clip(o.Value)
	e.topic, e.otherWords = "outside|"+o.Source+"|"+e.Subject, s.factOf(e).OtherWords()
	err = s.deps.Index.Update(ctx, func(tx *search.Tx) error {
		last, err := read(ctx, tx, `topic = ? AND person = ? AND until_ms = 0`, e.topic, e.Person)
		if err != nil {
			return err
		}
		if len(last) > 0 {
			if previous = last[0].Object; previous == e.Object {
				previous = o.Value
				return nil
			}
			if err := s.supersede(ctx, tx, v, last[0], e); err != nil {
				return err
			}
		}
		if _, err := remove(ctx, tx, `id IN (SELECT id FROM memories WHERE topic = ? AND person = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`, e.topic, e.Person, maxObserved-1); err != nil {
			return err
		}
		return save(ctx, tx, e)
	})
	return previous, err
}
