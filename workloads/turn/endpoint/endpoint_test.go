package endpoint

import (
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/turn/dialogue"
)

func TestEachSignOfHesitationLengthensTheWait(t *testing.T) {
	sure, unsure := new(float32(0.9)), new(float32(0.5))
	for _, test := range []struct {
		Sentence
		want time.Duration
	}{
		{Sentence{Text: "Fan off.", Completeness: dialogue.Closed, Understood: true, Falling: true, Confidence: unsure}, ClosedWait},
		{Sentence{Text: "Fan off.", Completeness: dialogue.Closed, Understood: true}, OpenWait},
		{Sentence{Text: "Fan off,", Completeness: dialogue.Closed, Understood: true, Falling: true}, OpenWait},
		{Sentence{Text: "Lights off.", Understood: true, Falling: true}, OpenWait},
		{Sentence{Text: "Lights off.", Understood: true}, DoubtfulWait},
		{Sentence{Text: "Switch off.", Completeness: dialogue.Thin, Understood: true, Falling: true}, DoubtfulWait},
		{Sentence{Text: "Why is the sky blue?", Falling: true, Confidence: sure}, OpenWait},
		{Sentence{Text: "Why is the sky blue?", Falling: true}, OpenWait},
		{Sentence{Text: "Why is the sky blue?", Falling: true, Confidence: unsure}, DoubtfulWait},
		{Sentence{Text: "Why is the sky blue?", Confidence: sure}, DoubtfulWait},
		{Sentence{Text: "Set the fan to", Completeness: dialogue.Unfinished, Falling: true}, UnfinishedWait},
	} {
		if got, kind := Wait(test.Sentence); got != test.want {
			t.Errorf("%+v waits %v as %s, want %v", test.Sentence, got, kind, test.want)
		}
	}
}
