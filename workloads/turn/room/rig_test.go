package room_test

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/room"
	"nova.home.arpa/nova/workloads/turn/words"
)

// Speech here is a square wave whose loudness rises and falls with each word. The last frame of a
// word carries its spelling in the samples' lowest bits, which is all that the recogniser reads.
const (
	framesPerWord = 14
	decodeTime    = 120 * time.Millisecond
	noiseLevel    = 20
	loud, faint   = 8000, 600
)

func frameOf(amplitude float64, spelling string) []byte {
	samples := make([]int16, audio.FrameBytes/2)
	for i := range samples {
		samples[i] = int16(amplitude*float64(1-i%2*2)) &^ 1
		if i/8 < len(spelling) {
			samples[i] |= int16(spelling[i/8] >> (i % 8) & 1)
		}
	}
	return audio.PCM(samples)
}

func readFrame(pcm []byte) (voiced bool, spelling string) {
	samples := audio.Samples(pcm)
	letters := make([]byte, len(samples)/8)
	for i, sample := range samples {
		letters[i/8] |= byte(sample&1) << (i % 8)
	}
	return samples[0] > 2*noiseLevel, strings.TrimRight(string(letters), "\x00")
}

// voice is the sound of a text. A word written as "said/heard" sounds like one and is recognised as the other.
// The voice dies away at the end, unless a "~" there holds it.
func voice(text string, peak float64) (frames [][]byte) {
	const ending = 9
	text, held := strings.CutSuffix(text, "~")
	all := strings.Fields(text)
	for n, word := range all {
		said, heard, garbled := strings.Cut(word, "/")
		if !garbled {
			heard = said
		}
		hash := fnv.New32a()
		hash.Write([]byte(strings.Join(words.Texts(said), "")))
		seed := hash.Sum32()
		length := framesPerWord - 4 + int(seed%9)
		for i := range length {
			shape := math.Abs(math.Sin(float64(i) * (0.2 + float64(seed>>8%30)/100)))
			spelling := ""
			if i == length-1 {
				spelling = heard
			}
			level := 0.1 + 0.9*shape*(0.4+float64(seed>>16%60)/100)
			if ends := n == len(all)-1 && i >= length-ending; ends && held {
				level = 1
			} else if ends {
				level = min(level, 0.25)
			}
			frames = append(frames, frameOf(peak*level, spelling))
		}
	}
	return frames
}

type recognition struct {
	grpc.ClientStream
	rig       *rig
	ctx       context.Context
	responses chan *enginev1.RecognizeResponse
	spellings []string
	discarded int
}

func (r *recognition) Send(request *enginev1.RecognizeRequest) error {
	now := uint64(len(r.spellings)) * 20
	switch {
	case request.GetPcm() != nil:
		voiced, spelling := readFrame(request.GetPcm())
		r.spellings = append(r.spellings, spelling)
		activity := &enginev1.Activity{StartMs: now, EndMs: now + 20}
		if voiced {
			activity.Probability = 1
		}
		r.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Activity{Activity: activity}}
	case request.GetDiscard() != nil:
		r.discarded = min(int(request.GetDiscard().GetBeforeMs()/20), len(r.spellings))
	case request.GetFinalize() != nil:
		from := r.discarded
		if last := int(request.GetFinalize().GetLastMs() / 20); last > 0 {
			from = max(from, len(r.spellings)-last)
		}
		text := strings.Join(strings.Fields(strings.Join(r.spellings[from:], " ")), " ")
		if before, _, found := strings.Cut(text, r.rig.stopsAt); found && r.rig.stopsAt != "" {
			text = before + r.rig.stopsAt
		}
		transcript := &enginev1.Transcript{Text: text, DoubtfulOpening: r.rig.doubtful, FinalizeId: request.GetFinalize().GetId(), EndMs: now}
		r.rig.mu.Lock()
		r.rig.decodes++
		r.rig.mu.Unlock()
		time.AfterFunc(decodeTime, func() {
			r.responses <- &enginev1.RecognizeResponse{Kind: &enginev1.RecognizeResponse_Transcript{Transcript: transcript}}
		})
	}
	return nil
}

func (r *recognition) Recv() (*enginev1.RecognizeResponse, error) {
	select {
	case response := <-r.responses:
		return response, nil
	case <-r.rig.crash:
		return nil, io.ErrUnexpectedEOF
	case <-r.ctx.Done():
		return nil, r.ctx.Err()
	}
}

// rig is a hub among simulated rooms, on a simulated clock.
type rig struct {
	t   *testing.T
	hub *room.Hub
	// crash, once closed, ends recognition for good.
	crash chan struct{}
	// think is how long a turn takes before its first side effect.
	think time.Duration
	reply string
	// stopsAt is a word after which the recogniser writes nothing.
	stopsAt string
	// doubtful makes it wonder whether each text began with the wake word.
	doubtful bool

	mu      sync.Mutex
	acted   []act
	aborted []turnv1.Ending
	notes   []string
	decodes int
	running int
}

