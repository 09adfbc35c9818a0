package parse_test

import (
	"fmt"
	"testing"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/parse"
)

func TestTasksAndSearchesKeepTheirWords(t *testing.T) {
	parser := parse.New(language.English())
	for said, want := range map[string]string{
		"Please start a task to find Emma, and turn off the lights": "&{start find Emma, and turn off the lights PRIORITY_UNSPECIFIED}",
		"urgently look into trains to Leeds":                        "&{start look into trains to Leeds PRIORITY_HIGH}",
		"research heat pumps when you have time":                    "&{start research heat pumps PRIORITY_LOW}",
		"can you look into heat pumps":                              "&{start look into heat pumps PRIORITY_UNSPECIFIED}",
		"look up K2 online":                                         "K2",
		"how's my task going?":                                      "&{status  PRIORITY_UNSPECIFIED}",
		"what's the result":                                         "&{status  PRIORITY_UNSPECIFIED}",
		"cancel my task":                                            "&{cancel  PRIORITY_UNSPECIFIED}",
		"stop all my background tasks":                              "&{cancel_all  PRIORITY_UNSPECIFIED}",
		"search the web for K2's height":                            "K2's height",
		"add a task to call the plumber":                            "",
		"don't look into that":                                      "",
	} {
		got := ""
		for _, step := range parser.Parse(parse.Input{Text: said, House: house.New(nil, nil, nil)}).Plan.Steps {
			if got = step.Lookup; step.Task != nil {
				got = fmt.Sprint(step.Task)
			}
		}
		if got != want {
			t.Errorf("%q: got %q, want %q", said, got, want)
		}
	}
}
