package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgePanels() {
	for _, theme := range c.Spec.Themes {
		c.judge(v1.KindTheme, &theme, "Accepted")
	}
	for _, panel := range c.Spec.Panels {
		c.requireZone(c.judge(v1.KindPanel, &panel, "Accepted"), "spec.zone", panel.Spec.Zone)
	}
}
