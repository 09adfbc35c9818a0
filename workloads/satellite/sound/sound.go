// Package sound opens microphones and loudspeakers through ALSA, or through PulseAudio and PipeWire.
// Their libraries are loaded at run time, so building needs no headers.
package sound

// #include <stdlib.h>
import "C"

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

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
	_, err := os.Stat(filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "pulse", "native"))
	if err == nil || os.Getenv("PULSE_SERVER") != "" {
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

// A device is served every periodMillis from a buffer of that many periods.
const (
	periodMillis = 20
	periods      = 3
	// filterOrder is the steepest low-pass filter that miniaudio puts before a change of rate.
	filterOrder = 8
)

// Devices lists the microphones, then the loudspeakers.
func (b Backend) Devices() ([]Device, error) {
	system, err := b.connect()
	if err != nil {
		return nil, err
	}
	defer disconnect(system)
	return list(system)
}

// Stream is an open device.
type Stream struct {
	system *malgo.AllocatedContext
	device *malgo.Device
	// tried are the candidates up to the one that opened, and choose lists them from the devices.
	tried  []string
	choose func([]Device) []string
}

// Name is the device that was chosen.
func (s *Stream) Name() string { return s.tried[len(s.tried)-1] }

// Outranked reports whether Open might now choose a better device, such as one that is back after
// this one stood in for it.
func (s *Stream) Outranked() bool {
	devices, err := list(s.system)
	if err != nil {
		return false
	}
	now := s.choose(devices)
	place := slices.Index(now, s.Name())
	return place > 0 && !slices.Equal(now[:place+1], s.tried)
}

// Open starts the named device, or without a name the likeliest one. It then calls exchange, on the
// device's thread, with mono 16-bit samples at rate: to read for a microphone, to fill for a
// loudspeaker. A device that is lost just stops calling.
func (b Backend) Open(kind Kind, name string, rate int, exchange func(pcm []byte)) (*Stream, error) {
	system, err := b.connect()
	if err != nil {
		return nil, err
	}
	devices, err := list(system)
	if err != nil {
		disconnect(system)
		return nil, err
	}
	var failure error
	choose := func(devices []Device) []string { return b.candidates(kind, name, devices) }
	candidates := choose(devices)
	for i, candidate := range candidates {
		device, err := start(system, kind, candidate, rate, exchange)
		if err == nil {
			return &Stream{system: system, device: device, tried: candidates[:i+1], choose: choose}, nil
		}
		if !errors.Is(err, malgo.ErrDoesNotExist) && !errors.Is(err, malgo.ErrNoDevice) {
			failure = refused(kind, candidate, err)
		}
	}
	disconnect(system)
	if failure == nil {
		failure = missing(kind, name)
	}
	return nil, failure
}

// Close returns after the last call of exchange.
func (s *Stream) Close() {
	// Uninit alone would wait for ever on the thread of a device that was lost; Stop wakes it.
	_ = s.device.Stop()
	s.device.Uninit()
	disconnect(s.system)
}

func (b Backend) connect() (*malgo.AllocatedContext, error) {
	backend, remedy := malgo.Backend(malgo.BackendAlsa), "ALSA's library could not be loaded: install libasound2"
	if b == Pulse {
		backend, remedy = malgo.BackendPulseaudio, "no sound server answers: start PulseAudio or pipewire-pulse as this user, "+
			"check PULSE_SERVER and that libpulse0 is installed, or use the alsa backend"
	}
	resetLibraries()
	config := malgo.ContextConfig{Alsa: malgo.AlsaContextConfig{UseVerboseDeviceEnumeration: 1}}
	system, err := malgo.InitContext([]malgo.Backend{backend}, config, nil)
	if err != nil {
		return nil, errors.New(remedy)
	}
	return system, nil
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
			devices = append(devices, Device{Kind: kind, Name: string(name), Description: info.Name(), Default: info.IsDefault != 0})
		}
	}
	return devices, nil
}

// start always names its device, because a sound server moves an unnamed stream elsewhere when its
// device is unplugged: a microphone's to the loudspeaker's monitor, where it would stay.
func start(system *malgo.AllocatedContext, kind Kind, name string, rate int, exchange func([]byte)) (*malgo.Device, error) {
	var id malgo.DeviceID
	copy(id[:len(id)-1], name)
	format := malgo.SubConfig{DeviceID: id.Pointer(), Format: malgo.FormatS16, Channels: 1}
	defer C.free(format.DeviceID)

	config := malgo.DefaultDeviceConfig(kind.malgo())
	config.Capture, config.Playback = format, format
	config.SampleRate, config.PeriodSizeInMilliseconds, config.Periods = uint32(rate), periodMillis, periods
	config.Resampling.Linear.LpfOrder = filterOrder
	config.Pulse = malgo.PulseDeviceConfig{StreamNameCapture: "Nova", StreamNamePlayback: "Nova"}
	device, err := malgo.InitDevice(system.Context, config, malgo.DeviceCallbacks{Data: func(out, in []byte, _ uint32) {
		if kind == Microphone {
			exchange(in)
		} else {
			exchange(out)
		}
	}})
	if err != nil {
		return nil, err
	}
	if err := device.Start(); err != nil {
		device.Uninit()
		return nil, err
	}
	return device, nil
}
