package playback

import (
	"slices"
	"testing"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

func TestHoursMaySpanMidnight(t *testing.T) {
	for text, want := range map[string][]int{"22:00-7:00": {0, 6, 22}, "07:00-22:00": {7, 21}, "none": nil} {
		var hours Hours
		err := hours.UnmarshalText([]byte(text))
		got := slices.DeleteFunc([]int{0, 6, 7, 21, 22}, func(hour int) bool { return !hours.Contains(time.Date(2027, 1, 1, hour, 0, 0, 0, time.UTC)) })
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got the hours %v and %v, want %v", text, got, err, want)
		}
	}
	if new(Hours).UnmarshalText([]byte("22-7")) == nil || new(Percent).UnmarshalText([]byte("101")) == nil {
		t.Error("a bad flag was accepted")
	}
}

func TestNightTurnsDownRepliesAndChimesButNoAlarm(t *testing.T) {
	l := newLoudspeaker(t)
	l.volume, l.now = Volume{Day: 80, Night: 50, NightHours: Hours{22 * 60, 7 * 60}}, time.Date(2027, 1, 1, 6, 0, 0, 0, time.UTC)
	steady := slices.Repeat([]int16{1000}, Rate/50)
	wantPlayed := func(announcement string, want int16) {
		t.Helper()
		if err := l.Add(&satellitev1.Play{Id: l.now.String(), Pcm: audio.PCM(steady), SampleRate: Rate, Last: true, Announcement: announcement}, l.now); err != nil {
			t.Fatal(err)
		}
		l.wantLevels(time.Second, want, 0)
	}
	wantPlayed("", 250)
	wantPlayed("It is six.", 640)
	l.Overlay(steady, l.now)
	l.wantLevels(time.Second, 250, 0)
	l.now = l.now.Add(time.Hour)
	wantPlayed("", 640)
}

func TestAReplyDoesNotWaitForAChime(t *testing.T) {
	l := newLoudspeaker(t)
	l.Overlay(slices.Repeat([]int16{5}, Rate/10), l.now)
	if err := l.add("reply", 100, time.Second/2, true); err != nil {
		t.Fatal(err)
	}
	l.wantLevels(time.Second, 105, 100, 0)
	l.wantAcks("reply started", "reply finished")
}
