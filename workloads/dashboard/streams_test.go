package dashboard_test

import (
	"bufio"
	"bytes"
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/grpc/codes"
	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
)

// events returns a function that waits for the next event of a name and gives its data.
func (h *household) events(query string) func(name string) string {
	h.updates <- &housev1.WatchResponse{Replace: true, Link: &housev1.Link{Up: true}, Devices: []*housev1.Device{
		{Id: "lamp", Shown: true},
		{Id: "signal-strength"},
		{Id: "hidden-lock", Capabilities: []*housev1.Capability{{Sensitive: true}}},
	}}
	response, err := http.DefaultClient.Do(h.request("GET /api/v1/events"+query, "", signedIn))
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { response.Body.Close() })
	lines := bufio.NewScanner(response.Body)
	return func(name string) string {
		h.t.Helper()
		for lines.Scan() {
			if lines.Text() == "event: "+name && lines.Scan() {
				return lines.Text()
			}
		}
		h.t.Fatalf("the stream ended (%v) with no %s event", lines.Err(), name)
		return ""
	}
}

func wantWords(t *testing.T, got, want string) {
	t.Helper()
	if !strings.Contains(got, want) {
		t.Errorf("got %s, want %q in it", got, want)
	}
}

func TestEventsRelayTheHouseAndBeat(t *testing.T) {
	t.Parallel()
	h := start(t)
	next := h.events("")
	wantWords(t, next("house"), "signal-strength")
	h.updates <- &housev1.WatchResponse{Devices: []*housev1.Device{{Name: "two\n\nevent: end"}}}
	wantWords(t, next("house"), `two\n\nevent: end`)
	next("heartbeat")
}

func TestPanelsAreSparedHiddenDevices(t *testing.T) {
	h := start(t)
	next := h.events("?panel=true")
	if first := next("house"); strings.Contains(first, "signal-strength") || !strings.Contains(first, "lamp") || strings.Contains(first, "hidden-lock") {
		t.Errorf("got %s, want the lamp alone", first)
	}
	hidden := []*housev1.Device{{Id: "signal-strength"}}
	h.updates <- &housev1.WatchResponse{Devices: hidden, Link: &housev1.Link{Up: true}}
	h.updates <- &housev1.WatchResponse{Devices: hidden, Link: &housev1.Link{Problem: "restarting"}}
	wantWords(t, next("house"), "restarting")
}

func TestEventsEndWithTheirCause(t *testing.T) {
	for words, cause := range map[string]func(*household){
		"no such session":               func(h *household) { h.revoke() },
		"home service is not answering": func(h *household) { h.home.Stop() },
	} {
		h := start(t)
		next := h.events("")
		next("house")
		cause(h)
		wantWords(t, next("end"), words)
	}
}

type browser struct {
	*household
	socket *websocket.Conn
}

func (h *household) dial(header http.Header) (browser, error) {
	//nolint:bodyclose // the library closes it
	socket, _, err := websocket.Dial(h.ctx, h.url+"/api/v1/talk", &websocket.DialOptions{HTTPHeader: header})
	if err == nil {
		h.t.Cleanup(func() { _ = socket.CloseNow() })
	}
	return browser{h, socket}, err
}

func (b browser) send(request *satellitev1.ConnectRequest) {
	_ = b.socket.Write(b.ctx, websocket.MessageBinary, must(proto.Marshal(request)))
}

func (b browser) hello(version uint32) {
	b.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Hello{Hello: &satellitev1.Hello{ProtocolVersion: version, Zone: "hall"}}})
}

func (b browser) receive() (*satellitev1.ConnectResponse, error) {
	_, data, err := b.socket.Read(b.ctx)
	response := &satellitev1.ConnectResponse{}
	return response, errors.Join(err, proto.Unmarshal(data, response))
}

func TestTalkBridgesBothWaysForThePerson(t *testing.T) {
	b := must(start(t).dial(signedIn))
	b.hello(1)
	if got := must(b.receive()).GetWelcome(); got.GetSatellite() != person || got.GetZone() != "hall" {
		t.Errorf("turn saw {%v}, want %s in the hall", got, person)
	}
	for i := range byte(50) {
		pcm := bytes.Repeat([]byte{i}, 640)
		b.send(&satellitev1.ConnectRequest{Kind: &satellitev1.ConnectRequest_Frame{Frame: &satellitev1.Frame{Pcm: pcm}}})
		if got := must(b.receive()).GetPlay().GetPcm(); !bytes.Equal(got, pcm) {
			t.Fatalf("frame %d came back as %v", i, got)
		}
	}
	_ = b.socket.CloseNow()
	select {
	case <-b.hungUp:
	case <-b.ctx.Done():
		t.Error("turn's stream outlived the browser")
	}
}

func TestTalkClosesWithItsCause(t *testing.T) {
	for _, test := range []struct {
		name  string
		cause func(browser)
		code  codes.Code
		words string
	}{
		{"revoked", func(b browser) { b.revoke() }, codes.Unauthenticated, "no such session"},
		{"turn away", func(b browser) { b.turn.Stop() }, codes.Unavailable, "the controls still work"},
		{"home away", func(b browser) { b.home.Stop() }, codes.Unavailable, "home service is not answering"},
		{"long refusal", func(b browser) { b.hello(2) }, codes.InvalidArgument, "ééé"},
		{"text", func(b browser) { _ = b.socket.Write(b.ctx, websocket.MessageText, []byte("hi")) }, codes.InvalidArgument, "binary"},
	} {
		t.Run(test.name, func(t *testing.T) {
			b := must(start(t).dial(signedIn))
			b.hello(1)
			must(b.receive())
			test.cause(b)
			_, err := b.receive()
			closed, _ := errors.AsType[websocket.CloseError](err)
			if closed.Code != 4000+websocket.StatusCode(test.code) || !strings.Contains(closed.Reason, test.words) {
				t.Errorf("got %v, want code %d with %q", err, 4000+test.code, test.words)
			}
		})
	}
}

func TestTalkRefusesAnotherOrigin(t *testing.T) {
	h := start(t)
	if _, err := h.dial(signedInWith("Origin", "http://127.0.0.1:8123")); err == nil {
		t.Error("a page on another port opened the socket")
	}
	must(h.dial(signedInWith("Origin", h.url)))
}
