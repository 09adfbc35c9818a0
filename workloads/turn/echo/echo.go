// Package echo tells Nova's own voice from a person's, in whichever room it is heard.
package echo

import (
	"slices"
	"strings"
	"sync"
	"time"

	"nova.home.arpa/nova/workloads/turn/envelope"
	"nova.home.arpa/nova/workloads/turn/words"
)

const (
	// maxLag is how late a loudspeaker may be, beyond what its satellite reports.
	maxLag = 4 * time.Second
	// ringing is how long a sound stays in the air, and on its way from a microphone.
	ringing = 300 * time.Millisecond
	// memory is how long after its end a sound is kept.
	memory = 25 * time.Second
	// Heard while a sound plays, this share of the same words, or this likeness of envelope, makes an echo.
	sameWords = 0.6
	sameSound = 0.8
)

// Memory holds what Nova said lately. The zero value is ready for use.
type Memory struct {
	mu     sync.Mutex
	sounds []*Sound
}

// Sound is one reply or announcement.
type Sound struct {
	memory      *Memory
	loudspeaker string
	sentences   [][]string
	envelope    envelope.Envelope
	// end is when it stops sounding, as far as is known.
	end time.Time
}

// Begin remembers a new sound.
func (m *Memory) Begin(loudspeaker string, now time.Time) *Sound {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.sounds = slices.DeleteFunc(m.sounds, func(s *Sound) bool { return now.Sub(s.end) > memory })
	sound := &Sound{memory: m, loudspeaker: loudspeaker, envelope: envelope.Envelope{Start: now}, end: now}
	m.sounds = append(m.sounds, sound)
	return sound
}

// Add appends words, and audio that is expected to end at a time. Either may be empty.
func (s *Sound) Add(text string, levels []float64, end time.Time) {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	s.sentences = append(s.sentences, words.Sentences(text)...)
	s.envelope.Levels, s.end = append(s.envelope.Levels, levels...), end
}

// Started moves the sound to when its satellite began to play it.
func (s *Sound) Started(now time.Time) {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	s.end = s.end.Add(now.Sub(s.envelope.Start))
	s.envelope.Start = now
}

// Ended says when the sound really stopped.
func (s *Sound) Ended(now time.Time) { s.Add("", nil, now) }

// Sounding lists the loudspeakers whose sound was in the air at a time.
func (m *Memory) Sounding(at time.Time) (loudspeakers []string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, s := range m.sounds {
		if !at.Before(s.envelope.Start) && at.Before(s.end.Add(ringing)) {
			loudspeakers = append(loudspeakers, s.loudspeaker)
		}
	}
	return slices.Compact(loudspeakers)
}

// Heard is speech that a microphone picked up.
type Heard struct {
	Text     string
	Envelope envelope.Envelope
	// Playing says that the satellite's own loudspeaker was sounding.
	Playing bool
}

// Echoes reports whether Nova itself said it.
func (m *Memory) Echoes(heard Heard) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	said := words.Texts(heard.Text)
	return len(said) > 0 && slices.ContainsFunc(m.sounds, func(s *Sound) bool {
		if heard.Envelope.Start.After(s.end.Add(maxLag)) || heard.Envelope.End().Before(s.envelope.Start) {
			return false
		}
		shared := float64(words.Shared(said, slices.Concat(s.sentences...)))
		alike := envelope.Likeness(heard.Envelope, s.envelope, -envelope.Step*5, maxLag) >= sameSound
		if heard.Playing || heard.Envelope.Start.Add(heard.Envelope.End().Sub(heard.Envelope.Start)/2).Before(s.end) {
			return shared >= sameWords*float64(len(said)) || alike && shared >= 2
		}
		// Afterwards, people borrow Nova's words: "the bedroom", "turn off the kitchen lights". Only
		// most of a sentence, word for word or in Nova's own rhythm, is a late echo.
		return slices.ContainsFunc(s.sentences, func(sentence []string) bool {
			whole := float64(words.Shared(said, sentence)) >= 0.8*float64(len(sentence))
			return whole && (int(shared) == len(said) || alike && shared >= 0.8*float64(len(said)))
		})
	})
}

// Unsaid returns the words of a text that no recent sound holds, and that so cannot be an echo.
func (m *Memory) Unsaid(text string, since time.Time) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	var said, unsaid []string
	for _, s := range m.sounds {
		if s.end.Add(maxLag).After(since) {
			said = append(said, slices.Concat(s.sentences...)...)
		}
	}
	for _, sentence := range words.Sentences(text) {
		if rest := slices.DeleteFunc(sentence, func(word string) bool { return words.Shared([]string{word}, said) > 0 }); len(rest) > 0 {
			unsaid = append(unsaid, strings.Join(rest, " "))
		}
	}
	return strings.Join(unsaid, ". ")
}
