// Package latest shares a changing value with readers that only need its newest state. A writer
// never waits, and a slow reader skips the values between.
package latest

import (
	"context"
	"iter"
	"sync"
)

// Value is ready for use, and holds the zero T until it is first set.
type Value[T any] struct {
	mu      sync.Mutex
	value   T
	set     bool
	changed chan struct{}
}

// Set replaces the value and wakes its readers.
func (v *Value[T]) Set(value T) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.value, v.set = value, true
	if v.changed != nil {
		close(v.changed)
		v.changed = nil
	}
}

// Get returns the value, and a channel that closes at the next Set.
func (v *Value[T]) Get() (T, <-chan struct{}) {
	value, _, changed := v.get()
	return value, changed
}

// Now returns the value.
func (v *Value[T]) Now() T {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.value
}

// All yields the value once it has been set, and again after each change, until ctx ends.
func (v *Value[T]) All(ctx context.Context) iter.Seq[T] {
	return func(yield func(T) bool) {
		for ctx.Err() == nil {
			value, set, changed := v.get()
			if set && !yield(value) {
				return
			}
			select {
			case <-changed:
			case <-ctx.Done():
			}
		}
	}
}

func (v *Value[T]) get() (T, bool, <-chan struct{}) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.changed == nil {
		v.changed = make(chan struct{})
	}
	return v.value, v.set, v.changed
}
