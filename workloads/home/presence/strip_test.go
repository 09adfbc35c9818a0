package presence_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

// wled keeps its state as WLED does: a request changes only the fields that it has.
type wled struct {
	address string
	// gone drops each connection, and held keeps requests waiting.
	gone     atomic.Bool
	held     sync.RWMutex
	requests atomic.Int32

	mu    sync.Mutex
	state struct {
		On  bool `json:"on"`
		Bri int  `json:"bri"`
		Seg struct {
			Fx  int
			Col [][3]int
		} `json:"-"`
	}
}

func startWLED(t *testing.T) *wled {
	w := &wled{}
	w.state.On = true
	routes := http.NewServeMux()
	routes.HandleFunc("POST /json/state", w.set)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	w.address = server.Listener.Addr().String()
	return w
}

func (w *wled) set(response http.ResponseWriter, request *http.Request) {
	w.requests.Add(1)
	if w.gone.Load() {
		panic(http.ErrAbortHandler)
	}
	w.held.RLock()
	defer w.held.RUnlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	change := struct {
		On, Bri, Seg any
		V            bool
	}{On: &w.state.On, Bri: &w.state.Bri, Seg: &w.state.Seg}
	switch {
	case request.Header.Get("Content-Type") != "application/json" || json.NewDecoder(request.Body).Decode(&change) != nil:
		http.Error(response, `{"error":9}`, http.StatusBadRequest)
	case change.V:
		_ = json.NewEncoder(response).Encode(w.state)
	default:
		fmt.Fprint(response, `{"success":true}`)
	}
}

func (w *wled) shows() string {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.state.On {
		return "dark"
	}
	return fmt.Sprintf("effect %d in %v at %d", w.state.Seg.Fx, w.state.Seg.Col, w.state.Bri)
}

const (
	listening = "effect 0 in [[0 170 255] [0 0 0]] at 127"
	needsYou  = "effect 1 in [[255 140 0] [0 0 0]] at 127"
)

func withStrip(name, zone, address string) v1.Satellite {
	s := satellite(name, zone)
	s.Spec.WLED = &v1.WLEDStrip{Address: address, Brightness: 50}
	return s
}

// await waits for a text that holds want, or for an empty one.
func await(t *testing.T, get func() string, want string) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !strings.Contains(get(), want) || want == "" && get() != ""; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got %q, want %q", get(), want)
		}
	}
}

func (h *home) problemOf(name string) func() string {
	return func() string { return h.StripProblem(name) }
}

func TestAStripFollowsItsZoneAndGoesDarkWhenLetGo(t *testing.T) {
	strip := startWLED(t)
	h := start(t, withStrip("a", "kitchen", strip.address))
	report, _ := h.turn()
	report("a kitchen LISTENING LIVE")
	await(t, strip.shows, listening)
	report("a kitchen IDLE LIVE", "c study LISTENING LIVE")
	await(t, strip.shows, "dark")
	h.addMood("party", "down", time.Hour)
	await(t, strip.shows, "effect 9 ")
	h.declare(satellite("a", "kitchen"))
	await(t, strip.shows, "dark")
	h.declare(withStrip("a", "kitchen", strip.address))
	await(t, strip.shows, "effect 9 ")
	if h.stop(); strip.shows() != "dark" {
		t.Errorf("after home stopped it shows %s", strip.shows())
	}
}

func TestASlowStripSkipsToTheLastStateAndDelaysNoOther(t *testing.T) {
	slow, quick := startWLED(t), startWLED(t)
	h := start(t, withStrip("a", "kitchen", slow.address), withStrip("b", "kitchen", quick.address))
	report, _ := h.turn()
	report("a kitchen IDLE LIVE")
	await(t, slow.shows, "dark")
	slow.held.Lock()
	before := slow.requests.Load()
	for range 10 {
		report("a kitchen LISTENING LIVE")
		await(t, quick.shows, listening)
		report("a kitchen NEEDS_YOU LIVE")
		await(t, quick.shows, needsYou)
	}
	slow.held.Unlock()
	await(t, slow.shows, needsYou)
	if sent := slow.requests.Load() - before; sent > 5 {
		t.Errorf("it was sent %d of 20 changes, want the first and the last", sent)
	}
}

func TestAnAbsentStripIsReportedAndCatchesUp(t *testing.T) {
	strip := startWLED(t)
	strip.gone.Store(true)
	h := start(t, withStrip("a", "kitchen", strip.address))
	report, _ := h.turn()
	report("a kitchen NEEDS_YOU LIVE")
	await(t, h.problemOf("a"), strip.address+" does not answer; check its power")
	strip.gone.Store(false)
	await(t, strip.shows, needsYou)
	await(t, h.problemOf("a"), "")
}

func TestAWrongOrSharedAddressIsReported(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") }))
	defer other.Close()
	address := other.Listener.Addr().String()
	h := start(t, withStrip("a", "kitchen", address), withStrip("b", "hall", address))
	await(t, h.problemOf("a"), "did not answer as WLED does")
	await(t, h.problemOf("b"), "follows the Satellite a already")
}
