package engine

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/foreign"
)

// mimic says one text at a time, in a second for each word. Its audio is the text and the words of
// the clip that it imitates.
type mimic struct {
	foreign.Server
	busy chan struct{}
}

func (m mimic) Synthesize(ctx context.Context, request *enginev1.SynthesizeRequest, play func([]byte, int) error) error {
	m.busy <- struct{}{}
	defer func() { <-m.busy }()
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(len(strings.Fields(request.GetText()))) * time.Second):
	}
	like := "itself"
	for _, clip := range request.GetReference().GetClips() {
		like = clip.GetTranscript()
	}
	return play(fmt.Appendf(nil, "%s like %s ", request.GetText(), like), audio.Rate)
}

// shelf is a home whose voices have one clip each, whose words are also the voice's revision.
type shelf struct {
	voicev1.VoiceServiceClient
	words map[string]string
	reads int
}

type oneClip struct {
	grpc.ClientStream
	left *voicev1.ReadVoiceResponse
}

func (c *oneClip) Recv() (next *voicev1.ReadVoiceResponse, err error) {
	if next, c.left = c.left, nil; next == nil {
		err = io.EOF
	}
	return next, err
}

func (s *shelf) ReadVoice(_ context.Context, request *voicev1.ReadVoiceRequest, _ ...grpc.CallOption) (voicev1.VoiceService_ReadVoiceClient, error) {
	s.reads++
	words, known := s.words[request.GetName()]
	if !known {
		return nil, status.Error(codes.NotFound, "there is no such recorded voice")
	}
	return &oneClip{left: &voicev1.ReadVoiceResponse{Clip: &voicev1.Clip{Transcript: words}, Revision: words}}, nil
}

type studioRig struct {
	*Studio
	home   *shelf
	engine *householdv1.Engine
}

func newStudioRig(t *testing.T, source enginev1.VoiceSource) studioRig {
	engine := &householdv1.Engine{Name: "voice", Role: Synthesis, Active: true, Addresses: []string{"voice"}}
	pool, answering := &Pool{Settings: &latest.Value[*householdv1.Settings]{}}, &probe{}
	answering.state.Set(probeState{connection: &connection{
		client: foreign.Client{Server: mimic{busy: make(chan struct{}, 1)}}, alive: t.Context(), description: &enginev1.DescribeResponse{VoiceSource: source},
	}})
	pool.probes = map[target]*probe{pool.targetOf(engine, "voice"): answering}
	rig := studioRig{&Studio{Speech: NewSpeech(pool)}, &shelf{}, engine}
	rig.Speech.Voices = rig.home
	rig.record(map[string]string{"gran": "tea", "sam": "cake"})
	rig.choose("gran")
	return rig
}

func (r studioRig) record(words map[string]string) {
	r.home.words = words
	r.Speech.revise(words)
}

func (r studioRig) choose(voice string) {
	r.Speech.pool.Settings.Set(&householdv1.Settings{Engines: []*householdv1.Engine{r.engine}, Profile: &householdv1.Profile{Voice: voice}})
}

func (r studioRig) wantReply(t *testing.T, like string) {
	t.Helper()
	if said, err := say(t.Context(), r.Speech, "Done."); said != "Done. like "+like+" " || err != nil {
		t.Errorf("got %q and %v, want it said like %s", said, err, like)
	}
}

func TestARepeatedReplyFollowsTheRecordedVoice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := newStudioRig(t, enginev1.VoiceSource_VOICE_SOURCE_CLONED)
		rig.wantReply(t, "tea")
		if rig.wantReply(t, "tea"); rig.home.reads != 1 {
			t.Errorf("the clips were read %d times, want once", rig.home.reads)
		}
		rig.choose("sam")
		rig.wantReply(t, "cake")
		rig.record(map[string]string{"sam": "scones"})
		rig.wantReply(t, "scones")
		if rig.record(nil); rig.Speech.cache.Len() > 0 || rig.Speech.recorded.held.reference != nil {
			t.Error("a deleted voice stayed in memory")
		}
		rig.wantReply(t, "itself")
	})
}

func TestAnEngineThatDoesNotCloneGetsNoClips(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		newStudioRig(t, enginev1.VoiceSource_VOICE_SOURCE_UNSPECIFIED).wantReply(t, "itself")
	})
}

func TestAPreviewGivesWayToAReplyAndThenEndsWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		rig := newStudioRig(t, enginev1.VoiceSource_VOICE_SOURCE_CLONED)
		var previewing sync.WaitGroup
		defer previewing.Wait()
		previewing.Go(func() {
			response, err := rig.Preview(t.Context(), &voicev1.PreviewRequest{Text: "one two three four five", Voice: "sam"})
			if want := audio.WAV([]byte("one two three four five like cake "), audio.Rate); !slices.Equal(response.GetWav(), want) {
				t.Errorf("got %q and %v, want %q", response.GetWav(), err, want)
			}
		})
		time.Sleep(time.Second)
		asked := time.Now()
		if rig.wantReply(t, "tea"); time.Since(asked) != time.Second {
			t.Errorf("the reply took %v, want its own second", time.Since(asked))
		}
	})
}

func TestAPreviewRefusesWhatItCannotHonour(t *testing.T) {
	rig := newStudioRig(t, enginev1.VoiceSource_VOICE_SOURCE_CLONED)
	for want, request := range map[string]*voicev1.PreviewRequest{
		"this has 0":             {Text: " \n"},
		"this has 301":           {Text: strings.Repeat("é", 301)},
		"no such voice engine":   {Text: "Hello", Engine: "attic"},
		"no such recorded voice": {Text: "Hello", Voice: "nobody"},
		`no setting "mood"`:      {Text: "Hello", Settings: map[string]string{"mood": "glad"}},
	} {
		if _, err := rig.Preview(t.Context(), request); !strings.Contains(status.Convert(err).Message(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
