package config

import v1 "nova.home.arpa/nova/api/v1"

func (c *Compiled) judgeToolServers() {
	for _, declared := range c.Spec.ToolServers {
		verdict := c.judge(v1.KindToolServer, &declared, "Answering")
		if c.IsToken(declared.Spec.TokenSecretRef) {
			Fail(verdict, "SecretRefused", "spec.tokenSecretRef names Home Assistant's token, which no ToolServer is sent; give it a Secret of its own")
		}
	}
}

// IsToken reports whether a reference, which may be nil, names Home Assistant's token.
func (c *Compiled) IsToken(ref *v1.SecretKeyRef) bool {
	return ref != nil && ref.Path() == c.Spec.Household.Spec.HomeAssistant.TokenSecretRef.Path()
}
