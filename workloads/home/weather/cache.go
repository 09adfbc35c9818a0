package weather

import (
	"context"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sync/singleflight"
)

// cache makes any number of screens cost one reading, and remembers failures too.
type cache[T any] struct {
	keptFor, retryAfter time.Duration
	entries             *lru.Cache[string, reading[T]]
	flights             singleflight.Group
}

// reading holds the last value that was read, which outlasts a failure.
type reading[T any] struct {
	value T
	// readAt is zero when there is no value.
	readAt time.Time
	// err is that of the last attempt.
	err     error
	expires time.Time
}

func newCache[T any](size int, keptFor, retryAfter time.Duration) *cache[T] {
	entries, _ := lru.New[string, reading[T]](size) // Every size is positive.
	return &cache[T]{keptFor: keptFor, retryAfter: retryAfter, entries: entries}
}

// get lets read outlive ctx, since other callers may wait for it. So read must limit its own time.
func (c *cache[T]) get(ctx context.Context, key string, read func(context.Context) (T, error)) reading[T] {
	shared, _, _ := c.flights.Do(key, func() (any, error) {
		entry, _ := c.entries.Get(key)
		if time.Now().Before(entry.expires) {
			return entry, nil
		}
		value, err := read(context.WithoutCancel(ctx))
		now := time.Now()
		if entry.err, entry.expires = err, now.Add(c.retryAfter); err == nil {
			entry.value, entry.readAt, entry.expires = value, now, now.Add(c.keptFor)
		}
		c.entries.Add(key, entry)
		return entry, nil
	})
	return shared.(reading[T])
}
