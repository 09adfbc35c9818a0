package esphome

import (
	"cmp"
	"context"
	"errors"
	"net"
	"strings"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/workloads/turn/dialled"
	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

const (
	// A device gives up on a sound after two seconds. Sooner than giveUp, it speaks of the one before.
	giveUp = time.Second
	// maxText is what a device keeps of a text.
	maxText = 500
)

// device is one connection to one device.
type device struct {
	conn   *native.Conn
	player *native.ListEntitiesMediaPlayerResponse
	// mute is nil for a device with no such switch.
	mute   *native.ListEntitiesSwitchResponse
	format format
	shelf  *shelf
	// listener is nil when the driver has one for all devices.
	listener     net.Listener
	replyAddress string
	// early is a request that came during the greeting.
	early *native.VoiceAssistantRequest

	mu sync.Mutex
	// reply is the sound for the request under way, whose address the device is given at the start.
	reply *clip
	// playing is the sound that the device has been told to fetch.
	playing *clip
}

func (v *device) Paced() bool { return false }

func (v *device) Run(ctx context.Context, link *dialled.Link) error {
	ctx, stop := context.WithCancel(ctx)
	var serving sync.WaitGroup
	defer serving.Wait()
	defer stop()
	if v.listener != nil {
		serving.Go(func() { _ = v.shelf.serve(ctx, v.listener) }) // A failure shows as a sound that is not fetched.
	}
	if v.mute != nil {
		if err := v.conn.Write(&native.SubscribeStatesRequest{}); err != nil {
			return err
		}
	}
	if v.early != nil {
		if err := v.requested(link, v.early); err != nil {
			return err
		}
	}
	return dialled.Converse(ctx, func() error { return v.conn.Write(&native.PingRequest{}) }, func() error {
		message, err := v.conn.Read()
		switch message := message.(type) {
		case *native.PingRequest:
			return v.conn.Write(&native.PingResponse{})
		case *native.DisconnectRequest:
			_ = v.conn.Write(&native.DisconnectResponse{}) // It is going either way.
			return errors.New("it is restarting or going to sleep")
		case *native.VoiceAssistantRequest:
			return v.requested(link, message)
		case *native.VoiceAssistantAudio:
			if link.Hear(message.GetData()); message.GetEnd() {
				link.Release()
			}
		case *native.VoiceAssistantAnnounceFinished:
			v.finished(link)
		case *native.SwitchStateResponse:
			if v.mute != nil && message.GetKey() == v.mute.GetKey() && message.GetDeviceId() == v.mute.GetDeviceId() {
				link.Mute(message.GetState())
			}
		}
		return err
	})
}

func (v *device) requested(link *dialled.Link, request *native.VoiceAssistantRequest) error {
	switch {
	case !request.GetStart():
		return link.Cancel()
	case request.GetFlags()&native.RequestServerWakeWord != 0:
		const remedy = "it leaves its wake word to the server; set its wake word engine location to On device"
		link.Report(remedy)
		// This code alone keeps a device from asking again at once.
		return v.conn.Write(event(native.VoiceAssistantEvent_VOICE_ASSISTANT_ERROR, "code", "wake-engine-missing", "message", remedy))
	}
	if err := v.conn.Write(&native.VoiceAssistantResponse{}); err != nil {
		return err
	}
	return link.Wake()
}

// finished does not take the device's word, since it reports success for a sound that it never got.
func (v *device) finished(link *dialled.Link) {
	v.mu.Lock()
	sound := v.playing
	fetched := sound != nil && sound.fetched.Load()
	if sound == nil || !fetched && time.Since(sound.offered) < giveUp {
		v.mu.Unlock()
		return
	}
	v.drop()
	v.mu.Unlock()
	problem := ""
	if !fetched {
		problem = "it did not fetch its sound from " + v.replyAddress + "; let it through any firewall, or set spec.esphome.replyAddress"
	}
	link.Report(problem)
	link.Played(fetched)
}

func (v *device) drop() {
	if v.playing != nil {
		v.shelf.remove(v.playing)
		v.playing = nil
	}
}

func (v *device) url(sound *clip) string { return "http://" + v.replyAddress + sound.path }

func (v *device) Begin() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.reply = newClip(v.format)
	return v.conn.Write(event(native.VoiceAssistantEvent_VOICE_ASSISTANT_RUN_START, "url", v.url(v.reply)), event(native.VoiceAssistantEvent_VOICE_ASSISTANT_STT_START))
}

