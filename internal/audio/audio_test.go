package audio

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"
)

// tone is half a second of a sine at half of full scale.
func tone(hertz float64, rate int) []float64 {
	levels := make([]float64, rate/2)
	for i := range levels {
		levels[i] = 0.5 * math.Sin(2*math.Pi*hertz*float64(i)/float64(rate))
	}
	return levels
}

// strength is the amplitude of one frequency in PCM, away from its ends.
func strength(pcm []byte, hertz float64, rate int) float64 {
	middle := Samples(pcm)[rate/10 : rate*4/10]
	var re, im float64
	for i, sample := range middle {
		sin, cos := math.Sincos(2 * math.Pi * hertz * float64(i) / float64(rate))
		re, im = re+cos*float64(sample), im+sin*float64(sample)
	}
	return 2 * math.Hypot(re, im) / float64(len(middle)) / fullScale
}

func chunk(id string, fields ...any) []byte {
	var body []byte
	for _, field := range fields {
		body, _ = binary.Append(body, binary.LittleEndian, field)
	}
	return slices.Concat([]byte(id), binary.LittleEndian.AppendUint32(nil, uint32(len(body))), body, make([]byte, len(body)%2))
}

type layout struct {
	rate, channels, bits int
	encoding             uint16
	extensible           bool
}

// file saves a 440 Hz tone as an editor would, with other chunks around the sound.
func (l layout) file() []byte {
	var data []byte
	for _, level := range tone(440, l.rate) {
		var sample []byte
		switch {
		case l.encoding == wavFloat && l.bits == 32:
			sample = binary.LittleEndian.AppendUint32(nil, math.Float32bits(float32(level)))
		case l.encoding == wavFloat:
			sample = binary.LittleEndian.AppendUint64(nil, math.Float64bits(level))
		case l.bits == 8:
			sample = []byte{byte(math.Round(128 + level*128))}
		default:
			sample = binary.LittleEndian.AppendUint32(nil, uint32(int32(level*(1<<31))))[4-l.bits/8:]
		}
		data = append(data, bytes.Repeat(sample, l.channels)...)
	}
	width := l.channels * l.bits / 8
	format := wavFormat{l.encoding, uint16(l.channels), uint32(l.rate), uint32(l.rate * width), uint16(width), uint16(l.bits)}
	header := chunk("fmt ", format)
	if l.extensible {
		format.Encoding = wavExtensible
		header = chunk("fmt ", format, wavExtension{22, uint16(l.bits), 3, l.encoding}, make([]byte, 14))
	}
	return chunk("RIFF", []byte("WAVE"), chunk("JUNK", []byte("odd")), header, chunk("data", data), chunk("LIST", []byte("INFO and tags")))
}

func flacFile(t *testing.T) []byte {
	t.Helper()
	const rate, block = 44100, 2205
	var file bytes.Buffer
	encoder, err := flac.NewEncoder(&file, &meta.StreamInfo{BlockSizeMin: block, BlockSizeMax: block, SampleRate: rate, NChannels: 2, BitsPerSample: 24})
	if err != nil {
		t.Fatal(err)
	}
	for levels := range slices.Chunk(tone(440, rate), block) {
		next := &frame.Frame{Header: frame.Header{HasFixedBlockSize: true, BlockSize: block, SampleRate: rate, Channels: frame.ChannelsLR, BitsPerSample: 24}}
		for range 2 {
			channel := &frame.Subframe{SubHeader: frame.SubHeader{Pred: frame.PredVerbatim}, NSamples: block}
			for _, level := range levels {
				channel.Samples = append(channel.Samples, int32(level*(1<<23)))
			}
			next.Subframes = append(next.Subframes, channel)
		}
		if err := encoder.WriteFrame(next); err != nil {
			t.Fatal(err)
		}
	}
	return file.Bytes()
}

