package parse

import (
	"strings"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
)

// withNovelties is the cottage, with adapters' devices whose capabilities the language has no words for.
func withNovelties() *house.House {
	called := func(capability *housev1.Capability, aliases ...string) *housev1.Capability {
		capability.Aliases = aliases
		return capability
	}
	novel := []*housev1.Device{
		deviceOf("tank", "Terrarium", "loft", "appliance", called(toggleOf("fogger", false), "fog machine"), toggleOf("night_cycle", false),
			called(percentOf("mist_level", 20), "haze", "output"), rangeOf("drum_rate", "rpm", 10, 0, 60, 1), rangeOf("soak_time", "min", 5, 1, 30, 1),
			called(choiceOf("biome", "jungle", "desert", "cloud forest"), "habitat"), called(readingOf("reservoir", house.Number(3)), "water left")),
		deviceOf("kiln", "Kiln", "scullery", "appliance", toggleOf(house.Power, false), called(percentOf("flame_height", 50), "output"),
			choiceOf("firing", "bisque", "glaze", "low", "high", "off"), rangeOf("peak", "°C", 900, 100, 1300, 10)),
		deviceOf("grow", "Grow Light", "snug", house.KindLight, toggleOf(house.Power, true)),
	}
	for _, device := range novel {
		_, device.EntityId = house.AdaptedIDs("shed", device.GetId())
	}
	return house.New(home.Zones(), append(novel, home.Devices()...), home.Link())
}

func TestANewCapabilityIsSetAndAskedForByItsNameAndAliases(t *testing.T) {
	novel, parser := withNovelties(), New(language.English())
	for want, texts := range (meanings{
		"tank.mist_level=40": `set the mist level to 40 | set the terrarium mist level to forty percent | set the haze of the terrarium to 40%
			| terrarium haze to 40 | set the terrarium's output to 40 | set the mist level in the loft to 40`,
		"tank.mist_level=30":                           "turn up the mist level | increase the haze | raise the terrarium's mist level by 10",
		"kiln.flame_height=70":                         "set the kiln output to 70 | set the flame height to 70 percent",
		"tank.drum_rate=45":                            "set the drum rate to 45 rpm | set the terrarium drum rate to 45",
		"tank.soak_time=12":                            "set the soak time to 12 | set the soak time to 12 minutes",
		"kiln.peak=1100":                               "set the kiln peak to 1100 | set the peak of the kiln to 1100 degrees",
		"tank.fogger=on":                               "turn on the fogger | switch the terrarium fogger on | turn on the fog machine | start the fogger | turn on the fogger in the loft",
		"tank.night_cycle=off":                         "turn off the night cycle | turn night cycle off on the terrarium",
		"tank.biome=desert":                            "set the biome to desert | set the terrarium to desert | change the habitat to desert",
		"tank.biome=cloud forest":                      "set the terrarium biome to cloud forest",
		"kiln.firing=high":                             "set the kiln firing to high",
		"kiln.firing=off":                              "set the firing to off | turn off the kiln firing",
		"kiln.power=on":                                "turn on the kiln",
		"? tank.mist_level":                            "what's the mist level | what is the terrarium's haze | what is the mist level of the terrarium set to",
		"? tank.reservoir":                             "what's the reservoir | what is the water left in the terrarium | terrarium reservoir",
		"? tank.biome":                                 "what's the habitat | what biome is the terrarium set to",
		"? tank.fogger":                                "is the fogger on | is the terrarium's fog machine off",
		"cannot unable":                                "set the mist level to 45 rpm",
		"tank.fogger=on for 10m0s":                     "turn on the fogger for 10 minutes",
		"timer start 12m0s":                            "set a timer for 12 minutes",
		"grow.power=off":                               "turn off the grow light",
		"grow.power=off arc.power=off wall.power=off":  "turn off the lights",
		"arc.power=off wall.power=off radio.power=off": "turn everything off",
		"": "we saw a desert | the fogger is on",
	}) {
		for text := range strings.SplitSeq(texts, "|") {
			p := parser.Parse(Input{Text: strings.TrimSpace(text), House: novel, Zone: "snug", Now: tuesdayNoon}).Plan
			got := written(p)
			if len(p.Steps) == 1 && p.Steps[0].Query != nil {
				got = "?"
				for _, reading := range p.Steps[0].Query.Readings {
					got += " " + reading.Device + "." + reading.Capability
				}
			}
			if got != want {
				t.Errorf("%q\n got %s\nwant %s", strings.TrimSpace(text), got, want)
			}
		}
	}
}
