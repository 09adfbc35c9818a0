package presence

import presencev1 "nova.home.arpa/nova/api/proto/nova/presence/v1"

// WLED's numbers for its effects.
const (
	effectSolid   = 0
	effectBlink   = 1
	effectBreathe = 2
	effectRainbow = 9
	effectScan    = 10
	effectRunning = 15
)

// look is how a strip shows a presence. The zero look is dark.
type look struct {
	effect, speed int
	colour        [3]int
	// share is of the strip's brightness, in percent.
	share int
}

// stateLooks differ in motion as well as colour. The states that can last all night are dim.
var stateLooks = map[presencev1.State]look{
	presencev1.State_STATE_LISTENING: {effectSolid, 128, [3]int{0, 170, 255}, 100},
	presencev1.State_STATE_THINKING:  {effectScan, 235, [3]int{110, 60, 255}, 100},
	presencev1.State_STATE_SPEAKING:  {effectRunning, 160, [3]int{255, 70, 170}, 100},
	presencev1.State_STATE_NEEDS_YOU: {effectBlink, 200, [3]int{255, 140, 0}, 100},
	presencev1.State_STATE_MUTED:     {effectSolid, 128, [3]int{255, 50, 0}, 10},
	presencev1.State_STATE_ERROR:     {effectBreathe, 40, [3]int{255, 0, 0}, 20},
}

// moodLooks has every mood.
var moodLooks = map[string]look{
	"happy":     {effectBreathe, 100, [3]int{255, 200, 40}, 70},
	"love":      {effectBreathe, 160, [3]int{255, 20, 90}, 70},
	"party":     {effectRainbow, 200, [3]int{255, 255, 255}, 100},
	"sleepy":    {effectBreathe, 10, [3]int{40, 30, 160}, 10},
	"surprised": {effectBreathe, 240, [3]int{255, 255, 255}, 70},
	"wink":      {effectBreathe, 100, [3]int{40, 230, 140}, 70},
}

func lookIn(zone string, all []*presencev1.Presence) look {
	for _, presence := range all {
		if presence.GetZone() != zone {
			continue
		}
		if presence.GetMood() != "" {
			return moodLooks[presence.GetMood()]
		}
		return stateLooks[presence.GetState()]
	}
	return look{}
}
