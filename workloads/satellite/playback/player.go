// Package playback queues Nova's sounds for a loudspeaker, and says what became of each.
package playback

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

// Rate is the sample rate that Render writes.
const Rate = 48000

const (
	started   = satellitev1.PlaybackState_PLAYBACK_STATE_STARTED
	finished  = satellitev1.PlaybackState_PLAYBACK_STATE_FINISHED
	cancelled = satellitev1.PlaybackState_PLAYBACK_STATE_CANCELLED

	// A sound starts, or resumes after running dry, once this much of it is here or it has waited
	// this long.
	jitter        = 60 * time.Millisecond
	jitterSamples = int(Rate * jitter / time.Second)
	// deviceLatency is allowed for rendered samples to leave the loudspeaker, and roomDecay for
	// them to die away.
	deviceLatency = 60 * time.Millisecond
	roomDecay     = 150 * time.Millisecond
	// fadeSamples take the click out of a Stop.
	fadeSamples = Rate / 200
	// patience ends a sound whose next piece never comes, which would block those behind it.
	patience = 30 * time.Second

	partBytes  = 16 << 10
	maxQueued  = 5 * time.Minute
	maxSamples = int(Rate * maxQueued / time.Second)
	maxSounds  = 64
)

type sound struct {
	id        string
	volume    Percent
	resampler resampler
	samples   []int16
	// complete means that no more will be added, and cut that some was refused.
	complete, cut    bool
	started, flowing bool
	// waiting is when the sound last played, or gained samples after having none.
	waiting time.Time
}

func (s *sound) playable(now time.Time) bool {
	return s.complete || s.flowing || len(s.samples) >= jitterSamples || len(s.samples) > 0 && now.Sub(s.waiting) >= jitter
}

// leaving is a sound whose last samples are still in the device.
type leaving struct {
	*sound
	gone time.Time
}

// Player plays sounds one after another, in the order in which they began to arrive. Each is
// acknowledged as finished or cancelled exactly once.
type Player struct {
	acknowledge func(id string, state satellitev1.PlaybackState)
	volume      Volume

	mu        sync.Mutex
	attached  bool
	queue     []*sound
	leaving   []leaving
	fade      []int16
	overlay   []int16
	lastSound time.Time
	// dropped are the latest cancelled sounds, whose pieces may still be on their way.
	dropped []string
}

// New makes a player without a loudspeaker. acknowledge must neither block nor call the player.
func New(volume Volume, acknowledge func(id string, state satellitev1.PlaybackState)) *Player {
	return &Player{volume: volume, acknowledge: acknowledge}
}

// Attach says whether a loudspeaker is calling Render. Without one, every sound is cancelled.
func (p *Player) Attach(attached bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.attached = attached
	if !attached {
		p.cancelAll()
		p.fade, p.overlay = nil, nil
	}
}

// Reset cancels every sound and forgets their ids.
func (p *Player) Reset() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cancelAll()
	p.dropped = nil
}

// Stop cancels what is left of a sound, if anything is.
func (p *Player) Stop(id string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if s := p.find(id); s != nil {
		p.cancel(s)
	}
}

// Add queues a piece, and is for the goroutine that calls Stop. An error says why the piece's sound
// will not be heard in full.
func (p *Player) Add(piece *satellitev1.Play, now time.Time) error {
	s, err := p.admit(piece.GetId(), p.volume.at(now, piece.GetAnnouncement() != ""), now)
	if s == nil {
		return err
	}
	// A whole sentence is converted in parts, so that its start plays while the rest is worked on.
	for pcm := piece.GetPcm(); ; {
		part := pcm[:min(len(pcm), partBytes)]
		pcm = pcm[len(part):]
		more, err := p.extend(s, part, int(piece.GetSampleRate()), piece.GetLast() && len(pcm) == 0, now)
		if !more || len(pcm) == 0 {
			return err
		}
	}
}

// extend returns whether the sound takes more. It resamples unlocked, so as not to starve the loudspeaker.
func (p *Player) extend(s *sound, pcm []byte, rate int, last bool, now time.Time) (more bool, err error) {
	samples, err := s.resampler.convert(pcm, rate, last)
	samples = s.volume.scale(samples)
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case !slices.Contains(p.queue, s):
		return false, nil
	case err != nil:
		p.cancel(s)
		return false, fmt.Errorf("play %q: %w", s.id, err)
	case p.queued()+len(samples) > maxSamples:
		s.complete, s.cut = true, true
		return false, fmt.Errorf("play %q: dropped its end, as %s of sound is waiting already", s.id, maxQueued)
	case len(s.samples) == 0:
		s.waiting = now
	}
	s.samples, s.complete = append(s.samples, samples...), last
	return true, nil
}

