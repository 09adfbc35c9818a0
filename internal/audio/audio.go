// Package audio holds Nova's sound format, mono 16-bit little-endian samples, and converts to it.
package audio

import (
	"encoding/binary"
	"time"
)

const (
	// Rate is how many samples a second microphones send and recognisers take.
	Rate = 16000
	// FrameDuration is the sound in one frame from a satellite.
	FrameDuration = 20 * time.Millisecond
	// FrameBytes is the size of that frame.
	FrameBytes = 640

	// MinRate is the lowest sample rate that can be converted.
	MinRate = 4000
	// MaxRate is the highest.
	MaxRate = 384000

	sampleBytes = 2
	fullScale   = 1 << 15
)

// Samples unpacks PCM. A last odd byte is dropped.
func Samples(pcm []byte) []int16 {
	samples := make([]int16, len(pcm)/sampleBytes)
	for i := range samples {
		samples[i] = int16(binary.LittleEndian.Uint16(pcm[i*sampleBytes:]))
	}
	return samples
}

// PCM is the inverse of Samples.
func PCM(samples []int16) []byte {
	pcm := make([]byte, 0, len(samples)*sampleBytes)
	for _, sample := range samples {
		pcm = binary.LittleEndian.AppendUint16(pcm, uint16(sample))
	}
	return pcm
}

// Duration is how long PCM takes to play.
func Duration(pcm []byte, rate int) time.Duration {
	return time.Duration(len(pcm)/sampleBytes) * time.Second / time.Duration(rate)
}
