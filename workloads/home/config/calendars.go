package config

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Calendars is what the household reads.
type Calendars struct {
	// All holds the declared ones, and then Home Assistant's others, as if each were declared. Each has a display name.
	All []v1.Calendar
	// Partial means that Home Assistant has not said which it has.
	Partial bool
}

// Calendars leaves out those that must not be read.
func (c *Compiled) Calendars() Calendars {
	calendars := Calendars{Partial: !c.HasEntities}
	imported := c.importedCalendars()
	taken := map[string]bool{}
	withhold := false
	for _, declared := range c.Spec.Calendars {
		spec := &declared.Spec
		name, found := imported[spec.Entity]
		spec.DisplayName = cmp.Or(spec.DisplayName, name, nameFromID(declared.Name))
		taken[spec.Entity], taken[declared.Name] = true, true
		// It may have been renamed, and must not come back as the whole household's.
		withhold = withhold || spec.Entity != "" && !found && private(*spec)
		if !c.sendsToken(*spec) {
			calendars.All = append(calendars.All, declared)
		}
	}
	for _, left := range c.LeftOut {
		if strings.Contains(left.GetReason(), "hidden in Home Assistant") {
			taken[left.GetSourceId()] = true
		}
	}
	for _, entity := range slices.Sorted(maps.Keys(imported)) {
		if !taken[entity] && !withhold {
			implied := v1.Calendar{Spec: v1.CalendarSpec{Entity: entity, DisplayName: imported[entity]}}
			implied.Name = entity
			calendars.All = append(calendars.All, implied)
		}
	}
	return calendars
}

// importedCalendars gives their names, by entity.
func (c *Compiled) importedCalendars() map[string]string {
	names := map[string]string{}
	for _, device := range c.Imports {
		if strings.HasPrefix(device.GetEntityId(), "calendar.") {
			names[device.GetEntityId()] = device.GetName()
		}
	}
	return names
}

func private(spec v1.CalendarSpec) bool { return spec.Person != "" && !spec.Shared }

func (c *Compiled) sendsToken(spec v1.CalendarSpec) bool {
	return spec.SecretRef() != nil && spec.SecretRef().Path() == c.Spec.Household.Spec.HomeAssistant.TokenSecretRef.Path()
}

func (c *Compiled) judgeCalendars() {
	imported := c.importedCalendars()
	for _, declared := range c.Spec.Calendars {
		c.judgeCalendar(c.judge(v1.KindCalendar, &declared, "Read"), declared.Spec, imported)
	}
}

func (c *Compiled) judgeCalendar(verdict *resourcesv1.Verdict, spec v1.CalendarSpec, imported map[string]string) {
	if c.sendsToken(spec) {
		Fail(verdict, "SecretRefused", "its Secret is Home Assistant's token, which Nova sends nowhere else; give it one of its own")
	}
	if _, found := imported[spec.Entity]; spec.Entity != "" && !found && c.HasEntities {
		var meanwhile string
		if private(spec) {
			meanwhile = "; in case it was renamed, no undeclared calendar shows meanwhile"
		}
		Fail(verdict, "EntityMissing", "Home Assistant has no %s, or spec.import leaves it out; use a calendar that nova discover lists%s", spec.Entity, meanwhile)
	}
	declared := slices.ContainsFunc(c.Spec.People, func(person v1.Person) bool { return person.Name == spec.Person })
	if spec.Person != "" && spec.Person != string(v1.RoleOwner) && !declared {
		Fail(verdict, "PersonMissing", "spec.person is %q, and there is no such Person; declare them, or take the name out", spec.Person)
	}
}
