package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeTariffs() {
	for _, declared := range c.Spec.Tariffs {
		c.judge(v1.KindTariff, &declared, "Accepted")
	}
}
