package selftest

import (
	"strings"
	"testing"

	"nova.home.arpa/nova/workloads/satellite/satellitetest"
)

func TestEachFaultGetsItsOwnRemedy(t *testing.T) {
	for _, room := range []struct {
		noise, gain float64
		want        string
	}{
		{30, 0.3, ""},
		{0, 0, "unmute"},
		{30, 0, "did not hear"},
		{1000, 0.3, "barely above"},
		{30, 12, "overloads"},
	} {
		after := satellitetest.Noise(1, room.noise, length+wait)
		satellitetest.Mix(after, hiss(), 1600, room.gain)
		got := judge(hiss(), satellitetest.Noise(2, room.noise, lull), after)
		if !strings.Contains(got.Problem, room.want) || (got.Problem == "") != (room.want == "") || got.Heard && got.DelayMillis != 100 {
			t.Errorf("noise %v, gain %v: got %+v, want the problem %q and any delay 100 ms", room.noise, room.gain, got, room.want)
		}
	}
}
