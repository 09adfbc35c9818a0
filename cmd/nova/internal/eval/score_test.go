package eval

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestScoring(t *testing.T) {
	var before map[string]State
	if err := json.Unmarshal([]byte(`{
		"light.on":  {"state":"on","attributes":{"brightness":100,"color_mode":"color_temp"}},
		"light.off": {"state":"off","attributes":{"brightness":null}},
		"todo.shop": {"state":"0"}, "scene.calm": {"state":"unknown"}}`), &before); err != nil {
		t.Fatal(err)
	}
	const (
		wantDim   = `"expect":{"light.on":{"attributes":{"brightness":50}}}`
		wantRed   = `"expect":{"light.on":{"attributes":{"rgb_color":[255,0,0]}}}`
		lit       = `"states":{"light.off":{"state":"on","attributes":{"brightness":255}}}`
		added     = `"states":{"todo.shop":{"state":"1"}},"task":{"list_add":{"list":"todo.shop","item":"Oats"}}`
		wantTimer = `"expect_task":{"timer":{"seconds":60,"name":null}}`
	)
	on := func(attributes string) string {
		return `"states":{"light.on":{"state":"on","attributes":{` + attributes + `}}}`
	}
	for _, c := range []struct{ expectation, result, miss string }{
		{`"expect":{"light.off":{"state":"on"}}`, lit, ""},
		{`"expect":{"light.off":{"state":"on"}}`, ``, "light.off is off, want on"},
		{`"expect":{"light.on":{"state":"on"}}`, ``, ""},
		{`"expect":{}`, lit, "light.off went from off to on"},
		{`"expect":{},"ignore":{"light.off":"*"}`, lit, ""},
		{`"expect":{},"ignore":{"light.off":["brightness"]}`, lit, "went from off to on"},
		{`"expect":{"light.on":{"state":"off"}},"also_ok":[{"light.off":{"state":"on"}}]`, lit, ""},

		{wantDim, on(`"brightness":53,"color_mode":"color_temp"`), ""},
		{wantDim, on(`"brightness":54,"color_mode":"color_temp"`), "has brightness 54, want 50"},
		{wantDim, on(`"brightness":50,"color_mode":"rgb"`), "color_mode went from"},
		{wantDim + `,"ignore":{"light.on":["color_mode"]}`, on(`"brightness":50,"color_mode":"rgb"`), ""},
		{wantRed, on(`"brightness":100,"color_mode":"rgb","rgb_color":[100,11,0]`), ""},
		{wantRed, on(`"brightness":100,"color_mode":"rgb","rgb_color":[100,13,0]`), "has rgb_color"},
		{`"expect":{"light.on":{"attributes":{"brightness":{"gt":100}}}}`, ``, "has brightness 100"},
		{`"expect":{"light.on":{"attributes":{"brightness":{"lt":100}}}}`, on(`"brightness":99,"color_mode":"color_temp"`), ""},
		{`"expect":{"light.off":{"attributes":{"brightness":{"lt":100}}}}`, ``, "has brightness null"},

		{`"expect_answer_any":["yes"]`, `"reply":"Yes, it is."`, ""},
		{`"expect_answer_any":["no"]`, `"reply":"Nothing is known."`, "none of"},
		{`"expect_answer_any":["no"]`, `"reply":"Yes and no."`, "both"},
		{`"expect_answer_any":["21","Hall Lamp"]`, `"reply":"It is 21.5 by the hall lamps."`, "none of"},
		{`"expect_answer_any":["21"]`, `"reply":"It is 21."`, ""},
		{`"expect_answer_any":["on"]`, `"reply":"It is on.",` + lit, "went from"},

		{wantTimer, `"task":{"timer":{"seconds":60,"name":null,"extra":1}}`, ""},
		{wantTimer, `"task":{"timer":{"seconds":60,"name":"a"}}`, "the task is"},
		{wantTimer, ``, "the task is null"},
		{`"expect_task":{"delayed":{"seconds":5,"command":"a"}}`, `"task":{"delayed":{"seconds":5,"command":"b"}}`, ""},
		{`"expect":{},"expect_task":{"list_add":{"list":"todo.shop","item":"oats"}}`, added, ""},
		{`"expect":{"todo.shop":{"state":"1"}}`, added, ""},
		{`"expect":{}`, added, "want no such task"},
		{`"expect":{}`, `"task":{"timer":{"seconds":60}}`, "want no such task"},
		{`"expect":{}`, `"task":{"activate":"scene.calm"}`, "want no such task"},
		{`"expect":{}`, `"task":{"timer_op":{"op":"status"}}`, ""},
	} {
		var result Result
		if err := json.Unmarshal([]byte("{"+c.result+"}"), &result); err != nil {
			t.Fatal(err)
		}
		got := strings.Join(misses(load(t, `{"text":"x",`+c.expectation+`}`)[0], before, &result), "; ")
		if (got == "") != (c.miss == "") || !strings.Contains(got, c.miss) {
			t.Errorf("%s with %s: got %q, want %q", c.expectation, c.result, got, c.miss)
		}
	}
}

func TestReportSeparatesThePartsAndCanHideHeldOutSentences(t *testing.T) {
	var results []*Result
	for i, c := range load(t,
		`{"id":"a","source":"ours","text":"first"}`, `{"id":"b","source":"ours","text":"secret"}`, `{"id":"3","source":"theirs","text":"third"}`) {
		results = append(results, &Result{of: c, Part: c.Part(), Passed: new(i == 0), Misses: []string{"wrong"}[:min(i, 1)]})
	}
	for _, hide := range []bool{false, true} {
		var out strings.Builder
		if err := Report(&out, results, hide); err != nil {
			t.Fatal(err)
		}
		got := strings.Join(strings.Fields(out.String()), " ")
		const table = "cases.jsonl 50.0% 1/2 0.0% 0/1 33.3% 1/3 ours 100.0% 1/1 0.0% 0/1 50.0% 1/2 theirs 0.0% 0/1 - 0.0% 0/1 all"
		if !strings.Contains(got, table) || !strings.Contains(got, "third") || strings.Contains(got, "first") || strings.Contains(got, "secret") == hide {
			t.Errorf("hiding %v, got:\n%s", hide, &out)
		}
	}
}
