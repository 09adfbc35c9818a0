package parse

import (
	"testing"

	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func TestLookalikesOfCommandsAreNotObeyed(t *testing.T) {
	for _, heard := range []bool{false, true} {
		meanings{
			"cannot unable":    "close the fridge | open the coffee machine",
			"cannot unjudged":  "turn on the desk fan if it's stuffy | if it is dark, turn on the arc lamp",
			"cannot vague":     "close the loft blind in a little while | start dusty in a few minutes",
			"cannot repeating": "open the loft blind every morning | play Blue Train every evening",
			"cannot no_people": "is anybody home",
			"": `put it in the fridge | stick it on the fridge | put that in the coffee machine | keep off the fridge | tidy your room | keep the snug tidy
				| leave the space heater on | keep the desk fan running | listen to your father | play fairly | settle down | ask the children to come up | we're off to the loft`,
		}.check(t, heard)
	}
}

func TestWhatIsLeftOutStaysAsItIs(t *testing.T) {
	meanings{
		"wall.power=off":         "turn off the lights but keep the arc lamp on | turn off the wall light, not the arc lamp",
		"arc.power=off":          "turn off the lamp, not the desk fan",
		"fan.power=on for 20m0s": "leave the desk fan on for twenty minutes",
		"ask device left right":  "close one of the blinds",
		"ask device":             "turn off the lights except that one",
		"scullery.power=off moon.power=off desk.power=off": "turn off the lights except in here",
	}.check(t, false)
}

func TestProportionsAndLooseAmounts(t *testing.T) {
	meanings{
		"arc.brightness=25":          "make the arc lamp half as bright",
		"radio.volume=80":            "make the music twice as loud",
		"stat.target_temperature=21": "thermostat up a couple of degrees",
		"arc.brightness=1":           "set the arc lamp to one | arc lamp one percent",
	}.check(t, false)
}

func TestATitleEndsWhereItsTimeOrVolumeBegins(t *testing.T) {
	meanings{
		"radio.play_media=brown noise for 30m0s": "play brown noise for half an hour | play brown noise for 30 minutes in the snug",
		"radio.play_media=Nina Simone in 5m0s":   "play Nina Simone in the snug in five minutes",
		"offer radio.play_media=Bach in 6h0m0s":  "play Bach at 6 pm",
		"radio.volume=15 radio.play_media=Bach":  "play Bach at volume 15 | play Bach at fifteen percent",
		"radio.play_media=Your Latest Trick":     "play Your Latest Trick",
		"radio.play_media=my running playlist":   "put on my running playlist",
	}.check(t, false)
}

func TestRemindersKeepTheirDay(t *testing.T) {
	meanings{
		"remind stretch 03-02 15:00 FREQ=DAILY": "remind me to stretch every day at 3 pm",
		"remind pay the rent 03-04 08:00":       "remind me on thursday at 8 am to pay the rent | remind me to pay the rent at eight on thursday",
		"remind ring Jo 03-02 16:00":            "remind me at four to ring Jo | remind me to ring Jo at 4 pm",
		"ask when":                              "remind me to water the fern",
		"ask time":                              "remind me to water the fern tomorrow",
		"timer change 4m0s called tea":          "change the tea timer to four minutes",
		"timer change called tea":               "reset the tea timer",
		"timer status called rice":              "how long on the rice",
		"alarm change Wed 08:00":                "move my alarm to eight | change the alarm from 7 to 8",
		"alarm start Wed 07:30":                 "wake me at half seven",
	}.check(t, false)
}

func TestQuestionsAboutThePastAreMarked(t *testing.T) {
	for text, past := range map[string]bool{
		"was the arc lamp on last night": true, "did somebody unlock the yard door": true, "has the loft blind been open today": true,
		"is the arc lamp on": false, "did I lock the yard door": false, "did anyone leave the arc lamp on": false,
	} {
		if steps := inSnug(text, false).Plan.Steps; len(steps) != 1 || steps[0].Query == nil || steps[0].Query.Past != past {
			t.Errorf("%q gave %s, want a question with Past %t", text, written(plan.Plan{Steps: steps}), past)
		}
	}
}

func TestAListGoesOnOnlyAfterAnAddition(t *testing.T) {
	for _, c := range [][3]string{
		{"add leeks to the list", "and rye bread", "shop.add_item=rye bread"},
		{"take leeks off the list", "and rye bread", ""},
		{"", "we've run out of rice", "offer shop.add_item=rice"},
		{"", "I'm running out of patience", ""},
	} {
		in := Input{Text: c[1], House: home, Zone: "snug", Now: tuesdayNoon, Memory: Memory{Words: c[0], Devices: []string{"shop"}}}
		if got := written(parser.Parse(in).Plan); got != c[2] {
			t.Errorf("%q after %q\n got %s\nwant %s", c[1], c[0], got, c[2])
		}
	}
}

func TestAWordIsNeverSplitIntoAWholeRoomOrHouse(t *testing.T) {
	for _, heard := range []bool{false, true} {
		for text, acts := range map[string]bool{"turn on the lighthouse": false, "turn off the lightroom": false, "open the blindhouse": false, "turn on the deskfan": true} {
			if p := New(language.English()).Parse(Input{Text: text, House: cottage(), Zone: "snug", Heard: heard}).Plan; acts != (len(p.Steps) > 0) {
				t.Errorf("%q: got %s", text, p.Summary())
			}
		}
	}
}
