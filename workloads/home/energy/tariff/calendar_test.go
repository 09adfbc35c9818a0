package tariff_test

import (
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/home/energy/tariff"
)

func TestEveryDayStartsAtItsFirstMomentEvenWhereClocksChangeAtMidnight(t *testing.T) {
	for _, name := range []string{"America/Santiago", "America/Havana", "Asia/Beirut", "Africa/Cairo", "Atlantic/Azores", "Australia/Lord_Howe", "Asia/Kathmandu"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := tariff.Date(2027, 1, 1); day < tariff.Date(2028, 1, 1); day++ {
			if start := day.Start(zone); tariff.DayOf(start) != day || tariff.DayOf(start.Add(-time.Second)) != day-1 {
				t.Errorf("%s starts at %v in %s", day, start, name)
			}
		}
	}
}

func TestPeriodsFollowTheirAnchorInBothDirections(t *testing.T) {
	anchor := tariff.Date(2027, 8, 31)
	for _, c := range []struct {
		cycle           tariff.Cycle
		day, first, end string
	}{
		{tariff.Cycle{Anchor: anchor, Months: 1}, "2028-03-01", "2028-02-29", "2028-03-31"},
		{tariff.Cycle{Anchor: anchor, Months: 3}, "2027-02-27", "2026-11-30", "2027-02-28"},
		{tariff.Cycle{Anchor: anchor, Days: 28}, "2027-08-30", "2027-08-03", "2027-08-31"},
	} {
		day, _ := tariff.ParseDay(c.day)
		if got := c.cycle.Around(day); got.First.String() != c.first || got.End.String() != c.end {
			t.Errorf("%+v puts %s in %v, want %s to %s", c.cycle, c.day, got, c.first, c.end)
		}
	}
}
