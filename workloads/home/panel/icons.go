package panel

import (
	"cmp"
	"regexp"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// deviceIcons are decoration only, by a device's class or else its kind.
var deviceIcons = map[string]string{
	house.KindAlarmPanel: "shield", house.KindButton: "circle-dot", house.KindClimate: "thermometer", house.KindCover: "blinds",
	house.KindFan: "fan", house.KindHumidifier: "droplets", house.KindLawnMower: "sprout", house.KindLight: "lightbulb",
	house.KindLock: "lock-keyhole", house.KindMediaPlayer: "speaker", house.KindNumber: "sliders-horizontal", house.KindPerson: "user",
	house.KindScene: "sparkles", house.KindScript: "scroll-text", house.KindSelect: "list", house.KindSwitch: "plug",
	house.KindTodo: "list-checks", house.KindVacuum: "bot", house.KindValve: "waves", house.KindWaterHeater: "shower-head",
	house.KindWeather: "cloud-sun", "routine": "workflow",

	"battery": "battery-medium", "door": "door-closed", "energy": "zap", "garage": "warehouse", "humidity": "droplets",
	"moisture": "droplet", "motion": "footprints", "power": "zap", "smoke": "flame", "temperature": "thermometer", "tv": "tv",
	"window": "grid-2x2",
}

var tints = map[string]string{
	house.KindLight: "lamp", house.KindClimate: "climate", house.KindWaterHeater: "climate",
	house.KindFan: "air", house.KindCover: "air", house.KindHumidifier: "air", house.KindValve: "air",
	house.KindLock: "secure", house.KindAlarmPanel: "secure",
}

var zoneIcons = []struct {
	words *regexp.Regexp
	icon  string
}{
	{regexp.MustCompile(`(?i)kitchen`), "cooking-pot"},
	{regexp.MustCompile(`(?i)bath|toilet|shower`), "bath"},
	{regexp.MustCompile(`(?i)bed|guest|nursery`), "bed-double"},
	{regexp.MustCompile(`(?i)living|lounge|family`), "sofa"},
	{regexp.MustCompile(`(?i)dining`), "utensils"},
	{regexp.MustCompile(`(?i)office|study`), "lamp-desk"},
	{regexp.MustCompile(`(?i)garage`), "car"},
	{regexp.MustCompile(`(?i)garden|yard|patio|outside|porch`), "trees"},
	{regexp.MustCompile(`(?i)laundry|utility`), "washing-machine"},
}

// weatherIcons are by Home Assistant's conditions.
var weatherIcons = map[string]string{
	"clear-night": "moon", "cloudy": "cloud", "exceptional": "triangle-alert", "fog": "cloud-fog", "hail": "cloud-hail",
	"lightning": "cloud-lightning", "lightning-rainy": "cloud-lightning", "partlycloudy": "cloud-sun", "pouring": "cloud-rain",
	"rainy": "cloud-drizzle", "snowy": "cloud-snow", "snowy-rainy": "cloud-snow", "sunny": "sun", "windy": "wind", "windy-variant": "wind",
}

func deviceIcon(device *housev1.Device) string {
	return cmp.Or(deviceIcons[device.GetClass()], deviceIcons[device.GetKind()], "gauge")
}

func tint(device *housev1.Device) string { return cmp.Or(tints[device.GetKind()], "other") }

func zoneIcon(zone *housev1.Zone, nests bool) string {
	if zone.GetId() == "" {
		return "house"
	}
	for _, known := range zoneIcons {
		if known.words.MatchString(zone.GetName()) {
			return known.icon
		}
	}
	return pick(nests, "layers", "door-open")
}
