package wyoming

import (
	"context"
	"net"
	"strings"
	"testing"
	"time"

	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/audio"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/dialled/dialledtest"
)

type served struct {
	*Server
	t       *testing.T
	address *net.TCPAddr
}

// serve starts with its port taken, and so tests each time that the server says so and waits for it.
func serve(t *testing.T, allowFrom ...string) served {
	t.Parallel()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	s := served{t: t, address: taken.Addr().(*net.TCPAddr), Server: &Server{
		Settings: &latest.Value[*householdv1.Settings]{}, Speech: dialledtest.Speech{}, Vocabulary: func() []string { return nil },
		Converse: func(_ context.Context, text, entityID string) *turnv1.Turn {
			return &turnv1.Turn{Reply: text + entityID, Trace: &turnv1.Trace{Ending: turnv1.Ending(turnv1.Ending_value[text])}}
		},
	}}
	s.Settings.Set(&householdv1.Settings{WyomingServer: &householdv1.WyomingServer{Port: uint32(s.address.Port), AllowFrom: allowFrom}})
	dialledtest.Background(t, s.Run)
	dialledtest.Await(t, "a problem", func() bool { return strings.Contains(s.Problem.Now(), "in use") })
	taken.Close()
	dialledtest.Await(t, "no problem", func() bool { return s.Problem.Now() == "" })
	return s
}

func (s served) call() *conn {
	raw, err := net.DialTCP("tcp", nil, s.address)
	must(s.t, err)
	s.t.Cleanup(func() { raw.Close() })
	return newConn(raw, time.Minute)
}

func TestOneConnectionConversesRecognisesAndSpeaks(t *testing.T) {
	c := serve(t, "127.0.0.1").call()
	for ending, want := range map[string]string{"ENDING_ANSWERED": "handled", "ENDING_ASKED": "handled", "ENDING_NOT_UNDERSTOOD": "not-handled", "ENDING_FAILED": "not-handled"} {
		must(t, c.write("transcript", fields{"text": ending, "context": fields{"satellite_id": " here"}}))
		if got, err := c.read(); got.kind != want || got.data.Text != ending+" here" {
			t.Errorf("got %+v, %v, want %s", got, err, want)
		}
	}

	must(t, c.write("audio-start", formatOf(audio.Rate)))
	must(t, c.writeAudio(dialledtest.Say("lights on", 8000), audio.Rate))
	must(t, c.write("audio-stop", nil))
	if got := expect(t, c, "transcript").data.Text; got != "lights on" {
		t.Errorf("got %q", got)
	}

	must(t, c.write("synthesize", fields{"text": "Hello."}))
	if got := (called{t: t}).sound(c); got != dialledtest.ReplyLength {
		t.Errorf("got %v of speech", got)
	}
}

func TestABadRequestIsToldWhy(t *testing.T) {
	s := serve(t, "127.0.0.0/8")
	for want, send := range map[string]func(*conn) error{
		"no text":         func(c *conn) error { return c.write("transcript", fields{"text": " "}) },
		"2001 characters": func(c *conn) error { return c.write("synthesize", fields{"text": strings.Repeat("é", 2001)}) },
		"longer than 30s": func(c *conn) error { return c.writeAudio(make([]byte, 2*31*audio.Rate), audio.Rate) },
		"rate 1,":         func(c *conn) error { return c.writeAudio([]byte("ab"), 1) },
		"line of JSON":    func(c *conn) error { return c.write("", nil) },
	} {
		c := s.call()
		must(t, send(c))
		if got := expect(t, c, "error").data.Text; !strings.Contains(got, want) {
			t.Errorf("got %q, want it to say %q", got, want)
		}
	}
}

func TestACallerWhoIsNotListedGetsNothing(t *testing.T) {
	c := serve(t, "127.0.0.2").call()
	_ = c.write("describe", nil) // It may have hung up already.
	if e, err := c.read(); err == nil {
		t.Errorf("got %+v", e)
	}
}

func TestSwitchingItOffHangsUp(t *testing.T) {
	s := serve(t, "127.0.0.1")
	c := s.call()
	must(t, c.write("describe", nil))
	expect(t, c, "info")
	s.Settings.Set(&householdv1.Settings{})
	began := time.Now()
	if e, err := c.read(); err == nil || time.Since(began) >= callerPatience {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestThePortStaysOnLoopbackUnlessOthersMayCall(t *testing.T) {
	for list, want := range map[string]string{"127.0.0.1 127.0.0.0/8": "127.0.0.1", "127.0.0.1 192.0.2.7": "", "127.0.0.0/1": "", "fd00::/8": ""} {
		networks, err := allowed(strings.Fields(list))
		if got := hostFor(networks); got != want || err != nil {
			t.Errorf("%s gave %q, %v, want %q", list, got, err, want)
		}
	}
}

func TestSpeechIsOfferedOnlyWithAnEngine(t *testing.T) {
	info := describe(&householdv1.Settings{Engines: []*householdv1.Engine{{Role: "synthesis", Active: true}, {Role: "recognition"}}})
	if info["handle"] == nil || info["tts"] == nil || info["asr"] != nil {
		t.Errorf("got %v", info)
	}
}
