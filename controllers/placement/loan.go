package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Borrower is work that needs a card for a while, and may ask engines to leave it until then.
type Borrower struct {
	// Engine says what it needs. Its Card is the one that it had last.
	Engine
	// Askable names the engines that it may ask to leave, each with whether its owner has agreed.
	Askable map[string]bool
}

// Loan is the card that a borrower would have.
type Loan struct {
	Borrower Engine
	// Card has no UUID when none would do, and Why then says what each lacks.
	Card  Card
	Build Build
	Why   string
	// Displaces names the engines that would leave, in order.
	Displaces []string
	// Agreed means that their owner has agreed for each.
	Agreed bool
}

// Seated is the snapshot once placed, as it will be when the memory of ended pods has been freed.
// Each engine's Card is where it would be without any loan.
func Seated(snapshot Snapshot) Snapshot {
	snapshot.Cards, snapshot.Engines = slices.Clone(snapshot.Cards), slices.Clone(snapshot.Engines)
	for i, card := range snapshot.Cards {
		snapshot.Cards[i].Foreign, snapshot.Cards[i].Passing = max(0, card.Foreign-card.Passing), 0
	}
	decisions := Place(snapshot)
	for i, engine := range snapshot.Engines {
		snapshot.Engines[i].Card, snapshot.Engines[i].Home = decisions[engine.Name].Card, decisions[engine.Name].Home
	}
	return snapshot
}

// Borrow finds a card among seated engines, and moves none of them. It prefers one that needs no
// further agreement, then the one that it had, then the one that displaces least.
func Borrow(seated Snapshot, borrower Borrower) Loan {
	p := newPlan(seated)
	for _, engine := range p.engines {
		p.on[engine.Name] = engine.Card
	}
	var (
		offers   []Loan
		refusals []string
	)
	for _, card := range p.cards {
		if offer := p.offer(card, borrower); offer.Why == "" {
			offers = append(offers, offer)
		} else {
			refusals = append(refusals, offer.Why)
		}
	}
	if len(offers) == 0 {
		why := cmp.Or(strings.Join(refusals, "; "), "no GPU was found")
		return Loan{Borrower: borrower.Engine, Why: fmt.Sprintf("needs %s MiB; %s", borrower.Needs, why)}
	}
	return slices.MinFunc(offers, func(a, b Loan) int {
		return cmp.Or(
			first(a.Agreed, b.Agreed), first(a.Card.UUID == borrower.Card, b.Card.UUID == borrower.Card),
			cmp.Compare(len(a.Displaces), len(b.Displaces)), cmp.Compare(p.free(b.Card), p.free(a.Card)))
	})
}

// first orders what is true before what is not.
func first(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	default:
		return 1
	}
}

func (p *plan) offer(card Card, borrower Borrower) Loan {
	build, runs := borrower.buildFor(card)
	switch {
	case card.Trouble != "":
		return Loan{Why: fmt.Sprintf("%s %s", card, card.Trouble)}
	case !runs:
		return Loan{Why: fmt.Sprintf("%s has compute capability %s, which is too old", card, card.Capability)}
	}
	room := card.Room()
	if p.running(borrower.Engine, card) {
		room = card.Brim()
	}
	// All leave that may. Then each stays that still fits, those without agreement and the most needed first.
	leaving := slices.DeleteFunc(p.residents(card), func(engine Engine) bool {
		_, askable := borrower.Askable[engine.Name]
		return !askable
	})
	slices.SortStableFunc(leaving, func(a, b Engine) int { return first(!borrower.Askable[a.Name], !borrower.Askable[b.Name]) })
	free := room - p.declared(card)
	for _, engine := range leaving {
		free += engine.Needs
	}
	if free < borrower.Needs {
		return Loan{Why: fmt.Sprintf("%s would have %s free without this household's engines", card, max(0, free))}
	}
	loan := Loan{Borrower: borrower.Engine, Card: card, Build: build, Agreed: true}
	for _, engine := range leaving {
		if free-engine.Needs >= borrower.Needs {
			free -= engine.Needs
			continue
		}
		loan.Displaces, loan.Agreed = append(loan.Displaces, engine.Name), loan.Agreed && borrower.Askable[engine.Name]
	}
	slices.Sort(loan.Displaces)
	return loan
}

// Lend returns the snapshot without the loan's memory, its borrower and the engines that it displaces.
func (s Snapshot) Lend(loan Loan) Snapshot {
	s.Cards = slices.Clone(s.Cards)
	for i, card := range s.Cards {
		if card.UUID == loan.Card.UUID {
			s.Cards[i].Limit = new(max(0, card.Budget()-loan.Borrower.Needs))
		}
	}
	s.Engines = slices.DeleteFunc(slices.Clone(s.Engines), func(engine Engine) bool { return slices.Contains(loan.Displaces, engine.Name) })
	s.Tenants = slices.DeleteFunc(slices.Clone(s.Tenants), func(tenant Tenant) bool {
		return tenant.Engine == loan.Borrower.Name && tenant.Card == loan.Card.UUID
	})
	return s
}

// PlaceAround is Place with the loans granted, which were found in Seated(snapshot). It decides for
// their borrowers too. A displaced engine keeps its Home, and returns there once the loan has ended.
func PlaceAround(snapshot Snapshot, loans []Loan) map[string]Decision {
	decisions := Place(snapshot)
	if len(loans) == 0 {
		return decisions
	}
	rest := Seated(snapshot)
	rest.Cards = snapshot.Cards
	homes := map[string]string{}
	for i, engine := range rest.Engines {
		homes[engine.Name], rest.Engines[i].Home = engine.Home, engine.Card
	}
	// What a loan frees goes to no other engine, which would keep the displaced from returning.
	rest.Engines = slices.DeleteFunc(rest.Engines, func(engine Engine) bool {
		if engine.Card == "" {
			decisions[engine.Name] = Decision{Home: engine.Home, Why: cmp.Or(decisions[engine.Name].Why, "no card has room")}
		}
		return engine.Card == ""
	})
	p := newPlan(snapshot)
	for _, loan := range loans {
		rest = rest.Lend(loan)
		decisions[loan.Borrower.Name] = p.start(loan)
		for _, name := range loan.Displaces {
			borrower := loan.Borrower.Name[strings.LastIndex(loan.Borrower.Name, "/")+1:]
			decisions[name] = Decision{Home: homes[name], Displaced: true, Why: fmt.Sprintf("has lent %s to the training %s, and returns after it", loan.Card, borrower)}
		}
	}
	for name, decision := range Place(rest) {
		decision.Home = homes[name]
		decisions[name] = decision
	}
	return decisions
}

// start holds a borrower back until the engines that it displaces have let go of their memory.
func (p *plan) start(loan Loan) Decision {
	decision := Decision{Card: loan.Card.UUID, Build: loan.Build}
	card, _ := p.card(loan.Card.UUID)
	if p.running(loan.Borrower, card) {
		return decision
	}
	free, leaving := card.Room(), false
	for key, holds := range p.held {
		if key.card == card.UUID {
			free, leaving = free-holds, leaving || slices.Contains(loan.Displaces, key.engine)
		}
	}
	if decision.Waiting = leaving || free < loan.Borrower.Needs; decision.Waiting {
		decision.Why = fmt.Sprintf("needs %s MiB; %s has %s free until the pods leaving it have stopped", loan.Borrower.Needs, card, max(0, free))
	}
	return decision
}
