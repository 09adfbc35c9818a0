package voiceprint

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"
	"time"
)

var (
	thresholds = Thresholds{Match: 0.8, Margin: 0.05}
	noon       = time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
)

// at is a voice on a circle, so that two are as alike as the cosine of the degrees between them.
func at(degrees float64) Sample {
	sin, cos := math.Sincos(degrees * math.Pi / 180)
	return Sample{Model: "a", Vector: []float32{float32(cos), float32(sin)}, Speech: 2 * time.Second, Source: "hall"}
}

func with(sample Sample, change func(*Sample)) Sample {
	change(&sample)
	return sample
}

func enrolled(t *testing.T, id string, degrees ...float64) Profile {
	t.Helper()
	profile := Profile{ID: id}
	for _, each := range degrees {
		var err error
		if profile, err = Enrol(profile, at(each), thresholds, noon); err != nil {
			t.Fatalf("enrol %s at %v: %v", id, each, err)
		}
	}
	return profile
}

func TestAMatchNeedsTheThresholdAndTheMargin(t *testing.T) {
	profiles := []Profile{enrolled(t, "robin", -10, 0, 10), enrolled(t, "sam", 60), {ID: "empty"}}
	for name, c := range map[string]struct {
		sample  Sample
		profile string
		reason  Reason
	}{
		"the first":          {sample: at(5), profile: "robin"},
		"the second":         {sample: at(70), profile: "sam"},
		"just like enough":   {sample: at(-36), profile: "robin"},
		"just too unlike":    {sample: at(-38), reason: Unlike},
		"opposite":           {sample: at(210), reason: Unlike},
		"between, one side":  {sample: at(28), reason: Ambiguous},
		"between, the other": {sample: at(32), reason: Ambiguous},
		"short":              {sample: with(at(0), func(s *Sample) { s.Speech = ShortestSpeech - 1 }), reason: TooShort},
		"silent":             {sample: with(at(0), func(s *Sample) { s.Vector = nil }), reason: NoSpeech},
		"not a number":       {sample: at(math.NaN()), reason: NoSpeech},
		"another model":      {sample: with(at(0), func(s *Sample) { s.Model = "b" }), reason: NoProfiles},
		"another length":     {sample: with(at(0), func(s *Sample) { s.Vector = []float32{1, 0, 0} }), reason: NoProfiles},
	} {
		for range 2 {
			slices.Reverse(profiles)
			if got := Match(profiles, c.sample, thresholds); got.Profile != c.profile || got.Reason != c.reason {
				t.Errorf("%s: got %+v, want %q, %q", name, got, c.profile, c.reason)
			}
		}
	}
}

func TestATieNamesNobodyEvenWithoutAMargin(t *testing.T) {
	if got := Match([]Profile{enrolled(t, "robin", 0), enrolled(t, "sam", 0)}, at(0), Thresholds{Match: 0.5}); got.Reason != Ambiguous {
		t.Errorf("got %+v, want %q", got, Ambiguous)
	}
}

func TestEnrolmentRefusesAnotherVoiceAndShortSpeech(t *testing.T) {
	robin := enrolled(t, "robin", 0)
	for want, sample := range map[Reason]Sample{Unlike: at(80), TooShort: with(at(0), func(s *Sample) { s.Speech /= 4 })} {
		if got, err := Enrol(robin, sample, thresholds, noon); !errors.Is(err, want) || !reflect.DeepEqual(got, robin) {
			t.Errorf("got %+v, %v, want the profile unchanged and %q", got, err, want)
		}
	}
}

func TestEnrolmentGrowsStricterAsTheProfileFills(t *testing.T) {
	_, early := Enrol(enrolled(t, "robin", 0), at(53), thresholds, noon)
	_, late := Enrol(enrolled(t, "robin", 0, 0, 0), at(53), thresholds, noon)
	if early != nil || !errors.Is(late, Unlike) {
		t.Errorf("got %v after one utterance and %v after three, want only the latter refused", early, late)
	}
}

