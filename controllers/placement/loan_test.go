package placement_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"nova.home.arpa/nova/controllers/placement"
)

var anyBuild = []placement.Build{{Oldest: 50}}

func lendable(uuid string) placement.Card {
	return placement.Card{UUID: uuid, Name: uuid, Node: "attic", Capability: 61, Memory: 8192}
}

func borrowerOf(needs placement.MiB, askable map[string]bool) placement.Borrower {
	return placement.Borrower{Engine: placement.Engine{Name: "robin", Needs: needs, Builds: anyBuild}, Askable: askable}
}

func fullCard() placement.Snapshot {
	return placement.Snapshot{Cards: []placement.Card{lendable("a")}, Engines: []placement.Engine{
		{Name: "ears", Needs: 1300, Rank: -2, Builds: anyBuild, Card: "a"}, {Name: "mind", Needs: 4200, Builds: anyBuild, Card: "a"},
	}, Tenants: []placement.Tenant{{Engine: "ears", Card: "a", Holds: 1300}, {Engine: "mind", Card: "a", Holds: 4200}}}
}

func TestALoanAsksForAsLittleAsItCan(t *testing.T) {
	for _, c := range []struct {
		needs   placement.MiB
		askable map[string]bool
		want    string
	}{
		{1668, nil, "[] true"},
		{2000, map[string]bool{"ears": false, "mind": false}, "[mind] false"},
		{2000, map[string]bool{"ears": true, "mind": false}, "[ears] true"},
		{5000, map[string]bool{"ears": true, "mind": true}, "[mind] true"},
		{6000, map[string]bool{"ears": false, "mind": true}, "[ears mind] false"},
		{6000, map[string]bool{"mind": true}, "[] false needs 6,000 MiB; a on attic would have 5,868 free without this household's engines"},
	} {
		loan := placement.Borrow(placement.Seated(fullCard()), borrowerOf(c.needs, c.askable))
		if got := strings.TrimSpace(fmt.Sprintln(loan.Displaces, loan.Agreed, loan.Why)); got != c.want {
			t.Errorf("%d MiB with %v: got %q, want %q", c.needs, c.askable, got, c.want)
		}
	}
}

func TestALoanHoldsWhileADisplacedEnginesMemoryIsStillReported(t *testing.T) {
	snapshot := fullCard()
	snapshot.Tenants, snapshot.Cards[0].Foreign, snapshot.Cards[0].Passing = snapshot.Tenants[:1], 4000, 4000
	snapshot.Engines[1].Card, snapshot.Engines[1].Home = "", "a"
	loan := placement.Borrow(placement.Seated(snapshot), borrowerOf(5000, map[string]bool{"mind": true}))
	decisions := placement.PlaceAround(snapshot, []placement.Loan{loan})
	if !decisions["robin"].Waiting || decisions["ears"].Card != "a" || !strings.Contains(decisions["mind"].Why, "has lent") {
		t.Errorf("got %+v", decisions)
	}
}

// settle runs passes as the operator does, with pods that start and stop between them.
func settle(t *rapid.T, snapshot *placement.Snapshot, borrower *placement.Borrower) (decisions map[string]placement.Decision, loan placement.Loan) {
	for range 4 {
		var loans []placement.Loan
		demands := snapshot.Engines
		if borrower != nil {
			if loan = placement.Borrow(placement.Seated(*snapshot), *borrower); loan.Agreed {
				loans, borrower.Card = []placement.Loan{loan}, loan.Card.UUID
				demands = append(slices.Clone(demands), borrower.Engine)
			}
		}
		decisions, snapshot.Tenants = placement.PlaceAround(*snapshot, loans), nil
		held := map[string]placement.MiB{}
		for i, demand := range demands {
			decision := decisions[demand.Name]
			if i < len(snapshot.Engines) {
				snapshot.Engines[i].Card, snapshot.Engines[i].Home = decision.Card, decision.Home
			}
			if decision.Card != "" && !decision.Waiting {
				snapshot.Tenants = append(snapshot.Tenants, placement.Tenant{Engine: demand.Name, Card: decision.Card, Holds: demand.Needs})
				if held[decision.Card] += demand.Needs; held[decision.Card] > lendable("").Budget() {
					t.Fatalf("%s is overfull: %+v", decision.Card, decisions)
				}
			}
		}
	}
	return decisions, loan
}

func TestALoanDisturbsOnlyThoseAgreedAndAllReturn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var snapshot placement.Snapshot
		for i := range rapid.IntRange(1, 3).Draw(t, "cards") {
			snapshot.Cards = append(snapshot.Cards, lendable(fmt.Sprint("card", i)))
		}
		mib := func(label string) placement.MiB { return placement.MiB(500 * rapid.IntRange(1, 14).Draw(t, label)) }
		borrower := borrowerOf(mib("borrowed"), map[string]bool{})
		for i := range rapid.IntRange(0, 6).Draw(t, "engines") {
			engine := placement.Engine{Name: fmt.Sprint("engine", i), Needs: mib("needs"), Builds: anyBuild, Rank: rapid.IntRange(-2, 0).Draw(t, "rank")}
			snapshot.Engines, borrower.Askable[engine.Name] = append(snapshot.Engines, engine), rapid.Bool().Draw(t, "agreed")
		}
		before, _ := settle(t, &snapshot, nil)
		during, loan := settle(t, &snapshot, &borrower)
		after, _ := settle(t, &snapshot, nil)
		if loan.Agreed && (during["robin"].Card == "" || during["robin"].Waiting) {
			t.Fatalf("the borrower never started: %+v", during)
		}
		for name, was := range before {
			if during[name].Card != was.Card && (!borrower.Askable[name] || !slices.Contains(loan.Displaces, name)) {
				t.Fatalf("%s was disturbed: %+v, then %+v, by %+v", name, was, during[name], loan)
			}
			if after[name].Card != was.Card || after[name].Waiting {
				t.Fatalf("%s did not return: %+v, then %+v", name, was, after[name])
			}
		}
	})
}
