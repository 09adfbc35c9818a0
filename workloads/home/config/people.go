package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgePeople() {
	for _, person := range c.Spec.People {
		c.judge(v1.KindPerson, &person, "Accepted")
	}
	for _, app := range c.Spec.Apps {
		c.judge(v1.KindApp, &app, "Listed")
	}
}
