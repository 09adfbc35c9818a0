// Package ledger keeps each source's record, grades it, and notices when it stops behaving as a sensor does.
package ledger

import (
	"math"

	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

// Grade is a source's reliability, from A down to E. F cannot be judged.
type Grade string

// The grades.
const (
	A Grade = "A"
	B Grade = "B"
	C Grade = "C"
	D Grade = "D"
	E Grade = "E"
	F Grade = "F"
)

// Fewest is how many outcomes a grade takes.
const Fewest = 10

// z bounds 95% of a normal distribution.
const z = 1.959963984540054

// The least scores for A, B, C and D.
var (
	wilsonSteps = [4]float64{0.9, 0.75, 0.6, 0.4}
	skillSteps  = [4]float64{0.5, 0.3, 0.15, 0}
)

// Wilson bounds the true share behind right of total.
func Wilson(right, total int) (lower, upper float64) {
	if total == 0 {
		return 0, 1
	}
	n := float64(total)
	share := float64(right) / n
	centre, reach := share+z*z/(2*n), z*math.Sqrt(share*(1-share)/n+z*z/(4*n*n))
	return max(0, (centre-reach)/(1+z*z/n)), min(1, (centre+reach)/(1+z*z/n))
}

// Forecast is a probability, and what came of it.
type Forecast struct {
	Probability float64 `json:"probability"`
	Happened    bool    `json:"happened"`
}

// Brier is the square of the forecast's error.
func (f Forecast) Brier() float64 {
	miss := f.Probability
	if f.Happened {
		miss--
	}
	return miss * miss
}

// Skill is 1 for perfect forecasts, and 0 for those no better than always giving the usual rate. That
// rate counts one more day of each sort, so that a dry month does not make it perfect.
func Skill(forecasts []Forecast) float64 {
	if len(forecasts) == 0 {
		return 0
	}
	happened := 0.0
	for _, forecast := range forecasts {
		if forecast.Happened {
			happened++
		}
	}
	usual := (happened + 1) / float64(len(forecasts)+2)
	var own, reference float64
	for _, forecast := range forecasts {
		own += forecast.Brier()
		reference += Forecast{usual, forecast.Happened}.Brier()
	}
	return 1 - own/reference
}

func step(score float64, steps [4]float64) Grade {
	for i, grade := range []Grade{A, B, C, D} {
		if score >= steps[i] {
			return grade
		}
	}
	return E
}

// Credibility is how far one report is to be believed.
type Credibility int

// The credibilities.
const (
	Confirmed Credibility = iota + 1
	Probable
	Possible
	Doubtful
	Improbable
	Unjudged
)

// Confidence is the chance that such a report is true.
func (c Credibility) Confidence() float64 {
	return [...]float64{Confirmed: 0.97, Probable: 0.85, Possible: 0.65, Doubtful: 0.35, Improbable: 0.15, Unjudged: 0.5}[c]
}

// Credit rates a report by what bears it out and by its own source. A fact is a device's word on its own state.
func Credit(borne corroborate.Result, source *Source, fact bool) Credibility {
	switch grade := source.Grade(); {
	case borne.Verdict == corroborate.Corroborated && borne.Diverse:
		return Confirmed
	case borne.Verdict == corroborate.Corroborated, fact:
		return Probable
	case borne.Against > borne.For, grade == E:
		return Improbable
	case borne.Verdict == corroborate.Contested, grade == D, source.Suspicion != nil:
		return Doubtful
	case grade == A, grade == B:
		return Probable
	case grade == C, borne.For > 1:
		return Possible
	default:
		return Unjudged
	}
}
