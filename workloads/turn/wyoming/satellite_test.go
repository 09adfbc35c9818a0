package wyoming

import (
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	announcementv1 "nova.home.arpa/nova/api/proto/nova/announcement/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/workloads/turn/dialled"
	"nova.home.arpa/nova/workloads/turn/dialled/dialledtest"
)

// called is a satellite's side of being called by Nova.
type called struct {
	*dialledtest.Rooms
	t        *testing.T
	keeper   *dialled.Keeper
	listener net.Listener
}

func beCalled(t *testing.T) called {
	t.Parallel()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	rooms := dialledtest.New(&householdv1.Satellite{Name: "pi", Zone: "hall", Dial: &householdv1.Dial{Protocol: "wyoming", Address: listener.Addr().String()}})
	keeper := &dialled.Keeper{Hub: rooms.Hub, Drivers: map[string]dialled.Driver{"wyoming": Greet}}
	dialledtest.Background(t, keeper.Run)
	return called{Rooms: rooms, t: t, keeper: keeper, listener: listener}
}

func (s called) describe(info fields) *conn {
	raw, err := s.listener.Accept()
	must(s.t, err)
	s.t.Cleanup(func() { raw.Close() })
	c := newConn(raw, time.Minute)
	expect(s.t, c, "describe")
	must(s.t, c.write("info", info))
	return c
}

func (s called) accept() *conn {
	c := s.describe(fields{"satellite": fields{"name": "pi"}})
	expect(s.t, c, "ping")
	must(s.t, c.write("pong", nil))
	expect(s.t, c, "run-satellite")
	s.awaitHealth("", "")
	return c
}

func (s called) awaitHealth(reason, problem string) {
	s.t.Helper()
	dialledtest.Await(s.t, "the status "+reason+" "+problem, func() bool {
		all := append(s.Health(), s.keeper.Health()...)
		return len(all) == 1 && all[0].GetReason() == reason && strings.Contains(all[0].GetProblem(), problem)
	})
}

// say sends a text and the silence that ends it.
func (s called) say(c *conn, text string) {
	must(s.t, c.writeAudio(slices.Concat(dialledtest.Say(text, 8000), make([]byte, 4*audio.Rate)), audio.Rate))
}

// sound reads one, and returns how long it is.
func (s called) sound(c *conn) (length time.Duration) {
	s.t.Helper()
	rate := expect(s.t, c, "audio-start").data.Rate
	for {
		e, err := c.read()
		must(s.t, err)
		if length += audio.Duration(e.payload, rate); e.kind == "audio-stop" {
			must(s.t, c.write("played", nil))
			return length.Round(time.Millisecond)
		}
	}
}

func (s called) wantAnswer(c *conn, heard string) {
	s.t.Helper()
	if got := expect(s.t, c, "transcript").data.Text; got != heard {
		s.t.Errorf("got the transcript %q, want %q", got, heard)
	}
	if got := s.sound(c); got != dialledtest.ReplyLength {
		s.t.Errorf("got %v of reply, want %v", got, dialledtest.ReplyLength)
	}
	if got, want := s.Acted(), []string{"hall: " + heard}; !slices.Equal(got, want) {
		s.t.Errorf("got the turns %q, want %q", got, want)
	}
}

func TestASatelliteThatWokeByItselfIsAnsweredAfterItRestarts(t *testing.T) {
	s := beCalled(t)
	s.accept().raw.Close()
	c := s.accept()
	must(t, c.write("run-pipeline", fields{"start_stage": "asr"}))
	s.say(c, "lights on")
	s.wantAnswer(c, "lights on")
}

func TestASatelliteThatStreamsIsAnsweredOnlyWhenNovaIsCalled(t *testing.T) {
	s := beCalled(t)
	c := s.accept()
	must(t, c.write("run-pipeline", fields{"start_stage": "wake"}))
	for chunk := range slices.Chunk(slices.Concat(dialledtest.Say("lights off", 8000), make([]byte, 3*audio.Rate)), 2048) {
		must(t, c.writeAudio(chunk, audio.Rate))
		time.Sleep(audio.Duration(chunk, audio.Rate))
	}
	s.say(c, "Hey Nova, lights on")
	s.wantAnswer(c, "lights on")
}

func TestASatelliteThatHeardNothingIsToldToStopStreaming(t *testing.T) {
	s := beCalled(t)
	c := s.accept()
	must(t, c.write("run-pipeline", fields{"start_stage": "asr"}))
	must(t, c.write("audio-stop", nil))
	if got := expect(t, c, "transcript").data.Text; got != "" || len(s.Acted()) > 0 {
		t.Errorf("got %q, and the turns %q", got, s.Acted())
	}
}

func TestASatellitePlaysAChimeAndThenAnAnnouncement(t *testing.T) {
	s := beCalled(t)
	c, done := s.accept(), make(chan bool)
	go func() { done <- s.Announce(t.Context(), &announcementv1.Announcement{Text: "Dinner is ready."}) }()
	if chime, words := s.sound(c), s.sound(c); chime == 0 || words != dialledtest.ReplyLength || !dialledtest.Next(t, done) {
		t.Errorf("got %v and then %v", chime, words)
	}
}

func TestStatusSaysWhatIsWrongWithASatellite(t *testing.T) {
	s := beCalled(t)
	s.describe(fields{"satellite": nil, "tts": []fields{{"name": "piper"}}})
	s.awaitHealth("Unsupported", "no satellite")

	c := s.describe(fields{"satellite": fields{}})
	expect(t, c, "ping")
	c.raw.Close()
	s.awaitHealth("InUse", "another server")

	must(t, s.accept().writeWith("audio-chunk", fields{"rate": 16000, "width": 1, "channels": 1}, []byte("ab")))
	s.awaitHealth("", "width 1")
}
