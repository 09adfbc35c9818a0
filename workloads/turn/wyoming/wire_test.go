package wyoming

import (
	"errors"
	"io"
	"net"
	"strings"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func reading(t *testing.T, wire string) *conn {
	ours, theirs := net.Pipe()
	t.Cleanup(func() { ours.Close() })
	go func() {
		_, _ = io.WriteString(theirs, wire)
		theirs.Close()
	}()
	return newConn(ours, time.Minute)
}

// expect passes over other events, and fails the test unless one of this kind comes.
func expect(t *testing.T, c *conn, kind string) event {
	t.Helper()
	e, err := c.await(kind)
	if err != nil {
		t.Fatalf("waiting for %s: %v", kind, err)
	}
	return e
}

func TestDataAfterTheLineOverridesDataInIt(t *testing.T) {
	c := reading(t, `{"type":"novel","data":{"text":7}}`+"\n"+
		`{"type":"audio-chunk","data":{"rate":8000,"width":2},"data_length":14,"payload_length":2}`+"\n"+`{"rate":16000}`+"\n\n"+`{"type":"ping"}`+"\n")
	if e := expect(t, c, "audio-chunk"); e.data.Rate != 16000 || e.data.Width != 2 || string(e.payload) != "\n\n" {
		t.Errorf("got %+v", e)
	}
	expect(t, c, "ping")
}

func TestAnEventWithNothingToSayStillHasData(t *testing.T) {
	ours, theirs := net.Pipe()
	go func() {
		_ = newConn(ours, time.Minute).write("ping", nil)
		ours.Close()
	}()
	if got, _ := io.ReadAll(theirs); string(got) != `{"type":"ping","data":{}}`+"\n" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsNotWyomingIsRefused(t *testing.T) {
	for _, wire := range []string{
		"GET / HTTP/1.1\r\n", "{}\n", strings.Repeat("{", 2*maxHeader), `{"type":"a","data_length":-1}` + "\n",
		`{"type":"a","payload_length":99999999}` + "\n", `{"type":"a","data_length":2}` + "\nno",
	} {
		if _, err := reading(t, wire).read(); !errors.Is(err, errProtocol) {
			t.Errorf("%.50q gave %v", wire, err)
		}
	}
}

func TestAudioIsBroughtToOneChannelOfSixteenBits(t *testing.T) {
	got, err := event{data: eventData{Rate: 16000, Width: 4, Channels: 2}, payload: []byte("..ab....,,cd,,,,")}.mono()
	if string(got) != "abcd" || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	for _, format := range []eventData{{}, {Rate: 16000, Width: 1, Channels: 1}, {Rate: 16000, Width: 2, Channels: 2}} {
		if _, err := (event{data: format, payload: []byte("ab")}).mono(); err == nil {
			t.Errorf("two bytes of %+v were taken", format)
		}
	}
}
