package parse

import (
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// noun says which devices a sort of word stands for. A device also answers to a noun in its name.
type noun struct {
	// tiers hold "kind" or "kind/class", best first. "kind/" is a device with no class.
	tiers [][]string
	// mass is a noun whose singular means all in a room, as "the kitchen light" may.
	mass bool
	// local keeps "all the…" within the room spoken in.
	local bool
	// wide lets the plural mean the whole house when no room is meant.
	wide bool
}

func tiers(spec string) [][]string {
	var all [][]string
	for tier := range strings.SplitSeq(spec, ",") {
		all = append(all, strings.Fields(tier))
	}
	return all
}

// The nouns that the parser itself refers to. The last four have no word: verbs imply them.
const (
	nounLight      = "light"
	nounLamp       = "lamp"
	nounPlayer     = "player"
	nounMusic      = "music"
	nounThermostat = "thermostat"
	nounHeating    = "heating"
	nounCooling    = "cooling"
	nounWeather    = "weather"
	nounPerson     = "person"
	nounRobot      = "robot"
	nounOpening    = "opening"
	nounEverything = "everything"
	nounAnything   = ""
)

var nouns = map[string]noun{
	nounLight:      {tiers: tiers("light"), mass: true, local: true},
	nounLamp:       {tiers: tiers(", light"), local: true},
	"fan":          {tiers: tiers("fan"), mass: true, local: true},
	"switch":       {tiers: tiers("switch")},
	"plug":         {tiers: tiers("switch/outlet")},
	"cover":        {tiers: tiers("cover"), mass: true},
	"blind":        {tiers: tiers("cover/blind cover/shade, cover/curtain cover/shutter cover/"), mass: true},
	"curtain":      {tiers: tiers("cover/curtain, cover/blind cover/shade cover/"), mass: true},
	"shutter":      {tiers: tiers("cover/shutter, cover/blind cover/shade cover/"), mass: true},
	"awning":       {tiers: tiers("cover/awning")},
	"window":       {tiers: tiers("cover/window binary_sensor/window"), mass: true},
	"door":         {tiers: tiers("cover/door cover/garage lock binary_sensor/door binary_sensor/garage_door"), wide: true},
	"gate":         {tiers: tiers("cover/gate")},
	"lock":         {tiers: tiers("lock, binary_sensor/lock"), wide: true},
	"valve":        {tiers: tiers("valve")},
	"sprinkler":    {tiers: tiers(", valve"), wide: true},
	nounThermostat: {tiers: tiers("climate")},
	nounHeating:    {tiers: tiers("climate"), mass: true},
	nounCooling:    {tiers: tiers(", climate"), mass: true},
	"boiler":       {tiers: tiers("water_heater")},
	"humidifier":   {tiers: tiers("humidifier")},
	"dehumidifier": {tiers: tiers("humidifier/dehumidifier")},
	"tv":           {tiers: tiers("media_player/tv, media_player/")},
	"speaker":      {tiers: tiers("media_player/speaker media_player/receiver, media_player")},
	nounPlayer:     {tiers: tiers("media_player"), mass: true},
	nounMusic:      {tiers: tiers("media_player"), mass: true},
	"vacuum":       {tiers: tiers("vacuum")},
	"mower":        {tiers: tiers("lawn_mower")},
	"scene":        {tiers: tiers("scene, script")},
	"script":       {tiers: tiers("script routine, scene")},
	"button":       {tiers: tiers("button")},
	"alarm":        {tiers: tiers("alarm_control_panel")},
	"sensor":       {tiers: tiers("sensor binary_sensor")},
	nounPerson:     {tiers: tiers("person"), wide: true},
	nounWeather:    {tiers: tiers("weather")},
	nounRobot:      {tiers: tiers("vacuum lawn_mower")},
	nounOpening:    {tiers: tiers("cover/garage cover/gate, cover/blind cover/shade cover/curtain cover/shutter, cover, valve"), mass: true},
	nounEverything: {mass: true, local: true},
}

// nounOfKind is what to call any device of a kind.
var nounOfKind = map[string]string{
	house.KindLight: nounLight, house.KindFan: "fan", house.KindSwitch: "switch", house.KindCover: "cover",
	house.KindLock: "lock", house.KindValve: "valve", house.KindClimate: nounThermostat, house.KindMediaPlayer: nounPlayer,
	house.KindVacuum: "vacuum", house.KindLawnMower: "mower", house.KindHumidifier: "humidifier", house.KindPerson: "person",
}

// tier returns the first tier that holds the device, or -1.
func (n noun) tier(device *housev1.Device) int {
	return slices.IndexFunc(n.tiers, func(tier []string) bool {
		return slices.ContainsFunc(tier, func(spec string) bool {
			kind, class, narrowed := strings.Cut(spec, "/")
			return kind == device.GetKind() && (!narrowed || class == device.GetClass())
		})
	})
}
