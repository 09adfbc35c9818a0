package dashboard

import (
	"context"
	"net/http"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/time/rate"

	"nova.home.arpa/nova/internal/problem"
)

const (
	// Requests a second. A browser loads a map's tiles by the hundred.
	tokenRate, browserRate = 50, 200
	// burstSeconds' worth may come at once.
	burstSeconds = 10
	// maxOpen is a quarter of what the gate takes, so that one caller's slow devices leave room for the rest.
	maxOpen     = 64
	callersKept = 1024
)

// limits holds an allowance for each token and browser, by its secret. A wall panel has none.
type limits struct{ *lru.Cache[string, *allowance] }

func newLimits() limits {
	cache, _ := lru.New[string, *allowance](callersKept) // The size is positive.
	return limits{cache}
}

func (l limits) of(who visitor) *allowance {
	perSecond := browserRate
	if who.bearer {
		perSecond = tokenRate
	}
	fresh := &allowance{pace: rate.NewLimiter(rate.Limit(perSecond), perSecond*burstSeconds), bearer: who.bearer}
	if earlier, found, _ := l.PeekOrAdd(who.token, fresh); found {
		return earlier
	}
	return fresh
}

type allowance struct {
	pace   *rate.Limiter
	bearer bool
	open   atomic.Int32
}

// take counts a request, which is open until ctx ends. One that is refused uses nothing up.
func (a *allowance) take(ctx context.Context, method string) error {
	if a.bearer || method != http.MethodGet {
		if a.open.Add(1) > maxOpen {
			a.open.Add(-1)
			return problem.RateLimited.After(time.Second, "this token or session has %d requests open, which is its limit; let some end first", maxOpen)
		}
		context.AfterFunc(ctx, func() { a.open.Add(-1) })
	}
	if !a.pace.Allow() {
		return problem.RateLimited.After(time.Second, "this token or session has sent more than %.0f requests a second; wait a second, and send fewer", a.pace.Limit())
	}
	return nil
}
