// Package room listens through the house's satellites, and answers through the one that heard best.
package room

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	enginev1 "nova.home.arpa/nova/api/proto/nova/engine/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	turnv1 "nova.home.arpa/nova/api/proto/nova/turn/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/latest"
	"nova.home.arpa/nova/workloads/turn/dialogue"
	"nova.home.arpa/nova/workloads/turn/echo"
	"nova.home.arpa/nova/workloads/turn/election"
	"nova.home.arpa/nova/workloads/turn/machine"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// maxVisitors bounds the pages and commands connected at once. Satellites are bounded by their manifests.
const maxVisitors = 64

// Why a stream was refused or ended.
var (
	ErrReplaced = errors.New("another stream connected under this satellite's name")
	ErrRemoved  = errors.New("no Satellite manifest has this satellite's name; declare one")
	ErrFull     = fmt.Errorf("%d pages and commands are connected already; close one", maxVisitors)
	ErrSlow     = errors.New("the satellite is not reading what it is sent")
	ErrFrame    = errors.New("a frame must be 640 bytes: 20 ms of 16 kHz mono 16-bit audio")
)

// Speech recognises and synthesises.
type Speech interface {
	Recognize(context.Context) (enginev1.EngineService_RecognizeClient, error)
	Synthesize(ctx context.Context, text string, play func(pcm []byte, rate int) error) error
}

// Reader is the parser's view of words that may not be finished. It has no side effects.
type Reader interface {
	Read(text, zone string) dialogue.Sense
	// Speculate and PrepareReply start work that the turn may need, and return at once.
	Speculate(ctx context.Context, text, zone string) *dialogue.Guess
	PrepareReply(ctx context.Context, text, zone string)
	// Vocabulary is what the recogniser should favour.
	Vocabulary() []string
}

// Link is the connection to one satellite, in whatever protocol it speaks.
type Link interface {
	Recv() (*satellitev1.ConnectRequest, error)
	Send(*satellitev1.ConnectResponse) error
}

// Peer is who is on a link, as its credential says.
type Peer struct {
	Name string
	// Declared is true for a Satellite, whose zone is its manifest's. A visitor, which is a page or a
	// command, says where it is.
	Declared  bool
	Zone      string
	Principal string
	// Panel is the wall panel that a page is paired as, if any.
	Panel string
	// Passing is true for a peer that is there for one turn, and so takes no announcements.
	Passing bool
	// WantsNotice asks for the sentence that a satellite says when it cannot reach Nova.
	WantsNotice bool
	// OwnWakeWord says that a press is the device's wake word, which other rooms may have heard too.
	OwnWakeWord bool
}

// Hub holds what the rooms share.
type Hub struct {
	Speech Speech
	// AsOneReply keeps what is synthesised under its context in one voice. It may be nil.
	AsOneReply func(context.Context) context.Context
	Reader     Reader
	RunTurn    func(context.Context, machine.Request) *turnv1.Turn
	// Speakers is nil where voices are not told apart.
	Speakers *speakers.Recogniser
	// Duck turns a zone's media down until release.
	Duck     func(zone string) (release func())
	House    *latest.Value[*house.House]
	Settings *latest.Value[*householdv1.Settings]
	// Changed is set when a satellite comes, goes or reports on its devices.
	Changed latest.Value[struct{}]

	// stirred is set when anything that Presence reads has changed.
	stirred  latest.Value[struct{}]
	deaf     atomic.Bool
	election election.Board
	echo     echo.Memory
	slots    slots
	followUp followUp

	mu       sync.Mutex
	sessions map[*session]bool
	ringing  map[*ring]bool
}

// Serve runs one satellite until its link fails or ctx ends. It returns after its turns have.
func (h *Hub) Serve(ctx context.Context, peer Peer, link Link) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	s := newSession(ctx, h, peer, end)
	if err := h.join(s); err != nil {
		return err
	}
	defer h.leave(s)
	// Recv cannot be interrupted; it ends with the link, which the caller closes.
	go s.read(link)
	var running sync.WaitGroup
	running.Go(s.run)
	if peer.WantsNotice {
		running.Go(s.sendNotice)
	}
	end(s.out.drain(ctx, link))
	running.Wait()
	return context.Cause(ctx)
}

func (h *Hub) join(s *session) error {
	if _, known := h.zoneOf(s.peer); !known {
		return ErrRemoved
	}
	defer h.announceChange()
	h.mu.Lock()
	defer h.mu.Unlock()
	visitors := 0
	for other := range h.sessions {
		if !other.peer.Declared {
			visitors++
		} else if s.peer.Declared && other.peer.Name == s.peer.Name {
			other.end(ErrReplaced)
			delete(h.sessions, other)
		}
	}
	if !s.peer.Declared && visitors >= maxVisitors {
		return ErrFull
	}
	if h.sessions == nil {
		h.sessions = map[*session]bool{}
	}
	h.sessions[s] = true
	return nil
}

func (h *Hub) leave(s *session) {
	defer h.announceChange()
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.sessions, s)
}

func (h *Hub) announceChange() {
	h.Changed.Set(struct{}{})
	h.stir()
}

// zoneOf is where a peer is now. A satellite whose manifest is gone is not known.
func (h *Hub) zoneOf(peer Peer) (zone string, known bool) {
	for _, satellite := range h.Settings.Now().GetSatellites() {
		if peer.Declared && satellite.GetName() == peer.Name {
			return satellite.GetZone(), true
		}
	}
	return peer.Zone, !peer.Declared
}

func (h *Hub) connected() []*session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.SortedFunc(maps.Keys(h.sessions), func(a, b *session) int { return cmp.Compare(a.peer.Name, b.peer.Name) })
}

// Health describes the connected Satellites.
func (h *Hub) Health() []*householdv1.SatelliteHealth {
	var all []*householdv1.SatelliteHealth
	for _, s := range h.connected() {
		if s.peer.Declared {
			all = append(all, &householdv1.SatelliteHealth{Name: s.peer.Name, Problem: s.devices.Now().GetProblem()})
		}
	}
	return all
}
