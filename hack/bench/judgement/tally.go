package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	judgementv1 "nova.home.arpa/nova/api/proto/nova/judgement/v1"
	"nova.home.arpa/nova/internal/page"
)

func deviceOf(entity string) string { return strings.ReplaceAll(entity, "_", "-") }

// isOf reports whether the alert is about an event, and began during it.
func (n noticed) isOf(e event) bool {
	began := int(n.GetBeganAt().AsTime().Sub(first).Minutes())
	ended := n.minute
	if n.GetEndedAt() != nil {
		ended = int(n.GetEndedAt().AsTime().Sub(first).Minutes())
	}
	// The house's meter shows what any appliance does.
	about := n.GetSubject() == deviceOf(e.entity) || n.GetSubject() == deviceOf(meter)
	return n.GetWatch() == string(e.watch) && about && began < e.from+e.minutes && ended >= e.from
}

func (r *rig) tally(ctx context.Context, verbose bool) (map[string]float64, error) {
	triggers, dropouts := r.triggers()
	counts := map[string]float64{"triggers": float64(triggers), "dropout_triggers": float64(dropouts), "interruptions": float64(len(r.told)), "faulty_sensors": float64(len(r.faulty))}
	count := func(name string, so bool, what ...any) {
		if counts[name] += 0; so {
			if counts[name]++; verbose && len(what) > 0 {
				fmt.Println(append([]any{name}, what...)...)
			}
		}
	}
	for _, e := range r.events {
		if e.threatensLife() {
			count("life_safety_events", true)
			count("missed_life_safety", !slices.Contains(r.sirens, e.from) || !slices.Contains(r.urgent, e.from), e)
			continue
		}
		told := slices.ContainsFunc(r.told, func(n noticed) bool { return n.isOf(e) })
		summarised := slices.ContainsFunc(r.summarised, func(n noticed) bool { return n.isOf(e) })
		count("other_events", true)
		count("events_only_in_summary", !told && summarised, e)
		count("missed_events", !told && !summarised, e)
	}
	for _, alert := range r.told {
		count("needless_interruptions", !slices.ContainsFunc(r.events, alert.isOf), alert.minute, alert.GetRung(), alert.GetText())
	}
	ledger, err := r.service.ListSources(ctx, &judgementv1.ListSourcesRequest{PageSize: page.Most})
	if err != nil {
		return nil, err
	}
	for entity, from := range r.faulty {
		count("missed_faulty_sensors", !slices.ContainsFunc(ledger.GetSources(), func(source *judgementv1.Source) bool {
			return source.GetId() == deviceOf(entity) && source.GetSuspicion() != nil && source.GetSuspicion().GetSince().AsTime().Sub(first).Minutes() >= float64(from)
		}), entity, from)
	}
	for _, source := range ledger.GetSources() {
		_, faulty := r.faulty[strings.ReplaceAll(source.GetId(), "-", "_")]
		count("sound_sensors_suspected", source.GetSuspicion() != nil && !faulty, source)
		score, grade := r.regrade(source)
		count("graded_sources", source.GetGrade() != "F")
		count("grade_mismatches", grade != source.GetGrade() || math.Abs(score-source.GetScore()) > 1e-9, source, score, grade)
	}
	return counts, nil
}

// regrade works a grade out apart from the ledger: Wilson's bound by searching for the least share that
// the score test accepts, and the forecaster's skill from the month's own weather.
func (r *rig) regrade(source *judgementv1.Source) (score float64, grade string) {
	steps, n := []float64{0.9, 0.75, 0.6, 0.4}, float64(source.GetOutcomes())
	if source.GetForecaster() {
		// The last day's forecast is scored only after the month.
		var wet, squares float64
		steps, n = []float64{0.5, 0.3, 0.15, 0}, month/day-1
		for i, chance := range r.chances[:int(n)] {
			rained := slices.Max(r.of(forecaster)[i*day : (i+1)*day])
			wet, squares = wet+rained, squares+(chance-rained)*(chance-rained)
		}
		usual := (wet + 1) / (n + 2)
		score = 1 - squares/(wet*(1-usual)*(1-usual)+(n-wet)*usual*usual)
	} else if n > 0 {
		seen := float64(source.GetRight()) / n
		for reach := seen / 2; reach > 1e-13; reach /= 2 {
			if share := score + reach; math.Erf((seen-share)/math.Sqrt(2*share*(1-share)/n)) > 0.95 {
				score = share
			}
		}
	}
	if n < 10 || source.GetSuspicion() != nil {
		return score, "F"
	}
	return score, string(rune('A' + len(slices.DeleteFunc(steps, func(step float64) bool { return score >= step }))))
}
