package config

import (
	"slices"
	"strings"

	eventv1 "nova.home.arpa/nova/api/proto/nova/event/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// WebhookFault says why nothing may be sent to a Webhook, if that is so.
func (c *Compiled) WebhookFault(spec v1.WebhookSpec) (reason, message string) {
	token := c.Spec.Household.Spec.HomeAssistant.TokenSecretRef.Path()
	if slices.ContainsFunc(spec.SecretRefs(), func(ref v1.SecretKeyRef) bool { return ref.Path() == token }) {
		return "SecretRefused", "its Secret is Home Assistant's token, which Nova sends nowhere else; give it one of its own"
	}
	if unknown, found := eventv1.Filter(spec.Events).Unknown(); found {
		return "UnknownEvent", "spec.events has \"" + unknown + "\", which Nova never sends; use " + strings.Join(eventv1.Types(), ", ") + ", or a family such as approval.*"
	}
	return "", ""
}

func (c *Compiled) judgeWebhooks() {
	for _, declared := range c.Spec.Webhooks {
		verdict := c.judge(v1.KindWebhook, &declared, "Delivering")
		if reason, message := c.WebhookFault(declared.Spec); reason != "" {
			Fail(verdict, reason, "%s", message)
		}
	}
}
