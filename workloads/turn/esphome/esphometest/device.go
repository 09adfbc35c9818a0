// Package esphometest simulates an ESPHome voice device with a media player, after the states of its firmware.
package esphometest

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"sync"
	"time"

	"google.golang.org/protobuf/proto"

	"nova.home.arpa/nova/workloads/turn/esphome/native"
)

const (
	// The firmware sends 32 ms of audio at a time, which is no whole number of Nova's frames.
	chunkBytes, chunkTime = 1024, 32 * time.Millisecond
	// startTimeout is how long the firmware waits for a sound to start.
	startTimeout          = 2 * time.Second
	playerKey             = 0xC0FFEE
	muteKey, wakeSoundKey = 1, 2
)

// Options make a device differ from a Voice PE.
type Options struct {
	Features uint32
	Format   *native.MediaPlayerSupportedFormat
	// Firewalled devices cannot fetch sounds.
	Firewalled bool
	// Slow devices play each sound until they are told to stop.
	Slow bool
}

// Sound is what a device fetched, and played.
type Sound struct {
	URL, Announcement, ContentType string
	File                           []byte
}

type state int

const (
	idle state = iota
	starting
	streaming
	awaiting
	responding
)

// Device listens on loopback.
type Device struct {
	// Key is in base64, as in a device's configuration.
	Address, Key string
	Sounds       chan Sound
	// Errors has the code of each error event.
	Errors chan string

	options  Options
	listener net.Listener
	running  sync.WaitGroup

	mu         sync.Mutex
	conns      map[net.Conn]bool
	subscriber *native.Conn
	state      state
	// speech is what is said into the microphone, each time that it opens.
	speech          [][]byte
	replyURL        string
	early, again    bool
	muted, watched  bool
	stopMicrophone  context.CancelFunc
	stopLoudspeaker context.CancelFunc
}

// Start runs a device until Close.
func Start(options Options) (*Device, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	if options.Features == 0 {
		options.Features = native.FeatureVoice | native.FeatureAPIAudio | native.FeatureAnnounce
	}
	if options.Format == nil {
		options.Format = &native.MediaPlayerSupportedFormat{Format: "flac", SampleRate: 48000, NumChannels: 1, SampleBytes: 2}
	}
	options.Format.Purpose = native.MediaPlayerFormatPurpose_MEDIA_PLAYER_FORMAT_PURPOSE_ANNOUNCEMENT
	key := make([]byte, native.KeyBytes)
	rand.Read(key)
	d := &Device{
		Address: listener.Addr().String(), Key: base64.StdEncoding.EncodeToString(key), Sounds: make(chan Sound, 256), Errors: make(chan string, 256),
		options: options, listener: listener, conns: map[net.Conn]bool{}, stopMicrophone: func() {}, stopLoudspeaker: func() {},
	}
	d.running.Go(func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			d.locked(func() { d.conns[conn] = true })
			d.running.Go(func() { d.serve(conn, key) })
		}
	})
	return d, nil
}

func (d *Device) locked(do func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	do()
}

// Restart drops every connection.
func (d *Device) Restart() {
	d.locked(func() {
		for conn := range d.conns {
			_ = conn.Close()
		}
		d.unsubscribe()
		d.conns = map[net.Conn]bool{}
	})
}

// Close switches the device off.
func (d *Device) Close() {
	_ = d.listener.Close()
	d.Restart()
	d.running.Wait()
}

// Idle reports whether it has a subscriber, and waits for its wake word.
func (d *Device) Idle() (is bool) {
	d.locked(func() { is = d.subscriber != nil && d.state == idle })
	return is
}

// Wake hears the wake word and then a request. Further ones are said only if the microphone opens again by itself.
func (d *Device) Wake(requests ...[]byte) {
	d.locked(func() {
		d.speech = requests
		d.request()
	})
}

// Button stops a request, as the button of a Voice PE does.
func (d *Device) Button() {
	d.locked(func() {
		d.send(&native.VoiceAssistantRequest{})
		d.rest(idle)
	})
}

// Mute moves its mute switch.
func (d *Device) Mute(muted bool) {
	d.locked(func() {
		if d.muted = muted; d.watched {
			d.send(&native.SwitchStateResponse{Key: muteKey, State: muted})
		}
	})
}

// Send gives the subscriber any message.
func (d *Device) Send(message proto.Message) { d.locked(func() { d.send(message) }) }

func (d *Device) send(message proto.Message) {
	if d.subscriber != nil {
		_ = d.subscriber.Write(message) // Its reader sees the failure.
	}
}

func (d *Device) request() {
	d.state = starting
	d.send(&native.VoiceAssistantRequest{Start: true})
}

func (d *Device) rest(next state) {
	d.stopMicrophone()
	d.state = next
}

func (d *Device) unsubscribe() {
	d.subscriber, d.again, d.watched = nil, false, false
	d.stopLoudspeaker()
	d.rest(idle)
}

func (d *Device) serve(raw net.Conn, key []byte) {
	defer raw.Close()
	conn, err := native.Server(raw, key, time.Minute, "voice")
	for err == nil {
		var message proto.Message
		if message, err = conn.Read(); err == nil {
			d.locked(func() { err = conn.Write(d.answer(conn, message)...) })
		}
	}
	d.locked(func() {
		if d.subscriber == conn {
			d.unsubscribe()
		}
	})
}