type act struct {
	zone, text string
	at         time.Time
}

func inRooms(t *testing.T, test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, crash: make(chan struct{}), reply: "That is done."}
		r.hub = &room.Hub{Speech: r, Reader: r, RunTurn: r.runTurn, Duck: r.duck, House: &latest.Value[*house.House]{}, Settings: &latest.Value[*householdv1.Settings]{}}
		settings := &householdv1.Settings{Profile: &householdv1.Profile{WakeWords: []string{"Nova"}, FollowUp: durationpb.New(10 * time.Second)}}
		var zones []*housev1.Zone
		for _, name := range []string{"kitchen", "lounge", "hall", "bedroom"} {
			settings.Satellites = append(settings.Satellites, &householdv1.Satellite{Name: name, Zone: name})
			zones = append(zones, &housev1.Zone{Id: name})
		}
		r.hub.Settings.Set(settings)
		r.hub.House.Set(house.New(zones, nil, nil))
		test(t, r)
	})
}

func (r *rig) Recognize(ctx context.Context) (enginev1.EngineService_RecognizeClient, error) {
	select {
	case <-r.crash:
		return nil, errors.New("no engine answers")
	default:
		return &recognition{rig: r, ctx: ctx, responses: make(chan *enginev1.RecognizeResponse, 1<<12)}, nil
	}
}

func (r *rig) Synthesize(_ context.Context, text string, play func([]byte, int) error) error {
	return play(slices.Concat(voice(text, loud)...), audio.Rate)
}

func (r *rig) Vocabulary() []string { return nil }

// Read knows a handful of sentences.
func (r *rig) Read(text, _ string) dialogue.Sense {
	switch sentence := strings.Join(words.Texts(text), " "); sentence {
	case "turn on the lounge lamp", "what time is it", "set the bedroom light to forty percent", "turn off the fan", "turn off the lights in the study", "yes",
		"cancel the pasta timer", "how long is left":
		return dialogue.Sense{Completeness: dialogue.Closed, Understood: true, Ordinary: strings.HasPrefix(sentence, "turn")}
	case "lights on", "turn off the lights", "in the study":
		return dialogue.Sense{Completeness: dialogue.Open, Understood: true}
	case "set the bedroom light to":
		return dialogue.Sense{Completeness: dialogue.Unfinished}
	default:
		return dialogue.Sense{Completeness: dialogue.Open}
	}
}

func (r *rig) note(format string, values ...any) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.notes = append(r.notes, fmt.Sprintf(format, values...))
}

// wantNotes checks, once the house is quiet, all of one kind that was done beside acting.
func (r *rig) wantNotes(kind string, want ...string) {
	r.t.Helper()
	time.Sleep(30 * time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, note := range r.notes {
		if rest, found := strings.CutPrefix(note, kind+" "); found {
			got = append(got, rest)
		}
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("%s: got %q, want %q", kind, got, want)
	}
}

func (r *rig) Speculate(_ context.Context, text, _ string) *dialogue.Guess {
	r.note("speculated %s", text)
	return nil
}

func (r *rig) PrepareReply(_ context.Context, text, _ string) { r.note("prepared %s", text) }

func (r *rig) duck(zone string) func() {
	r.note("media down in %s", zone)
	return func() { r.note("media up in %s", zone) }
}

func (r *rig) configure(change func(*householdv1.Settings)) {
	settings := proto.CloneOf(r.hub.Settings.Now())
	change(settings)
	r.hub.Settings.Set(settings)
}

func (r *rig) runTurn(ctx context.Context, request machine.Request) *turnv1.Turn {
	note := func(change func()) {
		r.mu.Lock()
		defer r.mu.Unlock()
		change()
	}
	note(func() { r.running++ })
	defer note(func() { r.running-- })
	if request.Shadow {
		r.note("shadowed %s: %s", request.Zone, request.Text)
		return &turnv1.Turn{Trace: &turnv1.Trace{Ending: turnv1.Ending_ENDING_SHADOWED}}
	}
	ending := request.Abort
	if ending == turnv1.Ending_ENDING_UNSPECIFIED {
		select {
		case <-time.After(r.think):
		case <-ctx.Done():
		}
		if ctx.Err() != nil || request.Proceed != nil && !request.Proceed() {
			ending = turnv1.Ending_ENDING_CANCELLED
		}
	}
	if ending != turnv1.Ending_ENDING_UNSPECIFIED {
		note(func() { r.aborted = append(r.aborted, ending) })
		return &turnv1.Turn{Reply: request.Notice, Trace: &turnv1.Trace{Ending: ending}}
	}
	note(func() {
		r.acted = append(r.acted, act{request.Zone, strings.Join(words.Texts(request.Text), " "), time.Now()})
	})
	_ = request.Speak(ctx, r.reply)
	if ending = turnv1.Ending_ENDING_ANSWERED; strings.HasSuffix(r.reply, "?") {
		ending = turnv1.Ending_ENDING_ASKED
	}
	return &turnv1.Turn{Trace: &turnv1.Trace{Ending: ending}}
}

// wantActs lets the house fall quiet, and checks each turn that acted, given as "zone: text".
func (r *rig) wantActs(want ...string) []act {
	r.t.Helper()
	time.Sleep(30 * time.Second)
	r.mu.Lock()
	defer r.mu.Unlock()
	var got []string
	for _, act := range r.acted {
		got = append(got, act.zone+": "+act.text)
	}
	if !slices.Equal(got, want) {
		r.t.Fatalf("acted on %q, want %q", got, want)
	}
	return r.acted
}

// satellite has an activity gate and a loudspeaker that acknowledges in real time.
type satellite struct {
	up         chan *satellitev1.ConnectRequest
	ctx        context.Context
	disconnect context.CancelFunc
	ended      chan error
	born       time.Time

	mu       sync.Mutex
	mute     bool // It acknowledges nothing.
	air      [][]byte
	tail     int
	length   map[string]time.Duration
	sounding string
	sounds   int
	stopped  time.Time
	presence satellitev1.PresenceState
	turns    []*turnv1.Turn
}

func (r *rig) satellite(name string) *satellite {
	return r.connect(room.Peer{Name: name, Declared: true})
}

func (r *rig) connect(peer room.Peer) *satellite {
	s := &satellite{up: make(chan *satellitev1.ConnectRequest, 1<<12), ended: make(chan error, 1), born: time.Now(), length: map[string]time.Duration{}}
	s.ctx, s.disconnect = context.WithCancel(r.t.Context())
	go func() {
		s.ended <- r.hub.Serve(s.ctx, peer, s)
		s.disconnect()
	}()
	go s.capture()
	synctest.Wait()
	return s
}

func (s *satellite) capture() {
	ticker := time.NewTicker(audio.FrameDuration)
	defer ticker.Stop()
	for sequence := uint64(0); ; sequence++ {
		select {
		case <-s.ctx.Done():
			return
		case <-ticker.C:
		}
		s.mu.Lock()
		frame := &satellitev1.Frame{Sequence: sequence, CapturedMicros: time.Since(s.born).Microseconds(), Pcm: frameOf(noiseLevel, ""), Playing: s.sounding != ""}
		if s.tail--; len(s.air) > 0 {
			frame.Pcm, s.air, s.tail = s.air[0], s.air[1:], 40
		}
		if s.tail > 0 {
			s.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: frame}}
		}
		s.mu.Unlock()
	}
}

