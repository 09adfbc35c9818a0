package parse

import (
	"strings"
	"testing"
	"time"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// meanings gives, for each plan as written puts it, the sentences that mean it, parted by bars.
type meanings map[string]string

func (m meanings) check(t *testing.T, heard bool) {
	t.Helper()
	for want, texts := range m {
		for text := range strings.SplitSeq(texts, "|") {
			if got := written(inSnug(strings.TrimSpace(text), heard).Plan); got != want {
				t.Errorf("%q\n got %s\nwant %s", strings.TrimSpace(text), got, want)
			}
		}
	}
}

func TestPartsComeInAnyOrder(t *testing.T) {
	meanings{
		"moon.power=off": `switch the moon lamp off | moon lamp off | could you kindly power down the moon lamp, thanks
			| in the nursery, put the light out | I'd like the nursery lamp off | make sure the moon lamp is off | power the moon lamp down`,
		"moon.power=on":      "power the moon lamp up | give power to the moon lamp | light the nursery",
		"desk.brightness=35": "desk lamp to 35 | at thirty five percent, turn on the desk lamp | dim the loft light to 35%",
	}.check(t, false)
}

func TestTargets(t *testing.T) {
	meanings{
		"arc.power=off wall.power=off": "lights out | turn off all the lights | toggle the lights",
		"scullery.power=off":           "kill the back kitchen light | turn off the big light in the scullery",
		"moon.power=off desk.power=off": `turn off the upstairs lights | first floor lights off | turn the lights off on the top floor
			| turn off every light except the ground floor`,
		"desk.power=on fan.power=on":                        "turn on the desk lamp and fan",
		"left.open=off right.open=off":                      "shut both blinds | close the left and right blinds",
		"wall.power=off":                                    "turn off the lights but the arc lamp | turn the lights off, but don't turn off the arc lamp",
		"arc.power=off wall.power=off radio.power=off":      "turn everything off | switch off the snug",
		"cannot no_such_device":                             "turn on the strobe | open the nursery blind | turn on the arc lamp and the disco ball",
		"ask device moon desk":                              "turn off the upstairs lamp",
		"fire.power=on":                                     "turn on the space heater",
		"cannot unable":                                     "make the fridge red",
		"moon.power=off; skylight.open=off; door.locked=on": "moon lamp off, close the loft blind and lock the yard door",
		"cannot too_many":                                   "lock the yard door, start dusty, mute the music, open the loft blind and turn on the desk fan",
	}.check(t, false)
}

func TestValues(t *testing.T) {
	meanings{
		"arc.brightness=30":                         "dim the arc lamp | fade the arc lamp",
		"arc.brightness=40":                         "dim the arc lamp a little more",
		"arc.brightness=75":                         "set the arc lamp to three quarters | raise the arc lamp by 25",
		"arc.brightness=1":                          "turn the arc lamp all the way down",
		"arc.power=off":                             "dim the arc lamp completely | arc lamp to zero",
		"wall.color=#0000ff":                        "make the wall light blue | change the wall light to a blue shade",
		"wall.color=#add8e6":                        "make the wall light light blue | set the wall light to light blue",
		"arc.color_temperature=2300":                "make the arc lamp warmer",
		"stat.target_temperature=20":                "make it warmer | set the heating to 68 fahrenheit | make it 20 in here | warm the house to twenty",
		"stat.target_temperature=17.5":              "thermostat down by one and a half degrees",
		"stat.mode=cool stat.target_temperature=23": "set the thermostat to cool at 23 degrees",
		"radio.volume=30":                           "speak more quietly | turn it down | the music is too loud, make it quieter",
		"radio.volume=100":                          "turn it all the way up | volume to the max",
		"skylight.position=70":                      "close the loft blind by 30 percent",
	}.check(t, false)
}

func TestAReasonMayComeWithACommand(t *testing.T) {
	meanings{
		"moon.power=off":                       "nobody is in the nursery so switch the light off | I'm not using the moon lamp, turn it off",
		"door.locked=on":                       "I forgot to lock the yard door, please lock it | we're off for a walk, lock the yard door",
		"arc.brightness=30 wall.brightness=30": "it's way too bright, turn it down",
		"offer stat.target_temperature=20":     "I'm freezing",
		"urn.power=on":                         "I could really do with a strong coffee",
	}.check(t, false)
}

func TestTalkChangesNothing(t *testing.T) {
	for text := range strings.SplitSeq(`the arc lamp is on | we bought a blue lamp | it glows in the dark | make it glow in the dark
		| turning off the lamp | dimming | leave the light out | take the blind off | turn it ninety degrees | up next | um, volume up
		| well, the light should be green | speed up | stop switching the lights on | I will switch the arc lamp off | paint the nursery green
		| how do I open the loft blind | turn on the lamp when I get back | order some coffee | add a song to my list | yeah, on the wireless
		| put walk the dog on my to do list | remind me to lock the yard door | play chess | light green | play and pause | have a coffee | the maximum volume | put that on the list
		| turn off the fridge tomorrow | what a bright idea`, "|") {
		for _, step := range inSnug(text, false).Plan.Steps {
			if step.Changes() {
				t.Errorf("%q gave %s, want no change", strings.TrimSpace(text), writtenStep(step))
			}
		}
	}
}

func TestQuestions(t *testing.T) {
	meanings{
		"?all left open":       "is the left blind open",
		"?all door locked":     "did I lock the yard door | yard door locked?",
		"?which moon desk on":  "which lights are on upstairs",
		"?count arc wall off":  "how many snug lights are off",
		"?any motion":          "is anybody in the loft | is there movement in the loft",
		"?value stat":          "how warm is it | snug temperature",
		"?value cell":          "how's the loft motion battery",
		"?why moon on":         "why is the moon lamp on",
		"arc.power=off; ?time": "turn off the arc lamp and tell me the time",
		"cannot no_weather":    "will it snow",
		"":                     "who wrote Middlemarch | what is the capital of Peru",
	}.check(t, false)
}

func TestTimersAlarmsAndDelays(t *testing.T) {
	meanings{
		"timer start 1h30m0s":                           "an hour and a half timer | time ninety minutes | set a timer for one hour thirty",
		"timer start 7m0s called soft eggs":             "seven minute timer for the soft eggs | start a soft eggs timer for 7 minutes",
		"timer start 10m0s":                             "set a timer for five, no, ten minutes | set another timer for the next 10 minutes",
		"remind turn the loaf 20m0s":                    "remind me to turn the loaf in twenty minutes",
		"timer add 2m0s":                                "give the timer another two minutes | extend my timer for 2 minutes",
		"timer subtract 1m0s of 10m0s":                  "knock a minute off the ten minute timer",
		"timer cancel_all in loft":                      "scrap all the timers in the loft",
		"timer status called jam":                       "how long has the jam timer got left",
		"ask duration":                                  "shorten the timer | start a timer | set a timer for 1:30",
		"alarm start Wed 06:45":                         "wake me at quarter to seven | alarm for 645 tomorrow morning",
		"alarm start Sat 09:00 [Sunday Saturday]":       "set an alarm for nine on weekends",
		"fan.power=on for 1h0m0s":                       "run the desk fan for an hour",
		"fan.power=on":                                  "turn on the desk fan for a second",
		"left.open=off in 10m0s; arc.power=on in 10m0s": "in ten minutes close the left blind and turn on the arc lamp | wait ten minutes, then close the left blind and turn on the arc lamp",
		"offer arc.power=off in 10h30m0s":               "switch the arc lamp off at half past ten tonight",
	}.check(t, false)
}

func TestFreeTextStaysAsItWasSaid(t *testing.T) {
	meanings{
		"shop.add_item=Oat Milk":                                    "pop some Oat Milk on the shopping list | we've run out of Oat Milk, so put it on the list | can Oat Milk go on the groceries list",
		"shop.add_item=leeks shop.add_item=salt and vinegar crisps": "add leeks and salt and vinegar crisps to the groceries",
		"shop.remove_item=leeks":                                    "we already have leeks, take them off the list",
		"say [nursery loft] Turn off the lights NOW":                "tell the nursery and the loft Turn off the lights NOW",
		"say [above] supper's ready":                                "tell everyone upstairs that supper's ready",
		"radio.play_media=Blue Train":                               "play the album Blue Train | put on Blue Train in the snug",
		"supper.activate":                                           "supper time | switch to the supper time scene",
	}.check(t, false)
}

func TestARecognisersSlipsAreMended(t *testing.T) {
	meanings{
		"desk.power=on": `Turn on, the desk. Lamp. | on the desk lamp | Ten on the desk lamp. | To turn on the desk lamp. | Turned on the desk lamp.
			| Turn on the disk lamp. | Turn on the desklamp | Turn on the desk lamb | Turn turn on the the desk lamp`,
		"scullery.power=off":         "Turn of the scullery light. | Turn off the skullery light | Turn off the scull ery light",
		"desk.brightness=40":         "Set the desk lamp 240%. | Said the desk lamp to 40 per cent",
		"stat.target_temperature=21": "Set the thermostat 221 degrees.",
		"timer start 8m0s":           "Set a time for 8 minutes. | Set a timer for ate minutes | Seta timer for 8 min.",
		"shop.add_item=quinces":      "Had quinces to the shopping list.",
		"cannot no_such_device":      "Turn on the mood board.",
	}.check(t, true)
}

func TestAQuestionThatLostItsFirstWordSwitchesNothing(t *testing.T) {
	for _, rest := range []string{"the scullery lights on.", "the moon lamp off", "the loft blind open.", "the yard door locked."} {
		for _, first := range []string{"", "Or", "Our", "Of", "His", "As", "It's", "And", "In", "For", "Oh,", "Uh", "So"} {
			text := strings.TrimSpace(first + " " + rest)
			for _, step := range inSnug(text, true).Plan.Steps {
				if step.Changes() {
					t.Errorf("%q gave %s, want no change", text, writtenStep(step))
				}
			}
		}
	}
}

func TestTheConversationFillsInWhatIsLeftOut(t *testing.T) {
	lamp := Memory{Words: "set the moon lamp to 20 percent", Devices: []string{"moon"}, Zone: "nursery"}
	timer := Memory{Words: "set a jam timer for 5 minutes", Timer: &plan.Which{ID: "1"}}
	which := Memory{Ask: inSnug("turn off the upstairs lamp", false).Plan.Ask}
	color := Memory{Ask: inSnug("change the colour of the wall light", false).Plan.Ask}
	for _, c := range []struct {
		memory     Memory
		text, want string
	}{
		{lamp, "turn it off", "moon.power=off"},
		{lamp, "turn off the light there", "moon.power=off"},
		{lamp, "no, the loft", "undo; desk.brightness=20"},
		{lamp, "and the scullery", "scullery.brightness=20"},
		{lamp, "set the temperature to 21", "stat.target_temperature=21"},
		{timer, "no, ten minutes", "undo; timer start 10m0s called jam"},
		{timer, "pause it", "timer pause"},
		{which, "the nursery one", "moon.power=off"},
		{which, "the second", "desk.power=off"},
		{which, "neither", "dismiss"},
		{color, "blue", "wall.color=#0000ff"},
		{Memory{Devices: []string{"shop"}}, "add limes", "shop.add_item=limes"},
		{Memory{}, "add limes", ""},
		{Memory{}, "turn it off", "ask device"},
	} {
		if got := written(parser.Parse(Input{Text: c.text, House: home, Zone: "snug", Now: tuesdayNoon, Memory: c.memory}).Plan); got != c.want {
			t.Errorf("%q after %q\n got %s\nwant %s", c.text, c.memory.Words, got, c.want)
		}
	}
}

func TestCompleteness(t *testing.T) {
	for text, want := range map[string]Completeness{
		"turn off the moon lamp": Closed, "what time is it": Closed,
		"turn off the lights": Open, "set the moon lamp to twenty": Open, "unlock the yard door": Open, "moon lamp brightness": Open,
		"switch off the snug": Thin, "start a timer for twelve": Thin,
		"set the moon lamp to": Unfinished, "turn off the moon lamp and": Unfinished, "set a timer": Unfinished, "": Unfinished,
	} {
		if got := inSnug(text, true).Completeness; got != want {
			t.Errorf("%q is %v, want %v", text, got, want)
		}
	}
}

// FuzzParse says two things in a row, so that the second may lean on the first.
func FuzzParse(f *testing.F) {
	for _, seed := range [][2]string{
		{"turn off every light but the arc lamp and close the blinds", "no, the loft"}, {"turn off the upstairs lamp", "the second one"},
		{"set a jam timer for 1½ hours", "no, ten minutes"}, {"wake me at 7:05 on weekdays", "cancel it"}, {"set the desk lamp to", "-1/0 %"},
		{"add a, b and c to the list", "add d"}, {"tell the loft \xff’s", "undo"}, {"if the moon lamp is on, dim it at 9 pm", "yes"},
		{"I left the fridge on so turn it off", "and the fan"}, {"on on on the the to by for", "°F"}, {"play", "announce"},
		{"turn off the upstairs lamp", "do not turn on the desk fan"},
	} {
		f.Add(seed[0], seed[1], true)
		f.Add(seed[0], seed[1], false)
	}
	f.Fuzz(func(t *testing.T, first, second string, heard bool) {
		in := Input{House: home, Zone: "snug", Now: tuesdayNoon, Heard: heard}
		for _, in.Text = range []string{first, second} {
			p := parser.Parse(in).Plan
			if len(p.Steps) > plan.MaxSteps || len(p.Steps) > 0 && (p.Ask != nil || p.Problem != nil) {
				t.Fatalf("%q is half obeyed: %+v", in.Text, p)
			}
			in.Memory = Memory{Ask: p.Ask, Age: time.Second}
			for _, step := range p.Steps {
				for _, a := range step.Actions {
					if device := home.Device(a.Device); !device.GetSpoken() || house.Capability(device, a.Capability) == nil {
						t.Fatalf("%q sets %s of %s, which speech cannot", in.Text, a.Capability, a.Device)
					}
				}
				if in.Memory.Words, in.Memory.Devices = step.Words, step.Devices(); step.Timer != nil {
					in.Memory.Timer = &step.Timer.Which
				}
			}
		}
	})
}
