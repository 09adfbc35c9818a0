package home

import (
	"context"

	"nova.home.arpa/nova/workloads/home/purge"
)

// wirePurge comes after every feature that stores who did something.
func (h *Home) wirePurge(context.Context, Options) error {
	// The journal is last, so that nothing that waits can put the name back.
	h.serve(&purge.Service{DB: h.db, Compiled: &h.state.Compiled, Erasers: append(h.erasers,
		purge.Eraser{What: "delayed commands, which lose the name and still run", Erase: h.timers.Purge},
		purge.Eraser{What: "approvals that waited", Erase: h.gate.Purge},
		purge.Eraser{What: "journal entries, which lose the name and keep what was done", Erase: h.journal.PurgeRequests},
		purge.Eraser{What: "events, which lose the name", Erase: h.events.Purge},
		purge.Eraser{What: "turns, with their words", Erase: h.journal.PurgeTurns},
		purge.Eraser{What: "other turns' words that mention them", Erase: h.journal.PurgeMentions},
		purge.Eraser{What: "uses of grants", Erase: func(ctx context.Context, person string, _ []string) (int, error) {
			return h.journal.PurgeUses(ctx, person, h.state.Compiled.Now().Spec.Person(person).Grants)
		}},
	)}, purge.Callers)
	return nil
}
