package simhouse

import (
	"math"
	"time"
)

// forecasts answers weather.get_forecasts from the present hour on, starting at each entity's own
// temperature. The weather depends on the time alone, so two readings agree.
func forecasts(entities []*entity, data Attributes) object {
	now, response := time.Now().Truncate(time.Hour), object{}
	noon := time.Date(now.Year(), now.Month(), now.Day(), 12, 0, 0, 0, time.Local)
	for _, e := range entities {
		mean := e.number("temperature") - warmth(now)
		var entries []object
		switch data["type"] {
		case "hourly":
			for hour := range 48 {
				entries = append(entries, outlook(now.Add(time.Duration(hour)*time.Hour), mean))
			}
		case "daily":
			for day := range 7 {
				entries = append(entries, wholeDay(noon.AddDate(0, 0, day), mean))
			}
		case "twice_daily":
			for half := range 14 {
				entry := outlook(noon.Add(time.Duration(half*10+half/2*4)*time.Hour), mean)
				entry["is_daytime"] = half%2 == 0
				entries = append(entries, entry)
			}
		}
		response[e.EntityID] = object{"forecast": entries}
	}
	return response
}

// wave swings between -1 and 1 once in so many hours.
func wave(at time.Time, hours float64) float64 {
	return math.Sin(float64(at.Unix()) / 3600 / hours * 2 * math.Pi)
}

// warmth is the degrees above the mean: most in mid-afternoon, with spells of a few days.
func warmth(at time.Time) float64 {
	return 3.5*math.Cos(float64(at.Hour()-15)/24*2*math.Pi) + 2.5*wave(at, 131)
}

func outlook(at time.Time, mean float64) object {
	damp := 0.7*wave(at, 83) + 0.3*wave(at, 19)
	condition, rain := "sunny", 0.0
	switch {
	case damp > 0.55:
		condition, rain = "rainy", math.Round((damp-0.45)*20)/10
	case damp > 0.25:
		condition = "cloudy"
	case damp > -0.35:
		condition = "partlycloudy"
	case at.Hour() < 6 || at.Hour() >= 19:
		condition = "clear-night"
	}
	return object{
		"datetime": at.UTC().Format(time.RFC3339), "condition": condition, "temperature": math.Round((mean+warmth(at))*10) / 10,
		"precipitation": rain, "precipitation_probability": math.Round(max(0, damp-0.1)*20) * 5,
		"wind_speed": math.Round(14 + 8*damp), "wind_bearing": math.Round(230 + 40*damp), "humidity": math.Round(70 + 20*damp),
	}
}

// wholeDay looks like its wettest hour.
func wholeDay(noon time.Time, mean float64) object {
	day := outlook(noon, mean)
	high, low, rain := math.Inf(-1), math.Inf(1), 0.0
	for offset := -12; offset < 12; offset++ {
		hour := outlook(noon.Add(time.Duration(offset)*time.Hour), mean)
		temperature := hour["temperature"].(float64)
		high, low, rain = max(high, temperature), min(low, temperature), rain+hour["precipitation"].(float64)
		if hour["precipitation_probability"].(float64) > day["precipitation_probability"].(float64) {
			day["condition"], day["precipitation_probability"] = hour["condition"], hour["precipitation_probability"]
		}
	}
	day["temperature"], day["templow"], day["precipitation"] = high, low, math.Round(rain*10)/10
	return day
}
