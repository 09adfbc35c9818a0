package config

import (
	"strings"

	v1 "nova.home.arpa/nova/api/v1"
)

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
