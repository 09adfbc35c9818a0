package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeCameras() {
	for _, declared := range c.Spec.Cameras {
		c.judge(v1.KindCamera, &declared, "Accepted")
	}
}
