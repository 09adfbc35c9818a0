package room

import (
	"context"
	"maps"
	"math"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	// A ring repeats every ringGap, which leaves a quiet moment in which to say "stop", for maxRinging.
	ringGap    = 3 * time.Second
	maxRinging = 5 * time.Minute
	// A ring says its words again every ringsPerSaying times.
	ringsPerSaying = 4
	retryAnnounce  = time.Second
	// An alarm says its words each time, and leaves only time enough for "stop".
	alarmGap = 2 * time.Second
)

// ring is an announcement that sounds until it is dismissed.
type ring struct {
	zone    string
	alarm   bool
	dismiss context.CancelFunc
	// sounded is when it first did. Until then nobody can have meant to stop it.
	sounded atomic.Pointer[time.Time]
}

// Announce plays an announcement in its zone, waiting for a loudspeaker if there is none. It
// reports whether that is done with: heard, dismissed or out of date.
func (h *Hub) Announce(ctx context.Context, announcement *announcementv1.Announcement) bool {
	playing, dismiss := context.WithCancel(ctx)
	defer dismiss()
	r := &ring{zone: announcement.GetZone(), alarm: announcement.GetAlarm(), dismiss: dismiss}
	if announcement.GetRings() {
		defer h.startRinging(r)()
	}
	gap, perSaying := ringGap, ringsPerSaying
	if announcement.GetAlarm() {
		gap, perSaying = alarmGap, 1
	}
	var first time.Time
	for played := 0; ; {
		pause := retryAnnounce
		if h.playOnce(playing, announcement, r, played%perSaying == 0) {
			if played, pause = played+1, gap; first.IsZero() {
				first = time.Now()
			}
		}
		expired := announcement.GetExpiresAt() != nil && time.Now().After(announcement.GetExpiresAt().AsTime())
		if played == 0 && expired || played > 0 && (!announcement.GetRings() || time.Since(first) >= maxRinging) {
			return true
		}
		select {
		case <-playing.Done():
			return ctx.Err() == nil
		case <-time.After(pause):
		}
	}
}

// playOnce reports whether any satellite played it.
func (h *Hub) playOnce(ctx context.Context, announcement *announcementv1.Announcement, r *ring, withWords bool) bool {
	var heard atomic.Bool
	var playing sync.WaitGroup
	for _, s := range h.audience(announcement.GetZone()) {
		playing.Go(func() {
			sound := s.speaker.newSound(s.ctx)
			defer context.AfterFunc(ctx, sound.cancel)()
			sound.announcement = announcement.GetText()
			signal := chime
			if announcement.GetAlarm() {
				signal = siren()
				s.speaker.makeWay()
				sound.alarm = true
			}
			err := sound.play("", signal, audio.Rate)
			if err == nil && r.sounded.CompareAndSwap(nil, new(time.Now())) {
				h.stir()
			}
			sound.close()
			finished := sound.wait()
			if err == nil && finished && withWords {
				// A sound has one sample rate, and the voice's is not the chime's. Without a voice, the chime must do.
				sound = s.speaker.newSound(s.ctx)
				defer context.AfterFunc(ctx, sound.cancel)()
				sound.alarm = announcement.GetAlarm()
				_ = sound.say(sound.ctx, announcement.GetText())
				sound.close()
				sound.wait()
			}
			if finished {
				heard.Store(true)
			}
		})
	}
	playing.Wait()
	return heard.Load()
}

// audience is the satellites in a zone. When it has none, it is all of them: a timer must be heard somewhere.
func (h *Hub) audience(zone string) []*session {
	all := slices.DeleteFunc(h.connected(), func(s *session) bool { return s.peer.Passing })
	view := h.House.Now()
	within := slices.DeleteFunc(slices.Clone(all), func(s *session) bool { return view == nil || !view.Within(s.zone(), zone) })
	if len(within) == 0 {
		return all
	}
	return within
}

func (h *Hub) startRinging(r *ring) (stop func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.ringing == nil {
		h.ringing = map[*ring]bool{}
	}
	h.ringing[r] = true
	return func() {
		defer h.stir()
		h.mu.Lock()
		defer h.mu.Unlock()
		delete(h.ringing, r)
	}
}

// ringsFor lists the rings that a satellite had sounded by a time, or with nil those of any satellite.
func (h *Hub) ringsFor(s *session, by time.Time) []*ring {
	h.mu.Lock()
	all := slices.Collect(maps.Keys(h.ringing))
	h.mu.Unlock()
	return slices.DeleteFunc(all, func(r *ring) bool {
		sounded := r.sounded.Load()
		return sounded == nil || sounded.After(by) || s != nil && !slices.Contains(h.audience(r.zone), s)
	})
}

func (h *Hub) rings(s *session) bool { return len(h.ringsFor(s, time.Now())) > 0 }

func (h *Hub) dismiss(s *session, by time.Time, alarmsToo bool) bool {
	rings := slices.DeleteFunc(h.ringsFor(s, by), func(r *ring) bool { return r.alarm && !alarmsToo })
	for _, r := range rings {
		r.dismiss()
	}
	return len(rings) > 0
}

// DismissAll ends every ring that has sounded, and reports whether there was one.
func (h *Hub) DismissAll() bool { return h.dismiss(nil, time.Now(), true) }

// hushOthers ends the rings and sounds of other rooms, and reports whether there were any. It leaves
// them alone if this room has its own.
func (h *Hub) hushOthers(s *session) bool {
	if s.utterance.hushed || s.speaker.playing() != nil || h.rings(s) {
		return false
	}
	hushed := h.DismissAll()
	for _, other := range h.connected() {
		hushed = other.speaker.stop() || hushed
	}
	return hushed
}

// chime is two struck notes, a fifth apart.
var chime = func() []byte {
	const length, second, decay, peak = 0.7, 0.18, 7, 9000
	note := func(t, hertz float64) float64 {
		if t < 0 {
			return 0
		}
		return math.Sin(2*math.Pi*hertz*t) * math.Exp(-decay*t) * min(1, t*200)
	}
	samples := make([]int16, int(length*audio.Rate))
	for i := range samples {
		t := float64(i) / audio.Rate
		samples[i] = int16(peak * (note(t, 660) + note(t-second, 990)))
	}
	return audio.PCM(samples)
}()

// siren is three half-second pulses, the pattern that means "get out", of the 520 Hz square wave that best wakes sleepers.
var siren = sync.OnceValue(func() []byte {
	const pulses, hertz, peak = 3, 520, 22000
	samples := make([]int16, pulses*audio.Rate)
	for i := range samples {
		within := float64(i%audio.Rate) / audio.Rate
		var wave float64
		for harmonic := 1.0; harmonic <= 7; harmonic += 2 {
			wave += math.Sin(2*math.Pi*hertz*harmonic*within) / harmonic
		}
		samples[i] = int16(peak * wave * max(0, min(1, within*200, (0.5-within)*200)))
	}
	return audio.PCM(samples)
})
