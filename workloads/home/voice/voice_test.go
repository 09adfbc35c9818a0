package voice

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/status"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/durationpb"

	voicev1 "nova.home.arpa/nova/api/proto/nova/voice/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// hum swells and fades as syllables do. A peak above 1 is cut off.
func hum(seconds, peak float64) []byte {
	samples := make([]int16, int(seconds*rate))
	for i := range samples {
		at := 2 * math.Pi * float64(i) / rate
		level := peak * math.Pow(math.Sin(1.5*at), 2) * (math.Sin(140*at) + math.Sin(281*at) + math.Sin(703*at)) / 3
		samples[i] = int16(math.MaxInt16 * max(-1, min(1, level)))
	}
	return audio.PCM(samples)
}

type rig struct {
	*Service
	t      *testing.T
	folder string
}

func open(t *testing.T) rig {
	folder := t.TempDir()
	db := must(store.Open(t.Context(), filepath.Join(folder, "nova.db")))
	t.Cleanup(func() { db.Close() })
	r := rig{must(New(t.Context(), db)), t, folder}
	must(r.CreateVoice(t.Context(), &voicev1.CreateVoiceRequest{Name: "gran", Consent: true}))
	return r
}

func (r rig) add(pcm []byte, words string) (*voicev1.Clip, error) {
	response, err := r.AddClip(r.t.Context(), &voicev1.AddClipRequest{Voice: "gran", File: audio.WAV(pcm, rate), Transcript: words})
	return response.GetClip(), err
}

func (r rig) refused(want string) func(any, error) {
	return func(_ any, err error) {
		r.t.Helper()
		if !strings.Contains(status.Convert(err).Message(), want) {
			r.t.Errorf("got %v, want %q", err, want)
		}
	}
}

type collector struct {
	grpc.ServerStream
	words []string
}

func (*collector) Context() context.Context { return context.Background() }

func (c *collector) Send(response *voicev1.ReadVoiceResponse) error {
	c.words = append(c.words, response.GetClip().GetTranscript())
	return nil
}

func (r rig) read(referenceOnly bool) ([]string, error) {
	stream := &collector{}
	err := r.ReadVoice(&voicev1.ReadVoiceRequest{Name: "gran", ReferenceOnly: referenceOnly}, stream)
	return stream.words, err
}

