package envelope

import (
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

const (
	// trackLength covers the longest utterance.
	trackLength = 35 * time.Second
	// driftAllowance lets the measured offset rise by 1 ms a second, to follow a satellite's slower clock.
	driftAllowance = 1000
)

// Track is what one microphone heard lately, on this host's clock. It is safe for concurrent use.
type Track struct {
	mu     sync.Mutex
	recent Envelope
	// epoch is the satellite's time zero. The frame with the least delay on the way gives the best estimate.
	epoch     time.Time
	lastAdded time.Time
}

// Add records a frame, and returns when it was captured by this host's clock.
func (t *Track) Add(pcm []byte, captured time.Duration, arrived time.Time) time.Time {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.epoch = t.epoch.Add(arrived.Sub(t.lastAdded) / driftAllowance)
	if estimate := arrived.Add(-captured - Step); t.lastAdded.IsZero() || estimate.Before(t.epoch) {
		t.epoch = estimate
	}
	t.lastAdded = arrived
	at := t.epoch.Add(captured)

	if gap := min(at.Sub(t.recent.End()), trackLength); gap >= 2*Step && len(t.recent.Levels) > 0 {
		// The satellite's gate was closed, so the room was as quiet as it gets.
		t.recent.Levels = append(t.recent.Levels, slices.Repeat([]float64{t.recent.Floor()}, int(gap/Step))...)
	}
	levels := append(t.recent.Levels, Levels(pcm, audio.Rate)...) //nolint:gocritic // It is stored below, trimmed.
	t.recent.Levels = levels[max(0, len(levels)-int(trackLength/Step)):]
	t.recent.Start = at.Add(-time.Duration(len(t.recent.Levels)-1) * Step)
	return at
}

// Between is the part of the track between two times. Levels are only ever appended, so it is safe to keep.
func (t *Track) Between(from, to time.Time) Envelope {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.recent.Between(from, to)
}

// Clarity is how far, in dB, what was heard between two times stands above the noise.
func (t *Track) Clarity(from, to time.Time) float64 {
	// Noise below quietDB harms no recogniser, and must not give the turn to a quieter room next door.
	const context, quietDB = 5 * time.Second, -45
	return t.Between(from, to).Peak() - max(quietDB, t.Between(from.Add(-context), to.Add(context)).Floor())
}
