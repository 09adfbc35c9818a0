// Package voiceprint decides whose voice an utterance is, from the vectors of a speaker engine.
// It does no I/O, and never changes its arguments. A match is evidence, not proof: a recording of
// someone matches as they do.
package voiceprint

import (
	"math"
	"time"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
)

const (
	// ShortestSpeech is the least speech that is matched or enrolled.
	ShortestSpeech = time.Second
	// EnrolmentSamples is how many utterances make a good profile. One with fewer matches less often.
	EnrolmentSamples = 3
	// MostEnrolled bounds a profile's enrolled templates, for one model.
	MostEnrolled = 6
	// MostLearned bounds those that it learns later.
	MostLearned = 6
)

// Sample is one utterance, as an engine embedded it.
type Sample struct {
	Model  string
	Vector []float32
	Speech time.Duration
	// Source names the microphone that heard it, such as a satellite.
	Source string
}

// Thresholds say how sure a match must be. Both are cosines.
type Thresholds struct {
	// Match is the least score that names someone.
	Match float64
	// Margin is the least lead over the next profile.
	Margin float64
}

// Read returns the sample in an engine's answer, and the thresholds that its model recommends.
func Read(answer *enginev1.EmbedResponse, source string) (Sample, Thresholds) {
	speech := time.Duration(answer.GetSpeechMs()) * time.Millisecond
	return Sample{Model: answer.GetModel(), Vector: answer.GetVector(), Speech: speech, Source: source},
		Thresholds{Match: float64(answer.GetThreshold()), Margin: float64(answer.GetMargin())}
}

// Template is how one voice sounds through one microphone.
type Template struct {
	Model  string `json:"model"`
	Source string `json:"source,omitempty"`
	// Vector is the mean of its samples' vectors.
	Vector  []float32 `json:"vector"`
	Samples int       `json:"samples"`
	// Enrolled marks speech that was given on purpose. Learn never changes or drops such a template.
	Enrolled bool      `json:"enrolled,omitempty"`
	Updated  time.Time `json:"updated"`
}

// Profile is one voice. Give each person one: two profiles of a voice deny each other the margin.
type Profile struct {
	ID        string     `json:"id"`
	Templates []Template `json:"templates"`
}

// Enrolled counts the profile's enrolled utterances that a model can use.
func (p Profile) Enrolled(model string) (count int) {
	for _, template := range p.Templates {
		if template.Enrolled && template.Model == model {
			count += template.Samples
		}
	}
	return count
}

// fault says why a sample cannot be used, if it cannot.
func (s Sample) fault() Reason {
	switch length := math.Sqrt(dot(s.Vector, s.Vector)); {
	case length == 0 || math.IsNaN(length) || math.IsInf(length, 0):
		return NoSpeech
	case s.Speech < ShortestSpeech:
		return TooShort
	}
	return ""
}

func (s Sample) template(enrolled bool, now time.Time) Template {
	return Template{Model: s.Model, Source: s.Source, Vector: unit(s.Vector), Samples: 1, Enrolled: enrolled, Updated: now}
}

func (t Template) fits(sample Sample) bool {
	return t.Model == sample.Model && len(t.Vector) == len(sample.Vector)
}
