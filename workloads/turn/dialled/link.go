package dialled

import (
	"context"
	"sync"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
)

const (
	// maxWaiting messages may wait for the hub. After that, the device's connection waits.
	maxWaiting = 256
	// maxJitter is how late audio may come and still be taken to follow on from the last.
	maxJitter = 250 * time.Millisecond
	// maxLead is how far sound is sent ahead of its playing, since a device may not be able to drop it.
	maxLead = time.Second
)

// Device is one connected device. Its methods other than Run are called one at a time.
type Device interface {
	// Run tells the link what the device does, until the connection fails or ctx ends.
	Run(context.Context, *Link) error
	// Begin accepts a request that the device woke for. End ends that, or one that Nova found in its
	// stream. The turn is nil when the request came to nothing, as when another room has it.
	Begin() error
	End(*turnv1.Turn) error
	// Heard says that the request is whole, so the microphone may close.
	Heard(text string) error
	// Play takes the next piece of a sound, which is the reply if a request is under way.
	Play(piece *satellitev1.Play, first bool) error
	// Stop drops what is left of the sound.
	Stop() error
	// Paced reports whether sounds must come at the speed at which they play.
	Paced() bool
}

type phase int

const (
	idle phase = iota
	// woken lasts from the wake word until the hub listens. Until then, its news is of earlier requests.
	woken
	listening
	answering
)

// Link is a device as the hub sees it: a satellite whose wake word is its talk button.
type Link struct {
	ctx      context.Context // It ends with the connection.
	device   Device
	requests chan *satellitev1.ConnectRequest
	born     time.Time
	// problem and capture belong to the device's Run.
	problem string
	capture satellitev1.Capture

	mu    sync.Mutex
	phase phase
	// streaming says that audio is wanted between requests too, for Nova to find the wake word in.
	streaming bool
	// partial is less than a frame of audio, and captured is when it began.
	partial  []byte
	captured time.Duration
	sequence uint64
	// sound is the latest one's id. It is whole once all of it was sent, and due to end at a time.
	sound          string
	playing, whole bool
	due            time.Time
}

func newLink(ctx context.Context, device Device) *Link {
	return &Link{ctx: ctx, device: device, requests: make(chan *satellitev1.ConnectRequest, maxWaiting), born: time.Now()}
}

func (l *Link) tell(request *satellitev1.ConnectRequest) {
	select {
	case l.requests <- request:
	case <-l.ctx.Done():
	}
}

// Wake begins a request, in place of any that is under way.
func (l *Link) Wake() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.phase == listening {
		// The hub listens still, and will not say so again.
		return nil
	}
	if err := l.end(nil); err != nil {
		return err
	}
	l.phase, l.streaming, l.partial = woken, false, nil
	l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Talk{Talk: &satellitev1.Talk{State: satellitev1.TalkState_TALK_STATE_PRESSED}}})
	return l.device.Begin()
}

// Stream takes all audio from now on, from a device that leaves the wake word to Nova.
func (l *Link) Stream() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.streaming = true
}

// Release says that all audio of a request has come.
func (l *Link) Release() {
	l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Talk{Talk: &satellitev1.Talk{State: satellitev1.TalkState_TALK_STATE_RELEASED}}})
}

// Cancel gives up the request that is under way, if one is.
func (l *Link) Cancel() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.phase != idle {
		l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Cancel{Cancel: &satellitev1.Cancel{}}})
	}
	return l.end(nil)
}

// Hear takes any length of audio in Nova's own format. What nobody asked for is dropped.
func (l *Link) Hear(pcm []byte) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if !l.streaming && l.phase != woken && l.phase != listening {
		return
	}
	l.partial = append(l.partial, pcm...)
	// The device sends no times. Its audio runs on from the last, but never ahead of the clock nor far behind it.
	if latest := time.Since(l.born) - audio.Duration(l.partial, audio.Rate); l.captured > latest || l.captured < latest-maxJitter {
		l.captured = latest
	}
	for ; len(l.partial) >= audio.FrameBytes; l.partial = l.partial[audio.FrameBytes:] {
		l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: &satellitev1.Frame{
			Sequence: l.sequence, CapturedMicros: l.captured.Microseconds(), Pcm: l.partial[:audio.FrameBytes], Playing: l.playing,
		}}})
		l.sequence, l.captured = l.sequence+1, l.captured+audio.FrameDuration
	}
}

