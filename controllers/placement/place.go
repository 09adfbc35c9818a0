package placement

import (
	"cmp"
	"maps"
	"slices"
)

// maxMoves bounds how many engines are disturbed to make room for one.
const maxMoves = 3

// Place decides for every engine, by name. The order of the snapshot's lists does not matter, and
// feeding the decisions back changes nothing.
func Place(snapshot Snapshot) map[string]Decision {
	p := newPlan(snapshot)
	p.keep()
	// A move can free what an earlier engine lacked, so go on until nothing changes.
	for changed := true; changed; {
		changed = p.returnOne() || p.admitOne()
	}
	return p.decisions()
}

type tenancy struct{ engine, card string }

type plan struct {
	cards   []Card
	engines []Engine
	held    map[tenancy]MiB
	// on and home give a card's UUID by engine name.
	on, home map[string]string
}

func newPlan(snapshot Snapshot) *plan {
	p := &plan{
		cards: slices.SortedFunc(slices.Values(snapshot.Cards), func(a, b Card) int {
			return cmp.Or(cmp.Compare(a.Node, b.Node), cmp.Compare(a.Name, b.Name), cmp.Compare(a.UUID, b.UUID))
		}),
		engines: slices.SortedFunc(slices.Values(snapshot.Engines), byPrecedence),
		held:    map[tenancy]MiB{},
		on:      map[string]string{},
		home:    map[string]string{},
	}
	for _, tenant := range snapshot.Tenants {
		// An engine's pods on one card run one after another, so the largest counts.
		key := tenancy{tenant.Engine, tenant.Card}
		p.held[key] = max(p.held[key], tenant.Holds)
	}
	for _, engine := range p.engines {
		p.home[engine.Name] = cmp.Or(engine.Home, engine.Card)
	}
	return p
}

func (p *plan) card(uuid string) (Card, bool) {
	if i := slices.IndexFunc(p.cards, func(card Card) bool { return card.UUID == uuid }); i >= 0 {
		return p.cards[i], true
	}
	return Card{}, false
}

func (p *plan) residents(card Card) []Engine {
	return slices.DeleteFunc(slices.Clone(p.engines), func(engine Engine) bool { return p.on[engine.Name] != card.UUID })
}

func (p *plan) declared(card Card) (sum MiB) {
	for _, engine := range p.engines {
		if p.on[engine.Name] == card.UUID {
			sum += engine.Needs
		}
	}
	return sum
}

func (p *plan) free(card Card) MiB { return max(0, card.Room()-p.declared(card)) }

func (p *plan) running(engine Engine, card Card) bool {
	return p.held[tenancy{engine.Name, card.UUID}] >= engine.Needs
}

func (p *plan) fits(engine Engine, card Card) bool {
	return suits(engine, card) && engine.Needs <= p.free(card)
}

func suits(engine Engine, card Card) bool {
	_, runs := engine.buildFor(card)
	return runs && card.Trouble == ""
}

// keep leaves engines where they are: first those that run, then those yet to start or to grow.
func (p *plan) keep() {
	for _, engine := range p.engines {
		card, exists := p.card(engine.Card)
		if exists && suits(engine, card) && p.running(engine, card) && p.declared(card)+engine.Needs <= card.Brim() {
			p.on[engine.Name] = card.UUID
		}
	}
	for _, engine := range p.engines {
		if card, exists := p.card(engine.Card); exists && p.on[engine.Name] == "" && p.fits(engine, card) {
			p.on[engine.Name] = card.UUID
		}
	}
}

func (p *plan) returnOne() bool {
	for _, engine := range p.engines {
		if card, exists := p.card(p.home[engine.Name]); exists && p.on[engine.Name] != card.UUID && p.fits(engine, card) {
			p.on[engine.Name] = card.UUID
			return true
		}
	}
	return false
}

func (p *plan) admitOne() bool {
	for _, engine := range p.engines {
		if p.on[engine.Name] == "" && (p.seat(engine) || p.makeRoom(engine)) {
			p.home[engine.Name] = cmp.Or(p.home[engine.Name], p.on[engine.Name])
			return true
		}
	}
	return false
}

// seat takes the emptiest card: engines that share one also share its compute, and its failure.
func (p *plan) seat(engine Engine) bool {
	fitting := slices.DeleteFunc(slices.Clone(p.cards), func(card Card) bool { return !p.fits(engine, card) })
	if len(fitting) == 0 {
		return false
	}
	p.on[engine.Name] = slices.MaxFunc(fitting, func(a, b Card) int { return cmp.Compare(p.free(a), p.free(b)) }).UUID
	return true
}

// makeRoom moves as few engines as it can off one card.
func (p *plan) makeRoom(engine Engine) bool {
	for moves := 1; moves <= maxMoves; moves++ {
		for _, card := range p.cards {
			if !suits(engine, card) || engine.Needs > card.Room() {
				continue
			}
			residents := p.residents(card)
			slices.Reverse(residents)
			for _, leaving := range choose(residents, moves) {
				if p.swap(engine, card, leaving) {
					return true
				}
			}
		}
	}
	return false
}

// swap puts engine on card and finds other cards for those leaving, or else changes nothing.
func (p *plan) swap(engine Engine, card Card, leaving []Engine) bool {
	trial := *p
	trial.on, trial.home = maps.Clone(p.on), maps.Clone(p.home)
	for _, other := range leaving {
		delete(trial.on, other.Name)
	}
	if !trial.fits(engine, card) {
		return false
	}
	trial.on[engine.Name] = card.UUID
	for _, other := range slices.SortedFunc(slices.Values(leaving), byPrecedence) {
		switch seated := trial.seat(other); {
		case seated && trial.home[other.Name] == card.UUID:
			// Nothing failed, so it has nothing to go back for.
			trial.home[other.Name] = trial.on[other.Name]
		case !seated && (engine.Spare || !other.Spare):
			return false
		}
	}
	*p = trial
	return true
}

// choose lists every way to pick n of the engines.
func choose(engines []Engine, n int) (ways [][]Engine) {
	if n == 0 {
		return [][]Engine{nil}
	}
	for i, first := range engines {
		for _, rest := range choose(engines[i+1:], n-1) {
			ways = append(ways, append(rest, first))
		}
	}
	return ways
}
