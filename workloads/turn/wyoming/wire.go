// Package wyoming speaks the protocol of Home Assistant's voice services. It has neither
// authentication nor encryption.
package wyoming

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"time"

	"nova.home.arpa/nova/internal/audio"
)

const (
	maxHeader = 64 << 10
	// maxPart bounds an event's data, which may list hundreds of voices, and its audio.
	maxPart = 4 << 20
)

var errProtocol = errors.New("that is not the Wyoming protocol")

// event is one message. The data of every type that Nova reads is in one struct, as they agree on each name.
type event struct {
	kind    string
	data    eventData
	payload []byte
}

type eventData struct {
	Text       string `json:"text"`
	StartStage string `json:"start_stage"`
	Context    struct {
		// SatelliteID is the entity of Home Assistant's that heard a transcript.
		SatelliteID string `json:"satellite_id"`
	} `json:"context"`
	// Width is the bytes in a sample.
	Rate, Width, Channels int
	// Satellite is in the info of one.
	Satellite *struct{} `json:"satellite"`
	ASR       []program `json:"asr"`
	TTS       []program `json:"tts"`
}

// fields is the data of an event that Nova writes.
type fields = map[string]any

type header struct {
	Type          string          `json:"type"`
	Data          json.RawMessage `json:"data,omitempty"`
	DataLength    int             `json:"data_length,omitempty"`
	PayloadLength int             `json:"payload_length,omitempty"`
}

// conn may be read by one goroutine while any number write. Neither waits longer than patience.
type conn struct {
	raw      net.Conn
	reader   *bufio.Reader
	patience time.Duration
}

func newConn(raw net.Conn, patience time.Duration) *conn {
	return &conn{raw: raw, reader: bufio.NewReaderSize(raw, maxHeader), patience: patience}
}

func (c *conn) read() (event, error) {
	_ = c.raw.SetReadDeadline(time.Now().Add(c.patience)) // On a closed connection the read fails too.
	line, err := c.reader.ReadSlice('\n')
	if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
		return event{}, err
	}
	var h header
	if json.Unmarshal(line, &h) != nil || h.Type == "" || min(h.DataLength, h.PayloadLength) < 0 {
		return event{}, fmt.Errorf("%w: an event starts with a line of JSON that has a type", errProtocol)
	}
	if max(h.DataLength, h.PayloadLength) > maxPart {
		return event{}, fmt.Errorf("%w: an event's data and its payload may each have %d MiB", errProtocol, maxPart>>20)
	}
	rest := make([]byte, h.DataLength+h.PayloadLength)
	if _, err := io.ReadFull(c.reader, rest); err != nil {
		return event{}, err
	}
	e := event{kind: h.Type, payload: rest[h.DataLength:]}
	for _, data := range [][]byte{h.Data, rest[:h.DataLength]} {
		// An event that Nova does not know may use a name for something else.
		if err := json.Unmarshal(data, &e.data); len(data) > 0 && err != nil && !errors.As(err, new(*json.UnmarshalTypeError)) {
			return event{}, fmt.Errorf("%w: the data of %.40q is not JSON", errProtocol, h.Type)
		}
	}
	return e, nil
}

// await passes over other events.
func (c *conn) await(kinds ...string) (event, error) {
	for {
		if e, err := c.read(); err != nil || slices.Contains(kinds, e.kind) {
			return e, err
		} else if e.kind == "error" {
			return e, fmt.Errorf("it reports an error: %.200q", e.data.Text)
		}
	}
}

func (c *conn) write(kind string, data fields) error { return c.writeWith(kind, data, nil) }

func (c *conn) writeWith(kind string, data fields, payload []byte) (err error) {
	var encoded []byte
	if len(data) > 0 {
		if encoded, err = json.Marshal(data); err != nil {
			return err
		}
	}
	// The version of the package that wyoming-satellite pins fails on an event with no data at all.
	line, err := json.Marshal(header{Type: kind, Data: json.RawMessage("{}"), DataLength: len(encoded), PayloadLength: len(payload)})
	if err != nil {
		return err
	}
	_ = c.raw.SetWriteDeadline(time.Now().Add(c.patience)) // On a closed connection the write fails too.
	_, err = c.raw.Write(slices.Concat(line, []byte{'\n'}, encoded, payload))
	return err
}

func formatOf(rate int) fields { return fields{"rate": rate, "width": 2, "channels": 1} }

// writeAudio sends mono 16-bit samples in chunks that any peer takes.
func (c *conn) writeAudio(pcm []byte, rate int) error {
	const chunkBytes = 2048
	for chunk := range slices.Chunk(pcm, chunkBytes) {
		if err := c.writeWith("audio-chunk", formatOf(rate), chunk); err != nil {
			return err
		}
	}
	return nil
}

// mono is an audio-chunk's first channel in 16 bits. An array of microphones puts its best there.
func (e event) mono() ([]byte, error) {
	const maxChannels = 16
	d := e.data
	if d.Rate < audio.MinRate || d.Rate > audio.MaxRate || d.Width < 2 || d.Width > 4 || d.Channels < 1 || d.Channels > maxChannels {
		return nil, fmt.Errorf("audio came with rate %d, width %d and channels %d; send 16-bit mono at 16000 Hz", d.Rate, d.Width, d.Channels)
	}
	stride := d.Width * d.Channels
	if len(e.payload)%stride != 0 {
		return nil, fmt.Errorf("an audio chunk of %d bytes cuts a sample in two; send multiples of %d", len(e.payload), stride)
	}
	var pcm []byte
	for sample := range slices.Chunk(e.payload, stride) {
		pcm = append(pcm, sample[d.Width-2:d.Width]...)
	}
	return pcm, nil
}

// microphone brings a run of audio-chunks to Nova's own format.
type microphone struct{ resampler audio.Resampler }

func (m *microphone) convert(chunk event) ([]byte, error) {
	pcm, err := chunk.mono()
	if err != nil {
		return nil, err
	}
	if m.resampler.From != chunk.data.Rate {
		m.resampler = audio.Resampler{From: chunk.data.Rate, To: audio.Rate}
	}
	return m.resampler.Convert(pcm, false), nil
}
