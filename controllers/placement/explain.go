package placement

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// decisions turns the finished plan into answers, holding back engines whose memory is still in use.
func (p *plan) decisions() map[string]Decision {
	occupied := map[string]MiB{}
	for key, holds := range p.held {
		occupied[key.card] += holds
	}
	decisions := make(map[string]Decision, len(p.engines))
	for _, engine := range p.engines {
		decision := Decision{Card: p.on[engine.Name], Home: p.home[engine.Name]}
		card, placed := p.card(decision.Card)
		if placed {
			decision.Build, _ = engine.buildFor(card)
		}
		others := occupied[card.UUID] - p.held[tenancy{engine.Name, card.UUID}]
		switch {
		case !placed:
			decision.Why = p.refusal(engine)
		case p.running(engine, card):
		case others+engine.Needs <= card.Room():
			occupied[card.UUID] = others + engine.Needs
		default:
			decision.Waiting = true
			decision.Why = fmt.Sprintf("needs %s MiB; %s has %s free until the pods leaving it have stopped",
				engine.Needs, card, max(0, card.Room()-others))
		}
		decisions[engine.Name] = decision
	}
	return decisions
}

func (p *plan) refusal(engine Engine) string {
	if len(engine.Builds) == 0 {
		return "has no build that runs on a GPU"
	}
	oldest := slices.MinFunc(engine.Builds, func(a, b Build) int { return cmp.Compare(a.Oldest, b.Oldest) }).Oldest
	var reasons []string
	for _, card := range p.cards {
		switch {
		case card.Trouble != "":
			reasons = append(reasons, fmt.Sprintf("%s %s", card, card.Trouble))
		case card.Capability < oldest:
			reasons = append(reasons, fmt.Sprintf("%s has compute capability %s, below the %s needed", card, card.Capability, oldest))
		case card.Foreign > 0:
			reasons = append(reasons, fmt.Sprintf("%s has %s free (other programs use %s)", card, p.free(card), card.Foreign)+p.rivalry(engine, card))
		default:
			reasons = append(reasons, fmt.Sprintf("%s has %s free", card, p.free(card))+p.rivalry(engine, card))
		}
	}
	if len(reasons) == 0 {
		reasons = []string{"no node reports a GPU"}
	}
	return fmt.Sprintf("needs %s MiB; %s", engine.Needs, strings.Join(reasons, "; "))
}
