package parse

import (
	"strings"
	"testing"

	memoryv1 "nova.home.arpa/nova/api/proto/nova/memory/v1"
	"nova.home.arpa/nova/workloads/turn/plan"
)

// checkAfter is check for what is said in the snug with a conversation, or with learned names.
func (m meanings) checkAfter(t *testing.T, in Input) {
	t.Helper()
	in.House, in.Zone, in.Now = home, "snug", tuesdayNoon
	for want, texts := range m {
		for text := range strings.SplitSeq(texts, "|") {
			in.Text = strings.TrimSpace(text)
			p := parser.Parse(in).Plan
			got := strings.TrimSuffix(written(p), "; ")
			for _, step := range p.Steps {
				if step.Memory.Changes() {
					got += map[bool]string{false: " keep ", true: " offer "}[step.Memory.Unasked] + step.Memory.Text
				}
			}
			if got = strings.TrimSpace(got); got != want {
				t.Errorf("%q\n got %s\nwant %s", in.Text, got, want)
			}
		}
	}
}

func TestOneDeviceAmongSmallWordsIsACorrection(t *testing.T) {
	meanings{
		"arc.power=off keep the giraffe": `no, the arc lamp | ugh, no, arc lamp, obviously | the arc lamp is what I meant | not that one the arc lamp | it's called the arc lamp
			| what I meant was the arc lamp | not the giraffe, the arc lamp | I meant turn off the arc lamp | sorry, that's our name for the arc lamp | the arc lamp, I mean`,
		"arc.power=off offer the giraffe": "the arc lamp | that's the arc lamp, silly",
		"keep the giraffe":                "the giraffe is the arc lamp | we refer to the arc lamp as the giraffe | oh, the giraffe is our name for the arc lamp",
		"arc.power=on":                    "no, turn on the arc lamp",
		"": `not the arc lamp | I didn't mean the arc lamp | I don't want the arc lamp | no, the arc lamp is broken | I love the arc lamp | sorry about the arc lamp
			| we should sell the arc lamp | no, the arc lamp is wrong | did you mean the arc lamp | she said the arc lamp`,
	}.checkAfter(t, Input{Memory: Memory{Missed: "turn off the giraffe"}})
}

func TestARequestThatWasCarriedOutNeedsADenial(t *testing.T) {
	meanings{
		"undo; wall.power=on keep the glow": "no, the wall light | wrong one, I wanted the wall light",
		"?value wall":                       "that's the wall light",
		"?value arc":                        "no, that's the arc lamp",
	}.checkAfter(t, Input{Memory: Memory{Words: "turn on the glow", Devices: []string{"arc"}}})
	meanings{"undo; wall.brightness=30": "no, I meant the wall light"}.checkAfter(t, Input{Memory: Memory{Words: "turn the brightness down", Devices: []string{"arc"}}})
	meanings{"undo; wall.power=on": "no, I meant the wall light"}.checkAfter(t, Input{Memory: Memory{Words: "turn on the desk lamp", Devices: []string{"desk"}}})
}

func TestALearnedNameSurvivesOtherWords(t *testing.T) {
	names := NamesOf(parser.lang, []*memoryv1.Memory{
		{Text: "story lamp", Device: "moon", Everywhere: true}, {Text: "my night owl", Device: "desk", Everywhere: true}, {Text: "glow", Device: "wall", Everywhere: true},
		{Text: "my light", Device: "moon", Zone: "snug"}, {Text: "beacon", Device: "desk", Everywhere: true, Person: "sam"}, {Text: "green lamp", Device: "desk", Everywhere: true},
	})
	meanings{
		"moon.power=off":               "story lamp off | turn off the story lights | switch our story lamp off",
		"desk.power=off":               "turn off the night owl | put my night owl out | nightowl off | turn off the green lamp",
		"wall.brightness=30":           "turn the glow down",
		"arc.power=off wall.power=off": "turn off the light | turn off the lights",
		"cannot no_such_device":        "turn off the beacons",
	}.checkAfter(t, Input{Names: names})
}

func TestWhateverFollowsACueIsKeptOrOffered(t *testing.T) {
	meanings{
		"keep the tent is in the loft": `oh, and one more thing to remember: the tent is in the loft | I'd like you to know the tent is in the loft
			| the tent is in the loft, keep that in mind | the tent is in the loft, you should remember that`,
		"offer the tent is in the loft":   "for next time, the tent is in the loft | the tent is in the loft, don't forget",
		"keep Sam does not forget":        "remember that Sam does not forget",
		"offer spelt flour for the bread": "make a note, spelt flour for the bread | remember spelt flour for the bread",
		"":                                "remember when we went to Spain | do you remember that lovely beach | don't forget your keys | I really can't remember | that was a night to remember | we had such a good time, remember | the things you do not forget | let me tell you, that was awful | save me a seat | remember the holiday in Spain? | by the way, the tent is in the loft | learn to play the piano",
	}.checkAfter(t, Input{})
}

func TestAnAnswerThatNovaLackedIsOffered(t *testing.T) {
	lacking := func(question string) Input {
		return Input{Memory: Memory{Missed: question, Answer: plan.Answer{Question: question, Unknown: true}}}
	}
	meanings{"offer the wellies are in the porch": "they're in the porch", "": "they're filthy | it doesn't matter"}.checkAfter(t, lacking("where are the wellies"))
	meanings{"offer the mop is under the sink": "under the sink"}.checkAfter(t, lacking("where is the mop"))
	meanings{"offer the sweep is Barnaby": "it's Barnaby", "": "it's fine | he is useless"}.checkAfter(t, lacking("who is the sweep"))
	meanings{"offer Leo naps after lunch": "Leo naps after lunch", "": "go and ask Leo"}.checkAfter(t, lacking("when does Leo nap"))
	meanings{"": "it's in France"}.checkAfter(t, Input{Memory: Memory{Answer: plan.Answer{Question: "where is Lyon"}}})
}
