package weather

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	weatherv1 "nova.home.arpa/nova/api/proto/nova/weather/v1"
)

// fields are an entity's attributes, or one entry of a forecast. Integrations leave out what they like.
type fields map[string]any

var compass = strings.Fields("N NNE NE ENE E ESE SE SSE S SSW SW WSW W WNW NW NNW")

func (f fields) text(name string) string {
	text, _ := f[name].(string)
	return text
}

func (f fields) number(name string) *float64 {
	if number, isNumber := f[name].(float64); isNumber {
		return &number
	}
	if number, err := strconv.ParseFloat(f.text(name), 64); err == nil && !math.IsNaN(number) && !math.IsInf(number, 0) {
		return &number
	}
	return nil
}

// start reads a time without an offset, or a date alone, in the household's zone.
func (f fields) start(in *time.Location) (time.Time, bool) {
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05", time.DateOnly} {
		if at, err := time.ParseInLocation(layout, f.text("datetime"), in); err == nil {
			return at.In(in), true
		}
	}
	return time.Time{}, false
}

func (f fields) conditions(from converter) *weatherv1.Conditions {
	conditions := &weatherv1.Conditions{
		Condition: f.text("condition"), Temperature: from.degrees(f.number("temperature")), Low: from.degrees(f.number("templow")),
		FeelsLike: from.degrees(f.number("apparent_temperature")), Humidity: f.number("humidity"),
		PrecipitationChance: f.number("precipitation_probability"), Precipitation: f.number("precipitation"),
		WindSpeed: f.number("wind_speed"), WindBearing: f.number("wind_bearing"), UvIndex: f.number("uv_index"),
	}
	if point := slices.Index(compass, strings.ToUpper(f.text("wind_bearing"))); point >= 0 {
		conditions.WindBearing = new(float64(point) * 22.5)
	}
	return conditions
}

// converter turns an entity's temperatures into the household's.
type converter struct{ own, household string }

func (c converter) degrees(value *float64) *float64 {
	switch {
	case value == nil:
	case c.own == "°C" && c.household == "°F":
		return new(math.Round((*value*1.8+32)*10) / 10)
	case c.own == "°F" && c.household == "°C":
		return new(math.Round((*value-32)/1.8*10) / 10)
	}
	return value
}
