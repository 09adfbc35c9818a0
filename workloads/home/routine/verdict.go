package routine

import (
	"fmt"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

// Judge adds what is live to a Routine's verdict.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindRoutine {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.configure(time.Now()) {
		if d := s.definition(verdict.GetName()); d != nil {
			s.judge(verdict, d)
		}
	}
}

func (s *Service) judge(verdict *resourcesv1.Verdict, d *definition) {
	view := s.deps.House.Now()
	require := func(list string, i int, device string) {
		if device == "" || !view.Link().GetUp() || view.Device(device) != nil {
			return
		}
		// A routine that has just been declared may not be in the house yet.
		for _, other := range s.routines {
			if devicePrefix+other.name == device && !other.spec.Paused {
				return
			}
		}
		config.Fail(verdict, "DeviceMissing", "%s names %q, and there is no such device; use a name from nova discover", fmt.Sprintf("spec.%s[%d]", list, i), device)
	}
	for i, trigger := range d.spec.Triggers {
		if trigger.State != nil {
			require("triggers", i, trigger.State.Device)
		}
	}
	for i, condition := range d.spec.Conditions {
		if condition.State != nil {
			require("conditions", i, condition.State.Device)
		}
	}
	for i, step := range d.spec.Steps {
		if step.Set != nil {
			require("steps", i, step.Set.Device)
		}
		if step.WaitFor != nil {
			require("steps", i, step.WaitFor.Device)
		}
	}
	if s.brakes.resting(d.name, time.Now()) {
		config.Fail(verdict, "Runaway", "%s; look for something that undoes its steps, such as an automation in Home Assistant", tooFast)
	}
	if s.unstored != nil {
		config.Fail(verdict, "NotStored", "its runs cannot be stored, so a restart would lose them; free some disk space (%v)", s.unstored)
	}
}
