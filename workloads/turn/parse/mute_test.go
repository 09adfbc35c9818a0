package parse

import "testing"

func TestMuteMeansNovasMicrophonesOnlyWhereItNamesThem(t *testing.T) {
	all := meanings{
		`mute start ["snug"]`: `mute the microphone | please turn off your mic | switch the microphones off | mics off | disable the microphone in here
			| put the microphone on mute | mute this microphone for good | stop listening in this room`,
		`mute start ["snug"] 1h30m0s`: `mute the microphone for an hour and a half | for 90 minutes mute the mic | stop listening for ninety minutes
			| turn the mic off until 1:30 | mute yourself for 90 minutes`,
		`mute start ["loft"] 19h0m0s`: `mute the loft microphone until the morning | mute the microphones overnight in the loft
			| turn the microphone in the loft off until 7 am`,
		`mute start ["snug"] 1h0m0s`:    "mute the microphone for a while | stop listening for a bit please",
		`mute start ["above"]`:          "mute all the microphones on the first floor | mute the first floor mics",
		`mute start ["loft" "nursery"]`: "mute the microphones in the loft and the nursery",
		`mute start [""]`:               "mute all the microphones | turn off every mic | mute the microphones everywhere | stop listening in the whole house",
		`mute status ["snug"]`:          "is the microphone muted | are the mics still off | how long is the microphone muted for",
		"cannot no_unmute":              "unmute the microphone | turn the loft mic back on | start listening again | take the microphones off mute",

		`moon.power=off; mute start ["snug"] 1h0m0s`: "turn off the moon lamp and mute the microphone for an hour",

		"radio.muted=on": "mute | mute the music | mute the wireless",
	}
	all.check(t, false)
	all.check(t, true)
	for _, text := range []string{
		"stop listening", "mute yourself", "mute the microphone in the orangery", "mute the microphone in ten minutes",
		"turn off the camera microphone", "add a microphone to the groceries list", "remind me to mute the microphone at five",
	} {
		for _, step := range inSnug(text, true).Plan.Steps {
			if step.Mute != nil {
				t.Errorf("%q was read as %s", text, writtenStep(step))
			}
		}
	}
}

func TestAMuteWithNoLengthWaitsForOne(t *testing.T) {
	for text, want := range map[string]Completeness{"mute the microphone": Thin, "mute the microphone for": Unfinished, "mute the microphone for an hour": Open} {
		if got := inSnug(text, true).Completeness; got != want {
			t.Errorf("%q has completeness %d, want %d", text, got, want)
		}
	}
}
