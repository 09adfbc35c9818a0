package weather

import (
	"maps"
	"math"
	"slices"
	"time"

	"google.golang.org/protobuf/types/known/timestamppb"

	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
)

const (
	maxHours = 48
	maxDays  = 10
	// A day made of hours must reach its evening, or its high would mislead.
	eveningHour = 18
)

// notable conditions name a day made of parts if any part has them, worst first.
var notable = []string{"exceptional", "lightning-rainy", "lightning", "hail", "snowy", "snowy-rainy", "pouring", "rainy"}

func hoursOf(read forecast, from converter, now time.Time) []*weatherv1.Hour {
	var hours []*weatherv1.Hour
	for _, entry := range read.hours {
		if start, known := entry.start(now.Location()); known && now.Sub(start) < time.Hour {
			hours = append(hours, &weatherv1.Hour{Start: timestamppb.New(start), Conditions: entry.conditions(from)})
		}
	}
	slices.SortStableFunc(hours, func(a, b *weatherv1.Hour) int { return a.GetStart().AsTime().Compare(b.GetStart().AsTime()) })
	return hours[:min(len(hours), maxHours)]
}

// daysOf uses the entity's days, or else its half days, or else its hours.
func daysOf(read forecast, from converter, now time.Time) []*weatherv1.Day {
	var byDate map[time.Time]*weatherv1.Conditions
	switch in := now.Location(); {
	case len(read.days) > 0:
		byDate = wholeDays(read.days, from, in)
	case len(read.halves) > 0:
		byDate = fromHalves(read.halves, from, in)
	default:
		byDate = fromHours(read.hours, from, in)
	}
	var days []*weatherv1.Day
	for _, date := range slices.SortedFunc(maps.Keys(byDate), time.Time.Compare) {
		if ahead := date.Sub(dateOf(now)) / (24 * time.Hour); ahead >= 0 && len(days) < maxDays {
			days = append(days, &weatherv1.Day{Date: date.Format(time.DateOnly), DaysAhead: int32(ahead), Conditions: byDate[date]})
		}
	}
	return days
}

// dateOf is a date as midnight in UTC, where every day is as long as the next.
func dateOf(at time.Time) time.Time {
	return time.Date(at.Year(), at.Month(), at.Day(), 0, 0, 0, 0, time.UTC)
}

func wholeDays(entries []fields, from converter, in *time.Location) map[time.Time]*weatherv1.Conditions {
	days := map[time.Time]*weatherv1.Conditions{}
	for _, entry := range entries {
		start, known := entry.start(in)
		// Some integrations write a date as midnight in UTC, which further west is the day before.
		if start.Equal(dateOf(start.UTC())) {
			start = start.UTC()
		}
		if known && days[dateOf(start)] == nil {
			days[dateOf(start)] = entry.conditions(from)
		}
	}
	return days
}

// fromHalves gives a day its daytime's high, and the low of the night that follows.
func fromHalves(entries []fields, from converter, in *time.Location) map[time.Time]*weatherv1.Conditions {
	days := map[time.Time]*weatherv1.Conditions{}
	halves := map[time.Time][]*weatherv1.Conditions{}
	for _, entry := range entries {
		start, known := entry.start(in)
		if !known {
			continue
		}
		half := entry.conditions(from)
		if entry["is_daytime"] == false {
			half.Low, half.Temperature = either(half.Low, half.Temperature, math.Min), nil
		}
		halves[dateOf(start)] = append(halves[dateOf(start)], half)
	}
	for date, parts := range halves {
		days[date] = merge(parts)
	}
	return days
}

func fromHours(entries []fields, from converter, in *time.Location) map[time.Time]*weatherv1.Conditions {
	days := map[time.Time]*weatherv1.Conditions{}
	hours, reachesEvening := map[time.Time][]*weatherv1.Conditions{}, map[time.Time]bool{}
	for _, entry := range entries {
		start, known := entry.start(in)
		if !known {
			continue
		}
		hour, date := entry.conditions(from), dateOf(start)
		hour.Low = hour.Temperature
		hours[date] = append(hours[date], hour)
		reachesEvening[date] = reachesEvening[date] || start.Hour() >= eveningHour
	}
	for date, parts := range hours {
		if reachesEvening[date] {
			days[date] = merge(parts)
		}
	}
	return days
}

func merge(parts []*weatherv1.Conditions) *weatherv1.Conditions {
	day, counts := &weatherv1.Conditions{}, map[string]int{}
	for _, part := range parts {
		day.Temperature = either(day.Temperature, part.Temperature, math.Max)
		day.Low = either(day.Low, part.Low, math.Min)
		day.PrecipitationChance = either(day.PrecipitationChance, part.PrecipitationChance, math.Max)
		day.Precipitation = either(day.Precipitation, part.Precipitation, func(a, b float64) float64 { return math.Round((a+b)*100) / 100 })
		day.WindSpeed = either(day.WindSpeed, part.WindSpeed, math.Max)
		day.UvIndex = either(day.UvIndex, part.UvIndex, math.Max)
		// A clear night names a day only when nothing else is left of it.
		if condition := part.GetCondition(); condition != "clear-night" && condition != "" {
			counts[condition]++
		}
		if day.GetCondition() == "" || counts[part.GetCondition()] > counts[day.GetCondition()] {
			day.Condition = part.GetCondition()
		}
	}
	if i := slices.IndexFunc(notable, func(condition string) bool { return counts[condition] > 0 }); i >= 0 {
		day.Condition = notable[i]
	}
	return day
}

// either combines two figures, of which any may be unknown.
func either(a, b *float64, combine func(a, b float64) float64) *float64 {
	switch {
	case a == nil:
		return b
	case b == nil:
		return a
	}
	return new(combine(*a, *b))
}
