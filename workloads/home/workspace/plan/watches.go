package plan

import (
	"slices"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

func (s Side) watches() map[string]v1.Watch {
	watches := map[string]v1.Watch{}
	if alerts := s.Spec.Household.Spec.Alerts; alerts != nil {
		for _, watch := range alerts.Watches {
			watches[string(watch.Name)] = watch
		}
	}
	return watches
}

// watches warns of a hazard that goes unwatched, and of a new leave to act.
func (p *planner) watches() {
	before := p.Before.watches()
	for name, watch := range inOrder(p.After.watches()) {
		for _, id := range watch.Ignore {
			if device := p.After.House.Device(id); house.IsHazardSensor(device) && !slices.Contains(before[name].Ignore, id) {
				p.warn(topicRisk, "The watch %s leaves out %s, and will say nothing of it.", name, device.GetName())
			}
		}
		if watch.Routine != "" && watch.Routine != before[name].Routine {
			p.warn(topicRisk, "The watch %s may run the routine %s unasked.", name, watch.Routine)
		}
	}
}
