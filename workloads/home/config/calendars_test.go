package config_test

import (
	"strings"
	"testing"

	"nova.home.arpa/nova/workloads/home/config"
)

func TestWhichCalendarsAreRead(t *testing.T) {
	family, work := entity("calendar.family", "reg-1"), entity("calendar.work", "reg-2")
	family.Device.Name, work.Device.Name = "Family", "Work"
	for name, c := range map[string]struct {
		manifest, want, reason string
	}{
		"undeclared ones follow the declared": {`{"ics":{"url":"https://example.org/a.ics"}}`, "mine Mine, calendar.family Family, calendar.work Work", ""},
		"a declared entity is read once":      {`{"entity":"calendar.work","person":"owner"}`, "mine Work, calendar.family Family", ""},
		"one for nobody is faulted":           {`{"entity":"calendar.work","person":"sam"}`, "mine Work, calendar.family Family", "PersonMissing"},
		"a renamed private one stays private": {`{"entity":"calendar.job","person":"owner"}`, "mine Mine", "EntityMissing"},
		"a renamed shared one hides no other": {`{"entity":"calendar.job"}`, "mine Mine, calendar.family Family, calendar.work Work", "EntityMissing"},
		"Home Assistant's token is never sent": {
			`{"caldav":{"url":"https://example.org","username":"sam","passwordSecretRef":{"name":"home-assistant","key":"token"}}}`,
			"calendar.family Family, calendar.work Work", "SecretRefused",
		},
	} {
		t.Run(name, func(t *testing.T) {
			household := `Household home {"homeAssistant":{"tokenSecretRef":{"name":"home-assistant","key":"token"}}}`
			compiled := config.Compile(spec(household, "Calendar mine "+c.manifest), inventory(family, work), config.Learned{})
			var read []string
			for _, calendar := range compiled.Calendars().All {
				read = append(read, calendar.Name+" "+calendar.Spec.DisplayName)
			}
			if got := strings.Join(read, ", "); got != c.want || compiled.Calendars().Partial {
				t.Errorf("read %s, want %s and no more to come", got, c.want)
			}
			faults := map[string]string{}
			if c.reason != "" {
				faults["mine"] = c.reason
			}
			wantReasons(t, compiled, faults)
		})
	}
}

func TestTheListIsPartialUntilHomeAssistantAnswers(t *testing.T) {
	compiled := config.Compile(spec(`Calendar mine {"entity":"calendar.work"}`), nil, config.Learned{})
	if listed := compiled.Calendars(); !listed.Partial || len(listed.All) != 1 {
		t.Errorf("got %+v, want the declared one, and more to come", listed)
	}
	wantReasons(t, compiled, map[string]string{})
}
