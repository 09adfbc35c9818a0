package idle

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

func TestMemoryIsTidiedOnceAfterWorkAndNeverDuringIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var allocated, tidyings atomic.Uint64
		go watch(t.Context(), allocated.Load, func() { tidyings.Add(1) })
		for _, phase := range []struct {
			name                   string
			looks, bytesEach, want uint64
		}{
			{"work", 20, 2 * quietBytes, 0},
			{"the quiet after it", 100, 0, 1},
			{"a trickle too small to repay", 7, worthBytes / 8, 1},
			{"a trickle that has added up", 1, worthBytes / 8, 2},
		} {
			for range phase.looks {
				allocated.Add(phase.bytesEach)
				time.Sleep(lookEvery)
				synctest.Wait()
			}
			if got := tidyings.Load(); got != phase.want {
				t.Errorf("after %s there were %d tidyings, want %d", phase.name, got, phase.want)
			}
		}
	})
}
