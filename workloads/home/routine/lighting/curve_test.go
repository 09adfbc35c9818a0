package lighting

import (
	"testing"
	"time"
	_ "time/tzdata"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/routine/sun"
)

func TestTargetsKeepToTheClockAndMoveSeldomAllYear(t *testing.T) {
	policy := &v1.LightingPolicy{
		Dimming: &v1.EveningDimming{From: "23:00", DimmestAt: "00:30", Until: "06:00", NightPercent: 33},
		White:   &v1.SunWhite{DayKelvin: 3000, NightKelvin: 2000},
	}
	for zone, place := range map[string]sun.Place{
		"America/New_York": {Latitude: 40.71, Longitude: -74.01},
		"Pacific/Auckland": {Latitude: -36.85, Longitude: 174.76},
		"Europe/Oslo":      {Latitude: 69.65, Longitude: 18.96},
	} {
		location, err := time.LoadLocation(zone)
		if err != nil {
			t.Fatal(err)
		}
		var last target
		moves := map[int]int{}
		for now := time.Date(2027, 1, 1, 0, 0, 0, 0, location); now.Year() == 2027; now = now.Add(2 * beat) {
			got, hour := targetAt(policy, place, now), now.Hour()
			if got != last {
				moves[now.YearDay()]++
			}
			last = got
			temperate := place.Latitude < 60
			switch {
			case hour >= 6 && hour < 23 && got.ceiling != 100, hour >= 1 && hour < 6 && got.ceiling != 33, got.ceiling < 33,
				temperate && hour == 12 && got.kelvin != 3000, temperate && hour == 0 && got.kelvin != 2000, got.kelvin < 2000, got.kelvin > 3000:
				t.Fatalf("at %s the target is %+v", now, got)
			case moves[now.YearDay()] > 31:
				t.Fatalf("by %s the target has moved %d times that day", now, moves[now.YearDay()])
			}
		}
	}
}
