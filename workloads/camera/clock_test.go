package camera

import (
	"testing"
	"time"
)

var noon = time.Date(2027, 3, 1, 12, 0, 0, 0, time.UTC)

func TestFootageKeepsTrueTimeWhenTheCamerasClockDrifts(t *testing.T) {
	for _, drift := range []time.Duration{-time.Millisecond, 0, time.Millisecond} {
		var c clock
		for now := noon; now.Before(noon.Add(24 * time.Hour)); now = now.Add(2 * time.Second) {
			if wrong := now.Sub(c.place(2*time.Second+drift, now).End).Abs(); wrong > maxLag+100*time.Millisecond {
				t.Fatalf("with a drift of %v a segment, footage is %v out at %v", drift, wrong, now)
			}
		}
	}
}

func TestVideoThatTheNetworkHeldUpLeavesNoGap(t *testing.T) {
	var c clock
	for i, arrival := range []time.Duration{0, 2, 11, 11, 11, 11, 12} {
		want := noon.Add(time.Duration(i) * 2 * time.Second)
		if got := c.place(2*time.Second, noon.Add(arrival*time.Second)).End; !got.Equal(want) {
			t.Errorf("segment %d ends at %v, want %v", i, got, want)
		}
	}
}