func TestFlawsAreNamed(t *testing.T) {
	for name, test := range map[string]struct {
		pcm  []byte
		want string
	}{
		"fair":             {hum(4, 0.4), "[]"},
		"normalised":       {hum(4, 1), "[]"},
		"overdriven":       {hum(4, 2), "[FLAW_CLIPPED]"},
		"far away":         {hum(4, 0.02), "[FLAW_QUIET]"},
		"a word":           {hum(2, 0.4), "[FLAW_SHORT]"},
		"faint hiss":       {hum(4, 0.002), "[FLAW_SILENT]"},
		"a dead input":     {audio.PCM(slices.Repeat([]int16{9000}, 4*rate)), "[FLAW_SILENT]"},
		"after a long gap": {append(make([]byte, 20*rate), hum(1, 0.4)...), "[]"},
	} {
		if got := fmt.Sprint(flawsOf(test.pcm)); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestEnginesGetOnlyUsableClipsAndCloningTheBest(t *testing.T) {
	r := open(t)
	must(r.add(hum(4, 0), "silent"))
	wordless := must(r.add(hum(7, 0.4), ""))
	r.refused("no clip with speech")(r.read(false))
	must(r.add(hum(4, 2), "loud"))
	must(r.add(hum(14, 0.4), "long"))
	must(r.add(hum(4, 0.4), "\ufeff fair,\r\n pasted "))
	before := r.Revision("gran")
	must(r.SetTranscript(t.Context(), &voicev1.SetTranscriptRequest{Id: wordless.GetId(), Transcript: "best"}))
	if r.Revision("gran") == before {
		t.Error("the revision did not change with a transcript")
	}
	if again := must(r.add(hum(7, 0.4), "")); again.GetId() != wordless.GetId() || again.GetTranscript() != "best" {
		t.Errorf("the same sound gave %v, want the clip as it was", again)
	}
	for referenceOnly, want := range map[bool][]string{false: {"best", "loud", "long", "fair, pasted"}, true: {"best", "fair, pasted"}} {
		if got := must(r.read(referenceOnly)); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if restarted := must(New(t.Context(), r.db)); !proto.Equal(restarted.all.Now()[0], r.all.Now()[0]) {
		t.Errorf("after a restart got %v, want %v", restarted.all.Now(), r.all.Now())
	}
}

func TestDeletingLeavesNothingInTheFiles(t *testing.T) {
	r := open(t)
	onDisk := func(content []byte) bool {
		return slices.ContainsFunc(must(filepath.Glob(filepath.Join(r.folder, "*"))), func(file string) bool {
			return bytes.Contains(must(os.ReadFile(file)), content)
		})
	}
	first, second := hum(2, 0.4), hum(2, 0.5)
	clip := must(r.add(first, "marmalade"))
	must(r.add(second, "gooseberry"))
	first, second = first[9000:9064], second[9000:9064]
	if !onDisk(first) || !onDisk(second) {
		t.Fatal("the sound is not in the files, so its absence would show nothing")
	}
	must(r.DeleteClip(t.Context(), &voicev1.DeleteClipRequest{Id: clip.GetId()}))
	if onDisk(first) || onDisk([]byte("marmalade")) || !onDisk(second) {
		t.Error("deleting a clip did not erase it alone")
	}
	must(r.DeleteVoice(t.Context(), &voicev1.DeleteVoiceRequest{Name: "gran"}))
	if onDisk(second) || onDisk([]byte("gooseberry")) || r.Revision("gran") != "" {
		t.Error("deleting a voice left some of it")
	}
}

func TestEachLimitIsRefusedByName(t *testing.T) {
	r := open(t)
	create := func(name string, consent bool) (any, error) {
		return r.CreateVoice(t.Context(), &voicev1.CreateVoiceRequest{Name: name, Consent: consent})
	}
	r.refused("consent")(create("sam", false))
	r.refused("lowercase")(create("../Sam", true))
	r.refused("already")(create("gran", true))
	for i := 1; i < maxVoices; i++ {
		must(create(fmt.Sprint("voice", i), true))
	}
	r.refused("at most 16")(create("sam", true))
	r.refused("under a second")(r.add(hum(0.9, 0.4), ""))
	r.refused("30 seconds")(r.add(make([]byte, 2*rate*30+2), ""))
	r.refused("limit is 1000")(r.add(hum(1, 0.4), strings.Repeat("a", 1001)))
	r.refused("no clip")(r.SetTranscript(t.Context(), &voicev1.SetTranscriptRequest{Id: "gone"}))

	held := func(count int, each time.Duration) {
		r.all.Set(voices{{Name: "gran", Clips: slices.Repeat([]*voicev1.Clip{{Duration: durationpb.New(each)}}, count)}})
	}
	held(maxClips, time.Second)
	r.refused("at most 200")(r.add(hum(1, 0.4), ""))
	held(120, longestClip)
	r.refused("an hour")(r.add(hum(1, 0.4), ""))
}

func TestAPurgeTakesOnlyThatPersonsNameOffAVoice(t *testing.T) {
	r := open(t)
	must(r.db.ExecContext(t.Context(), `UPDATE voices SET created_by = 'sam at panel hall'`))
	r.Service = must(New(t.Context(), r.db))
	for _, step := range [][2]string{{"robin", "sam at panel hall"}, {"sam", rpc.Purged}} {
		must(r.Purge(t.Context(), step[0], nil))
		if got := r.all.Now()[0].GetCreatedBy(); got != step[1] {
			t.Errorf("after purging %s got %q, want %q", step[0], got, step[1])
		}
	}
}