// hears queues sound behind what the microphone is hearing already, and returns how long all of it lasts.
func (s *satellite) hears(frames [][]byte) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.air = append(s.air, frames...)
	return time.Duration(len(s.air)) * audio.FrameDuration
}

// says returns when the words have ended.
func (s *satellite) says(text string) time.Time {
	time.Sleep(s.hears(voice(text, loud)))
	return time.Now()
}

func (s *satellite) press(state satellitev1.TalkState) {
	s.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Talk{Talk: &satellitev1.Talk{State: state}}}
}

func (s *satellite) cancel() {
	s.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Cancel{Cancel: &satellitev1.Cancel{}}}
}

func (s *satellite) Recv() (*satellitev1.ConnectRequest, error) {
	select {
	case request := <-s.up:
		return request, nil
	case <-s.ctx.Done():
		return nil, io.EOF
	}
}

func (s *satellite) acknowledge(id string, state satellitev1.PlaybackState) {
	if !s.mute {
		s.up <- &satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Playback{Playback: &satellitev1.Playback{Id: id, State: state}}}
	}
}

func (s *satellite) Send(response *satellitev1.ConnectResponse) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch play := response.GetPlay(); {
	case response.GetPresence() != nil:
		s.presence = response.GetPresence().GetState()
	case response.GetTurn() != nil:
		s.turns = append(s.turns, response.GetTurn())
	case response.GetStop() != nil:
		s.sounding, s.stopped = "", time.Now()
	case play.GetLast():
		time.AfterFunc(s.length[play.GetId()], func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			if s.sounding == play.GetId() {
				s.sounding = ""
				s.acknowledge(play.GetId(), satellitev1.PlaybackState_PLAYBACK_STATE_FINISHED)
			}
		})
	case play != nil:
		if s.length[play.GetId()] == 0 {
			s.sounding, s.sounds = play.GetId(), s.sounds+1
			s.acknowledge(play.GetId(), satellitev1.PlaybackState_PLAYBACK_STATE_STARTED)
		}
		s.length[play.GetId()] += audio.Duration(play.GetPcm(), int(play.GetSampleRate()))
	}
	return nil
}

// state is a copy of what the satellite has been sent.
type state struct {
	sounds   int
	stopped  time.Time
	presence satellitev1.PresenceState
	turns    []*turnv1.Turn
}

func (s *satellite) state() state {
	s.mu.Lock()
	defer s.mu.Unlock()
	return state{s.sounds, s.stopped, s.presence, slices.Clone(s.turns)}
}
