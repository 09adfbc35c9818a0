// Package selftest plays a sound through the loudspeaker and judges what the microphone makes of it.
package selftest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/playback"
)

const (
	// The recording has the room alone, then the sound, then time for it to arrive.
	lull, length, wait = time.Second, time.Second, 1500 * time.Millisecond
	// patience allows for devices that must first wake.
	patience = 15 * time.Second

	// leastMarginDB is what the sound, which is as loud as a reply, must stand above the room.
	leastMarginDB = 10
	// mostClipped is the share of samples that may be at full scale.
	mostClipped = 0.01
)

// Result is a verdict. The figures are zero unless the sound was heard.
type Result struct {
	Microphone  string `json:"microphone"`
	Loudspeaker string `json:"loudspeaker"`
	Heard       bool   `json:"heard"`
	DelayMillis int    `json:"delayMs"`
	// LevelDB and NoiseDB are the sound and the room alone, against full scale.
	LevelDB int `json:"levelDb"`
	NoiseDB int `json:"noiseDb"`
	// Problem has the cause and the remedy. It is empty for a pass.
	Problem string `json:"problem"`
}

// hiss is the test sound: soft noise, which matches itself at one delay only.
func hiss() []int16 {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]int16, samplesIn(length))
	var level float64
	for i := range samples {
		level = 0.6*level + 2000*random.NormFloat64()
		samples[i] = int16(level * min(1, float64(min(i, len(samples)-i))/400))
	}
	return samples
}

func samplesIn(d time.Duration) int { return int(audio.Rate * d / time.Second) }

// recording is shared by the two devices' threads.
type recording struct {
	mu       sync.Mutex
	unplayed []byte
	heard    []int16
	// start is how much had been heard when the sound began.
	start int
}

func (r *recording) hear(pcm []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = append(r.heard, audio.Samples(pcm)...)
}

func (r *recording) play(out []byte) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if clear(out); len(r.heard) >= samplesIn(lull) {
		if r.start == 0 {
			r.start = len(r.heard)
		}
		r.unplayed = r.unplayed[copy(out, r.unplayed):]
	}
}

// progress names the device that is awaited, or else returns the room alone and what followed.
func (r *recording) progress() (awaited string, before, after []int16) {
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case len(r.heard) >= samplesIn(lull) && len(r.unplayed) > 0:
		return "loudspeaker", nil, nil
	case len(r.heard) < r.start+samplesIn(length+wait):
		return "microphone", nil, nil
	}
	return "", r.heard[:r.start], r.heard[r.start:]
}

// Run takes about four seconds.
func Run(ctx context.Context, microphone, loudspeaker satellite.Opener) (result Result) {
	sound := hiss()
	r := &recording{unplayed: audio.Resample(audio.PCM(sound), audio.Rate, playback.Rate)}
	in, err := microphone(audio.Rate, r.hear)
	if err != nil {
		return Result{Problem: err.Error()}
	}
	defer in.Close()
	defer func() { result.Microphone = in.Name() }()
	out, err := loudspeaker(playback.Rate, r.play)
	if err != nil {
		return Result{Problem: err.Error()}
	}
	defer out.Close()
	defer func() { result.Loudspeaker = out.Name() }()
	for deadline := time.Now().Add(patience); ; time.Sleep(audio.FrameDuration) {
		switch awaited, before, after := r.progress(); {
		case awaited == "":
			return judge(sound, before, after)
		case ctx.Err() != nil:
			return Result{Problem: "the test was interrupted"}
		case time.Now().After(deadline):
			return Result{Problem: fmt.Sprintf("the %s opened, but does not run: check its cable and the sound server", awaited)}
		}
	}
}

func judge(sound, before, after []int16) Result {
	if slices.Min(after) == slices.Max(after) {
		return Result{Problem: "the microphone gives pure silence: unmute it, on the device and in alsamixer or pavucontrol, or choose another with --input"}
	}
	// The sound is sought in both parts, so that the search's soft edge falls well before it.
	place, found := echo.Locate(sound, slices.Concat(before, after)).Best()
	if place -= len(before); !found || place < 0 {
		return Result{Problem: "the microphone did not hear the loudspeaker. If you heard no hiss, turn the loudspeaker up or choose another with --output. " +
			"If you did, move them closer or choose another microphone with --input; a speakerphone that cancels its own echo fails this test and still works"}
	}
	echoed := after[place : place+len(sound)]
	result := Result{Heard: true, DelayMillis: place * 1000 / audio.Rate, LevelDB: decibels(echoed), NoiseDB: decibels(before[len(before)/2:])}
	clipped := slices.DeleteFunc(slices.Clone(echoed), func(sample int16) bool { return math.Abs(float64(sample)) < 0.98*math.MaxInt16 })
	switch {
	case float64(len(clipped)) > mostClipped*float64(len(echoed)):
		result.Problem = "the loudspeaker overloads the microphone, so its echo cannot be cancelled: lower the microphone's gain or the volume, or move them apart"
	case result.LevelDB-result.NoiseDB < leastMarginDB:
		result.Problem = "the sound was barely above the room's noise: turn the loudspeaker up, and test again while the room is quiet"
	}
	return result
}

// decibels stops at the least that 16 bits can hold.
func decibels(samples []int16) int {
	return int(math.Round(max(-96, 10*math.Log10(echo.Power(samples)))))
}
