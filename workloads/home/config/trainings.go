package config

import v1 "nova.home.arpa/nova/api/v1"

// compileTrainings only opens their verdicts, since all that they depend on is live.
func (c *Compiled) compileTrainings() {
	for i := range c.Spec.VoiceTrainings {
		c.judge(v1.KindVoiceTraining, &c.Spec.VoiceTrainings[i], "Pending")
	}
}
