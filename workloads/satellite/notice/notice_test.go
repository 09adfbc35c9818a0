package notice

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite/playback"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

type outage struct {
	Listener
	now     time.Time
	notices int
}

// hear passes a sound through an open gate, and then keeps the gate closed.
func (o *outage) hear(samples []int16, quiet time.Duration) {
	count := func(passed []*satellitev1.Frame, after time.Duration) {
		if o.now = o.now.Add(after); o.Hear(passed, o.now) {
			o.notices++
		}
	}
	for pcm := range slices.Chunk(audio.PCM(samples), audio.FrameBytes) {
		count([]*satellitev1.Frame{{Pcm: pcm}}, audio.FrameDuration)
		count(nil, 0)
	}
	count(nil, closedAfter)
	count(nil, quiet)
}

func TestOnlyAShortVoiceOutOfQuietIsAnswered(t *testing.T) {
	o, request := outage{now: time.Unix(1000, 0)}, satellitetest.Voice(1, 2*time.Second)
	o.hear(satellitetest.Noise(1, 3000, 2*time.Second), time.Minute)
	o.hear(satellitetest.Voice(2, 20*time.Second), 2*time.Second)
	o.hear(request, time.Minute)
	if o.notices != 0 {
		t.Errorf("a clatter and a programme got %d notices, want none", o.notices)
	}
	if o.hear(request, 0); o.notices != 1 {
		t.Errorf("a request got %d notices, want one", o.notices)
	}
}

func TestAnEveningOfTalkGetsThreeNoticesAndTheNextDayAnother(t *testing.T) {
	o, remark := outage{now: time.Unix(1000, 0)}, satellitetest.Voice(1, time.Second)
	for end := o.now.Add(5 * time.Hour); o.now.Before(end); {
		o.hear(remark, 40*time.Second)
	}
	evening := o.notices
	o.hear(nil, 8*time.Hour)
	if o.hear(remark, 0); evening != 3 || o.notices != 4 {
		t.Errorf("got %d notices in the evening and %d by morning, want 3 and 4", evening, o.notices)
	}
}

func TestWordsOutlastARestartAndAToneStandsInForThem(t *testing.T) {
	dir := t.TempDir()
	words := Open(dir)
	words.Keep(audio.PCM(satellitetest.Voice(1, time.Second)))
	words.Keep(nil)
	if got := Open(dir).Samples(); len(got) != playback.Rate || !slices.Equal(got, words.Samples()) {
		t.Errorf("got %d samples after a restart, want the second that was kept", len(got))
	}
	if err := os.WriteFile(filepath.Join(dir, "notice.wav"), []byte("RIFF"), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{dir, t.TempDir(), ""} {
		if !slices.Equal(Open(dir).Samples(), playback.Regret()) {
			t.Errorf("%q has no words, and gave no tone", dir)
		}
	}
}
