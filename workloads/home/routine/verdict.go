package routine

import (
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
	if missing := s.compiled.MissingDevice(s.deps.House.Now(), d.spec); missing != "" {
		config.Fail(verdict, "DeviceMissing", "%s", missing)
	}
	if s.brakes.resting(d.name, time.Now()) {
		config.Fail(verdict, "Runaway", "%s; look for something that undoes its steps, such as an automation in Home Assistant", tooFast)
	}
	if s.unstored != nil {
		config.Fail(verdict, "NotStored", "its runs cannot be stored, so a restart would lose them; free some disk space (%v)", s.unstored)
	}
}
