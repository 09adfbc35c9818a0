// Package idle gives memory back while nothing happens. A household is quiet nearly all day, and Go
// would keep twice its live heap for the next burst of work.
package idle

import (
	"context"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
)

const (
	lookEvery = 2 * time.Second
	// quietBytes between two looks allow for satellites' audio and a house's state changes.
	quietBytes = 1 << 20
	// worthBytes since the last tidying repay the cost of a collection.
	worthBytes = 4 << 20
)

// Tidy calls release and returns free memory to the system, in the first quiet moment after work,
// until stop is called.
func Tidy(release func()) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		watch(ctx, allocated, func() {
			release()
			runtime.GC() // A sync.Pool lets go at the second collection.
			debug.FreeOSMemory()
		})
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

func watch(ctx context.Context, allocated func() uint64, tidy func()) {
	var looked, tidied uint64
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(lookEvery):
		}
		now := allocated()
		if now-looked < quietBytes && now-tidied >= worthBytes {
			tidy()
			tidied = now
		}
		looked = now
	}
}
