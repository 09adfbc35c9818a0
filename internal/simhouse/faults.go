package simhouse

import "time"

type phase int

const (
	running phase = iota
	stopped
	starting
)

type faults struct {
	phase    phase
	frozen   bool
	latency  time.Duration
	failNext string
}

// SetReachable makes an entity unavailable, or brings it back as it was. Calls to an unavailable
// entity succeed and do nothing, as in Home Assistant.
func (h *House) SetReachable(entityID string, reachable bool) {
	h.change(entityID, func(e *entity) { e.unreachable = !reachable })
}

// SetDeaf makes an entity ignore calls while it still looks available.
func (h *House) SetDeaf(entityID string, deaf bool) {
	h.change(entityID, func(e *entity) { e.deaf = deaf })
}

// SetLatency delays the effect of each service call, and the reply to it.
func (h *House) SetLatency(latency time.Duration) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.latency = latency
}

// FailNext makes the next service call fail with that message and no effect.
func (h *House) FailNext(message string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.failNext = message
}

// SetFrozen makes the house hear and say nothing while its connections stay open, as if its
// cable were pulled.
func (h *House) SetFrozen(frozen bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.frozen = frozen
}

// Stop drops every client, and turns new ones away until Start or StartSlowly.
func (h *House) Stop() { h.enter(stopped) }

// StartSlowly drops every client, and admits new ones to a house that says it is starting and has
// no states until Start.
func (h *House) StartSlowly() { h.enter(starting) }

// Start makes the house run again.
func (h *House) Start() { h.enter(running) }

// Restart drops every client.
func (h *House) Restart() {
	h.Stop()
	h.Start()
}

func (h *House) enter(next phase) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.phase = next
	if next == running {
		h.emit(stateEvents, h.snapshot())
		return
	}
	for c := range h.clients {
		c.drop()
		delete(h.clients, c)
	}
}