// Played says that the device is done with its sound. Heard is false if it never got it.
func (l *Link) Played(heard bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.playing && heard {
		l.acknowledge(satellitev1.PlaybackState_PLAYBACK_STATE_FINISHED)
	} else if l.playing {
		l.acknowledge(satellitev1.PlaybackState_PLAYBACK_STATE_CANCELLED)
	}
}

// Report puts a problem and its remedy in the Satellite's status. Empty takes it away.
func (l *Link) Report(problem string) {
	l.problem = problem
	l.reportDevices()
}

// Mute gives the position of the device's mute switch. That it is off does not show that the
// microphone is open: only its audio does.
func (l *Link) Mute(muted bool) {
	if l.capture = satellitev1.Capture_CAPTURE_UNSPECIFIED; muted {
		l.capture = satellitev1.Capture_CAPTURE_MUTED
	}
	l.reportDevices()
}

func (l *Link) reportDevices() {
	l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Devices{Devices: &satellitev1.Devices{Problem: l.problem, Capture: l.capture}}})
}

func (l *Link) acknowledge(state satellitev1.PlaybackState) {
	l.playing = state == satellitev1.PlaybackState_PLAYBACK_STATE_STARTED
	l.tell(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Playback{Playback: &satellitev1.Playback{Id: l.sound, State: state}}})
}

func (l *Link) end(turn *turnv1.Turn) error {
	if l.phase == idle {
		return nil
	}
	l.phase = idle
	return l.device.End(turn)
}

// Recv implements room.Link.
func (l *Link) Recv() (*satellitev1.ConnectRequest, error) {
	select {
	case request := <-l.requests:
		return request, nil
	case <-l.ctx.Done():
		return nil, context.Cause(l.ctx)
	}
}

// Send implements room.Link.
func (l *Link) Send(response *satellitev1.ConnectResponse) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch kind := response.GetKind().(type) {
	case *satellitev1.ConnectResponse_Presence:
		return l.presence(kind.Presence.GetState())
	case *satellitev1.ConnectResponse_Heard:
		if kind.Heard.GetFinal() && (l.phase == listening || l.phase == woken || l.streaming) {
			l.phase = answering
			return l.device.Heard(kind.Heard.GetText())
		}
	case *satellitev1.ConnectResponse_Play:
		return l.play(kind.Play)
	case *satellitev1.ConnectResponse_Stop:
		if l.playing && kind.Stop.GetId() == l.sound {
			l.playing = false
			return l.device.Stop()
		}
	case *satellitev1.ConnectResponse_Turn:
		// A request that was never whole can only be silent or fail. Any other turn is an earlier one's.
		if ending := kind.Turn.GetTrace().GetEnding(); l.phase == answering || ending == turnv1.Ending_ENDING_SILENT || ending == turnv1.Ending_ENDING_FAILED {
			return l.end(kind.Turn)
		}
	}
	return nil
}

func (l *Link) presence(state satellitev1.PresenceState) error {
	if state == satellitev1.PresenceState_PRESENCE_STATE_LISTENING && l.phase == woken {
		l.phase = listening
	}
	if state != satellitev1.PresenceState_PRESENCE_STATE_IDLE {
		return nil
	}
	// The hub has stopped waiting for a device that never says that it has played.
	l.playing = l.playing && !l.whole
	if l.phase == listening {
		return l.end(nil)
	}
	return nil
}

func (l *Link) play(piece *satellitev1.Play) error {
	first := piece.GetId() != l.sound
	if first {
		l.sound = piece.GetId()
		if l.phase != idle && piece.GetAnnouncement() != "" {
			// A device cannot announce in the middle of a request. The hub tries again.
			l.acknowledge(satellitev1.PlaybackState_PLAYBACK_STATE_CANCELLED)
			return nil
		}
		l.acknowledge(satellitev1.PlaybackState_PLAYBACK_STATE_STARTED)
	}
	if !l.playing {
		return nil
	}
	l.whole = piece.GetLast()
	if err := l.device.Play(piece, first); err != nil || !l.device.Paced() || l.whole {
		return err
	}
	l.due = time.Now().Add(max(0, time.Until(l.due)) + audio.Duration(piece.GetPcm(), int(piece.GetSampleRate())))
	pause := time.Until(l.due) - maxLead
	// The microphone must be heard meanwhile, and a piece is too short to be worth cutting off.
	l.mu.Unlock()
	defer l.mu.Lock()
	time.Sleep(pause)
	return nil
}
