package main

import (
	"fmt"
	"math"
	"slices"
	"time"

	"nova.home.arpa/nova/hack/bench/figures"
)

// trial is one playing of a case to one assistant. Its times are milliseconds from the end of the
// speech, and NaN for what did not happen.
type trial struct {
	answer
	toCall, toAudio float64
	right           bool
}

type pair struct{ nova, assist trial }

type report struct {
	whole, paused []pair
	fresh         []float64
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

type table map[string]float64

func (t table) spread(name string, samples []float64) {
	if samples = slices.DeleteFunc(samples, math.IsNaN); len(samples) > 0 {
		t[name+"_p50_ms"], t[name+"_p95_ms"] = figures.Percentile(samples, 50), figures.Percentile(samples, 95)
	}
}

// versus gives both assistants' times and their ratios, over the cases in which Assist has one.
// Where Nova has none, it gets missing, or with NaN the case is left out.
func (t table) versus(name string, pairs []pair, missing float64, of func(trial) float64) {
	var nova, assist []float64
	for _, p := range pairs {
		took := of(p.nova)
		if math.IsNaN(took) {
			took = missing
		}
		if !p.nova.usedModel && !math.IsNaN(took+of(p.assist)) {
			nova, assist = append(nova, took), append(assist, of(p.assist))
		}
	}
	t[name+"_cases"] = float64(len(nova))
	t.spread("nova_"+name, nova)
	t.spread("assist_"+name, assist)
	for _, percentile := range []string{"p50", "p95"} {
		if key := fmt.Sprintf("%s_%s_ms", name, percentile); len(nova) > 0 {
			t[name+"_"+percentile+"_ratio"] = t["nova_"+key] / t["assist_"+key]
		}
	}
}

func wrongShares(pairs []pair) (nova, assist float64) {
	for _, p := range pairs {
		if !p.nova.right {
			nova++
		}
		if !p.assist.right {
			assist++
		}
	}
	return nova / float64(len(pairs)), assist / float64(len(pairs))
}

func (r report) figures() table {
	t := table{"commands": float64(len(r.whole)), "cutoff_cases": float64(len(r.paused))}
	t.versus("first_audio", r.whole, milliseconds(trialTimeout), func(t trial) float64 { return t.toAudio })
	t.versus("service_call", r.whole, math.NaN(), func(t trial) float64 { return t.toCall })
	t["nova_wrong_share"], t["assist_wrong_share"] = wrongShares(r.whole)
	if len(r.paused) > 0 {
		t["nova_cutoff_share"], t["assist_cutoff_share"] = wrongShares(r.paused)
		// If Assist has no cut-off, half of one stands in, so that any of Nova's shows.
		t["cutoff_ratio"] = t["nova_cutoff_share"] / max(t["assist_cutoff_share"], 0.5/float64(len(r.paused)))
	}
	t.spread("fresh_reply", r.fresh)

	var withModel []float64
	stages := map[string][]float64{}
	for _, p := range r.whole {
		if p.nova.usedModel {
			withModel = append(withModel, p.nova.toAudio)
			continue
		}
		for name, took := range p.nova.stages {
			stages[name] = append(stages[name], milliseconds(took))
		}
	}
	t["model_turns"] = float64(len(withModel))
	t.spread("model_first_audio", withModel)
	for name, samples := range stages {
		t.spread("stage_"+name, samples)
	}
	return t
}
