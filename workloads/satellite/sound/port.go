package sound

// #include <stdlib.h>
import "C"

import (
	"errors"
	"net"
	"slices"
	"time"

	"github.com/gen2brain/malgo"
)

const (
	periodMillis = 20
	// A microphone's buffer is deep, since that adds no delay and saves words on a busy host.
	capturePeriods  = 25
	playbackPeriods = 3
	// filterOrder is the steepest low-pass filter that miniaudio puts before a change of rate.
	filterOrder = 8
	// refusalDelay spaces out connections to a server that is there but refuses them.
	refusalDelay = 15 * time.Second
)

// Port opens one microphone or loudspeaker, as often as needed, from one goroutine at a time.
//
// It may be retried every second for months, and miniaudio leaks memory at each connection, 20 KiB
// at one that fails. So it keeps its connection, and tries a new one only when it may succeed.
type Port struct {
	backend Backend
	kind    Kind
	name    string

	system    *malgo.AllocatedContext
	refusal   error
	refusedAt time.Time
}

// Port is for the named device, or without a name for the likeliest one.
func (b Backend) Port(kind Kind, name string) *Port { return &Port{backend: b, kind: kind, name: name} }

// Open starts the device. It then calls exchange, on the device's thread, with mono 16-bit samples
// at rate: to read for a microphone, to fill for a loudspeaker. A device that is lost just stops calling.
func (p *Port) Open(rate int, exchange func(pcm []byte)) (*Stream, error) {
	p.backend.resetLibrary()
	candidates, err := p.candidates()
	if err != nil {
		if err = p.reconnect(); err == nil {
			candidates, err = p.candidates()
		}
	}
	if err != nil {
		return nil, err
	}
	failure := missing(p.kind, p.name)
	for i, candidate := range candidates {
		device, err := p.start(candidate, rate, exchange)
		if err == nil {
			return &Stream{port: p, device: device, tried: candidates[:i+1]}, nil
		}
		if !errors.Is(err, malgo.ErrDoesNotExist) && !errors.Is(err, malgo.ErrNoDevice) {
			failure = refused(p.kind, candidate, err)
		}
	}
	return nil, failure
}

func (p *Port) candidates() ([]string, error) {
	if p.system == nil {
		return nil, net.ErrClosed
	}
	devices, err := list(p.system)
	return p.backend.candidates(p.kind, p.name, devices), err
}

func (p *Port) reconnect() error {
	if p.system != nil {
		disconnect(p.system)
		p.system = nil
	}
	if socket, known := pulseSocket(); known && p.backend == Pulse {
		knock, err := net.Dial("unix", socket)
		if err != nil {
			return errNoServer
		}
		knock.Close()
	}
	if p.refusal == nil || time.Since(p.refusedAt) > refusalDelay {
		p.system, p.refusal = p.backend.connect()
		p.refusedAt = time.Now()
	}
	return p.refusal
}

// start always names its device, because a sound server moves an unnamed stream elsewhere when its
// device is unplugged: a microphone's to the loudspeaker's monitor, where it would stay.
func (p *Port) start(name string, rate int, exchange func([]byte)) (*malgo.Device, error) {
	var id malgo.DeviceID
	copy(id[:len(id)-1], name)
	format := malgo.SubConfig{DeviceID: id.Pointer(), Format: malgo.FormatS16, Channels: 1}
	defer C.free(format.DeviceID)

	config := malgo.DefaultDeviceConfig(p.kind.malgo())
	config.Capture, config.Playback, config.SampleRate = format, format, uint32(rate)
	config.NoFixedSizedCallback, config.Resampling.Linear.LpfOrder = 1, filterOrder
	config.Pulse = malgo.PulseDeviceConfig{StreamNameCapture: "Nova", StreamNamePlayback: "Nova"}
	config.PeriodSizeInMilliseconds, config.Periods = periodMillis, playbackPeriods
	serve := func(out, _ []byte, _ uint32) { exchange(out) }
	if p.kind == Microphone {
		config.Periods, serve = capturePeriods, func(_, in []byte, _ uint32) { exchange(in) }
	} else if p.backend == Pulse {
		// Here miniaudio asks the server to buffer a single period.
		config.PeriodSizeInMilliseconds *= playbackPeriods
	}
	device, err := malgo.InitDevice(p.system.Context, config, malgo.DeviceCallbacks{Data: serve})
	if err != nil {
		return nil, err
	}
	if err := device.Start(); err != nil {
		device.Uninit()
		return nil, err
	}
	return device, nil
}

// Stream is an open device. It must be closed before its Port opens another.
type Stream struct {
	port   *Port
	device *malgo.Device
	// tried are the candidates up to the one that opened.
	tried []string
}

// Name is the device that was chosen.
func (s *Stream) Name() string { return s.tried[len(s.tried)-1] }

// Outranked reports whether Open might now choose a better device, such as one that is back after
// this one stood in for it.
func (s *Stream) Outranked() bool {
	now, err := s.port.candidates()
	place := slices.Index(now, s.Name())
	return err == nil && place > 0 && !slices.Equal(now[:place+1], s.tried)
}

// Close returns after the last call of exchange.
func (s *Stream) Close() {
	// Stop wakes the thread of a device that was lost, for which Uninit waits.
	_ = s.device.Stop()
	s.device.Uninit()
}
