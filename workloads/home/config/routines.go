package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// ReasonBadOrder is the verdict on a routine whose steps could never all begin. It does not run.
const ReasonBadOrder = "BadOrder"

// judgeRoutines finds what cannot work in each Routine, and in each Zone's lighting. A device that
// Home Assistant lacks may be one of Nova's own, so that is left to the live verdict.
func (c *Compiled) judgeRoutines() {
	c.judgeLighting()
	if len(c.Spec.Routines) == 0 {
		return
	}
	var devices []*housev1.Device
	for _, id := range slices.Sorted(maps.Keys(c.Imports)) {
		if device := c.Refine(c.Imports[id]); device != nil {
			devices = append(devices, device)
		}
	}
	view := house.New(c.Zones, devices, nil)
	phrases := map[string]string{}
	for _, declared := range c.Spec.Routines {
		j := routineJudge{c, view, c.judge(v1.KindRoutine, &declared, "Accepted"), declared.Spec}
		if declared.Spec.Paused {
			j.verdict.Reason = "Paused"
		}
		j.order()
		c.requireZone(j.verdict, "spec.zone", declared.Spec.Zone)
		for i, trigger := range declared.Spec.Triggers {
			j.trigger(fmt.Sprintf("spec.triggers[%d]", i), trigger)
			if phrase := strings.ToLower(trigger.Phrase); phrase != "" && !declared.Spec.Paused {
				if phrases[phrase] = cmp.Or(phrases[phrase], declared.Name); phrases[phrase] != declared.Name {
					Fail(j.verdict, "PhraseShared", "%q is also a phrase of the routine %q; leave it with one", trigger.Phrase, phrases[phrase])
				}
			}
		}
		for i, condition := range declared.Spec.Conditions {
			field := fmt.Sprintf("spec.conditions[%d]", i)
			j.state(field+".state", condition.State)
			if condition.Sun != "" {
				c.requirePlace(j.verdict, field)
			}
		}
		for i, step := range declared.Spec.Steps {
			j.step(fmt.Sprintf("spec.steps[%d]", i), step)
		}
	}
}

type routineJudge struct {
	compiled *Compiled
	view     *house.House
	verdict  *resourcesv1.Verdict
	spec     v1.RoutineSpec
}

// order lets a step need only earlier ones, which rules out every cycle.
func (j routineJudge) order() {
	if len(j.spec.Steps) == 0 {
		Fail(j.verdict, "NoSteps", "it does nothing yet; add a step")
	}
	earlier := map[string]bool{}
	for i, step := range j.spec.Steps {
		for _, id := range step.Needs {
			if !earlier[id] {
				Fail(j.verdict, ReasonBadOrder, "spec.steps[%d] needs %q, which is not a step before it; move that step up, so that none wait for one another", i, id)
			}
		}
		earlier[step.ID] = true
	}
}

func (j routineJudge) trigger(field string, trigger v1.RoutineTrigger) {
	switch {
	case trigger.Sun != nil:
		j.compiled.requirePlace(j.verdict, field)
	case trigger.State != nil:
		j.state(field+".state", &trigger.State.DeviceState)
	case trigger.Arrives != nil:
		j.person(field, trigger.Arrives.Person)
	case trigger.Leaves != nil:
		j.person(field, trigger.Leaves.Person)
	}
}

func (j routineJudge) person(field, name string) {
	if name != "" && j.compiled.PersonName(name) == "" {
		Fail(j.verdict, "PersonMissing", "%s names %q, and there is no such Person; declare them, or take the name out", field, name)
	}
}

func (j routineJudge) state(field string, state *v1.DeviceState) {
	if state == nil {
		return
	}
	bounded := state.Above != nil || state.Below != nil
	device := j.view.Device(state.Device)
	capability, wanted := ReadState(j.view, state)
	_, isNumber := capability.GetValue().GetKind().(*housev1.Value_Number)
	switch {
	case bounded == (state.Is != nil):
		Fail(j.verdict, "BadState", "%s needs either is, or above or below", field)
	case !bounded && wanted == nil:
		Fail(j.verdict, "BadState", "%s is %s; give true or false, a number or a word", field, state.Is.Raw)
	case !device.GetAvailable():
	case capability == nil:
		Fail(j.verdict, "BadState", "%s looks at %s of %q, which has only %s", field, state.Capability, state.Device, capabilityNames(device))
	case capability.GetShape() == housev1.Shape_SHAPE_COMMAND:
		Fail(j.verdict, "BadState", "%s looks at %s of %q, which is a command and has no state", field, capability.GetName(), state.Device)
	case bounded && capability.GetValue() != nil && !isNumber:
		Fail(j.verdict, "BadState", "%s compares %s of %q, which is not a number; use is, or name another capability", field, capability.GetName(), state.Device)
	case bounded:
	case capability.GetShape() != housev1.Shape_SHAPE_READING && house.Misfit(capability, wanted) != "":
		Fail(j.verdict, "BadState", "%s can never be so of %q: %s", field, state.Device, house.Misfit(capability, wanted))
	case capability.GetValue() != nil && fmt.Sprintf("%T", capability.GetValue().GetKind()) != fmt.Sprintf("%T", wanted.GetKind()):
		Fail(j.verdict, "BadState", "%s can never be so of %q, which has values such as %s", field, state.Device, house.Format(capability.GetValue()))
	}
}

