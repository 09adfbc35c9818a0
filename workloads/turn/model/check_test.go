package model

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func steps(p plan.Plan) string {
	var parts []string
	for _, step := range p.Steps {
		if step.Timer != nil {
			parts = append(parts, fmt.Sprint("timer ", step.Timer.Name, " ", step.Timer.Length))
		}
		for _, action := range step.Actions {
			part := fmt.Sprintf("%s %s=%s", action.Device, action.Capability, house.Format(action.Value))
			if action.Broad {
				part += " broad"
			}
			if step.After > 0 {
				part += " after " + step.After.String()
			}
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, ", ")
}

func TestProposalsAreCheckedAgainstTheHouse(t *testing.T) {
	for _, c := range []struct{ said, actions, want string }{
		{"", `{"device":"light.desk","set":"brightness","to":"70%"},{"device":"light.desk","set":"color","to":"#FF8000"}`, "light.desk brightness=70, light.desk color=#ff8000"},
		{"", `{"device":"light.desk","set":"effect","to":"candle","after":60}`, "light.desk effect=Candle after 1m0s"},
		{"", `{"device":"light","set":"power","to":"off"}`, "light.desk power=off broad"},
		{"", `{"device":"light","set":"power","to":"off","in":"Hall"}`, "light.hall power=off broad"},
		{"", `{"device":"light","set":"power","to":"off","in":"house"}`, "light.desk power=off broad, light.hall power=off broad"},
		{"", `{"device":"scene.calm","set":"activate","to":""},{"device":"todo.shop","set":"add_item","to":"oats"}`, "scene.calm activate=, todo.shop add_item=oats"},
		{"", `{"device":"todo.shop","set":"add_item","to":"oats"},{"device":"todo.shop","set":"add_item","to":"oats"}`, "todo.shop add_item=oats"},
		{"", `{"device":"timer","set":"start","to":"tea","after":180}`, "timer tea 3m0s"},
		{"", `{"device":"light.attic","set":"power","to":"on"},{"device":"light.hall","set":"power","to":"on"}`, "light.hall power=on"},
		{"defrost the freezer", `{"device":"switch.freezer","set":"power","to":"off"}`, "switch.freezer power=off"},

		{"make the hall quiet", `{"device":"switch.freezer","set":"power","to":"off"}`, ""},
		{"switch it all off", `{"device":"switch","set":"power","to":"off","in":"house"}`, ""},
		{"make it dark", `{"device":"light.night","set":"power","to":"off"}`, ""},
		{"the safe light", `{"device":"light.safe","set":"power","to":"off"}`, ""},
		{"", `{"device":"light","set":"power","to":"off","in":"attic"}`, ""},
		{"", `{"device":"","set":"power","to":"off","in":"house"}`, ""},
		{"", `{"device":"light.hall","set":"brightness","to":"50"}`, ""},
		{"", `{"device":"light.desk","set":"brightness","to":"NaN"},{"device":"light.desk","set":"brightness","to":"+10"},{"device":"light.desk","set":"brightness","to":"-10"}`, ""},
		{"", `{"device":"light.desk","set":"power","to":"toggle"},{"device":"light.desk","set":"effect","to":"disco"},{"device":"light.desk","set":"color","to":"#fff"}`, ""},
		{"", `{"device":"light.desk","set":"power","to":"on","after":-1},{"device":"timer","set":"start","to":""},{"device":"timer","set":"cancel","to":"","after":5}`, ""},
		{"", `{"device":"sensor.air","set":"reading","to":"1"},{"device":"scene.calm","set":"activate","to":"off"}`, ""},
	} {
		// The stream never ends, so the plan can only come from reading no further than the actions.
		synctest.Test(t, func(t *testing.T) {
			got := streaming(`{"act":[`+c.actions+`]`, hang).interpret(t, c.said)
			if steps(got) != c.want || (c.want == "") != (spoken(got) == sayNoTarget) {
				t.Errorf("%s: got %q and %q, want %q", c.actions, steps(got), spoken(got), c.want)
			}
		})
	}
}

func TestChatterChangesNothingAndGetsNoAnswer(t *testing.T) {
	got := streaming(`{"ignore":true,"act":[{"device":"light.desk","set":"power","to":"off"}],"say":"Hm."}`).interpret(t, "so I told him")
	if len(got.Steps) > 0 || got.Answer != nil || got.Withheld == "" {
		t.Errorf("got %+v, want it withheld", got)
	}
}
