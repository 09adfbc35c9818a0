package satellite_test

import (
	"testing"
	"testing/synctest"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/satellite"
	"nova.home.arpa/nova/workloads/satellite/notice"
	"nova.home.arpa/nova/workloads/satellite/playback"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

func TestItChimesOnlyWhenNovaPromptsAndOnlyIfAsked(t *testing.T) {
	for chime, want := range map[bool]int32{true: 6, false: 0} {
		synctest.Test(t, func(t *testing.T) {
			r := room{options: satellite.Options{Chime: chime}}
			r.start(t)
			for _, prompt := range []bool{false, true} {
				if err := r.turn.Show(&satellitev1.Presence{State: satellitev1.PresenceState_PRESENCE_STATE_LISTENING, Prompt: prompt}); err != nil {
					t.Fatal(err)
				}
				time.Sleep(time.Second)
			}
			if got := r.loudspeaker.sounded.Load(); got != want {
				t.Errorf("with chime %t it sounded for %d periods, want %d", chime, got, want)
			}
		})
	}
}

func TestItSaysThatNovaIsAwayByDayOnly(t *testing.T) {
	for night, want := range map[bool]int32{false: 50, true: 0} {
		synctest.Test(t, func(t *testing.T) {
			r := room{options: satellite.Options{Notice: notice.Open(""), Volume: playback.Volume{Night: 100}}}
			if minute := time.Now().Hour()*60 + time.Now().Minute(); night {
				r.options.Volume.NightHours = playback.Hours{From: minute, Until: minute + 60}
			}
			r.start(t)
			if err := r.turn.GiveNotice(audio.PCM(satellitetest.Voice(1, time.Second))); err != nil || !r.turn.Record().Hello.GetWantsNotice() {
				t.Fatalf("got %v, or the notice was not asked for", err)
			}
			time.Sleep(10 * time.Second)
			r.talk(time.Second)
			r.cut.Store(true)
			time.Sleep(30 * time.Second)
			if got := r.loudspeaker.sounded.Load(); got != 0 {
				t.Errorf("it sounded for %d periods with nobody to tell", got)
			}
			r.talk(time.Second)
			time.Sleep(2 * time.Second)
			if got := r.loudspeaker.sounded.Load(); got != want {
				t.Errorf("night %t: it sounded for %d periods, want %d", night, got, want)
			}
		})
	}
}
