// Package native speaks ESPHome's encrypted native API: its framing, and the messages of a voice device.
package native

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"time"

	"github.com/flynn/noise"
	"google.golang.org/protobuf/proto"
)

// The bits of DeviceInfoResponse.VoiceAssistantFeatureFlags.
const (
	FeatureVoice    = 1 << 0
	FeatureAPIAudio = 1 << 2
	FeatureAnnounce = 1 << 4
)

const (
	// SubscribeAPIAudio asks for the microphone's audio over this connection.
	SubscribeAPIAudio = 1 << 0
	// RequestServerWakeWord marks a request that wants the server to find the wake word.
	RequestServerWakeWord = 1 << 1
	// KeyBytes is the length of an encryption key.
	KeyBytes = 32
)

// Messages gives each message's number on the wire.
var Messages = map[uint16]proto.Message{
	1: &HelloRequest{}, 2: &HelloResponse{}, 3: &AuthenticationRequest{}, 4: &AuthenticationResponse{},
	5: &DisconnectRequest{}, 6: &DisconnectResponse{}, 7: &PingRequest{}, 8: &PingResponse{},
	9: &DeviceInfoRequest{}, 10: &DeviceInfoResponse{}, 11: &ListEntitiesRequest{}, 19: &ListEntitiesDoneResponse{},
	17: &ListEntitiesSwitchResponse{}, 20: &SubscribeStatesRequest{}, 26: &SwitchStateResponse{},
	63: &ListEntitiesMediaPlayerResponse{}, 65: &MediaPlayerCommandRequest{},
	89: &SubscribeVoiceAssistantRequest{}, 90: &VoiceAssistantRequest{}, 91: &VoiceAssistantResponse{},
	92: &VoiceAssistantEventResponse{}, 106: &VoiceAssistantAudio{},
	119: &VoiceAssistantAnnounceRequest{}, 120: &VoiceAssistantAnnounceFinished{},
	121: &VoiceAssistantConfigurationRequest{}, 122: &VoiceAssistantConfigurationResponse{},
}

// Why a handshake fails.
var (
	ErrKey       = errors.New("the device has another encryption key")
	ErrPlaintext = errors.New("the device does not use encryption")
	ErrProtocol  = errors.New("it does not speak ESPHome's native API")
)

const (
	// A frame starts with encrypted, or with plaintext from a device that has no key.
	plaintext, encrypted = 0, 1
	// A handshake frame starts with accepted, or else holds the reason why not.
	accepted, refused = 0, 1
	wrongKey          = "Handshake MAC failure"
	// maxMessage is the most that an ESP32 takes.
	maxMessage = 32 << 10
)

// Conn is an encrypted connection. One goroutine may read while any number write.
type Conn struct {
	conn     net.Conn
	reader   *bufio.Reader
	patience time.Duration
	opening  *noise.CipherState

	writing sync.Mutex
	sealing *noise.CipherState
}

func begin(conn net.Conn, key []byte, patience time.Duration, client bool) (*Conn, *noise.HandshakeState, error) {
	handshake, err := noise.NewHandshakeState(noise.Config{
		CipherSuite: noise.NewCipherSuite(noise.DH25519, noise.CipherChaChaPoly, noise.HashSHA256),
		Pattern:     noise.HandshakeNN, Initiator: client, PresharedKey: key, Prologue: []byte("NoiseAPIInit\x00\x00"),
	})
	return &Conn{conn: conn, reader: bufio.NewReader(conn), patience: patience}, handshake, err
}

// Client shakes hands with a device. No read or write, now or later, waits longer than patience.
func Client(conn net.Conn, key []byte, patience time.Duration) (*Conn, error) {
	c, handshake, err := begin(conn, key, patience, true)
	if err != nil {
		return nil, err
	}
	offer, _, _, err := handshake.WriteMessage([]byte{accepted}, nil)
	if err != nil {
		return nil, err
	}
	if err := c.writeFrames(nil, offer); err != nil {
		return nil, err
	}
	// The first frame only names the device.
	if _, err := c.readFrame(); err != nil {
		return nil, err
	}
	switch answer, err := c.readFrame(); {
	case err != nil:
		return nil, err
	case len(answer) == 0:
		return nil, ErrProtocol
	case answer[0] == accepted:
		if _, c.sealing, c.opening, err = handshake.ReadMessage(nil, answer[1:]); err != nil {
			return nil, ErrKey
		}
		return c, nil
	case string(answer[1:]) == wrongKey:
		return nil, ErrKey
	default:
		return nil, fmt.Errorf("the device refused the handshake: %.80q", answer[1:])
	}
}

