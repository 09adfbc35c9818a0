// Package budget decides how far Nova may go about something that it has noticed. It reads nothing but its arguments.
package budget

import judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"

// Rung is a step of the ladder.
type Rung = judgementv1.Rung

// The ladder, from its foot.
const (
	Journal   = judgementv1.Rung_RUNG_JOURNAL
	Ask       = judgementv1.Rung_RUNG_ASK
	Mention   = judgementv1.Rung_RUNG_MENTION
	Recommend = judgementv1.Rung_RUNG_RECOMMEND
	Escalate  = judgementv1.Rung_RUNG_ESCALATE
	Act       = judgementv1.Rung_RUNG_ACT
)

// Stakes are what may be lost.
type Stakes = judgementv1.Stakes

// The stakes.
const (
	Slight = judgementv1.Stakes_STAKES_SLIGHT
	Low    = judgementv1.Stakes_STAKES_LOW
	Medium = judgementv1.Stakes_STAKES_MEDIUM
	High   = judgementv1.Stakes_STAKES_HIGH
	Life   = judgementv1.Stakes_STAKES_LIFE
)

// lowConfidence is any under even odds.
const lowConfidence = 0.5

var (
	costs    = map[Rung]int{Ask: 1, Mention: 2, Recommend: 3, Escalate: 5, Act: 8}
	byStakes = map[Stakes]Rung{Slight: Journal, Low: Mention, Medium: Recommend, High: Escalate, Life: Escalate}
)

// Cost is what a rung takes from the weekly allowance.
func Cost(rung Rung) int { return costs[rung] }

// Keys are the independent grounds for going ahead.
type Keys struct {
	// Reasoning is Nova's own, which is absent while it is degraded.
	Reasoning bool
	// Sensors agree, or a device that is not suspect reports it of itself.
	Sensors bool
	// Approval is an adult's tap, which is good once.
	Approval bool
	// Consent was given beforehand, for life safety.
	Consent bool
}

// Open reports whether the keys are enough for a rung: one to ask, and two for anything louder or outward.
func (k Keys) Open(rung Rung) bool {
	turned := 0
	for _, key := range []bool{k.Reasoning, k.Sensors, k.Approval, k.Consent} {
		if key {
			turned++
		}
	}
	return rung == Journal || rung == Ask && turned >= 1 || turned >= 2
}

// Case is all that a decision depends on.
type Case struct {
	Stakes     Stakes
	Confidence float64
	// Established is corroborated, or a fact.
	Established bool
	// Ceiling is that of its kind.
	Ceiling Rung
	// MayAct says that a permission to act is in force.
	MayAct bool
	// Waking alerts do not wait for quiet to end.
	Waking bool
	// Left is what remains of the week's allowance.
	Left int
	// Quiet is why the household is not to be disturbed, if it is not.
	Quiet    judgementv1.Hold
	Degraded bool
}

// Decision is a rung, and a sentence that says why.
type Decision struct {
	Rung   Rung
	Reason string
	// Hold puts off the telling. Only being degraded puts off an action too.
	Hold judgementv1.Hold
}

// Decide picks the rung.
func Decide(c Case) Decision {
	if c.Stakes == Life {
		alarm := Decision{Rung: Escalate, Reason: "An alarm always sounds at once, whatever else Nova thinks."}
		if c.MayAct && (Keys{Reasoning: !c.Degraded, Sensors: c.Established, Consent: true}).Open(Act) {
			alarm.Rung = Act
		}
		return alarm
	}
	// It is decided as it will stand once Nova has its reasoning back.
	d := c.afford(c.climb(Keys{Reasoning: true, Sensors: c.Established}))
	switch {
	case d.Rung == Journal:
	case c.Degraded:
		d.Hold = judgementv1.Hold_HOLD_DEGRADED
	case !c.Waking:
		d.Hold = c.Quiet
	}
	return d
}

func (c Case) climb(keys Keys) Decision {
	d := Decision{Rung: byStakes[c.Stakes], Reason: "Nova is sure enough of it, and it is worth knowing now."}
	switch {
	case d.Rung == Journal:
		d.Reason = "It can wait for the summary."
	case d.Rung == Mention && c.Confidence < lowConfidence:
		d = Decision{Rung: Journal, Reason: "It is a small thing, and Nova doubts it."}
	case !keys.Open(d.Rung) || c.Confidence < lowConfidence:
		d = Decision{Rung: Ask, Reason: "Nova is not sure of it, so it only asks."}
	case c.MayAct:
		d = Decision{Rung: Act, Reason: "Nova is sure of it, and has leave to act."}
	}
	if d.Rung > c.Ceiling {
		d = Decision{Rung: c.Ceiling, Reason: "That is as far as this watch may go."}
	}
	return d
}

// afford steps down to what the allowance covers. A grave matter may overdraw it, and what is sure never becomes a question.
func (c Case) afford(d Decision) Decision {
	for c.Stakes < High && d.Rung > Journal && Cost(d.Rung) > c.Left {
		next := min(d.Rung-1, byStakes[c.Stakes])
		if next == Ask {
			next = Journal
		}
		d = Decision{Rung: next, Reason: "Nova has spoken up enough this week."}
	}
	return d
}