func (v *device) Heard(text string) error {
	return v.conn.Write(event(native.VoiceAssistantEvent_VOICE_ASSISTANT_STT_VAD_END),
		event(native.VoiceAssistantEvent_VOICE_ASSISTANT_STT_END, "text", text), event(native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_START))
}

func (v *device) Play(piece *satellitev1.Play, first bool) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	if first {
		v.drop()
		if v.playing = v.reply; v.reply == nil || !v.reply.offered.IsZero() {
			v.playing = newClip(v.format)
		}
		v.shelf.add(v.playing)
	}
	sound := v.playing
	if sound == nil {
		return nil
	}
	if err := sound.add(piece); err != nil {
		return err
	}
	// A reply ends in End, so that the device knows by then whether to listen again.
	if sound.whole && sound != v.reply {
		sound.close()
	}
	switch {
	case !first:
		return nil
	case sound == v.reply:
		// A notice that Nova cannot hear comes with the microphone still open.
		return v.conn.Write(event(native.VoiceAssistantEvent_VOICE_ASSISTANT_STT_VAD_END), event(native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_PROGRESS, "tts_start_streaming", "1"))
	default:
		return v.conn.Write(&native.VoiceAssistantAnnounceRequest{MediaId: v.url(sound), Text: shortened(piece.GetAnnouncement())})
	}
}

func (v *device) Stop() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.drop()
	return v.conn.Write(&native.MediaPlayerCommandRequest{
		Key: v.player.GetKey(), DeviceId: v.player.GetDeviceId(),
		HasCommand: true, Command: native.MediaPlayerCommand_MEDIA_PLAYER_COMMAND_STOP, HasAnnouncement: true, Announcement: true,
	})
}

func (v *device) End(turn *turnv1.Turn) error {
	v.mu.Lock()
	defer v.mu.Unlock()
	reply, ending := v.reply, turn.GetTrace().GetEnding()
	v.reply = nil
	var events []proto.Message
	switch {
	// A device that is told of a reply that it is done with would wait for it for ever.
	case turn != nil && reply != nil && reply == v.playing:
		again := "0"
		if ending == turnv1.Ending_ENDING_ASKED {
			again = "1"
		}
		events = append(events, event(native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_END, "continue_conversation", again),
			event(native.VoiceAssistantEvent_VOICE_ASSISTANT_TTS_START, "text", turn.GetReply()), event(native.VoiceAssistantEvent_VOICE_ASSISTANT_TTS_END, "url", v.url(reply)))
	case ending == turnv1.Ending_ENDING_FAILED:
		events = append(events, event(native.VoiceAssistantEvent_VOICE_ASSISTANT_ERROR, "code", "intent-failed", "message", cmp.Or(turn.GetReply(), "Nova failed")))
	default:
		// The device remembers an earlier question until it is told otherwise.
		events = append(events, event(native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_END, "continue_conversation", "0"))
	}
	err := v.conn.Write(append(events, event(native.VoiceAssistantEvent_VOICE_ASSISTANT_RUN_END))...)
	if reply != nil && reply.whole {
		reply.close()
	}
	return err
}

// event takes its data as names and values in turn.
func event(kind native.VoiceAssistantEvent, data ...string) proto.Message {
	message := &native.VoiceAssistantEventResponse{EventType: kind}
	for i := 0; i+1 < len(data); i += 2 {
		message.Data = append(message.Data, &native.VoiceAssistantEventData{Name: data[i], Value: shortened(data[i+1])})
	}
	return message
}

func shortened(text string) string { return strings.ToValidUTF8(text[:min(len(text), maxText)], "") }
