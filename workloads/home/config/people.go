package config

import (
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// Person is the spec of the Person with a name, and empty when there is none.
func (s *Spec) Person(name string) v1.PersonSpec {
	if at := slices.IndexFunc(s.People, func(person v1.Person) bool { return person.Name == name }); at >= 0 {
		return s.People[at].Spec
	}
	return v1.PersonSpec{}
}

func (c *Compiled) judgePeople() {
	declared := map[string]bool{string(v1.RoleOwner): true} // The owner needs no manifest.
	logins := map[string]int{}
	for _, person := range c.Spec.People {
		declared[person.Name] = true
		logins[strings.ToLower(person.Spec.TailscaleLogin)]++
	}
	for _, person := range c.Spec.People {
		verdict := c.judge(v1.KindPerson, &person, "Accepted")
		if login := person.Spec.TailscaleLogin; login != "" && logins[strings.ToLower(login)] > 1 {
			Fail(verdict, "LoginShared", "spec.tailscaleLogin %q is another Person's too, so it signs neither in; leave it with one", login)
		}
		c.judgeTerms(verdict, person.Spec)
	}
	for _, app := range c.Spec.Apps {
		verdict := c.judge(v1.KindApp, &app, "Listed")
		for _, name := range app.Spec.People {
			if !declared[name] {
				Fail(verdict, "PersonMissing", "spec.people has %q, and there is no such Person; declare them, or take the name out", name)
			}
		}
	}
}

// judgeTerms reports what in someone's limits and grants names nothing, and so allows nothing.
func (c *Compiled) judgeTerms(verdict *resourcesv1.Verdict, person v1.PersonSpec) {
	if person.Limits != nil {
		for i, zone := range person.Limits.Zones {
			c.requireZone(verdict, fmt.Sprintf("spec.limits.zones[%d]", i), zone)
		}
	}
	for i, grant := range person.Grants {
		for j, zone := range grant.Zones {
			c.requireZone(verdict, fmt.Sprintf("spec.grants[%d].zones[%d]", i, j), zone)
		}
		for _, id := range grant.Devices {
			switch device := c.Imports[id]; {
			case device == nil:
				Fail(verdict, "DeviceMissing", "spec.grants[%d].devices has %q, and Home Assistant has no such device; use a name from nova discover, or name its zone", i, id)
			case device.GetAvailable() && house.Capability(device, grant.Capability) == nil:
				Fail(verdict, "NoSuchCapability", "spec.grants[%d] is for %s of %q, which has only %s", i, grant.Capability, id, capabilityNames(device))
			}
		}
	}
}
