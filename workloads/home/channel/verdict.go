package channel

import (
	"fmt"
	"time"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/config"
)

// strangerShown is long enough for someone to find their own user id that way.
const strangerShown = time.Hour

// Judge adds what is live to a Channel's verdict.
func (s *Service) Judge(verdict *resourcesv1.Verdict) {
	if verdict.GetKind() != v1.KindChannel || !verdict.GetReady() {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	plan, l := s.plan.Now(), s.lines[verdict.GetName()]
	switch {
	case l != nil && l.deaf != "":
		config.Fail(verdict, "NotConnected", "%s", l.deaf)
		return
	case l == nil || !l.connected && plan.Channels[verdict.GetName()].UsesOutside():
		config.Fail(verdict, "Connecting", "Nova is connecting to it")
		return
	}
	if l.stranger != "" && time.Since(l.strangerAt) < strangerShown {
		verdict.Message = fmt.Sprintf("the account %.20s, which is not listed, wrote at %s and was ignored", l.stranger, l.strangerAt.In(plan.Location).Format("15:04"))
	}
	for _, to := range plan.addresses(verdict.GetName()) {
		if problem := l.failures[to.Account]; problem != "" {
			if waiting := len(s.alike(to, false)) + len(s.alike(to, true)); waiting > 0 {
				problem += fmt.Sprintf(" (%d waiting)", waiting)
			}
			config.Fail(verdict, "NotDelivered", "the last message to %s was not taken: %s", to.Person, problem)
		}
	}
}
