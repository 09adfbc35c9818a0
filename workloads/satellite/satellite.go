// Package satellite joins one room's microphone and loudspeaker to Nova. The link and the two
// devices each fail and recover without the others.
package satellite

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite/capture"
	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/notice"
	"nova.home.arpa/nova/workloads/satellite/playback"
	"nova.home.arpa/nova/workloads/satellite/sound"
)

// Options are how a satellite behaves in its room.
type Options struct {
	Volume playback.Volume
	// Chime sounds when Nova starts to listen.
	Chime bool
	// Notice, unless nil, is said to someone who speaks while Nova cannot be reached.
	Notice *notice.Words
	// Echo, unless nil, cleans what the microphone hears.
	Echo *echo.Canceller
	// State is a directory in which to keep whether the microphone is muted. Without one, the microphone
	// stays closed after each start until Nova has been reached.
	State string
	// NoMicrophone keeps it closed for good.
	NoMicrophone bool
}

// Satellite streams what its microphone hears and plays what Nova answers.
type Satellite struct {
	turn    satellitev1.SatelliteServiceClient
	options Options
	started time.Time
	devices []*device
	// microphone is the first of devices.
	microphone *device
	player     *playback.Player
	outbox     *outbox
	// capture and listener belong to the microphone's thread.
	capture  *capture.Stream
	listener notice.Listener
	// linkProblem is nil while connected.
	linkProblem atomic.Pointer[string]
	// told belongs to the link, and says that Nova has said whether the microphone is muted.
	told bool
	// reporting keeps an older report of the devices from overtaking a newer one.
	reporting sync.Mutex
}

// New opens nothing until Run.
func New(turn satellitev1.SatelliteServiceClient, microphone, loudspeaker Opener, options Options) *Satellite {
	s := &Satellite{turn: turn, options: options, started: time.Now(), outbox: newOutbox()}
	s.linkProblem.Store(new("connecting to Nova"))
	s.player = playback.New(options.Volume, func(id string, state satellitev1.PlaybackState) {
		s.outbox.put(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Playback{
			Playback: &satellitev1.Playback{Id: id, State: state},
		}})
	})
	s.capture = capture.New(s.started)
	if options.Echo != nil {
		s.capture.Clean = options.Echo.Clean
	}
	s.devices = []*device{{
		kind: sound.Microphone, rate: audio.Rate, open: microphone, progress: time.Now(),
		opening:  s.capture.Restart,
		changed:  func(string) { s.reportDevices() },
		held:     s.reportDevices,
		exchange: s.hear,
	}, {
		kind: sound.Loudspeaker, rate: playback.Rate, open: loudspeaker, progress: time.Now(),
		opening: func() {}, held: func() {},
		changed: func(problem string) {
			s.player.Attach(problem == "")
			s.reportDevices()
		},
		exchange: s.speak,
	}}
	// A mute may have begun while the satellite was not running.
	s.microphone = s.devices[0]
	s.microphone.off.Set(true)
	// An announcement that was waiting for this satellite can arrive before the loudspeaker is open.
	s.player.Attach(true)
	return s
}

// Run returns when ctx has ended and the devices are closed.
func (s *Satellite) Run(ctx context.Context) {
	var parts sync.WaitGroup
	for _, d := range s.devices {
		parts.Go(func() { d.run(ctx) })
	}
	s.stayConnected(ctx)
	parts.Wait()
}

// Healthy fails only when a restart would help.
func (s *Satellite) Healthy() (err error) {
	for _, d := range s.devices {
		err = errors.Join(err, d.hung())
	}
	return err
}

// Ready says what keeps the satellite from hearing or answering.
func (s *Satellite) Ready() (err error) {
	if problem := s.linkProblem.Load(); problem != nil {
		err = errors.New(*problem)
	}
	for _, d := range s.devices {
		if problem, known := d.state(); !known {
			err = errors.Join(err, fmt.Errorf("opening the %s", d.kind))
		} else if problem != "" {
			err = errors.Join(err, errors.New(problem))
		}
	}
	return err
}

func (s *Satellite) reportDevices() {
	s.reporting.Lock()
	defer s.reporting.Unlock()
	var problems []string
	capture := satellitev1.Capture_CAPTURE_CLOSED
	if s.microphone.isOpen.Load() {
		capture = satellitev1.Capture_CAPTURE_OPEN
	} else if s.microphone.switchedOff() {
		capture = satellitev1.Capture_CAPTURE_MUTED
	}
	for _, d := range s.devices {
		if problem, _ := d.state(); problem != "" {
			problems = append(problems, problem)
		}
	}
	s.outbox.put(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Devices{
		Devices: &satellitev1.Devices{Problem: strings.Join(slices.Compact(problems), "; "), Capture: capture},
	}})
}
