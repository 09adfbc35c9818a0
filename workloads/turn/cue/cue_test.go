package cue

import (
	"strings"
	"testing"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/language"
	"nova.home.arpa/nova/workloads/turn/plan"
)

func shed() *house.House {
	var devices []*housev1.Device
	for id, name := range map[string]string{"lathe": "Lathe", "heater": "Heater", "plug": "Plug 1", "hidden": "Pump"} {
		devices = append(devices, &housev1.Device{
			Id: id, Name: name, Kind: house.KindSwitch, Spoken: id != "hidden",
			Capabilities: []*housev1.Capability{{Name: house.Power, Shape: housev1.Shape_SHAPE_TOGGLE}},
		})
	}
	return house.New(nil, devices, nil)
}

// proposing makes a step of each "device=on" or "device=off".
func proposing(tier, actions string) plan.Plan {
	p := plan.Plan{Tier: tier}
	for action := range strings.FieldsSeq(actions) {
		device, value, _ := strings.Cut(action, "=")
		p.Steps = append(p.Steps, plan.Step{Actions: []plan.Action{{Device: device, Capability: house.Power, Value: house.On(value == "on")}}})
	}
	return p
}

func left(p plan.Plan) string {
	var actions []string
	for _, step := range p.Steps {
		for _, a := range step.Actions {
			actions = append(actions, a.Device+"="+house.Format(a.Value))
		}
	}
	return strings.Join(actions, " ")
}

func TestRepairRemovesWhatWasNotAskedForOnEitherTier(t *testing.T) {
	for _, c := range []struct{ text, proposed, kept, reason string }{
		{"please don't switch the lathe off", "lathe=off", "", "negation"},
		{"there's no need to start the heater", "heater=on", "", "negation"},
		{"stop switching the heater on", "heater=off", "", "negation"},
		{"start the lathe but never start the heater", "lathe=on heater=on", "lathe=on", "negation"},
		{"I'll turn the heater off later", "heater=off", "", "intention"},
		{"we're going to start the lathe", "lathe=on", "", "intention"},
		{"Grandpa said turn on the lathe", "lathe=on", "", "reported"},
		{"turn on the lathe, she said", "lathe=on", "", "reported"},
		{"how do I start the lathe", "lathe=on", "", Question},
		{"should we turn off the heater", "heater=off", "", Question},
		{"turn on the heater, oh never mind", "heater=on", "", "abandonment"},
		{"turn on the heater, scratch that, start the lathe", "heater=on lathe=on", "lathe=on", "abandonment"},
		{"heater on and heater off, and start the lathe", "heater=on heater=off lathe=on", "lathe=on", contradiction},
		{"start the kiln and the lathe", "kiln=on lathe=on", "lathe=on", unknownTarget},
		{"start the pump", "hidden=on", "", unknownTarget},

		{"why don't you start the lathe", "lathe=on", "lathe=on", ""},
		{"don't forget to turn off the heater", "heater=off", "heater=off", ""},
		{"I would like you to start the lathe", "lathe=on", "lathe=on", ""},
		{"I'm going to bed, turn off the heater", "heater=off", "heater=off", ""},
		{"start the lathe like I said", "lathe=on", "lathe=on", ""},
	} {
		for _, tier := range []string{plan.TierParser, plan.TierModel} {
			got := Repair(language.English(), c.text, shed(), proposing(tier, c.proposed))
			if left(got) != c.kept || got.Withheld != c.reason {
				t.Errorf("%q from the %s kept %q for %q, want %q for %q", c.text, tier, left(got), got.Withheld, c.kept, c.reason)
			}
		}
	}
}

func TestAModelMayNotRoundAMissingDeviceToItsNeighbour(t *testing.T) {
	for text, want := range map[string]string{"turn on plug five": "", "turn on plug one": "plug=on"} {
		if got := left(Repair(language.English(), text, shed(), proposing(plan.TierModel, "plug=on"))); got != want {
			t.Errorf("%q kept %q, want %q", text, got, want)
		}
	}
}

func TestACueInsideAMessageIsOnlyText(t *testing.T) {
	p := plan.Plan{Steps: []plan.Step{{Message: &plan.Message{Text: "don't start the lathe"}}}}
	if got := Repair(language.English(), "announce don't start the lathe", shed(), p); len(got.Steps) != 1 {
		t.Errorf("got %+v, want the message kept", got)
	}
	if got := Repair(language.English(), "don't announce don't start the lathe", shed(), p); len(got.Steps) != 0 {
		t.Errorf("got %+v, want the message removed", got)
	}
}