func (j routineJudge) step(field string, step v1.RoutineStep) {
	switch {
	case step.WaitFor != nil:
		j.state(field+".waitFor", &step.WaitFor.DeviceState)
	case step.Announce != nil:
		j.compiled.requireZone(j.verdict, field+".announce.zone", step.Announce.Zone)
	case step.Message != nil:
		j.compiled.requirePeople(j.verdict, field+".message.tell", step.Message.Tell)
	case step.Mood != nil:
		j.compiled.requireZone(j.verdict, field+".mood.zone", step.Mood.Zone)
	case step.Preset != nil:
		j.compiled.requireZone(j.verdict, field+".preset.zone", step.Preset.Zone)
	case step.Set != nil:
		j.compiled.requireZone(j.verdict, field+".set.zone", step.Set.Zone)
		if _, usable := valueOf(step.Set.PresetSetting); !usable {
			Fail(j.verdict, "BadStep", `%s sets %s to %s; give true or false, a number, a choice, or a colour as "#rrggbb"`, field, step.Set.Capability, step.Set.Value.Raw)
		}
	}
	action := StepAction(j.view, j.spec.Zone, step)
	if action == nil || len(j.view.Devices()) == 0 {
		return
	}
	parts := Parts(j.view, action)
	switch scope := action.GetScope(); {
	case len(parts) > 0:
	case scope.GetPreset() != "":
		Fail(j.verdict, "BadStep", "%s applies the preset %q, which sets nothing there; check its name and its zone", field, scope.GetPreset())
	default:
		Fail(j.verdict, "BadStep", "%s reaches no %s with %s there; check its kind, its capability and its zone", field, scope.GetKind(), action.GetCapability())
	}
	for _, part := range parts {
		device := j.view.Device(part.GetDevice())
		capability := house.Capability(device, part.GetCapability())
		switch {
		case house.NeedsTap(capability, part.GetValue()):
			Fail(j.verdict, "NeedsTap", "%s sets %s of %q, which needs an adult's tap, so a routine never does it; take the step out, or declare that Device's risk ordinary",
				field, part.GetCapability(), part.GetDevice())
		case !device.GetAvailable():
		case capability == nil && part == action:
			Fail(j.verdict, "BadStep", "%s sets %s of %q, which has only %s", field, part.GetCapability(), part.GetDevice(), capabilityNames(device))
		case capability != nil && house.Misfit(capability, part.GetValue()) != "":
			Fail(j.verdict, "BadStep", "%s cannot set %q: %s", field, part.GetDevice(), house.Misfit(capability, part.GetValue()))
		}
	}
}

func capabilityNames(device *housev1.Device) string {
	var names []string
	for _, capability := range device.GetCapabilities() {
		names = append(names, capability.GetName())
	}
	return strings.Join(names, ", ")
}

// requirePlace waits for Home Assistant's word, since it alone knows where the house is.
func (c *Compiled) requirePlace(verdict *resourcesv1.Verdict, field string) {
	if c.Learned.Latitude == 0 && c.Learned.Longitude == 0 && c.HasEntities {
		Fail(verdict, "PlaceUnknown", "%s goes by the sun, and Nova does not know where the house is; set the home's location in Home Assistant", field)
	}
}

func (c *Compiled) judgeLighting() {
	for _, zone := range c.Spec.Zones {
		policy := zone.Spec.Lighting
		at := slices.IndexFunc(c.Verdicts, func(v *resourcesv1.Verdict) bool { return v.GetKind() == v1.KindZone && v.GetName() == zone.Name })
		if policy == nil || at < 0 {
			continue
		}
		verdict := c.Verdicts[at]
		if policy.White != nil {
			c.requirePlace(verdict, "spec.lighting.white")
		}
		if d := policy.Dimming; d != nil && (MinutesBetween(d.From, d.DimmestAt) >= MinutesBetween(d.From, d.Until)) {
			Fail(verdict, "BadLighting", "spec.lighting.dimming is dimmest at %s, which is not between %s and %s; put the three times in order", d.DimmestAt, d.From, d.Until)
		}
		for _, lamp := range slices.Concat(policy.Only, policy.Except) {
			if c.HasEntities && c.Imports[lamp].GetKind() != house.KindLight {
				Fail(verdict, "DeviceMissing", "spec.lighting names %q, and there is no such lamp; use a name from nova discover", lamp)
			}
		}
	}
}
