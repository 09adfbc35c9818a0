package parse

import (
	"strings"
	"testing"
	"time"

	"nova.home.arpa/nova/workloads/turn/plan"
)

// introduced is the name that the words give, with "?" after a tentative one, or "who".
func introduced(text string, memory Memory) string {
	steps := parser.Parse(Input{Text: text, House: home, Zone: "snug", Now: tuesdayNoon, Heard: true, Memory: memory, People: []string{"Robin", "Zoë Park", "The Cleaner"}}).Plan.Steps
	switch {
	case len(steps) != 1 || steps[0].Speaker == nil:
		return ""
	case steps[0].Speaker.Op == plan.OpStatus:
		return "who"
	case steps[0].Speaker.Tentative:
		return steps[0].Speaker.Name + "?"
	}
	return steps[0].Speaker.Name
}

func TestOnlyANameMakesAnIntroduction(t *testing.T) {
	for want, texts := range map[string]string{
		"Robin":     "I'm Robin.|i am robin|I’M ROBIN|Hi, this is Robin speaking|My name's Robin|I'm Robyn|hello, I'm Robin, nice to meet you",
		"Zoë":       "I'm Zoe|this is zoë",
		"Zoë Park":  "I am Zoe Park",
		"Priya":     "My name is Priya.|my name is priya|I'm called Priya",
		"Sunny":     "my name is Sunny",
		"Priya?":    "I'm Priya.|This is Priya",
		"Mary Ann?": "I'm Mary Ann",
		"who":       "Who am I?|do you know who I am|what's my name|can you tell who is speaking|do you recognise my voice",
		"": `I'm cold|I'm Cold.|I'm home|I'm Home|I'm going out|I'm knackered|I'm peckish.|I'M PECKISH|I'm OK|I'm Irish|I'm 42|I'm not Robin|I'm Robin's sister
			|This is Robin's.|I'm with Robin|this is ridiculous|This is Nova|This is Monday|I'm in the Snug|this is the Nursery|I'm the|my name is not Robin
			|my name is on the list|my name is secret|I'm off to see Priya|who are you|who is Robin`,
	} {
		for text := range strings.SplitSeq(texts, "|") {
			if got := introduced(strings.TrimSpace(text), Memory{}); got != want {
				t.Errorf("%q gave %q, want %q", text, got, want)
			}
		}
	}
}

func TestAnySentenceIsTheSpeechThatWasAskedForUnlessItIsARequest(t *testing.T) {
	asked := Memory{Ask: &plan.Ask{For: plan.MissingSpeech, Speaker: &plan.Speaker{Op: plan.OpStart, Name: "Robert"}}}
	for text, want := range map[string]string{
		"I walked the dog along the river this morning": "Robert", "It is raining outside today.": "Robert", "No, my name is Robin": "Robin",
		"turn off the moon lamp": "", "What time is it?": "", "never mind": "", "stop": "",
	} {
		if got := introduced(text, asked); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
	if asked.Age = 40 * time.Second; introduced("I walked the dog along the river", asked) != "" {
		t.Error("a sentence long after the question was taken for its answer")
	}
}
