package echo_test

import (
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/satellite/echo"
	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

func TestAnEchoIsLocatedEvenUnderAnotherVoice(t *testing.T) {
	for seed := range uint64(20) {
		played, at := satellitetest.Voice(seed, 2*time.Second), 4000+700*int(seed)
		heard := satellitetest.Noise(seed, 30, 400*time.Millisecond)
		satellitetest.Mix(heard, played[at:], 0, -0.3)
		satellitetest.Mix(heard, played[at-500:], 0, 0.1)
		if got, found := echo.Locate(heard, played).Best(); !found || got != at {
			t.Errorf("seed %d: got place %d, found %t; want %d", seed, got, found, at)
		}
		for _, other := range [][]int16{satellitetest.Noise(seed, 3000, 400*time.Millisecond), make([]int16, len(heard))} {
			if got, found := echo.Locate(other, played).Best(); found {
				t.Errorf("seed %d: found what was never played, at %d", seed, got)
			}
		}
		satellitetest.Mix(heard, satellitetest.Voice(seed+100, 400*time.Millisecond), 0, 0.3)
		if got, found := echo.Locate(heard, played).Best(); !found || got != at {
			t.Errorf("seed %d, under another voice: got place %d, found %t; want %d", seed, got, found, at)
		}
	}
}
