package playback

import (
	"bytes"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

type loudspeaker struct {
	*Player
	t    *testing.T
	now  time.Time
	acks []string
}

func newLoudspeaker(t *testing.T) *loudspeaker {
	l := &loudspeaker{t: t, now: time.Unix(1000, 0)}
	l.Player = New(Volume{Day: 100}, func(id string, state satellitev1.PlaybackState) {
		l.acks = append(l.acks, id+" "+strings.ToLower(strings.TrimPrefix(state.String(), "PLAYBACK_STATE_")))
	})
	l.Attach(true)
	return l
}

// add queues a constant level at the loudspeaker's own rate.
func (l *loudspeaker) add(id string, level int16, length time.Duration, last bool) error {
	pcm := audio.PCM(slices.Repeat([]int16{level}, int(Rate*length/time.Second)))
	return l.Add(&satellitev1.Play{Id: id, Pcm: pcm, SampleRate: Rate, Last: last}, l.now)
}

func (l *loudspeaker) run(length time.Duration) (played []int16) {
	for range length / audio.FrameDuration {
		period := bytes.Repeat([]byte{0xff}, 2*Rate/50)
		l.Render(period, l.now)
		played, l.now = append(played, audio.Samples(period)...), l.now.Add(audio.FrameDuration)
	}
	return played
}

// wantLevels checks the levels that play next, with repeats left out.
func (l *loudspeaker) wantLevels(length time.Duration, want ...int16) {
	l.t.Helper()
	if got := slices.Compact(l.run(length)); !slices.Equal(got, want) {
		l.t.Errorf("played levels %v, want %v", got, want)
	}
}

func (l *loudspeaker) wantAcks(want ...string) {
	l.t.Helper()
	if !slices.Equal(l.acks, want) {
		l.t.Errorf("acknowledged %q, want %q", l.acks, want)
	}
	l.acks = nil
}

func TestPiecesSoundAsTheWholeWould(t *testing.T) {
	for _, rate := range []int{8000, 16000, 22050, 22051, 24000, 44100, 48000, 96000} {
		tone := make([]int16, rate*3/2)
		for i := range tone {
			tone[i] = int16(20000 * math.Sin(2*math.Pi*997*float64(i)/float64(rate)))
		}
		want := audio.Samples(audio.Resample(audio.PCM(tone), rate, Rate))
		for _, size := range []int{rate / 7, len(tone)} {
			l := newLoudspeaker(t)
			for piece := range slices.Chunk(tone, size) {
				if err := l.Add(&satellitev1.Play{Id: "a", Pcm: audio.PCM(piece), SampleRate: uint32(rate)}, l.now); err != nil {
					t.Fatal(err)
				}
			}
			_ = l.Add(&satellitev1.Play{Id: "a", Last: true}, l.now)
			for i, got := range l.run(1500 * time.Millisecond)[:len(want)] {
				if math.Abs(float64(got)-float64(want[i])) > 64 {
					t.Fatalf("%d Hz in pieces of %d: sample %d is %d, want %d", rate, size, i, got, want[i])
				}
			}
			l.wantLevels(time.Second, 0)
			l.wantAcks("a started", "a finished")
		}
	}
}

func TestSoundsTakeTurnsAndFinishOnceHeard(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.add("a", 1, 100*time.Millisecond, false)
	_ = l.add("b", 3, 90*time.Millisecond, true)
	_ = l.add("a", 2, 110*time.Millisecond, true)
	l.wantLevels(220*time.Millisecond, 1, 2, 3)
	l.wantAcks("a started", "b started")
	l.wantLevels(100*time.Millisecond, 3, 0)
	l.wantAcks("a finished")
	if !l.Sounding(l.now) {
		t.Error("not sounding while the room still rings")
	}
	l.wantLevels(time.Second, 0)
	l.wantAcks("b finished")
	if l.Sounding(l.now) {
		t.Error("still sounding a second after the end")
	}
}

func TestALatePieceLeavesNoHole(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.add("a", 1, 30*time.Millisecond, false)
	l.wantLevels(40*time.Millisecond, 0)
	_ = l.add("a", 2, 100*time.Millisecond, false)
	l.wantLevels(time.Second, 1, 2, 0)
	// Too little to fill the buffer still plays in the end.
	_ = l.add("a", 3, 30*time.Millisecond, false)
	l.wantLevels(time.Second, 0, 3, 0)
	l.wantAcks("a started")
}

func TestStopFadesAtOnceAndIgnoresPiecesUnderWay(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.add("a", 10000, time.Second, false)
	l.run(100 * time.Millisecond)
	l.Stop("a")
	l.Stop("a")
	l.Stop("never heard of")
	_ = l.add("a", 10000, time.Second, true)
	played := l.run(time.Second)
	if played[0] < 9000 || played[fadeSamples/2] > 5000 || slices.Max(played[fadeSamples:]) != 0 {
		t.Errorf("got levels %d, %d, %d; want a fade to silence", played[0], played[fadeSamples/2], slices.Max(played[fadeSamples:]))
	}
	l.wantAcks("a started", "a cancelled")
}

func TestAnAbandonedSoundGivesWay(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.add("a", 1, 100*time.Millisecond, false)
	_ = l.add("b", 2, 100*time.Millisecond, true)
	l.wantLevels(patience+time.Second, 1, 0, 2, 0)
	l.wantAcks("a started", "a cancelled", "b started", "b finished")
}

func TestAnEmptySoundFinishes(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.Add(&satellitev1.Play{Id: "a", Last: true}, l.now)
	l.wantLevels(time.Second, 0)
	l.wantAcks("a started", "a finished")
}

func TestWithoutALoudspeakerSoundsAreCancelled(t *testing.T) {
	l := newLoudspeaker(t)
	_ = l.add("a", 1, time.Second, true)
	l.Attach(false)
	if l.add("b", 1, time.Second, false) == nil {
		t.Error("got no error")
	}
	l.Attach(true)
	_ = l.add("b", 1, time.Second, true)
	l.wantLevels(time.Second, 0)
	l.wantAcks("a cancelled", "b cancelled")
}

func TestMalformedSoundsAreCancelled(t *testing.T) {
	for name, pieces := range map[string][]*satellitev1.Play{
		"no rate":      {{Id: "a", Pcm: []byte{1, 1}}},
		"half sample":  {{Id: "a", Pcm: []byte{1}, SampleRate: 16000}},
		"changed rate": {{Id: "a", Pcm: []byte{1, 1}, SampleRate: 16000}, {Id: "a", Pcm: []byte{1, 1}, SampleRate: 24000}},
	} {
		l := newLoudspeaker(t)
		var err error
		for _, piece := range pieces {
			err = l.Add(piece, l.now)
		}
		if err == nil {
			t.Errorf("%s: got no error", name)
		}
		l.wantLevels(time.Second, 0)
		l.wantAcks("a cancelled")
	}
}

func TestTheQueueIsBounded(t *testing.T) {
	l := newLoudspeaker(t)
	for i := range maxSounds + 1 {
		_ = l.add(strconv.Itoa(i), 1, audio.FrameDuration, true)
	}
	l.wantAcks(strconv.Itoa(maxSounds) + " cancelled")

	l = newLoudspeaker(t)
	if l.add("long", 1, maxQueued+time.Second, true) == nil {
		t.Error("got no error for a sound that does not fit")
	}
	l.wantLevels(maxQueued+time.Second, 1, 0)
	l.wantAcks("long started", "long cancelled")
}
