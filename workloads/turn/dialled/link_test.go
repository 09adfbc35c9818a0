package dialled

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"google.golang.org/protobuf/proto"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/dialled/dialledtest"
	"nova.home.arpa/nova/workloads/turn/room"
)

// witness is a device that notes what it is told, and never says that it has played a sound.
type witness struct {
	link  *Link
	paced bool
	mu    sync.Mutex
	told  []string
}

func (w *witness) note(what string) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.told = append(w.told, what)
	return nil
}

func (w *witness) Run(context.Context, *Link) error { return nil }
func (w *witness) Paced() bool                      { return w.paced }
func (w *witness) Begin() error                     { return w.note("begin") }
func (w *witness) Heard(string) error               { return w.note("heard") }
func (w *witness) Stop() error                      { return w.note("stop") }
func (w *witness) End(*turnv1.Turn) error           { return w.note("end") }

func (w *witness) Play(piece *satellitev1.Play, first bool) error {
	switch {
	case piece.GetAnnouncement() != "":
		return w.note("chime")
	case first:
		return w.note("speech")
	default:
		return nil
	}
}

func (w *witness) want(t *testing.T, want string) {
	t.Helper()
	synctest.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	if got := strings.Join(w.told, " "); got != want {
		t.Errorf("the device was told %q, want %q", got, want)
	}
	w.told = nil
}

// hear is a sound in real time, between 400 ms and 1 s of quiet.
func (w *witness) hear(pcm []byte) {
	quiet := audio.PCM(slices.Repeat([]int16{20}, audio.Rate/5))
	for chunk := range slices.Chunk(slices.Concat(quiet, quiet, pcm, slices.Repeat(quiet, 5)), 1024) {
		time.Sleep(audio.Duration(chunk, audio.Rate))
		w.link.Hear(chunk)
	}
}

func (w *witness) wake(t *testing.T) {
	if err := w.link.Wake(); err != nil {
		t.Error(err)
	}
}

func inRooms(t *testing.T, test func(t *testing.T, rooms *dialledtest.Rooms, hall, study *witness)) {
	synctest.Test(t, func(t *testing.T) {
		rooms := dialledtest.New(&householdv1.Satellite{Name: "hall", Zone: "hall"}, &householdv1.Satellite{Name: "study", Zone: "study"})
		join := func(name string) *witness {
			w := &witness{}
			w.link = newLink(t.Context(), w)
			dialledtest.Background(t, func(ctx context.Context) {
				_ = rooms.Serve(ctx, room.Peer{Name: name, Declared: true, OwnWakeWord: true}, w.link)
			})
			synctest.Wait()
			return w
		}
		test(t, rooms, join("hall"), join("study"))
	})
}

func wantActs(t *testing.T, rooms *dialledtest.Rooms, want ...string) {
	t.Helper()
	if got := rooms.Acted(); !slices.Equal(got, want) {
		t.Errorf("got the turns %q, want %q", got, want)
	}
}

func TestOfTwoDevicesThatWakeTheClearerAloneAnswers(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, study *witness) {
		hall.wake(t)
		study.wake(t)
		go hall.hear(dialledtest.Say("lights on", 2000))
		time.Sleep(60 * time.Millisecond)
		study.hear(dialledtest.Say("lights on", 16000))
		wantActs(t, rooms, "study: lights on")
		study.want(t, "begin heard speech end")
		hall.want(t, "begin end")
	})
}

func TestAudioWithoutAWakeWordIsNotHeard(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, _ *witness) {
		hall.hear(dialledtest.Say("Nova, lights on", 8000))
		wantActs(t, rooms)
		hall.want(t, "")
	})
}

func TestAWakeWordWithNothingAfterItEndsQuietly(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, _ *witness) {
		hall.wake(t)
		time.Sleep(7 * time.Second)
		hall.want(t, "begin end")
		wantActs(t, rooms)
	})
}

func TestACancelledRequestDoesNotEndTheNext(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, _ *witness) {
		hall.wake(t)
		synctest.Wait()
		if err := hall.link.Cancel(); err != nil {
			t.Fatal(err)
		}
		hall.wake(t)
		hall.hear(dialledtest.Say("lights on", 8000))
		hall.want(t, "begin end begin heard speech end")
		wantActs(t, rooms, "hall: lights on")
	})
}

func TestADeviceThatNeverSaysItHasPlayedIsServedAgain(t *testing.T) {
	inRooms(t, func(t *testing.T, _ *dialledtest.Rooms, hall, _ *witness) {
		for range 2 {
			hall.wake(t)
			hall.hear(dialledtest.Say("lights on", 8000))
			time.Sleep(10 * time.Second)
			hall.want(t, "begin heard speech end")
		}
	})
}

func TestAnAnnouncementWaitsForARequestToEnd(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, _ *witness) {
		rooms.Declare(&householdv1.Satellite{Name: "hall", Zone: "hall"})
		hall.wake(t)
		synctest.Wait()
		rooms.Announce(t.Context(), &announcementv1.Announcement{Text: "Dinner is ready."})
		hall.want(t, "begin end chime speech")
	})
}

func TestADeviceThatCannotDropASoundIsSentLittleOfItAhead(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		link, began := newLink(t.Context(), &witness{paced: true}), time.Now()
		piece := &satellitev1.Play{Id: "reply", Pcm: make([]byte, 2*audio.Rate/10), SampleRate: audio.Rate}
		for range 50 {
			if err := link.Send(&satellitev1.ConnectResponse{Kind: &satellitev1.ConnectResponse_Play{Play: piece}}); err != nil {
				t.Fatal(err)
			}
		}
		if got, want := time.Since(began), 5*time.Second-maxLead; got != want {
			t.Errorf("5 s of sound went in %v, want %v", got, want)
		}
	})
}

func TestAMutedDeviceIsSentBackToSleepAndItsStreamIsDropped(t *testing.T) {
	inRooms(t, func(t *testing.T, rooms *dialledtest.Rooms, hall, study *witness) {
		settings := proto.CloneOf(rooms.Settings.Now())
		settings.Muted = &householdv1.Muted{Satellites: []string{"hall", "study"}}
		rooms.Settings.Set(settings)
		synctest.Wait()
		hall.wake(t)
		hall.want(t, "begin end")
		hall.hear(dialledtest.Say("lights on", 16000))
		study.link.Stream()
		study.hear(dialledtest.Say("Nova, lights on", 16000))
		study.want(t, "")
		wantActs(t, rooms)
	})
}
