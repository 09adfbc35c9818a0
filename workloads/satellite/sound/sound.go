// Package sound opens microphones and loudspeakers through ALSA, or through PulseAudio and PipeWire.
// Their libraries are loaded at run time, so building needs no headers.
package sound

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gen2brain/malgo"
)

// Backend is a way to reach sound devices.
type Backend string

// PipeWire is reached as Pulse.
const (
	ALSA  Backend = "alsa"
	Pulse Backend = "pulse"
)

// DefaultBackend is Pulse where this user has a sound server, which owns the cards, and ALSA elsewhere.
func DefaultBackend() Backend {
	socket, _ := pulseSocket()
	if _, err := os.Stat(socket); err == nil || os.Getenv("PULSE_SERVER") != "" {
		return Pulse
	}
	return ALSA
}

// MarshalText implements encoding.TextMarshaler.
func (b Backend) MarshalText() ([]byte, error) { return []byte(b), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (b *Backend) UnmarshalText(text []byte) error {
	if *b = Backend(text); *b != ALSA && *b != Pulse {
		return errors.New("use alsa, or pulse for PulseAudio and PipeWire")
	}
	return nil
}

// Kind is the direction of a device.
type Kind string

// The kinds, as messages name them.
const (
	Microphone  Kind = "microphone"
	Loudspeaker Kind = "loudspeaker"
)

func (k Kind) malgo() malgo.DeviceType {
	if k == Microphone {
		return malgo.Capture
	}
	return malgo.Playback
}

// Device is a microphone or a loudspeaker.
type Device struct {
	Kind Kind `json:"kind"`
	// Name is what --input and --output take.
	Name        string `json:"name"`
	Description string `json:"description"`
	Default     bool   `json:"default"`
}

// Devices lists the microphones, then the loudspeakers.
func (b Backend) Devices() ([]Device, error) {
	b.resetLibrary()
	system, err := b.connect()
	if err != nil {
		return nil, err
	}
	defer disconnect(system)
	return list(system)
}

var errNoServer = errors.New("no sound server answers: start PulseAudio or pipewire-pulse as this user, " +
	"check PULSE_SERVER and that libpulse0 is installed, or use the alsa backend")

func (b Backend) connect() (*malgo.AllocatedContext, error) {
	backend, failure := malgo.Backend(malgo.BackendAlsa), errors.New("ALSA's library could not be loaded: install libasound2")
	if b == Pulse {
		backend, failure = malgo.BackendPulseaudio, errNoServer
	}
	config := malgo.ContextConfig{Alsa: malgo.AlsaContextConfig{UseVerboseDeviceEnumeration: 1}}
	system, err := malgo.InitContext([]malgo.Backend{backend}, config, nil)
	if err != nil {
		return nil, failure
	}
	return system, nil
}

// pulseSocket is where the server should listen. It is not known for one on the network.
func pulseSocket() (path string, known bool) {
	server, runtime := os.Getenv("PULSE_SERVER"), os.Getenv("XDG_RUNTIME_DIR")
	if server == "" {
		return filepath.Join(runtime, "pulse", "native"), runtime != ""
	}
	path = strings.TrimPrefix(server, "unix:")
	return path, filepath.IsAbs(path) && !strings.Contains(path, " ")
}

func disconnect(system *malgo.AllocatedContext) {
	_ = system.Uninit()
	system.Free()
}

func list(system *malgo.AllocatedContext) ([]Device, error) {
	devices := []Device{}
	for _, kind := range []Kind{Microphone, Loudspeaker} {
		found, err := system.Devices(kind.malgo())
		if err != nil {
			return nil, fmt.Errorf("list sound devices: %w", err)
		}
		for _, info := range found {
			name, _, _ := bytes.Cut(info.ID[:], []byte{0})
			// ALSA lists its null device on every host, even one without a card.
			if string(name) != "null" {
				devices = append(devices, Device{Kind: kind, Name: string(name), Description: info.Name(), Default: info.IsDefault != 0})
			}
		}
	}
	return devices, nil
}
