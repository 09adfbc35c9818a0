package placement

import (
	"maps"
	"slices"
	"testing"
)

var anyCard = []Build{{Image: "cuda", Oldest: 50}}

func gtx1070(uuid, node string) Card {
	return Card{UUID: uuid, Name: "gpu-0", Node: node, Capability: 61, Memory: 8192}
}

func engine(name string, needs MiB) Engine { return Engine{Name: name, Needs: needs, Builds: anyCard} }

// act carries decisions out as the operator does. Pods that lost their place linger if asked to.
func act(s Snapshot, decisions map[string]Decision, linger bool) Snapshot {
	next := Snapshot{Cards: slices.Clone(s.Cards)}
	if linger {
		next.Tenants = slices.Clone(s.Tenants)
	}
	for _, e := range s.Engines {
		d := decisions[e.Name]
		e.Card, e.Home = d.Card, d.Home
		next.Engines = append(next.Engines, e)
		if d.Card != "" && !d.Waiting {
			next.Tenants = append(next.Tenants, Tenant{Engine: e.Name, Card: d.Card, Holds: e.Needs})
		}
	}
	return next
}

// settle places twice, since an engine may first wait for another to leave.
func settle(s Snapshot) Snapshot {
	s = act(s, Place(s), false)
	return act(s, Place(s), false)
}

func cardsOf(s Snapshot) map[string]string {
	cards := map[string]string{}
	for _, e := range s.Engines {
		cards[e.Name] = e.Card
	}
	return cards
}

func wantCards(t *testing.T, s Snapshot, want map[string]string) {
	t.Helper()
	if got := cardsOf(s); !maps.Equal(got, want) {
		t.Fatalf("got %v, want %v", got, want)
	}
}

func TestDefaultBudgetLeavesHeadroom(t *testing.T) {
	for memory, want := range map[MiB]MiB{2048: 1792, 8192: 7168, 24576: 23552} {
		if got := (Card{Memory: memory}).Budget(); got != want {
			t.Errorf("budget of %s MiB: got %s, want %s", memory, got, want)
		}
	}
	if got := (Card{Memory: 8192, Limit: new(MiB(9000))}).Budget(); got != 8192 {
		t.Errorf("a limit beyond the card: got %s, want 8,192", got)
	}
}

func TestRefusalsGiveNumbers(t *testing.T) {
	attic := gtx1070("a", "attic")
	busy, lost := attic, gtx1070("b", "cellar")
	busy.Foreign, lost.Trouble = 2048, "is on a node that is not ready"
	first := engine("first", 3268)
	first.Rank = -1
	ampere, cpu := engine("x", 100), engine("x", 100)
	ampere.Builds, cpu.Builds = []Build{{Oldest: 86}, {Oldest: 80}}, nil
	for want, s := range map[string]Snapshot{
		"needs 5,700 MiB; gpu-0 on attic has 3,900 free": {Cards: []Card{attic}, Engines: []Engine{first, engine("x", 5700)}},
		"needs 5,700 MiB; gpu-0 on attic has 5,120 free (other programs use 2,048); gpu-0 on cellar is on a node that is not ready": {
			Cards: []Card{lost, busy}, Engines: []Engine{engine("x", 5700)},
		},
		"needs 100 MiB; gpu-0 on attic has compute capability 6.1, below the 8.0 needed": {Cards: []Card{attic}, Engines: []Engine{ampere}},
		"needs 100 MiB; no node reports a GPU":                                           {Engines: []Engine{engine("x", 100)}},
		"has no build that runs on a GPU":                                                {Cards: []Card{attic}, Engines: []Engine{cpu}},
	} {
		if got := Place(s)["x"]; got.Why != want || got.Card != "" {
			t.Errorf("got %+v, want the refusal %q", got, want)
		}
	}
}

