package main

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"nova.home.arpa/nova/hack/bench/corpus"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/envelope"
)

const (
	shortestPause, longestPause = 300 * time.Millisecond, 1200 * time.Millisecond
	// A word boundary is taken to be the quietest moment this near to where the letters put it.
	boundaryReach = 120 * time.Millisecond
	fadeSamples   = audio.Rate / 200
)

// withPause opens a pause at one of a command's word boundaries, if it has any.
func withPause(c corpus.Case, random *rand.Rand) (corpus.Case, bool) {
	words := strings.Fields(c.Text)
	if len(words) < 2 {
		return c, false
	}
	before := strings.Join(words[:1+random.IntN(len(words)-1)], " ")
	guess := c.Start() + (c.End()-c.Start())*time.Duration(len(before))/time.Duration(len(c.Text))
	from := max(c.Start()+boundaryReach, guess-boundaryReach)
	levels := envelope.Levels(c.PCM[corpus.Offset(from):corpus.Offset(from+2*boundaryReach)], audio.Rate)
	cut := corpus.Offset(from + time.Duration(slices.Index(levels, slices.Min(levels)))*envelope.Step + envelope.Step/2)

	head, tail := audio.Samples(c.PCM[:cut]), audio.Samples(c.PCM[cut:])
	for i := range fadeSamples {
		head[len(head)-1-i] = int16(int(head[len(head)-1-i]) * i / fadeSamples)
		tail[i] = int16(int(tail[i]) * i / fadeSamples)
	}
	length := (shortestPause + time.Duration(random.Int64N(int64(longestPause-shortestPause)))).Round(time.Millisecond)
	c.PCM = slices.Concat(audio.PCM(head), roomTone(c.PCM, length), audio.PCM(tail))
	c.EndMS += int(length.Milliseconds())
	return c, true
}

// roomTone is hiss as loud as a recording's quiet parts.
func roomTone(pcm []byte, length time.Duration) []byte {
	floor := envelope.Envelope{Levels: envelope.Levels(pcm, audio.Rate)}.Floor()
	random := rand.New(rand.NewPCG(0, 0))
	samples := make([]int16, corpus.Offset(length)/2)
	for i := range samples {
		samples[i] = int16(random.NormFloat64() * math.MaxInt16 * math.Pow(10, floor/20))
	}
	return audio.PCM(samples)
}
