package config

import (
	"time"

	v1 "nova.home.arpa/nova/api/v1"
)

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

// AskerRole is a Person's role now. Someone unknown, or whose access has ended, has a guest's.
func (c *Compiled) AskerRole(name string) v1.Role {
	switch person := c.Spec.Person(name); {
	case name == string(v1.RoleOwner):
		return v1.RoleOwner
	case person.Role == "" || person.Until != nil && !time.Now().Before(person.Until.Time):
		return v1.RoleGuest
	default:
		return person.Role
	}
}
