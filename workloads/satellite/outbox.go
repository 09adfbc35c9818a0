package satellite

import (
	"slices"
	"sync"
	"time"

	satellitev1 "nova.home.arpa/nova/api/proto/nova/satellite/v1"
	"nova.home.arpa/nova/internal/audio"
)

// outboxSize is small because a command that arrives long after it was spoken should not act.
const outboxSize = int(3 * time.Second / audio.FrameDuration)

// outbox holds messages, in order, between the devices' threads, which cannot wait, and the link.
// When full it drops its oldest audio. While closed it drops everything.
type outbox struct {
	filled chan struct{}

	mu       sync.Mutex
	open     bool
	messages []*satellitev1.ConnectRequest
	dropped  int
}

func newOutbox() *outbox { return &outbox{filled: make(chan struct{}, 1)} }

func (o *outbox) setOpen(open bool) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.open, o.messages, o.dropped = open, nil, 0
}

func (o *outbox) put(message *satellitev1.ConnectRequest) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.open {
		return
	}
	if len(o.messages) == outboxSize {
		oldest := max(0, slices.IndexFunc(o.messages, func(m *satellitev1.ConnectRequest) bool { return m.GetFrame() != nil }))
		o.messages = slices.Delete(o.messages, oldest, oldest+1)
		o.dropped++
	}
	o.messages = append(o.messages, message)
	nudge(o.filled)
}

// take returns the oldest message or nil, and how many were dropped since the last take.
func (o *outbox) take() (message *satellitev1.ConnectRequest, dropped int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if len(o.messages) > 0 {
		message, o.messages = o.messages[0], o.messages[1:]
	}
	dropped, o.dropped = o.dropped, 0
	return message, dropped
}