func (d *Device) answer(conn *native.Conn, message proto.Message) []proto.Message {
	switch message := message.(type) {
	case *native.HelloRequest:
		return []proto.Message{&native.HelloResponse{ApiVersionMajor: 1, ApiVersionMinor: 14, Name: "voice"}}
	case *native.PingRequest:
		return []proto.Message{&native.PingResponse{}}
	case *native.DisconnectRequest:
		return []proto.Message{&native.DisconnectResponse{}}
	case *native.DeviceInfoRequest:
		return []proto.Message{&native.DeviceInfoResponse{VoiceAssistantFeatureFlags: d.options.Features}}
	case *native.ListEntitiesRequest:
		music := &native.MediaPlayerSupportedFormat{Format: "mp3", SampleRate: 44100, NumChannels: 2}
		player := &native.ListEntitiesMediaPlayerResponse{Key: playerKey, SupportedFormats: []*native.MediaPlayerSupportedFormat{music, d.options.Format}}
		return []proto.Message{
			player, &native.ListEntitiesSwitchResponse{Key: muteKey, Name: "Mute"}, &native.ListEntitiesSwitchResponse{Key: wakeSoundKey, Name: "Wake sound"},
			&native.ListEntitiesDoneResponse{},
		}
	case *native.SubscribeStatesRequest:
		d.watched = true
		return []proto.Message{&native.SwitchStateResponse{Key: muteKey, State: d.muted}, &native.SwitchStateResponse{Key: wakeSoundKey, State: true}}
	case *native.MediaPlayerCommandRequest:
		if message.GetKey() == playerKey && message.GetHasCommand() && message.GetCommand() == native.MediaPlayerCommand_MEDIA_PLAYER_COMMAND_STOP && message.GetHasAnnouncement() && message.GetAnnouncement() {
			d.stopLoudspeaker()
		}
	case *native.SubscribeVoiceAssistantRequest:
		if message.GetSubscribe() && d.subscriber == nil {
			d.subscriber = conn
		}
	case *native.VoiceAssistantConfigurationRequest:
		if conn != d.subscriber {
			return []proto.Message{&native.VoiceAssistantConfigurationResponse{}}
		}
		return []proto.Message{&native.VoiceAssistantConfigurationResponse{MaxActiveWakeWords: 1}}
	default:
		if conn == d.subscriber {
			d.obey(message)
		}
	}
	return nil
}

func (d *Device) obey(message proto.Message) {
	switch message := message.(type) {
	case *native.VoiceAssistantResponse:
		if d.state == starting && message.GetPort() == 0 {
			d.listen()
		}
	case *native.VoiceAssistantAnnounceRequest:
		d.again = false
		d.play(Sound{URL: message.GetMediaId(), Announcement: message.GetText()})
	case *native.VoiceAssistantEventResponse:
		data := map[string]string{}
		for _, field := range message.GetData() {
			data[field.GetName()] = field.GetValue()
		}
		d.event(message.GetEventType(), data)
	}
}

func (d *Device) event(kind native.VoiceAssistantEvent, data map[string]string) {
	switch kind {
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_RUN_START:
		d.replyURL, d.early = data["url"], false
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_STT_VAD_END:
		d.rest(awaiting)
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_PROGRESS:
		if data["tts_start_streaming"] == "1" && d.replyURL != "" {
			d.play(Sound{URL: d.replyURL})
			d.replyURL, d.early = "", true
		}
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_INTENT_END:
		d.again = data["continue_conversation"] == "1"
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_TTS_END:
		if !d.early {
			d.play(Sound{URL: data["url"]})
		}
		d.state, d.early = responding, false
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_RUN_END:
		if d.early = false; d.state != responding {
			d.rest(idle)
		}
	case native.VoiceAssistantEvent_VOICE_ASSISTANT_ERROR:
		if d.Errors <- data["code"]; d.state != idle {
			d.send(&native.VoiceAssistantRequest{})
			d.rest(idle)
		}
	}
}

// listen sends the next request in real time, and silence after it.
func (d *Device) listen() {
	var pcm []byte
	if len(d.speech) > 0 {
		pcm, d.speech = d.speech[0], d.speech[1:]
	}
	ctx, stop := context.WithCancel(context.Background())
	d.state, d.stopMicrophone = streaming, stop
	d.running.Go(func() {
		for next := time.Now(); ctx.Err() == nil; next = next.Add(chunkTime) {
			time.Sleep(time.Until(next))
			chunk := make([]byte, chunkBytes)
			pcm = pcm[copy(chunk, pcm):]
			d.Send(&native.VoiceAssistantAudio{Data: chunk})
		}
	})
}

// play takes no time over a sound, unless the device is slow.
func (d *Device) play(sound Sound) {
	d.stopLoudspeaker()
	ctx, stop := context.WithCancel(context.Background())
	d.state, d.stopLoudspeaker = responding, stop
	d.running.Go(func() {
		if d.options.Firewalled || fetch(ctx, &sound) != nil {
			select {
			case <-ctx.Done():
			case <-time.After(startTimeout):
			}
		} else if d.Sounds <- sound; d.options.Slow {
			<-ctx.Done()
		}
		// A real sound outlasts the events that were sent before its last byte.
		for early := true; early && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			d.locked(func() { early = d.early })
		}
		d.locked(func() {
			if d.state != responding {
				return
			}
			d.state = idle
			if d.send(&native.VoiceAssistantAnnounceFinished{Success: true}); d.again {
				d.request()
			}
		})
	})
}

func fetch(ctx context.Context, sound *Sound) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, sound.URL, nil)
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	sound.ContentType = response.Header.Get("Content-Type")
	sound.File, err = io.ReadAll(response.Body)
	return err
}
