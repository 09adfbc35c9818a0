package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeCalendars() {
	for _, declared := range c.Spec.Calendars {
		c.judge(v1.KindCalendar, &declared, "Accepted")
	}
}