func TestEnrollingWithANewModelStartsAfresh(t *testing.T) {
	got, err := Enrol(enrolled(t, "robin", 0, 5), with(at(170), func(s *Sample) { s.Model = "b" }), thresholds, noon)
	if err != nil || got.Enrolled("a") != 0 || got.Enrolled("b") != 1 {
		t.Errorf("got %+v, %v, want only the new model's template", got, err)
	}
}

func TestLearningHelpsOnlyThroughTheSameMicrophone(t *testing.T) {
	profiles := []Profile{enrolled(t, "robin", 0)}
	for range 3 {
		profiles[0], _ = Learn(profiles, at(25), thresholds, noon)
	}
	here, elsewhere := Match(profiles, at(42), thresholds), Match(profiles, with(at(42), func(s *Sample) { s.Source = "attic" }), thresholds)
	if here.Profile != "robin" || elsewhere.Reason != Unlike {
		t.Errorf("got %+v here and %+v elsewhere, want robin and nobody", here, elsewhere)
	}
}

func TestAMatchThatIsNotConfidentTeachesNothing(t *testing.T) {
	profiles := []Profile{enrolled(t, "robin", 0), enrolled(t, "sam", 60)}
	for name, sample := range map[string]Sample{
		"near the threshold": at(-34),
		"near a rival":       at(26),
		"brief":              with(at(0), func(s *Sample) { s.Speech = ShortestSpeech }),
	} {
		_, taught := Learn(profiles, sample, thresholds, noon)
		if known := Match(profiles, sample, thresholds).Known(); taught || !known {
			t.Errorf("%s: known %v and taught %v, want a match that teaches nothing", name, known, taught)
		}
	}
}

func TestSmallStepsNeverLeadAProfileToAnotherVoice(t *testing.T) {
	profiles, lessons := []Profile{enrolled(t, "robin", 0)}, 0
	for step := range 900 {
		if refined, taught := Learn(profiles, at(float64(step)/10), thresholds, noon); taught {
			profiles[0], lessons = refined, lessons+1
		}
	}
	if lessons == 0 || Match(profiles, at(55), thresholds).Known() || !Match(profiles, at(-30), thresholds).Known() {
		t.Errorf("after %d lessons got %+v, want it still about the enrolled voice", lessons, profiles[0])
	}
}

func TestTheLeastRecentMicrophonesAreForgottenAndTheEnrolmentIsKept(t *testing.T) {
	profiles := []Profile{enrolled(t, "robin", 0, 1, 2)}
	enrolment := slices.Clone(profiles[0].Templates)
	for i := range 2 * MostLearned {
		profiles[0], _ = Learn(profiles, with(at(5), func(s *Sample) { s.Source = fmt.Sprint(i) }), thresholds, noon.Add(time.Duration(i)))
	}
	got := profiles[0].Templates
	if len(got) != 3+MostLearned || !reflect.DeepEqual(got[:3], enrolment) || got[len(got)-1].Source != fmt.Sprint(MostLearned) {
		t.Errorf("got %+v, want the enrolment and the last %d microphones", got, MostLearned)
	}
}

func TestMergingKeepsEveryUtteranceWithinTheBoundAndChangesNeitherProfile(t *testing.T) {
	into, from := enrolled(t, "robin", 0, 2, 4, 6, 8), enrolled(t, "again", 22, 24, 26, 28, 30)
	before := fmt.Sprint(into, from)
	merged := Merge(into, from)
	score, _ := Score(merged, at(15))
	if merged.ID != "robin" || len(merged.Templates) != MostEnrolled || merged.Enrolled("a") != 10 || score < 0.99999 {
		t.Errorf("got %+v, which scores %v, want ten utterances about their mean", merged, score)
	}
	if after := fmt.Sprint(into, from); after != before {
		t.Errorf("the arguments became %s, and were %s", after, before)
	}
}
