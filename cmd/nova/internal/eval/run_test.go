package eval

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const flat = `{
	"temperature_unit": "°C",
	"areas": [{"id": "box_room", "name": "Box Room"}, {"id": "den", "name": "Den"}],
	"entities": [
		{"entity_id": "light.arc", "name": "Arc lamp", "area": "den", "state": "off", "attributes": {"supported_color_modes": ["brightness"]}},
		{"entity_id": "lock.porch", "name": "Porch door", "state": "locked"},
		{"entity_id": "scene.calm", "name": "Calm", "state": "unknown"},
		{"entity_id": "todo.errands", "name": "Errands", "state": "0", "attributes": {"supported_features": 7}}
	]
}`

func run(t *testing.T, options Options, lines ...string) (map[string]*Result, error) {
	t.Helper()
	options.HomesDir = filepath.Dir(write(t, filepath.Join(t.TempDir(), "flat.json"), flat))
	results, err := Run(t.Context(), load(t, lines...), options)
	byID := map[string]*Result{}
	for _, result := range results {
		byID[result.ID] = result
		if result.Missed() != strings.HasPrefix(result.ID, "miss") {
			t.Errorf("%s: got %s", result.ID, compact(result))
		}
	}
	return byID, err
}

func TestCasesGoThroughTheRealTurnAndLeaveNothingBehind(t *testing.T) {
	const timers = `"given":{"timers":[{"name":"tea","seconds":600,"remaining":125,"area":"box_room","paused":true},{"seconds":900,"area":"den"}]}`
	results, err := run(t, Options{},
		`{"id":"on","text":"turn on the arc lamp","expect":{"light.arc":{"state":"on"}}}`,
		`{"id":"no-states-left","text":"is the arc lamp on","expect_answer_any":["no"]}`,
		`{"id":"room","text":"lights off","area":"den","setup":{"light.arc":{"state":"on"}},"expect":{"light.arc":{"state":"off"}}}`,
		`{"id":"no-conversation-left","text":"undo that","expect":{}}`,
		`{"id":"journal","text":"why is the arc lamp off"}`,
		`{"id":"miss-stray","text":"turn on the arc lamp","expect":{}}`,
		`{"id":"tapped","text":"unlock the porch door","expect":{"lock.porch":{"state":"unlocked"}}}`,
		`{"id":"scene","text":"activate the calm scene","expect_task":{"activate":"scene.calm"}}`,
		`{"id":"add","text":"add stamps to the errands list","expect_task":{"list_add":{"list":"todo.errands","item":"stamps"}}}`,
		`{"id":"complete","text":"check off stamps on the errands list","given":{"items":{"todo.errands":["keys","stamps"]}},"expect_task":{"list_complete":{"item":"stamps"}}}`,
		`{"id":"remove","text":"remove keys from the errands list","given":{"items":{"todo.errands":["keys","stamps"]}},"expect_task":{"list_remove":{"item":"keys"}}}`,
		`{"id":"timer","text":"set a timer for seven minutes","expect_task":{"timer":{"seconds":420,"name":null}}}`,
		`{"id":"miss-no-timer-left","text":"cancel the timer","expect_task":{"timer_op":{"op":"cancel"}}}`,
		`{"id":"by-area","text":"add 2 minutes to the timer in the box room",`+timers+`,"expect_task":{"timer_op":{"op":"add","seconds":120,"which":{"area":"box_room"}}}}`,
		`{"id":"status","text":"how long is left on the tea timer",`+timers+`,"expect_answer_any":["2 minutes"],"expect_task":{"timer_op":{"op":"status","which":{"name":"tea"}}}}`,
		`{"id":"made-due","text":"take 5 minutes off the tea timer",`+timers+`,"expect_task":{"timer_op":{"op":"subtract","seconds":300}}}`,
		`{"id":"delayed","text":"turn on the arc lamp in ten minutes","expect":{},"expect_task":{"delayed":{"seconds":600}}}`,
		`{"id":"alarm","text":"set an alarm for 6:45 am","expect_task":{"alarm":{"hour":6,"minute":45}}}`,
		`{"id":"message","text":"announce that tea is ready","expect_task":{"message":{"area":null}}}`,
	)
	if err != nil {
		t.Fatal(err)
	}
	if on := results["on"]; len(on.States) != 1 || on.Task != nil || on.Tier != "parser" || on.UnderstandMicros <= 0 || on.Reply == "" || !*on.Passed {
		t.Errorf("got %s", compact(on))
	}
	alone, err := run(t, Options{}, `{"id":"journal","text":"why is the arc lamp off"}`)
	if got := results["journal"]; err != nil || got.Passed != nil || got.Reply != alone["journal"].Reply {
		t.Errorf("got %s, %v; want it unscored, and the same as %s", compact(got), err, compact(alone))
	}
}