// admit returns the sound of that id, or nil if it takes no more pieces.
func (p *Player) admit(id string, volume Percent, now time.Time) (*sound, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	s := p.find(id)
	switch {
	case slices.Contains(p.dropped, id) || s != nil && s.complete:
		return nil, nil
	case s != nil:
		return s, nil
	}
	s = &sound{id: id, volume: volume, waiting: now}
	switch {
	case !p.attached:
		p.cancel(s)
		return nil, fmt.Errorf("play %q: no loudspeaker is open", id)
	case len(p.queue) == maxSounds:
		p.cancel(s)
		return nil, fmt.Errorf("play %q: %d sounds are waiting already", id, maxSounds)
	}
	p.queue = append(p.queue, s)
	return s, nil
}

// Render fills out with the next mono 16-bit samples, or with silence.
func (p *Player) Render(out []byte, now time.Time) {
	p.mu.Lock()
	defer p.mu.Unlock()
	clear(out)
	defer p.mix(out)
	room := len(out)
	out, p.fade = put(out, p.fade)
	for len(out) > 0 && len(p.queue) > 0 {
		s := p.queue[0]
		if !s.playable(now) {
			if now.Sub(s.waiting) >= patience {
				p.cancel(s)
			}
			break
		}
		if !s.started {
			s.started = true
			p.acknowledge(s.id, started)
		}
		out, s.samples = put(out, s.samples)
		s.waiting, s.flowing = now, len(s.samples) > 0
		if s.complete && !s.flowing {
			p.queue = slices.Delete(p.queue, 0, 1)
			p.leaving = append(p.leaving, leaving{s, now.Add(deviceLatency)})
		}
	}
	if len(out) < room {
		p.lastSound = now
	}
	for len(p.leaving) > 0 && !now.Before(p.leaving[0].gone) {
		p.finish(p.leaving[0].sound)
		p.leaving = slices.Delete(p.leaving, 0, 1)
	}
}

// Overlay plays the satellite's own samples at once, on top of Nova's sounds, so that no reply waits
// for a chime. They replace any earlier ones, and are neither acknowledged nor counted as sounding.
func (p *Player) Overlay(samples []int16, now time.Time) {
	samples = p.volume.at(now, false).scale(slices.Clone(samples))
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.attached {
		p.overlay = samples
	}
}

func (p *Player) mix(out []byte) {
	n := min(len(out)/2, len(p.overlay))
	for i, under := range audio.Samples(out[:2*n]) {
		p.overlay[i] = int16(min(max(int(under)+int(p.overlay[i]), math.MinInt16), math.MaxInt16))
	}
	_, p.overlay = put(out, p.overlay)
}

// Sounding reports whether a microphone could be hearing one of Nova's sounds.
func (p *Player) Sounding(now time.Time) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return now.Sub(p.lastSound) < deviceLatency+roomDecay
}

func (p *Player) finish(s *sound) {
	if s.cut {
		p.cancel(s)
	} else {
		p.acknowledge(s.id, finished)
	}
}

func (p *Player) cancel(s *sound) {
	if s.flowing {
		p.fade = slices.Clone(s.samples[:min(fadeSamples, len(s.samples))])
		for i, sample := range p.fade {
			p.fade[i] = int16(int(sample) * (len(p.fade) - 1 - i) / len(p.fade))
		}
	}
	p.queue = slices.DeleteFunc(p.queue, func(other *sound) bool { return other == s })
	p.dropped = append(p.dropped[max(0, len(p.dropped)-2*maxSounds):], s.id)
	p.acknowledge(s.id, cancelled)
}

func (p *Player) cancelAll() {
	for _, s := range p.leaving {
		p.finish(s.sound)
	}
	p.leaving = nil
	for len(p.queue) > 0 {
		p.cancel(p.queue[0])
	}
}

func (p *Player) find(id string) *sound {
	if i := slices.IndexFunc(p.queue, func(s *sound) bool { return s.id == id }); i >= 0 {
		return p.queue[i]
	}
	return nil
}

func (p *Player) queued() (samples int) {
	for _, s := range p.queue {
		samples += len(s.samples)
	}
	return samples
}

// put moves as many samples as fit into out, and returns what is left of both.
func put(out []byte, samples []int16) ([]byte, []int16) {
	n := min(len(out)/2, len(samples))
	for i, sample := range samples[:n] {
		binary.LittleEndian.PutUint16(out[2*i:], uint16(sample))
	}
	return out[2*n:], samples[n:]
}
