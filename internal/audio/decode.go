package audio

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/mewkiz/flac"
)

// MaxDuration is the longest recording that Decode reads.
const MaxDuration = 10 * time.Minute

var (
	// ErrFormat means that the input is not sound in a form that Decode reads.
	ErrFormat = errors.New("not a WAV or FLAC recording; convert it with `ffmpeg -i FILE out.wav`")
	// ErrEmpty means that the input has no samples.
	ErrEmpty = errors.New("the recording holds no sound; record it again")
	// ErrTooLong means that the input lasts longer than its limit.
	ErrTooLong = errors.New("the recording is too long")
)

// recording is mono sound, with levels between -1 and 1.
type recording struct {
	rate   int
	levels []float64
}

func (r recording) tooLong(limit time.Duration) bool {
	return len(r.levels) > min(r.rate, MaxRate)*int(limit/time.Second)
}

// Decode reads a WAV or FLAC file of any rate, depth and number of channels, as mono PCM at Rate.
func Decode(r io.Reader) ([]byte, error) { return DecodeAt(r, Rate) }

// DecodeAt is Decode for another rate.
func DecodeAt(r io.Reader, rate int) ([]byte, error) { return DecodeWithin(r, rate, MaxDuration) }

// DecodeWithin is DecodeAt for another limit, in whole seconds. It reads no further than that.
func DecodeWithin(r io.Reader, rate int, limit time.Duration) ([]byte, error) {
	buffered := bufio.NewReader(r)
	magic, err := buffered.Peek(4)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("read the recording: %w", err)
	}
	var sound recording
	switch string(magic) {
	case "":
		err = ErrEmpty
	case "RIFF":
		sound, err = readWAV(buffered, limit)
	default:
		sound, err = readFLAC(buffered, limit)
	}
	if errors.Is(err, ErrTooLong) {
		return nil, fmt.Errorf("%w; cut it to %.0f seconds at most", err, limit.Seconds())
	}
	if err != nil {
		return nil, err
	}
	if len(sound.levels) == 0 {
		return nil, ErrEmpty
	}
	return convert(sound.levels, sound.rate, rate)
}

func readFLAC(r io.Reader, limit time.Duration) (recording, error) {
	stream, err := flac.New(r)
	if err != nil {
		return recording{}, ErrFormat
	}
	sound := recording{rate: int(stream.Info.SampleRate)}
	for !sound.tooLong(limit) {
		frame, err := stream.ParseNext()
		if errors.Is(err, io.EOF) {
			return sound, nil
		}
		if err != nil {
			return recording{}, fmt.Errorf("the FLAC file is damaged or cut short; save it again: %w", err)
		}
		scale := float64(len(frame.Subframes)) * float64(int64(1)<<stream.Info.BitsPerSample) / 2
		mixed := make([]float64, frame.BlockSize)
		for _, channel := range frame.Subframes {
			for i, sample := range channel.Samples[:min(len(mixed), len(channel.Samples))] {
				mixed[i] += float64(sample) / scale
			}
		}
		sound.levels = append(sound.levels, mixed...)
	}
	return recording{}, ErrTooLong
}
