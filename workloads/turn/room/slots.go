package room

import (
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"nova.home.arpa/nova/internal/telemetry"
	"nova.home.arpa/nova/workloads/turn/speakers"
)

// urgency ranks the uses of the recogniser.
type urgency int

const (
	// scanning looks for a wake word in talk that has shown none.
	scanning urgency = iota
	// fresh is the first look at speech that broke a silence, which is how most requests begin.
	fresh
	// addressed speech is never made to wait.
	addressed
)

const (
	maxFresh       = 4
	reportShedding = time.Minute
)

// slots bounds the decodes under way, so that televisions cannot starve a person.
type slots struct {
	mu       sync.Mutex
	busy     [addressed + 1]int
	shed     int
	reported time.Time
}

// take returns false when the decode must wait. Otherwise release must follow.
func (s *slots) take(u urgency) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if u == scanning && s.busy != [len(s.busy)]int{} || u == fresh && s.busy[fresh] >= maxFresh {
		return false
	}
	s.busy[u]++
	return true
}

func (s *slots) release(u urgency) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.busy[u]--
}

// skipped notes speech that was dropped before it could be scanned.
func (s *slots) skipped(now time.Time) {
	telemetry.BackgroundSpeech.Dropped(1)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shed++; now.Sub(s.reported) >= reportShedding {
		slog.Warn("recognition is behind, so some background speech was not scanned for the wake word", "windows", s.shed)
		s.shed, s.reported = 0, now
	}
}

// followUp is the time after a reply in which a request needs no wake word, in any room.
type followUp struct {
	mu    sync.Mutex
	until time.Time
	// opener is the voice that began the exchange.
	opener atomic.Pointer[speakers.Voice]
}

func (f *followUp) set(until time.Time) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.until = until
}

func (f *followUp) open(at time.Time) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return at.Before(f.until)
}
