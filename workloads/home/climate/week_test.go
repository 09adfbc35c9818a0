package climate_test

import (
	"flag"
	"fmt"
	"math"
	"testing"
	"time"

	climatev1 "nova.home.arpa/nova/api/proto/nova/climate/v1"
)

var (
	firstHouse = flag.Uint64("first-house", 3, "the seed of the first simulated house")
	houses     = flag.Uint64("houses", 1, "how many simulated houses live through each week")
)

// Each week is in auto, and has a restart of Nova and ten minutes without Home Assistant. The
// temperature that is judged is the air's, and the starts are the compressor's, whatever was reported.
func TestAWeekIsHeldWithinADegree(t *testing.T) {
	for seed := *firstHouse; seed < *firstHouse+*houses; seed++ {
		for _, week := range []struct {
			name, zone, scale, from string
			summer                  bool
		}{
			{"winter, heat pump, clocks go forward", withUnit, "°C", "2027-03-11", false},
			{"winter, panel heater, clocks go back", withHeater, "°C", "2027-11-04", false},
			{"winter, both, Fahrenheit", withBoth, "°F", "2027-01-10", false},
			{"summer, both", withBoth, "°C", "2027-07-10", true},
		} {
			t.Run(fmt.Sprintf("%s/house %d", week.name, seed), func(t *testing.T) {
				t.Parallel()
				bubble(t, week.scale, func(r *rig) {
					from, err := time.ParseInLocation(time.DateOnly, week.from, r.state.Compiled.Now().Location)
					r.must(err)
					r.stop()
					r.wait(time.Until(from))
					r.start()
					liveAWeek(r, newThermalHouse(r, seed, week.summer))
				}, week.zone)
			})
		}
	}
}

func liveAWeek(r *rig, h *thermalHouse) {
	const week = 7 * 24 * time.Hour
	target := math.Round(r.degrees(21))
	r.target(target)
	var within, suspended time.Duration
	var worst float64
	for elapsed := time.Duration(0); elapsed < week; elapsed += physicsStep {
		h.step(elapsed)
		r.wait(physicsStep)
		switch elapsed {
		case 50 * time.Hour:
			r.stop()
			r.start()
		case 100 * time.Hour:
			r.disconnect()
		case 100*time.Hour + 10*time.Minute:
			r.connect()
		}
		drift := math.Abs(r.degrees(h.air)-target) / (r.degrees(1) - r.degrees(0))
		if worst = max(worst, drift); drift <= 1 {
			within += physicsStep
		}
		if elapsed%time.Hour == 0 && r.study().GetState() == climatev1.State_STATE_SUSPENDED {
			suspended += time.Hour
		}
	}
	share := 100 * float64(within) / float64(week)
	r.t.Logf("within 1 °C %.1f%%, worst %.1f °C, starts %d, busiest hour %d, shortest rest %v, optimistic %v",
		share, worst, len(h.starts), h.busiestHour(), min(h.shortestRest, week), h.optimistic)
	if share < 95 {
		r.t.Errorf("the room was within 1 °C for %.1f%% of the week, want 95%%", share)
	}
	if h.busiestHour() > 3 || h.shortestRest < 10*time.Minute {
		r.t.Errorf("got %d starts in an hour and a rest of %v, want at most 3 and at least ten minutes", h.busiestHour(), h.shortestRest)
	}
	if suspended > 0 || h.fought {
		r.t.Errorf("with nobody at home it was suspended for %v, and heating fought cooling: %v", suspended, h.fought)
	}
}
