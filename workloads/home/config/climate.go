package config

import resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"

// judgeClimate takes the verdicts of the Zones, in order.
func (c *Compiled) judgeClimate([]*resourcesv1.Verdict) {}