// Server is a device's side of Client.
func Server(conn net.Conn, key []byte, patience time.Duration, name string) (*Conn, error) {
	c, handshake, err := begin(conn, key, patience, false)
	if err != nil {
		return nil, err
	}
	if _, err := c.readFrame(); err != nil {
		return nil, err
	}
	offer, err := c.readFrame()
	if err != nil || len(offer) == 0 {
		return nil, errors.Join(ErrProtocol, err)
	}
	hello := fmt.Appendf([]byte{encrypted}, "%s\x00", name)
	if _, _, _, err := handshake.ReadMessage(nil, offer[1:]); err != nil {
		return nil, errors.Join(ErrKey, c.writeFrames(hello, append([]byte{refused}, wrongKey...)))
	}
	var answer []byte
	if answer, c.opening, c.sealing, err = handshake.WriteMessage([]byte{accepted}, nil); err != nil {
		return nil, err
	}
	return c, c.writeFrames(hello, answer)
}

func (c *Conn) writeFrames(frames ...[]byte) error {
	var wire []byte
	for _, frame := range frames {
		wire = append(binary.BigEndian.AppendUint16(append(wire, encrypted), uint16(len(frame))), frame...)
	}
	_ = c.conn.SetWriteDeadline(time.Now().Add(c.patience)) // On a closed connection the write fails too.
	_, err := c.conn.Write(wire)
	return err
}

func (c *Conn) readFrame() ([]byte, error) {
	_ = c.conn.SetReadDeadline(time.Now().Add(c.patience)) // On a closed connection the read fails too.
	switch kind, err := c.reader.ReadByte(); {
	case err != nil:
		return nil, err
	case kind == plaintext:
		return nil, ErrPlaintext
	case kind != encrypted:
		return nil, ErrProtocol
	}
	var length uint16
	if err := binary.Read(c.reader, binary.BigEndian, &length); err != nil {
		return nil, err
	}
	frame := make([]byte, length)
	_, err := io.ReadFull(c.reader, frame)
	return frame, err
}

// Read returns the next message, passing over those that are not among Messages.
func (c *Conn) Read() (proto.Message, error) {
	const headerBytes = 4
	for {
		frame, err := c.readFrame()
		if err != nil {
			return nil, err
		}
		if frame, err = c.opening.Decrypt(nil, nil, frame); err != nil || len(frame) < headerBytes {
			return nil, errors.New("a message came damaged")
		}
		if known := Messages[binary.BigEndian.Uint16(frame)]; known != nil {
			message := known.ProtoReflect().New().Interface()
			return message, proto.Unmarshal(frame[headerBytes:], message)
		}
	}
}

// Write sends messages together, with no other between them.
func (c *Conn) Write(messages ...proto.Message) error {
	c.writing.Lock()
	defer c.writing.Unlock()
	frames := make([][]byte, len(messages))
	for i, message := range messages {
		frame, err := encode(message)
		if err == nil {
			frames[i], err = c.sealing.Encrypt(nil, nil, frame)
		}
		if err != nil {
			return fmt.Errorf("send %s: %w", proto.MessageName(message), err)
		}
	}
	return c.writeFrames(frames...)
}

func encode(message proto.Message) ([]byte, error) {
	size := proto.Size(message)
	if size > maxMessage {
		return nil, fmt.Errorf("it has %d bytes, and a device takes %d", size, maxMessage)
	}
	for number, known := range Messages {
		if proto.MessageName(known) == proto.MessageName(message) {
			header := binary.BigEndian.AppendUint16(binary.BigEndian.AppendUint16(nil, number), uint16(size))
			return proto.MarshalOptions{}.MarshalAppend(header, message)
		}
	}
	return nil, errors.New("it has no number")
}
