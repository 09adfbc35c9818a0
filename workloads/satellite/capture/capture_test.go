package capture_test

import (
	"bytes"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite/capture"
)

// signal gives the sample at a time in seconds.
type signal func(at float64) float64

func silence(float64) float64 { return 0 }

func tone(hertz, peak float64) signal {
	return func(at float64) float64 { return peak * math.Sin(2*math.Pi*hertz*at) }
}

// noise is white for a pole of 0, and a rumble for one near 1.
func noise(level, pole float64) signal {
	random, last := rand.New(rand.NewPCG(1, 2)), 0.0
	return func(float64) float64 {
		last = pole*last + random.NormFloat64()*math.Sqrt(1-pole*pole)
		return level * last
	}
}

// pulsed sounds for the first part of each period.
func pulsed(s signal, on, period float64) signal {
	return func(at float64) float64 {
		if math.Mod(at, period) < on {
			return s(at)
		}
		return 0
	}
}

func mix(a, b signal) signal { return func(at float64) float64 { return a(at) + b(at) } }

type room struct {
	stream *capture.Stream
	now    time.Time
	heard  []byte
}

func newRoom() *room {
	epoch := time.Unix(0, 0)
	return &room{stream: capture.New(epoch), now: epoch}
}

// hear delivers a signal in periods of that many samples, and returns what was sent.
func (r *room) hear(s signal, length time.Duration, period int) (sent []*satellitev1.Frame) {
	for end := r.now.Add(length); r.now.Before(end); {
		samples := make([]int16, period)
		for i := range samples {
			samples[i] = int16(s(float64(len(r.heard)/2+i) / audio.Rate))
		}
		pcm := audio.PCM(samples)
		r.heard, r.now = append(r.heard, pcm...), r.now.Add(audio.Duration(pcm, audio.Rate))
		sent = append(sent, r.stream.Write(pcm, r.now, false)...)
		clear(pcm)
	}
	return sent
}

const framePeriod = audio.FrameBytes / 2

func TestActivityIsSentWithItsPreRollAndTail(t *testing.T) {
	for _, period := range []int{100, framePeriod, 1600} {
		r := newRoom()
		sent := slices.Concat(
			r.hear(silence, 2*time.Second, period),
			r.hear(tone(500, 200), time.Second, period),
			r.hear(silence, 2*time.Second, period),
		)
		// The tone is frames 101 to 150.
		if len(sent) != 20+50+40 {
			t.Fatalf("period %d: sent %d frames, want 110", period, len(sent))
		}
		for i, frame := range sent {
			index := 80 + i
			if frame.GetSequence() != uint64(index+1) || frame.GetCapturedMicros() != int64(index)*20_000 {
				t.Fatalf("period %d: got frame %d at %d µs, want %d at %d", period, frame.GetSequence(), frame.GetCapturedMicros(), index+1, index*20_000)
			}
			if !bytes.Equal(frame.GetPcm(), r.heard[index*audio.FrameBytes:][:audio.FrameBytes]) {
				t.Fatalf("period %d: frame %d is not what the microphone heard", period, frame.GetSequence())
			}
		}
	}
}

func TestSteadyNoiseClosesTheGateAndSpeechOverItOpensIt(t *testing.T) {
	for name, background := range map[string]signal{
		"hiss":   noise(1000, 0),
		"rumble": noise(3000, 0.99),
		"hum":    mix(tone(50, 6000), noise(20, 0)),
		"offset": func(float64) float64 { return 4000 },
		"clock":  mix(pulsed(noise(8000, 0), 0.015, 0.5), noise(30, 0)),
	} {
		r := newRoom()
		r.hear(background, 6*time.Second, framePeriod)
		if sent := r.hear(background, time.Minute, framePeriod); len(sent) > 0 {
			t.Errorf("%s: sent %d frames of noise, want none", name, len(sent))
		}
		talk := mix(background, pulsed(tone(700, 6000), 0.3, 0.4))
		if sent := r.hear(talk, 20*time.Second, framePeriod); len(sent) < 1000 {
			t.Errorf("%s: sent %d frames, want all 1000 of a long talk", name, len(sent))
		}
	}
}

func TestAnOutageIsAGapInTheSequence(t *testing.T) {
	r := newRoom()
	before := r.hear(tone(500, 3000), time.Second, framePeriod)
	r.now = r.now.Add(3 * time.Second)
	r.stream.Restart()
	after := r.hear(tone(500, 3000), time.Second, framePeriod)
	if last, first := before[len(before)-1], after[0]; last.GetSequence() != 50 || first.GetSequence() != 201 || first.GetCapturedMicros() != 4e6 {
		t.Errorf("got frame %d, then %d at %d µs; want 50, then 201 at 4 s", last.GetSequence(), first.GetSequence(), first.GetCapturedMicros())
	}
}

func TestALateBurstKeepsItsOrderAndLeavesNoGap(t *testing.T) {
	r := newRoom()
	sent := r.hear(tone(500, 3000), time.Second, framePeriod)
	r.now = r.now.Add(500 * time.Millisecond)
	for range 25 {
		sent = append(sent, r.stream.Write(r.heard[:audio.FrameBytes], r.now, true)...)
	}
	for i := 1; i < 75; i++ {
		if sent[i].GetSequence() != uint64(i+1) || sent[i].GetCapturedMicros() <= sent[i-1].GetCapturedMicros() || sent[i].GetPlaying() != (i >= 50) {
			t.Fatalf("frame %d: got sequence %d at %d µs after %d µs, playing %t",
				i+1, sent[i].GetSequence(), sent[i].GetCapturedMicros(), sent[i-1].GetCapturedMicros(), sent[i].GetPlaying())
		}
	}
}
