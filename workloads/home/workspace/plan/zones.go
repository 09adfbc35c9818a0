package plan

import (
	"cmp"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// around lists the zones that hold a device, the nearest first. A nil device is in none.
func around(h *house.House, device *housev1.Device) (ids []string) {
	for zone := range h.Lineage(device.GetZone()) {
		ids = append(ids, zone.GetId())
	}
	return ids
}

// noticed reports whether a panel draws the device or speech can name it. Nobody misses the others.
func noticed(device *housev1.Device) bool { return device.GetShown() || device.GetSpoken() }

func (d device) name() string { return cmp.Or(d.after, d.before).GetName() }

func (p *planner) zoneName(id string) string {
	return cmp.Or(p.After.House.Zone(id), p.Before.House.Zone(id)).GetName()
}

// membership says which devices each zone gains and loses, through the zones inside it too.
func (p *planner) membership() {
	if !p.After.House.Link().GetUp() {
		p.warn(topicMembership, "Home Assistant has not answered yet, so what this does to its devices and areas is not known.")
	}
	type flow struct{ gains, loses []string }
	flows := map[string]flow{}
	var joining, leaving []string
	for _, d := range p.devices {
		switch {
		case !noticed(d.before) && !noticed(d.after):
			continue
		case d.before == nil:
			joining = append(joining, d.name())
		case d.after == nil:
			leaving = append(leaving, d.name())
		}
		before, after := around(p.Before.House, d.before), around(p.After.House, d.after)
		for _, id := range slices.Concat(before, after) {
			f := flows[id]
			switch {
			case !slices.Contains(before, id):
				f.gains = append(f.gains, d.name())
			case !slices.Contains(after, id):
				f.loses = append(f.loses, d.name())
			default:
				continue
			}
			flows[id] = f
		}
	}
	if len(leaving) > 0 {
		p.warn(topicMembership, "Nova no longer knows %s.", listed(leaving))
	}
	if len(joining) > 0 {
		p.note(topicMembership, "Nova takes in %s.", listed(joining))
	}
	for id, f := range inOrder(flows) {
		switch {
		case len(f.loses) == 0:
			p.note(topicMembership, "%s gains %s.", p.zoneName(id), listed(f.gains))
		case len(f.gains) == 0:
			p.note(topicMembership, "%s loses %s.", p.zoneName(id), listed(f.loses))
		default:
			p.note(topicMembership, "%s gains %s, and loses %s.", p.zoneName(id), listed(f.gains), listed(f.loses))
		}
	}
}

func controllable(device *housev1.Device) bool {
	return slices.ContainsFunc(device.GetCapabilities(), func(c *housev1.Capability) bool { return c.GetShape() != housev1.Shape_SHAPE_READING })
}

// shift is the devices for which something starts and stops being true.
type shift struct{ starts, stops []string }

func (s *shift) add(name string, before, after bool) {
	switch {
	case after && !before:
		s.starts = append(s.starts, name)
	case before && !after:
		s.stops = append(s.stops, name)
	}
}

// reach says what broad commands, speech and panels get to, among the devices that stay.
func (p *planner) reach() {
	var everything, spoken, shown shift
	var outlets []string
	byZone := map[string]shift{}
	for _, d := range p.kept {
		spoken.add(d.name(), d.before.GetSpoken(), d.after.GetSpoken())
		shown.add(d.name(), d.before.GetShown(), d.after.GetShown())
		was, is := sweptUp(p.Before.House, d.before), sweptUp(p.After.House, d.after)
		if is && !was && d.after.GetInEverything() {
			outlets = append(outlets, d.name())
		} else {
			everything.add(d.name(), was, is)
		}
		if !controllable(d.after) || !d.before.GetShown() || !d.after.GetShown() {
			continue
		}
		// Only the nearest zone is named, since those around it follow. One that the device enters or
		// leaves is a matter of membership.
		before := append(around(p.Before.House, d.before), "")
		for _, id := range append(around(p.After.House, d.after), "") {
			if was, is := p.Before.House.Reaches(id, d.before), p.After.House.Reaches(id, d.after); was != is && slices.Contains(before, id) {
				s := byZone[id]
				s.add(d.name(), was, is)
				byZone[id] = s
				break
			}
		}
	}
	if len(outlets) > 0 {
		p.warn(topicReach, "“Turn everything off” now reaches %s. Make sure that nothing there must stay on.", listed(outlets))
	}
	p.tell(everything, "“Turn everything off” now reaches %s.", "“Turn everything off” no longer reaches %s.")
	for id, s := range inOrder(byZone) {
		zone := cmp.Or(p.zoneName(id), "the whole house")
		p.tell(s, "Broad commands to %[2]s now reach %[1]s.", "Broad commands to %[2]s no longer reach %[1]s.", zone)
	}
	p.tell(spoken, "Speech can now name %s.", "Speech can no longer name %s.")
	p.tell(shown, "Panels now show %s.", "Panels no longer show %s, and broad commands pass by what is hidden.")
}

func (p *planner) tell(s shift, starts, stops string, more ...any) {
	if len(s.starts) > 0 {
		p.note(topicReach, starts, append([]any{listed(s.starts)}, more...)...)
	}
	if len(s.stops) > 0 {
		p.note(topicReach, stops, append([]any{listed(s.stops)}, more...)...)
	}
}

// sweptUp reports whether "turn everything off", said of the whole house, reaches the device.
func sweptUp(h *house.House, device *housev1.Device) bool {
	return house.InEverything(device) && device.GetShown() && house.Capability(device, house.Power) != nil && h.Reaches("", device)
}