func TestTheBestBuildThatRunsIsChosen(t *testing.T) {
	whisper := Engine{Name: "x", Needs: 1000, Builds: []Build{{Precision: "int8_float16", Oldest: 70}, {Precision: "int8_float32", Oldest: 61}}}
	for capability, want := range map[string]string{"6.0": "", "6.1": "int8_float32", "12.0": "int8_float16", "unknown": ""} {
		card := gtx1070("a", "attic")
		card.Capability = ParseCapability(capability)
		if got := Place(Snapshot{Cards: []Card{card}, Engines: []Engine{whisper}})["x"].Build.Precision; got != want {
			t.Errorf("on %s: got %q, want %q", capability, got, want)
		}
	}
}

func TestEnginesLeaveALostCardAndComeBack(t *testing.T) {
	s := settle(Snapshot{
		Cards:   []Card{gtx1070("a", "attic"), gtx1070("b", "cellar")},
		Engines: []Engine{engine("language", 3500), engine("recognition", 1000)},
	})
	wantCards(t, s, map[string]string{"language": "a", "recognition": "b"})
	s.Cards[1].Trouble = "is not healthy"
	s = settle(s)
	wantCards(t, s, map[string]string{"language": "a", "recognition": "a"})
	s.Cards[1].Trouble = ""
	wantCards(t, settle(s), map[string]string{"language": "a", "recognition": "b"})
}

func TestAnEngineWaitsForATerminatingPod(t *testing.T) {
	s := Snapshot{
		Cards:   []Card{gtx1070("a", "attic")},
		Engines: []Engine{engine("new", 5000)},
		Tenants: []Tenant{{Engine: "deleted", Card: "a", Holds: 4000}},
	}
	want := Decision{Card: "a", Home: "a", Build: anyCard[0], Waiting: true,
		Why: "needs 5,000 MiB; gpu-0 on attic has 3,168 free until the pods leaving it have stopped"}
	if got := Place(s)["new"]; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
	s.Tenants = nil
	if got := Place(s)["new"]; got.Waiting {
		t.Errorf("got %+v, want it to start once the pod is gone", got)
	}
}

func TestOneEngineMovesToMakeRoom(t *testing.T) {
	s := settle(Snapshot{
		Cards:   []Card{gtx1070("a", "attic"), gtx1070("b", "cellar")},
		Engines: []Engine{engine("language", 3500), engine("recognition", 2000)},
	})
	s.Engines = append(s.Engines, engine("voice", 5700))
	wantCards(t, settle(s), map[string]string{"language": "b", "recognition": "b", "voice": "a"})
}

func TestOnlyASpareEngineLosesItsCardToANewcomer(t *testing.T) {
	s := settle(Snapshot{Cards: []Card{gtx1070("a", "attic")}, Engines: []Engine{engine("old", 5000)}})
	urgent := engine("new", 5000)
	urgent.Rank = -1
	s.Engines = append(s.Engines, urgent)
	wantCards(t, settle(s), map[string]string{"old": "a", "new": ""})
	s.Engines[0].Spare = true
	wantCards(t, settle(s), map[string]string{"old": "", "new": "a"})
}

func TestAnotherProgramEvictsOnlyWhenTheCardWouldOverflow(t *testing.T) {
	language := engine("language", 6000)
	language.Rank = 1
	s := settle(Snapshot{Cards: []Card{gtx1070("a", "attic")}, Engines: []Engine{language, engine("recognition", 1000)}})
	for _, step := range []struct {
		foreign MiB
		want    string
	}{{1192, "a"}, {1193, ""}, {1000, ""}, {168, "a"}} {
		s.Cards[0].Foreign = step.foreign
		s = settle(s)
		wantCards(t, s, map[string]string{"language": step.want, "recognition": "a"})
	}
}

func TestPassingUseAdmitsNothingAndEvictsNothing(t *testing.T) {
	s := settle(Snapshot{Cards: []Card{gtx1070("a", "attic")}, Engines: []Engine{engine("old", 6000)}})
	s.Cards[0].Foreign, s.Cards[0].Passing = 3500, 3500
	s.Engines = append(s.Engines, engine("new", 500))
	wantCards(t, settle(s), map[string]string{"old": "a", "new": ""})
}
