package voiceprint

import (
	"math"
	"slices"
	"time"
)

const (
	// shortestLesson is the least speech that Learn takes.
	shortestLesson = 1500 * time.Millisecond
	// memory is how many samples a learned template is worth at most, so that it follows a change
	// of furniture.
	memory = 20
)

// Enrol adds an utterance that was given on purpose, to a new profile or an old one. It fails with
// NoSpeech, TooShort, or Unlike for a voice other than the one that the profile has. Enrolling with
// a new model drops the templates of the old one.
//
// It does not ask whether the voice is someone else's: Match the sample against the others first.
func Enrol(profile Profile, sample Sample, thresholds Thresholds, now time.Time) (Profile, error) {
	if fault := sample.fault(); fault != "" {
		return profile, fault
	}
	// A new room is a reason to enrol again, and a first utterance or two describe a voice loosely.
	const slackForEachMissing = 0.1
	missing := max(EnrolmentSamples-profile.Enrolled(sample.Model), 0)
	least := (thresholds.Match - 2*thresholds.Margin) * (1 - slackForEachMissing*float64(missing))
	if score, usable := Score(profile, sample); usable && score < least {
		return profile, Unlike
	}
	kept := slices.DeleteFunc(slices.Clone(profile.Templates), func(t Template) bool { return !t.fits(sample) })
	profile.Templates = bound(append(kept, sample.template(true, now)))
	return profile, nil
}

// Learn returns the speaker's profile, refined by the sample, or false if it teaches nothing.
//
// It takes only a long utterance that clears the threshold by a margin and leads by two. It judges
// that against the enrolled voice alone, so no chain of small steps leads a profile to another voice.
func Learn(profiles []Profile, sample Sample, thresholds Thresholds, now time.Time) (Profile, bool) {
	result := Match(profiles, sample, Thresholds{Match: thresholds.Match, Margin: 2 * thresholds.Margin})
	if !result.Known() || sample.Speech < shortestLesson {
		return Profile{}, false
	}
	profile := profiles[slices.IndexFunc(profiles, func(p Profile) bool { return p.ID == result.Profile })]
	voice := enrolledVoice(profile, sample)
	if voice == nil || cosine(voice, sample.Vector) < thresholds.Match+thresholds.Margin {
		return Profile{}, false
	}
	profile.Templates = bound(append(slices.Clone(profile.Templates), sample.template(false, now)))
	return profile, true
}

// Merge returns into with the templates of from as well. The caller vouches that they are one voice.
func Merge(into, from Profile) Profile {
	into.Templates = bound(slices.Concat(into.Templates, from.Templates))
	return into
}

// bound brings templates within their limits. It may change the slice, but no vector.
func bound(templates []Template) (kept []Template) {
	for len(templates) > 0 {
		first := templates[0]
		var group, rest []Template
		for _, t := range templates {
			if t.Model == first.Model && len(t.Vector) == len(first.Vector) && t.Enrolled == first.Enrolled {
				group = append(group, t)
			} else {
				rest = append(rest, t)
			}
		}
		if templates = rest; first.Enrolled {
			kept = append(kept, boundEnrolled(group)...)
		} else {
			kept = append(kept, boundLearned(group)...)
		}
	}
	return kept
}

// boundEnrolled joins the likest two until few enough are left, which keeps their mean.
func boundEnrolled(templates []Template) []Template {
	for len(templates) > MostEnrolled {
		a, b, likest := 0, 1, math.Inf(-1)
		for i := range templates {
			for j := i + 1; j < len(templates); j++ {
				if likeness := cosine(templates[i].Vector, templates[j].Vector); likeness > likest {
					a, b, likest = i, j, likeness
				}
			}
		}
		templates[a] = join(templates[a], templates[b])
		templates = slices.Delete(templates, b, b+1)
	}
	return templates
}

// boundLearned keeps one template for each microphone, of those most recently heard through.
func boundLearned(templates []Template) (kept []Template) {
	for _, template := range templates {
		if i := slices.IndexFunc(kept, func(t Template) bool { return t.Source == template.Source }); i >= 0 {
			kept[i] = join(kept[i], template)
			kept[i].Samples = min(kept[i].Samples, memory)
		} else {
			kept = append(kept, template)
		}
	}
	slices.SortStableFunc(kept, func(a, b Template) int { return b.Updated.Compare(a.Updated) })
	return kept[:min(len(kept), MostLearned)]
}

// join returns a with the samples of b, which may be the zero Template, as well.
func join(a, b Template) Template {
	if b.Vector == nil {
		return a
	}
	ofA, ofB := float64(max(a.Samples, 1)), float64(max(b.Samples, 1))
	a.Vector, a.Samples = blend(a.Vector, ofA/(ofA+ofB), b.Vector, ofB/(ofA+ofB)), int(ofA+ofB)
	if b.Updated.After(a.Updated) {
		a.Updated = b.Updated
	}
	return a
}
