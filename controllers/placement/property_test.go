package placement

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawMiB(t *rapid.T, label string, low, high int64) MiB {
	return MiB(100 * rapid.Int64Range(low/100, high/100).Draw(t, label))
}

func drawCard(t *rapid.T, uuid string) Card {
	card := Card{
		UUID: uuid, Name: uuid, Node: "node",
		Capability: rapid.SampledFrom([]Capability{52, 61, 75, 86}).Draw(t, "capability"),
		Memory:     rapid.SampledFrom([]MiB{4096, 8192, 12288}).Draw(t, "memory"),
		Foreign:    rapid.SampledFrom([]MiB{0, 0, 512, 3072}).Draw(t, "foreign"),
		Trouble:    rapid.SampledFrom([]string{"", "", "", "is not healthy"}).Draw(t, "trouble"),
	}
	if rapid.Bool().Draw(t, "limited") {
		card.Limit = new(drawMiB(t, "limit", 0, 14000))
	}
	return card
}

func drawEngine(t *rapid.T, name string) Engine {
	return Engine{
		Name:   name,
		Needs:  drawMiB(t, "needs", 100, 6000),
		Builds: []Build{{Oldest: rapid.SampledFrom([]Capability{50, 50, 61, 80}).Draw(t, "oldest")}},
		Rank:   rapid.IntRange(0, 2).Draw(t, "rank"),
		Spare:  rapid.Bool().Draw(t, "spare"),
	}
}

// live plays a random history of hardware and manifest changes, and checks each decision on the way.
func live(t *rapid.T, check func(Snapshot, map[string]Decision)) Snapshot {
	var s Snapshot
	for i := range rapid.IntRange(1, 3).Draw(t, "cards") {
		s.Cards = append(s.Cards, drawCard(t, fmt.Sprint("card-", i)))
	}
	for step := range rapid.IntRange(8, 40).Draw(t, "steps") {
		card := rapid.IntRange(0, len(s.Cards)-1).Draw(t, "card")
		engine := rapid.IntRange(0, max(0, len(s.Engines)-1)).Draw(t, "engine")
		switch change := rapid.IntRange(0, 5).Draw(t, "change"); {
		case change <= 1 || len(s.Engines) == 0:
			s.Engines = append(s.Engines, drawEngine(t, fmt.Sprint("engine-", step)))
		case change == 2:
			s.Engines = slices.Delete(s.Engines, engine, engine+1)
		case change == 3:
			s.Engines[engine].Needs = drawMiB(t, "needs", 100, 6000)
		case change == 4:
			s.Cards[card].Foreign = drawMiB(t, "foreign", 0, 3000)
		default:
			s.Cards[card] = drawCard(t, s.Cards[card].UUID)
		}
		decisions := Place(s)
		check(s, decisions)
		s = act(s, decisions, rapid.Bool().Draw(t, "linger"))
	}
	return s
}

func held(tenants []Tenant, card string) (sum MiB) {
	largest := map[string]MiB{}
	for _, tenant := range tenants {
		if tenant.Card == card {
			largest[tenant.Engine] = max(largest[tenant.Engine], tenant.Holds)
		}
	}
	for _, holds := range largest {
		sum += holds
	}
	return sum
}

func assigned(s Snapshot, decisions map[string]Decision, card Card) (sum MiB) {
	for _, e := range s.Engines {
		if decisions[e.Name].Card == card.UUID {
			sum += e.Needs
		}
	}
	return sum
}

func usable(e Engine, card Card) bool {
	return card.Trouble == "" && card.Capability >= e.Builds[0].Oldest
}

func TestNoCardIsEverOverfilled(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		live(t, func(s Snapshot, decisions map[string]Decision) {
			for _, card := range s.Cards {
				if sum := assigned(s, decisions, card); sum > card.Budget() || sum > 0 && sum+card.Foreign > card.Memory {
					t.Fatalf("%s MiB assigned to %#v", sum, card)
				}
				before, after := held(s.Tenants, card.UUID), held(act(s, decisions, true).Tenants, card.UUID)
				if after > before && after+card.Foreign > card.Budget() {
					t.Fatalf("starting pods took %#v from %s to %s MiB", card, before, after)
				}
			}
		})
	})
}

func TestAnEngineGetsAUsableCardWheneverOneHasRoom(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		live(t, func(s Snapshot, decisions map[string]Decision) {
			for _, e := range s.Engines {
				d := decisions[e.Name]
				if (d.Card == "" || d.Waiting) != (d.Why != "") {
					t.Fatalf("%+v: want a reason for a refusal or a wait, and only then", d)
				}
				for _, card := range s.Cards {
					if d.Card == card.UUID && !usable(e, card) {
						t.Fatalf("%+v was put on %#v", e, card)
					}
					if d.Card == "" && usable(e, card) && assigned(s, decisions, card)+e.Needs+card.Foreign <= card.Budget() {
						t.Fatalf("%+v was refused although %#v has room", e, card)
					}
				}
			}
		})
	})
}

func TestDecidingAgainMovesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		live(t, func(s Snapshot, first map[string]Decision) {
			for _, linger := range []bool{true, false} {
				for name, again := range Place(act(s, first, linger)) {
					if was := first[name]; again.Card != was.Card || again.Home != was.Home || again.Waiting && (!was.Waiting || !linger) {
						t.Fatalf("%s: got %+v after %+v", name, again, was)
					}
				}
			}
		})
	})
}

func TestOrderDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		live(t, func(s Snapshot, want map[string]Decision) {
			shuffled := Snapshot{
				Cards:   rapid.Permutation(s.Cards).Draw(t, "cards"),
				Engines: rapid.Permutation(s.Engines).Draw(t, "engines"),
				Tenants: rapid.Permutation(s.Tenants).Draw(t, "tenants"),
			}
			if got := Place(shuffled); !maps.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		})
	})
}

func TestANewCardDrawsNoEngineAway(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := settle(live(t, func(Snapshot, map[string]Decision) {}))
		s.Engines = slices.DeleteFunc(s.Engines, func(e Engine) bool { return e.Card == "" })
		want := cardsOf(s)
		s.Cards = append(s.Cards, drawCard(t, "new"))
		if got := cardsOf(settle(s)); !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
