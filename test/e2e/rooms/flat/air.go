package flat

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/test/e2e/rooms/reverb"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

const frame = audio.FrameBytes / 2

// path is how a sound reaches one microphone.
type path struct {
	to       *room
	response reverb.Response
}

func newPath(to *room, delay time.Duration, gainDB, directDB float64, random *rand.Rand) path {
	return path{to, reverb.New(delay, gainDB, directDB, random)}
}

func (p path) carry(sound []int16) { p.response.Add(p.to.coming[:], sound) }

// source is a sound with what is left of it to play.
type source struct {
	rest  []int16
	paths []path
}

// room has one satellite's microphone and loudspeaker.
type room struct {
	// coming is the next second of sound at the microphone.
	coming                  [audio.Rate]float64
	microphone, loudspeaker device
	echoes                  []path
	resampler               audio.Resampler
	// sounded is when the loudspeaker last made a sound.
	sounded time.Time
}

// air mixes every sound into every microphone, in real time.
type air struct {
	mu      sync.Mutex
	rooms   []*room
	sources []*source
	// now is the time of the next frame's first sample.
	now time.Time
}

// play starts a sound, and returns when its first sample is made.
func (a *air) play(pcm []byte, paths []path) time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.sources = append(a.sources, &source{audio.Samples(pcm), paths})
	return a.now
}

func (a *air) lastSound(r *room) time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	return r.sounded
}

func (a *air) run(ctx context.Context) {
	random := rand.New(rand.NewPCG(0, 0))
	for ctx.Err() == nil {
		time.Sleep(time.Until(a.step(random).Add(audio.FrameDuration)))
	}
}

// step makes one frame, and returns when the next begins.
func (a *air) step(random *rand.Rand) time.Time {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.now = a.now.Add(audio.FrameDuration)
	a.sources = slices.DeleteFunc(a.sources, func(s *source) bool {
		part := s.rest[:min(frame, len(s.rest))]
		for _, p := range s.paths {
			p.carry(part)
		}
		s.rest = s.rest[len(part):]
		return len(s.rest) == 0
	})
	for _, r := range a.rooms {
		if played, sounding := r.played(); sounding {
			r.sounded = a.now
			for _, p := range r.echoes {
				p.carry(played)
			}
		}
	}
	for _, r := range a.rooms {
		heard := reverb.Capture(r.coming[:frame], random)
		clear(r.coming[copy(r.coming[:], r.coming[frame:]):])
		r.microphone.exchange(heard)
	}
	return a.now
}

// played takes a frame from the loudspeaker, at the microphones' rate.
func (r *room) played() (samples []int16, sounding bool) {
	pcm := make([]byte, audio.FrameBytes*playback.Rate/audio.Rate)
	r.loudspeaker.exchange(pcm)
	if !slices.ContainsFunc(pcm, func(b byte) bool { return b != 0 }) {
		return nil, false
	}
	// The first frame comes out short, by what the resampler holds back.
	samples = audio.Samples(r.resampler.Convert(pcm, false))
	return append(make([]int16, frame-len(samples), frame), samples...), true
}

// device stands where a sound card would.
type device struct {
	mu   sync.Mutex
	user func(pcm []byte)
}

func (d *device) open(_ int, exchange func(pcm []byte)) (satellite.Stream, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.user = exchange
	return d, nil
}

func (d *device) exchange(pcm []byte) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.user != nil {
		d.user(pcm)
	}
}

func (d *device) Name() string    { return "simulated" }
func (d *device) Outranked() bool { return false }
func (d *device) Close()          { _, _ = d.open(0, nil) }
