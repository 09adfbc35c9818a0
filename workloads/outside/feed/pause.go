package feed

import (
	"crypto/sha256"
	"maps"
	"sync"
	"time"

	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"

	"nova.home.arpa/nova/workloads/outside/fetch"
)

const firstPause, longestPause = 15 * time.Minute, 2 * time.Hour

// pauses leaves a server alone after a refusal, since providers lock an account that keeps trying a
// wrong password. A pause belongs to one address and login, so a corrected password is tried at once.
type pauses struct {
	mu      sync.Mutex
	byLogin map[[sha256.Size]byte]pause
}

type pause struct {
	length  time.Duration
	until   time.Time
	refusal error
}

func (p *pauses) try(errand *fetch.Errand, location *time.Location, read func() error) error {
	login := sha256.Sum256([]byte(errand.Start.String() + " " + errand.Login.String()))
	p.mu.Lock()
	last := p.byLogin[login]
	p.mu.Unlock()
	if time.Now().Before(last.until) {
		return last.refusal
	}
	err := read()

	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.byLogin, login)
	maps.DeleteFunc(p.byLogin, func(_ [sha256.Size]byte, old pause) bool { return time.Since(old.until) > longestPause })
	refusal := status.Convert(err)
	if refusal.Code() != codes.Unauthenticated && refusal.Code() != codes.ResourceExhausted {
		return err
	}
	next := pause{length: min(max(firstPause, 2*last.length), longestPause)}
	next.until = time.Now().Add(next.length)
	next.refusal = status.Errorf(refusal.Code(), "%s; Nova asks again at %s", refusal.Message(), next.until.In(location).Format("15:04"))
	if p.byLogin == nil {
		p.byLogin = map[[sha256.Size]byte]pause{}
	}
	p.byLogin[login] = next
	return next.refusal
}
