package main

import (
	"math"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/voiceprint"
)

type tally struct {
	clips, misnamed, unnamed, tooShort int
	orders, accepted                   int
	// acceptedAlone counts the strangers' clips that some reader's profile would accept with no
	// other profile to hold a margin against, as in a household of one.
	acceptedAlone int
}

// judge plays every trial to the household of all readers, and as a stranger's to the household
// that leaves its reader out. Each household may learn from all that it hears, strangers included.
func judge(profiles []voiceprint.Profile, trials []trial, thresholds voiceprint.Thresholds, learn bool) (t tally) {
	without := map[string][]voiceprint.Profile{"": slices.Clone(profiles)}
	for i, profile := range profiles {
		without[profile.ID] = slices.Delete(slices.Clone(profiles), i, i+1)
	}
	for _, each := range trials {
		if each.reader == "" {
			t.orders++
		} else {
			t.count(each.reader, voiceprint.Match(without[""], each.sample, thresholds))
		}
		strangers := without[each.reader]
		if voiceprint.Match(strangers, each.sample, thresholds).Known() {
			t.accepted++
		}
		if slices.ContainsFunc(strangers, func(p voiceprint.Profile) bool {
			return voiceprint.Match([]voiceprint.Profile{p}, each.sample, thresholds).Known()
		}) {
			t.acceptedAlone++
		}
		for _, household := range without {
			if refined, taught := voiceprint.Learn(household, each.sample, thresholds, time.Time{}); learn && taught {
				household[slices.IndexFunc(household, func(p voiceprint.Profile) bool { return p.ID == refined.ID })] = refined
			}
		}
	}
	return t
}

func (t *tally) count(reader string, result voiceprint.Result) {
	t.clips++
	switch {
	case result.Reason == voiceprint.TooShort || result.Reason == voiceprint.NoSpeech:
		t.tooShort++
		t.unnamed++
	case !result.Known():
		t.unnamed++
	case result.Profile != reader:
		t.misnamed++
	}
}

func (t tally) report(prefix string, measured map[string]float64) {
	measured["clips"], measured["orders"] = float64(t.clips), float64(t.orders)
	for name, count := range map[string]int{"misnamed": t.misnamed, "unnamed": t.unnamed} {
		measured[prefix+name+"_share"] = float64(count) / float64(t.clips)
		measured[prefix+name+"_share_upper95"] = upperBound(count, t.clips)
	}
	measured[prefix+"too_short_share"] = float64(t.tooShort) / float64(t.clips)
	measured[prefix+"strangers_accepted"] = float64(t.accepted)
	measured[prefix+"strangers_accepted_share_upper95"] = upperBound(t.accepted, t.clips+t.orders)
	measured[prefix+"strangers_accepted_alone"] = float64(t.acceptedAlone)
}

// upperBound is Clopper and Pearson's one-sided 95% bound: the share at which so few in so many
// independent trials would be seen one time in twenty.
func upperBound(count, trials int) float64 {
	low, high := 0.0, 1.0
	for range 40 {
		share := (low + high) / 2
		odds, logTerm := 0.0, float64(trials)*math.Log1p(-share)
		for k := range count + 1 {
			odds += math.Exp(logTerm)
			logTerm += math.Log(float64(trials-k) / float64(k+1) * share / (1 - share))
		}
		if odds > 0.05 {
			low = share
		} else {
			high = share
		}
	}
	return high
}