func TestFilesAsPeopleSaveThemGiveTheSameSound(t *testing.T) {
	files := map[string][]byte{"24-bit stereo FLAC": flacFile(t)}
	for _, l := range []layout{
		{16000, 1, 16, wavInteger, false}, {44100, 2, 16, wavInteger, false}, {8000, 1, 8, wavInteger, false},
		{48000, 2, 24, wavInteger, false}, {96000, 6, 24, wavInteger, true}, {22050, 1, 32, wavInteger, true},
		{44100, 2, 32, wavFloat, false}, {48000, 2, 32, wavFloat, true}, {11025, 1, 64, wavFloat, false},
	} {
		files[fmt.Sprintf("%+v", l)] = l.file()
	}
	for name, file := range files {
		pcm, err := Decode(bytes.NewReader(file))
		if err != nil {
			t.Errorf("%s: %v", name, err)
			continue
		}
		if got := Duration(pcm, Rate); (got - 500*time.Millisecond).Abs() > 100*time.Microsecond {
			t.Errorf("%s lasts %v, want 500ms", name, got)
		}
		if got := strength(pcm, 440, Rate); math.Abs(got-0.5) > 0.01 {
			t.Errorf("%s has the tone at %.3f, want 0.5", name, got)
		}
	}
}

func TestWAVReadsBackExactlyWhateverSizeTheRecorderLeft(t *testing.T) {
	want := PCM([]int16{0, 1, -1, math.MaxInt16, math.MinInt16})
	for _, size := range []uint32{uint32(len(want)), 0, math.MaxUint32} {
		file := WAV(want, Rate)
		binary.LittleEndian.PutUint32(file[40:], size)
		if got, err := Decode(bytes.NewReader(file)); err != nil || !bytes.Equal(got, want) {
			t.Errorf("with size %d got %v, %v; want %v", size, got, err, want)
		}
	}
}

func TestResampleDoesNotFoldHighTonesIntoSpeech(t *testing.T) {
	for _, from := range []int{22050, 44100, 48000} {
		high, _ := convert(tone(10000, from), from, from)
		if got := strength(Resample(high, from, Rate), Rate-10000, Rate); got > 0.0005 {
			t.Errorf("from %d Hz the alias has amplitude %f, want 60 dB below 0.5", from, got)
		}
	}
}

func TestResampleKeepsASoundsPlace(t *testing.T) {
	for _, rates := range [][2]int{{22050, 16000}, {48000, 16000}, {44100, 16000}, {8000, 16000}, {22050, 48000}} {
		from, to := rates[0], rates[1]
		click := make([]int16, from/10)
		click[from/500] = 20000
		got := Samples(Resample(PCM(click), from, to))
		if at := slices.Index(got, slices.Max(got)); len(got) != to/10 || math.Abs(float64(at-to/500)) > float64(to/2000) {
			t.Errorf("%d to %d Hz: the click is at %d of %d samples, want %d of %d", from, to, at, len(got), to/500, to/10)
		}
	}
}

func TestBadInputNamesItsCause(t *testing.T) {
	wholeFLAC := flacFile(t)
	for name, c := range map[string]struct {
		file []byte
		is   error
		says string
	}{
		"empty":       {is: ErrEmpty},
		"no samples":  {file: WAV(nil, Rate), is: ErrEmpty},
		"text":        {file: []byte("dim the porch light"), is: ErrFormat},
		"a picture":   {file: chunk("RIFF", []byte("WEBP")), is: ErrFormat},
		"half header": {file: WAV(nil, Rate)[:30], is: errDamagedWAV},
		"no format":   {file: chunk("RIFF", []byte("WAVE"), chunk("data", []byte{1, 2})), is: errDamagedWAV},
		"too long":    {file: WAV(make([]byte, 2*MinRate*601), MinRate), is: ErrTooLong},
		"compressed":  {file: layout{8000, 1, 8, 7, false}.file(), says: "compressed"},
		"absurd rate": {file: WAV(make([]byte, 20), 5), says: "sample rate"},
		"cut FLAC":    {file: wholeFLAC[:len(wholeFLAC)/2+7], says: "cut short"},
	} {
		_, err := Decode(bytes.NewReader(c.file))
		if err == nil || (c.is != nil && !errors.Is(err, c.is)) || !strings.Contains(err.Error(), c.says) {
			t.Errorf("%s: got %v, want %v%s", name, err, c.is, c.says)
		}
	}
}
