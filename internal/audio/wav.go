package audio

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/go-audio/riff"
)

// Encodings, as the format chunk numbers them.
const (
	wavInteger    = 1
	wavFloat      = 3
	wavExtensible = 0xFFFE
)

var errDamagedWAV = errors.New("the WAV file's header is damaged or cut short; save it again")

type wavFormat struct {
	Encoding, Channels   uint16
	Rate, BytesPerSecond uint32
	FrameBytes, Bits     uint16
}

// wavExtension follows a wavFormat whose encoding is wavExtensible, and holds the real one.
type wavExtension struct {
	Size, ValidBits uint16
	Speakers        uint32
	Encoding        uint16
}

// WAV wraps mono PCM as a WAV file.
func WAV(pcm []byte, rate int) []byte {
	pcm = pcm[:len(pcm)-len(pcm)%sampleBytes]
	format := wavFormat{
		Encoding: wavInteger, Channels: 1, Rate: uint32(rate),
		BytesPerSecond: uint32(rate * sampleBytes), FrameBytes: sampleBytes, Bits: 8 * sampleBytes,
	}
	var file []byte
	for _, field := range []any{
		riff.RiffID, uint32(36 + len(pcm)), riff.WavFormatID,
		riff.FmtID, uint32(binary.Size(format)), format,
		riff.DataFormatID, uint32(len(pcm)), pcm,
	} {
		file, _ = binary.Append(file, binary.LittleEndian, field) // fails only for a type of no fixed size
	}
	return file
}

func readWAV(r io.Reader, limit time.Duration) (recording, error) {
	parser := riff.New(r)
	if err := parser.ParseHeaders(); err != nil || parser.Format != riff.WavFormatID {
		return recording{}, ErrFormat
	}
	var format wavFormat
	for {
		id, size, err := parser.IDnSize()
		if err != nil {
			return recording{}, errDamagedWAV
		}
		if id == riff.DataFormatID {
			// A recorder that wrote to a pipe, or was interrupted, leaves the size zero or too large.
			if size > 0 {
				r = io.LimitReader(r, int64(size))
			}
			return format.read(r, limit)
		}
		chunk := io.LimitReader(r, int64(size)+int64(size%2))
		if id == riff.FmtID {
			if format, err = readWAVFormat(chunk); err != nil {
				return recording{}, errDamagedWAV
			}
		}
		if _, err := io.Copy(io.Discard, chunk); err != nil {
			return recording{}, fmt.Errorf("read the recording: %w", err)
		}
	}
}

func readWAVFormat(chunk io.Reader) (wavFormat, error) {
	var format wavFormat
	if err := binary.Read(chunk, binary.LittleEndian, &format); err != nil || format.Encoding != wavExtensible {
		return format, err
	}
	var extension wavExtension
	err := binary.Read(chunk, binary.LittleEndian, &extension)
	format.Encoding = extension.Encoding
	return format, err
}

// read mixes the channels of a data chunk.
func (f wavFormat) read(data io.Reader, limit time.Duration) (recording, error) {
	if f.Channels == 0 || f.Rate == 0 || f.FrameBytes == 0 || f.FrameBytes%f.Channels != 0 {
		return recording{}, errDamagedWAV
	}
	width := int(f.FrameBytes / f.Channels)
	level := levelReader(f.Encoding, width)
	if level == nil {
		return recording{}, fmt.Errorf("the WAV file is compressed (encoding %d, %d bits); convert it with `ffmpeg -i FILE out.wav`", f.Encoding, f.Bits)
	}
	sound := recording{rate: int(f.Rate)}
	frame := make([]byte, f.FrameBytes)
	for !sound.tooLong(limit) {
		_, err := io.ReadFull(data, frame)
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return sound, nil
		}
		if err != nil {
			return recording{}, fmt.Errorf("read the recording: %w", err)
		}
		var sum float64
		for at := 0; at < len(frame); at += width {
			sum += level(frame[at : at+width])
		}
		if math.IsNaN(sum) {
			sum = 0
		}
		sound.levels = append(sound.levels, max(-1, min(1, sum/float64(f.Channels))))
	}
	return recording{}, ErrTooLong
}

// levelReader returns what reads one sample of that many bytes, or nil for an unknown encoding.
func levelReader(encoding uint16, width int) func([]byte) float64 {
	switch {
	case encoding == wavFloat && width == 4:
		return func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	case encoding == wavFloat && width == 8:
		return func(b []byte) float64 { return math.Float64frombits(binary.LittleEndian.Uint64(b)) }
	case encoding == wavInteger && width == 1:
		return func(b []byte) float64 { return (float64(b[0]) - 128) / 128 }
	case encoding == wavInteger && width <= 4:
		return func(b []byte) float64 {
			var widened [4]byte
			copy(widened[4-width:], b)
			return float64(int32(binary.LittleEndian.Uint32(widened[:]))) / (1 << 31)
		}
	default:
		return nil
	}
}
