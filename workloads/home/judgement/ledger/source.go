package ledger

import (
	"fmt"
	"slices"
	"time"
)

const (
	// kept is how many outcomes a record holds, so that a source can live down its past.
	kept = 200
	// wrongInARow is how many false alarms running make any source suspect, with or without a record to fall from.
	wrongInARow = 3
)

// Outcome is whether a source was right once.
type Outcome struct {
	// Event names the occasion, which counts once.
	Event string `json:"event"`
	Right bool   `json:"right,omitempty"`
	// Marked says that a person judged it. Otherwise other sensors bore it out, or outvoted it.
	Marked bool `json:"marked,omitempty"`
}

// Fault is a way in which a source becomes suspect.
type Fault string

// The faults.
const (
	Silent  Fault = "silent"
	Spikes  Fault = "spikes"
	Dropped Fault = "dropped"
	Stuck   Fault = "stuck"
	Copies  Fault = "copies"
)

// Suspicion stays until someone clears it.
type Suspicion struct {
	Fault Fault `json:"fault"`
	// Seen is a clause that follows the source's name.
	Seen  string    `json:"seen"`
	Since time.Time `json:"since"`
	// Last is when any fault was last seen.
	Last time.Time `json:"last"`
	// Of is the source that it copies.
	Of string `json:"of,omitempty"`
}

// Clearance is why a suspicion ended.
type Clearance struct {
	Cause    string    `json:"cause"`
	Evidence string    `json:"evidence"`
	At       time.Time `json:"at"`
}

// Source is one line of the ledger. Its zero value is a source of which nothing is known.
type Source struct {
	Outcomes  []Outcome  `json:"outcomes,omitempty"`
	Forecasts []Forecast `json:"forecasts,omitempty"`
	// Unexcused counts the outcomes since the last clearance, or since the first.
	Unexcused int        `json:"unexcused,omitempty"`
	Suspicion *Suspicion `json:"suspicion,omitempty"`
	Clearance *Clearance `json:"clearance,omitempty"`
	// Repeats are the sources that it is known to copy, with which it counts once.
	Repeats []string `json:"repeats,omitempty"`
	Conduct Conduct  `json:"conduct,omitzero"`
	// Heard is when a source that is read only now and then last answered.
	Heard time.Time `json:"heard,omitzero"`
}

// Score is what the grade is read from, and how many outcomes it rests on.
func (s *Source) Score() (score float64, outcomes int) {
	if len(s.Forecasts) > 0 {
		return Skill(s.Forecasts), len(s.Forecasts)
	}
	score, _ = Wilson(Rights(s.Outcomes), len(s.Outcomes))
	return score, len(s.Outcomes)
}

// Grade is F while the source is suspect, whatever its record.
func (s *Source) Grade() Grade {
	switch score, outcomes := s.Score(); {
	case outcomes < Fewest || s.Suspicion != nil:
		return F
	case len(s.Forecasts) > 0:
		return step(score, skillSteps)
	default:
		return step(score, wilsonSteps)
	}
}

// Rights counts the outcomes that were right.
func Rights(outcomes []Outcome) (right int) {
	for _, outcome := range outcomes {
		if outcome.Right {
			right++
		}
	}
	return right
}

// Note adds an outcome, or replaces that of the same event. Sensors never overrule a person.
func (s *Source) Note(outcome Outcome, now time.Time) {
	switch i := slices.IndexFunc(s.Outcomes, func(o Outcome) bool { return o.Event == outcome.Event }); {
	case i < 0:
		s.Outcomes, s.Unexcused = last(append(s.Outcomes, outcome), kept), s.Unexcused+1
	case outcome.Marked || !s.Outcomes[i].Marked:
		s.Outcomes[i] = outcome
	}
	if outcome.Right {
		return
	}
	unexcused := last(s.Outcomes, s.Unexcused)
	if run := last(unexcused, wrongInARow); len(run) == wrongInARow && Rights(run) == 0 {
		s.Suspect(Dropped, "was wrong three times running", now)
	}
	if len(unexcused) < Fewest || len(s.Outcomes) < 2*Fewest {
		return
	}
	earlier, lately := s.Outcomes[:len(s.Outcomes)-Fewest], last(s.Outcomes, Fewest)
	record, _ := Wilson(Rights(earlier), len(earlier))
	if _, atBest := Wilson(Rights(lately), Fewest); atBest < record {
		s.Suspect(Dropped, fmt.Sprintf("was right only %d of the last %d times, far below its record", Rights(lately), Fewest), now)
	}
}

// NoteForecast adds to a forecaster's record.
func (s *Source) NoteForecast(forecast Forecast) {
	s.Forecasts = last(append(s.Forecasts, forecast), kept)
}

// Suspect keeps the first fault that was seen.
func (s *Source) Suspect(fault Fault, seen string, now time.Time) {
	if s.Suspicion == nil {
		s.Suspicion = &Suspicion{Fault: fault, Seen: seen, Since: now}
	}
	s.Suspicion.Last = now
}

// Copies reports whether the source is suspected of copying another.
func (s *Source) Copies(id string) bool { return s.Suspicion != nil && s.Suspicion.Of == id }

// Clear ends the suspicion, and holds nothing from before against the source again.
func (s *Source) Clear(clearance Clearance) {
	if s.Suspicion.Of != "" {
		s.Repeats = append(s.Repeats, s.Suspicion.Of)
	}
	s.Suspicion, s.Clearance, s.Unexcused = nil, &clearance, 0
	s.Conduct.excuse()
}

func last[T any](all []T, count int) []T { return all[max(0, len(all)-count):] }
