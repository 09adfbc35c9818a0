package esphome

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"

	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

const (
	sampleBits = 16
	// blockSamples is a FLAC frame: 21 ms at 48 kHz.
	blockSamples = 1024
)

// format is what a device plays. Its firmware holds no other decoder, and may not resample.
type format struct {
	name           string
	rate, channels int
}

// announcing is the format that a player wants for speech, or nil if it names none.
func announcing(player *native.ListEntitiesMediaPlayerResponse) *native.MediaPlayerSupportedFormat {
	for _, supported := range player.GetSupportedFormats() {
		if supported.GetPurpose() == native.MediaPlayerFormatPurpose_MEDIA_PLAYER_FORMAT_PURPOSE_ANNOUNCEMENT {
			return supported
		}
	}
	return nil
}

func formatFor(wanted *native.MediaPlayerSupportedFormat) (format, error) {
	f := format{name: cmp.Or(wanted.GetFormat(), "flac"), rate: cmp.Or(int(wanted.GetSampleRate()), 48000), channels: cmp.Or(int(wanted.GetNumChannels()), 1)}
	bits := cmp.Or(8*int(wanted.GetSampleBytes()), sampleBits)
	if f.name != "flac" && f.name != "wav" || f.rate < audio.MinRate || f.rate > audio.MaxRate || f.channels > 2 || bits != sampleBits {
		return f, refusal("Unsupported", "it plays speech as %d-bit %.10q at %d Hz in %d channels; set its announcement_pipeline to 16-bit FLAC or WAV", bits, f.name, f.rate, f.channels)
	}
	return f, nil
}

// encoder writes a file whose length is not known at the start.
type encoder struct {
	format    format
	resampler audio.Resampler
	file      bytes.Buffer
	flac      *flac.Encoder
	// waiting is less than a block.
	waiting []int32
}

// add returns the whole file so far. What it has returned never changes.
func (e *encoder) add(pcm []byte, rate int, last bool) ([]byte, error) {
	if e.resampler.From == 0 {
		if len(pcm) == 0 {
			return nil, nil
		}
		e.resampler = audio.Resampler{From: rate, To: e.format.rate}
	}
	samples := audio.Samples(e.resampler.Convert(pcm, last))
	if e.format.name == "wav" {
		e.addWAV(samples)
		return e.file.Bytes(), nil
	}
	err := e.addFLAC(samples, last)
	return e.file.Bytes(), err
}

func (e *encoder) addWAV(samples []int16) {
	if e.file.Len() == 0 {
		const endless, headerBytes, formatBytes, integer = math.MaxInt32 &^ 0xFF, 36, 16, 1
		frameBytes := e.format.channels * sampleBits / 8
		for _, field := range []any{
			[]byte("RIFF"), uint32(endless + headerBytes), []byte("WAVEfmt "), uint32(formatBytes), uint16(integer), uint16(e.format.channels),
			uint32(e.format.rate), uint32(e.format.rate * frameBytes), uint16(frameBytes), uint16(sampleBits), []byte("data"), uint32(endless),
		} {
			_ = binary.Write(&e.file, binary.LittleEndian, field) // It fails only for a type of no fixed size.
		}
	}
	interleaved := make([]int16, len(samples)*e.format.channels)
	for i := range interleaved {
		interleaved[i] = samples[i/e.format.channels]
	}
	e.file.Write(audio.PCM(interleaved))
}

func (e *encoder) addFLAC(samples []int16, last bool) (err error) {
	if e.flac == nil {
		e.flac, err = flac.NewEncoder(&e.file, &meta.StreamInfo{
			BlockSizeMin: blockSamples, BlockSizeMax: blockSamples, SampleRate: uint32(e.format.rate), NChannels: uint8(e.format.channels), BitsPerSample: sampleBits,
		})
		if err != nil {
			return err
		}
		// Compression would save nothing that matters on a house's network.
		e.flac.EnablePredictionAnalysis(false)
	}
	for _, sample := range samples {
		e.waiting = append(e.waiting, int32(sample))
	}
	if short := len(e.waiting) % blockSamples; last && short > 0 {
		e.waiting = append(e.waiting, make([]int32, blockSamples-short)...)
	}
	header := frame.Header{HasFixedBlockSize: true, BlockSize: blockSamples, SampleRate: uint32(e.format.rate), Channels: frame.ChannelsMono, BitsPerSample: sampleBits}
	if e.format.channels == 2 {
		header.Channels = frame.ChannelsLR
	}
	for ; len(e.waiting) >= blockSamples && err == nil; e.waiting = e.waiting[blockSamples:] {
		channel := &frame.Subframe{SubHeader: frame.SubHeader{Pred: frame.PredVerbatim}, Samples: e.waiting[:blockSamples], NSamples: blockSamples}
		err = e.flac.WriteFrame(&frame.Frame{Header: header, Subframes: slices.Repeat([]*frame.Subframe{channel}, e.format.channels)})
	}
	return err
}
