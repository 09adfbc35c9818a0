package hass

import (
	"slices"
	"sync"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
)

const (
	// A script goes on changing things under the call that started it, so many calls are remembered.
	rememberedCalls = 4096
	// maxSuspects wait to be asked for. Further ones are dropped.
	maxSuspects = 1024
)

// Foreign is a change that was made as Nova's user, by no call that this client sent.
type Foreign struct {
	EntityID string
	At       time.Time
	call     string
}

// user is whom the token belongs to.
type user struct {
	ID      string `json:"id"`
	IsOwner bool   `json:"is_owner"`
}

// ownCalls tells the client's own changes from the others of its user.
type ownCalls struct {
	mu   sync.Mutex
	user user
	sent *lru.Cache[string, struct{}]
	// suspects include the client's own for a while, since a change is told before its call is answered.
	suspects []Foreign
}

func newOwnCalls() *ownCalls {
	sent, _ := lru.New[string, struct{}](rememberedCalls) // Only a size below one fails.
	return &ownCalls{sent: sent}
}

func (o *ownCalls) setUser(u user) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.user = u
}

func (o *ownCalls) see(t *tracked) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if t.user != "" && t.user == o.user.ID && !t.byParent && len(o.suspects) < maxSuspects && !o.sent.Contains(t.call) {
		o.suspects = append(o.suspects, Foreign{t.ID, time.Now(), t.call})
	}
}

// TakeForeign returns, once each, the changes from before a time. Shared says that the user is a person's too.
func (c *Client) TakeForeign(before time.Time) (changes []Foreign, shared bool) {
	o := c.mirror.own
	o.mu.Lock()
	o.suspects = slices.DeleteFunc(o.suspects, func(f Foreign) bool {
		if f.At.Before(before) && !o.sent.Contains(f.call) {
			changes = append(changes, f)
		}
		return f.At.Before(before)
	})
	u := o.user
	o.mu.Unlock()
	if len(changes) == 0 {
		return nil, false
	}
	c.mirror.mu.Lock()
	defer c.mirror.mu.Unlock()
	for _, t := range c.mirror.entities {
		shared = shared || t.Domain() == "person" && t.Text("user_id") == u.ID
	}
	return changes, shared || u.IsOwner
}
