package wake_test

import (
	"testing"

	"nova.home.arpa/nova/workloads/turn/wake"
)

func TestAWakeWordCountsByWhereItStands(t *testing.T) {
	for text, want := range map[string]wake.Match{
		"Nova, lights off.":                  {Address: wake.Call, Request: "lights off."},
		"oh hey Novah what's the time":       {Address: wake.Call, Request: "what's the time"},
		"No va lights off":                   {Address: wake.Call, Request: "lights off"},
		"Good morning house, blinds up":      {Address: wake.Call, Request: "blinds up"},
		"Nova?":                              {Address: wake.Call},
		"and in sport okay Nova lights off":  {Address: wake.Call, Request: "lights off", Amid: true},
		"Rain later. Nova, lights off":       {Address: wake.Mention, Request: "lights off", Amid: true},
		"Goodnight. Lights off, Nova.":       {Address: wake.Mention, Request: "Lights off", Amid: true},
		"Noah, lights off":                   {Address: wake.Mention, Request: "lights off"},
		"November is cold":                   {Request: "November is cold"},
		"Come over, lights off":              {Request: "Come over, lights off"},
		"a supernova is bright, Nova's said": {Request: "a supernova is bright, Nova's said"},
		"":                                   {},
	} {
		if got := wake.Find(text, []string{"Nova", "good morning house"}); got != want {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}
