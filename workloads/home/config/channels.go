package config

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Channels leaves out those that must not be used.
func (c *Compiled) Channels() map[string]v1.ChannelSpec {
	usable := map[string]v1.ChannelSpec{}
	for _, declared := range c.Spec.Channels {
		if !c.IsToken(declared.Spec.SecretRef()) {
			usable[declared.Name] = declared.Spec
		}
	}
	return usable
}

// Monitors each have a display name.
func (c *Compiled) Monitors() map[string]v1.MonitorSpec {
	all := map[string]v1.MonitorSpec{}
	for _, declared := range c.Spec.Monitors {
		declared.Spec.DisplayName = cmp.Or(declared.Spec.DisplayName, nameFromID(declared.Name))
		all[declared.Name] = declared.Spec
	}
	return all
}

func (c *Compiled) judgeChannels() {
	for _, declared := range c.Spec.Channels {
		verdict := c.judge(v1.KindChannel, &declared, "Sending")
		if c.IsToken(declared.Spec.SecretRef()) {
			Fail(verdict, "SecretRefused", "its Secret is Home Assistant's token, which Nova sends nowhere else; give it one of its own")
		}
		for i, listed := range declared.Spec.People {
			c.requirePerson(verdict, fmt.Sprintf("spec.people[%d].person", i), listed.Person)
		}
	}
	for _, declared := range c.Spec.Monitors {
		verdict := c.judge(v1.KindMonitor, &declared, "Read")
		c.requirePerson(verdict, "spec.person", declared.Spec.Person)
		c.requirePeople(verdict, "spec.tell", declared.Spec.Tell)
	}
}

func (c *Compiled) requirePerson(verdict *resourcesv1.Verdict, field, person string) {
	if person != "" && c.PersonName(person) == "" {
		Fail(verdict, "PersonMissing", "%s is %q, and there is no such Person; declare them, or take the name out", field, person)
	}
}

func (c *Compiled) requirePeople(verdict *resourcesv1.Verdict, field string, people []string) {
	for i, person := range people {
		c.requirePerson(verdict, fmt.Sprintf("%s[%d]", field, i), person)
	}
}

// messageWords follow "I couldn't".
func messageWords(step *v1.MessageStep) string {
	names := slices.Clone(step.Tell)
	for i, name := range names {
		if name != "" {
			names[i] = nameFromID(name)
		}
	}
	return fmt.Sprintf("send “%s” to %s", step.Text, cmp.Or(strings.Join(names, " and "), "the owners"))
}
