package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeRoutines() {
	for _, declared := range c.Spec.Routines {
		c.judge(v1.KindRoutine, &declared, "Accepted")
	}
}