func TestManifestsApplyButTheirLanguageModelRunsOnlyWhenAskedFor(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/v1/chat/completions" {
			asked.Add(1)
			fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", `{"act":[{"device":"light.arc","set":"power","to":"on"}]}`)
		}
	}))
	defer server.Close()
	config := filepath.Dir(write(t, filepath.Join(t.TempDir(), "house.yaml"), `
apiVersion: nova.home.arpa/v1
kind: Device
metadata: {name: light.arc}
spec: {aliases: [Gerald]}
---
apiVersion: nova.home.arpa/v1
kind: InferenceEngine
metadata: {name: language}
spec: {role: language, external: {protocol: openai, address: "`+server.URL+`/v1"}}
`))
	const roundabout = `"text":"fiat lux","area":"den","expect":{"light.arc":{"state":"on"}}}`
	if _, err := run(t, Options{ConfigDir: config}, `{"id":"alias","text":"turn on gerald","expect":{"light.arc":{"state":"on"}}}`, `{"id":"miss",`+roundabout); err != nil || asked.Load() > 0 {
		t.Fatalf("got %v and %d calls to the model, want neither", err, asked.Load())
	}
	results, err := run(t, Options{ConfigDir: config, LanguageModel: server.URL + "/v1"}, `{"id":"model",`+roundabout)
	if err != nil || results["model"].Tier != "model" {
		t.Errorf("got %s, %v; want the model's tier", compact(results), err)
	}

	write(t, filepath.Join(config, "typo.yaml"), "apiVersion: nova.home.arpa/v1\nkind: Zoen\nmetadata: {name: den}\n")
	if _, err := run(t, Options{ConfigDir: config}, `{"text":"hello"}`); err == nil || !strings.Contains(err.Error(), "typo.yaml") {
		t.Errorf("got %v, want the bad manifest named", err)
	}
}

func TestAnEagerModelIsOverruledByEachKindOfCue(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":{\"content\":%q}}]}\n\n", `{"act":[{"device":"light.arc","set":"power","to":"on"}]}`)
	}))
	defer server.Close()
	lines := []string{`{"id":"wanted","text":"turn on that gangly lamp of ours","expect":{"light.arc":{"state":"on"}}}`}
	for id, text := range map[string]string{
		"negation": "don't turn on that gangly lamp of ours", "intention": "I might turn on that gangly lamp of ours",
		"reported": "he said turn on that gangly lamp of ours", "question": "how do I turn on that gangly lamp of ours",
		"abandonment": "turn on that gangly lamp of ours, never mind",
	} {
		lines = append(lines, fmt.Sprintf(`{"id":%q,"text":%q,"expect":{}}`, id, text))
	}
	results, err := run(t, Options{LanguageModel: server.URL + "/v1"}, lines...)
	if err != nil {
		t.Fatal(err)
	}
	for id, result := range results {
		if result.Tier != "model" {
			t.Errorf("%s: got %s, want the model's tier", id, compact(result))
		}
	}
}
