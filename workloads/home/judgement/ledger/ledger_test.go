package ledger

import (
	"fmt"
	"math"
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/home/judgement/corroborate"
)

var start = time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC)

// The intervals are those of Newcombe, "Two-sided confidence intervals for the single proportion" (1998), table II.
func TestWilsonGivesThePublishedIntervals(t *testing.T) {
	for _, c := range []struct {
		right, total int
		lower, upper float64
	}{{81, 263, 0.2553, 0.3662}, {15, 148, 0.0624, 0.1605}, {0, 20, 0, 0.1611}, {1, 29, 0.0061, 0.1718}} {
		if lower, upper := Wilson(c.right, c.total); math.Abs(lower-c.lower) > 5e-5 || math.Abs(upper-c.upper) > 5e-5 {
			t.Errorf("%d of %d gave %.4f to %.4f, want %.4f to %.4f", c.right, c.total, lower, upper, c.lower, c.upper)
		}
	}
}

func withRecord(right, wrong int) *Source {
	s := &Source{}
	for i := range right + wrong {
		s.Outcomes = append(s.Outcomes, Outcome{Event: fmt.Sprint(i), Right: i >= wrong})
	}
	s.Unexcused = len(s.Outcomes)
	return s
}

// A perfect record's bound is n/(n+3.8415): 0.722 at 10, 0.758 at 12, 0.899 at 34 and 0.901 at 35.
func TestGrades(t *testing.T) {
	for record, want := range map[[2]int]Grade{{9, 0}: F, {10, 0}: C, {12, 0}: B, {34, 0}: B, {35, 0}: A, {8, 2}: D, {5, 5}: E, {0, 9}: F} {
		if got := withRecord(record[0], record[1]).Grade(); got != want {
			t.Errorf("%d right and %d wrong is %s, want %s", record[0], record[1], got, want)
		}
	}
}

// Half of the days are wet, so the usual rate scores 0.25 a day.
func TestAForecasterIsGradedBySkill(t *testing.T) {
	for onWetDays, want := range map[float64]struct {
		skill float64
		grade Grade
	}{1: {1, A}, 0.8: {0.84, A}, 0.6: {0.36, B}, 0.55: {0.19, C}, 0.5: {0, D}, 0.2: {-1.56, E}} {
		var s Source
		for range 5 {
			if s.Grade() != F {
				t.Fatal("it was graded on under ten forecasts")
			}
			s.NoteForecast(Forecast{onWetDays, true})
			s.NoteForecast(Forecast{1 - onWetDays, false})
		}
		if skill, _ := s.Score(); math.Abs(skill-want.skill) > 1e-9 || s.Grade() != want.grade {
			t.Errorf("%v on wet days gave %v and %s, want %+v", onWetDays, skill, s.Grade(), want)
		}
	}
}

func TestAnEventCountsOnceAndAPersonHasTheLastWord(t *testing.T) {
	var s Source
	for _, outcome := range []Outcome{{"a", true, false}, {"a", false, true}, {"a", true, false}} {
		s.Note(outcome, start)
	}
	if len(s.Outcomes) != 1 || s.Outcomes[0].Right {
		t.Errorf("the record is %+v, want one wrong outcome", s.Outcomes)
	}
}

func TestASourceThatDropsStaysSuspectUntilItIsCleared(t *testing.T) {
	s := withRecord(60, 0)
	note := func(rights ...bool) {
		for _, right := range rights {
			s.Note(Outcome{Event: fmt.Sprint(len(s.Outcomes)), Right: right}, start)
		}
	}
	if note(false, true, false, true); s.Suspicion != nil {
		t.Fatal("two mistakes made it suspect")
	}
	if note(false, true, false); s.Suspicion == nil || s.Suspicion.Fault != Dropped {
		t.Fatalf("four mistakes in ten gave %+v", s.Suspicion)
	}
	for range 100 {
		note(true)
	}
	if s.Grade() != F {
		t.Fatalf("it became %s by itself", s.Grade())
	}
	s.Clear(Clearance{Cause: "dust", Evidence: "cleaned"})
	if note(false, false); s.Grade() != A {
		t.Errorf("once cleared it is %s", s.Grade())
	}
	if note(false); s.Grade() != F {
		t.Error("three false alarms running left it trusted")
	}
}

func TestConduct(t *testing.T) {
	thermometer := Nature{Leap: 20, Restless: true}
	wander := func(step int) float64 { return 20 + float64(step%7)/10 }
	after := func(from int, value float64) func(int) float64 {
		return func(step int) float64 {
			if step < from {
				return wander(step)
			}
			return value
		}
	}
	const perDay = 144
	for name, c := range map[string]struct {
		nature Nature
		read   func(step int) float64
		want   Fault
	}{
		"a sound one":                 {thermometer, wander, ""},
		"one that sticks":             {thermometer, after(3*perDay, 19), Stuck},
		"one that was always still":   {thermometer, after(0, 19), ""},
		"a plug that is switched off": {thermometer, after(3*perDay, 0), ""},
		"one carried into an oven":    {Nature{Leap: 20}, after(perDay, 180), ""},
		"one that spikes": {thermometer, func(step int) float64 {
			return wander(step) + 65*float64(step%30/29)
		}, Spikes},
		"one that spikes once a day": {thermometer, func(step int) float64 {
			return wander(step) + 65*float64(step%perDay/(perDay-1))
		}, ""},
		"one that flaps": {Nature{Flaps: 12, FlapsWithin: day}, func(step int) float64 { return float64(step / 6 % 2) }, Spikes},
	} {
		var s Source
		for step := range 6 * perDay {
			s.Read(c.read(step), c.nature, 10*time.Minute, start.Add(time.Duration(step)*10*time.Minute))
		}
		var got Fault
		if s.Suspicion != nil {
			got = s.Suspicion.Fault
		}
		if got != c.want {
			t.Errorf("%s gave the fault %q, want %q", name, got, c.want)
		}
	}
}

func TestOnlyIndependentSensorsOfDifferentTypesConfirm(t *testing.T) {
	lone, suspect := corroborate.Result{Verdict: corroborate.SingleSource, For: 1}, withRecord(40, 0)
	suspect.Suspect(Stuck, "", start)
	for name, c := range map[string]struct {
		borne  corroborate.Result
		source *Source
		fact   bool
		want   Credibility
	}{
		"two types":            {corroborate.Result{Verdict: corroborate.Corroborated, For: 2, Diverse: true}, &Source{}, false, Confirmed},
		"two of one type":      {corroborate.Result{Verdict: corroborate.Corroborated, For: 2}, withRecord(40, 0), true, Probable},
		"a fact":               {lone, &Source{}, true, Probable},
		"one graded A":         {lone, withRecord(40, 0), false, Probable},
		"one graded C":         {lone, withRecord(10, 0), false, Possible},
		"one that is ungraded": {lone, &Source{}, false, Unjudged},
		"a suspect":            {corroborate.Result{}, suspect, false, Doubtful},
		"one against one":      {corroborate.Result{Verdict: corroborate.Contested, For: 1, Against: 1}, withRecord(40, 0), false, Doubtful},
		"one against two":      {corroborate.Result{Verdict: corroborate.Contested, For: 1, Against: 2}, withRecord(40, 0), false, Improbable},
	} {
		if got := Credit(c.borne, c.source, c.fact); got != c.want {
			t.Errorf("%s gave %d, want %d", name, got, c.want)
		}
	}
}
