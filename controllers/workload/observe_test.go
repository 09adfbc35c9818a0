package workload_test

import (
	"encoding/json"
	"strings"
	"testing"

	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/controllers/workload"
)

// built has the JSON of each of a household's objects, by "Kind/name".
func built(t *testing.T, observability workload.Observability, external ...v1.ExternalEngine) map[string]string {
	t.Helper()
	household := &v1.Household{Spec: v1.HouseholdSpec{
		HomeAssistant: v1.HomeAssistant{TokenSecretRef: &v1.SecretKeyRef{Name: "home-assistant", Key: "token"}},
		Backup:        &v1.BackupSettings{ClaimName: "backups"},
		NATS:          &v1.NATSSettings{URL: "nats://nats.bus.svc:4222", PasswordSecretRef: &v1.SecretKeyRef{Name: "bus", Key: "password"}},
	}}
	calendars := []v1.CalendarSpec{{ICS: &v1.ICSCalendar{URL: "https://calendar.invalid/a.ics"}}}
	config, objects := workload.Config{Observability: observability}, map[string]string{}
	for _, object := range append(config.Household(workload.Household{Household: household, External: external, Calendars: calendars}), config.Cameras(household, nil)...) {
		var head struct {
			Kind     string
			Metadata struct{ Name string }
		}
		encoded, _ := json.Marshal(object)
		if err := json.Unmarshal(encoded, &head); err != nil {
			t.Fatal(err)
		}
		objects[head.Kind+"/"+head.Metadata.Name] = string(encoded)
	}
	return objects
}

func inNamespace(port, direction, namespace string) string {
	return `{"ports":[{"protocol":"TCP","port":` + port + `}],"` + direction + `":[{"namespaceSelector":{"matchLabels":{"kubernetes.io/metadata.name":"` + namespace + `"}}}]}`
}

var everything = workload.Observability{LogArgs: []string{"--log-format=json"}, ScraperNamespace: "watchers", Collector: "http://collector.tracing.svc:4318"}

func TestEachWorkloadIsObservedOnlyWhenAskedAndOnlyByThoseNamed(t *testing.T) {
	on, off := built(t, everything), built(t, workload.Observability{})
	for _, role := range []string{"home", "turn", "dashboard", "outside", "camera", "backup"} {
		for kind, parts := range map[string][]string{
			"Deployment":    {"--log-format=json", "--metrics-listen=0.0.0.0:9464", `"name":"metrics"`, "--otlp-endpoint=http://collector.tracing.svc:4318"},
			"NetworkPolicy": {inNamespace("9464", "from", "watchers"), inNamespace("4318", "to", "tracing")},
		} {
			for _, part := range parts {
				if name := kind + "/nova-" + role; !strings.Contains(on[name], part) || strings.Contains(off[name], part) {
					t.Errorf("%s should have %s only when observed, but is %s", name, part, on[name])
				}
			}
		}
	}
}

func TestACollectorConfinesNoPodThatWasFree(t *testing.T) {
	if policy := built(t, everything, v1.ExternalEngine{})["NetworkPolicy/nova-turn"]; policy == "" || strings.Contains(strings.ToLower(policy), "egress") {
		t.Errorf("turn could not reach its external engine under %s", policy)
	}
}

func TestHomeAloneGetsTheWayToNATSAndItsPassword(t *testing.T) {
	objects := built(t, workload.Observability{})
	for holder, part := range map[string]string{"Deployment/nova-home": "bus/password", "NetworkPolicy/nova-home": inNamespace("4222", "to", "bus")} {
		for name, object := range objects {
			if strings.Contains(object, part) != (name == holder) {
				t.Errorf("only %s should have %s, but %s is %s", holder, part, name, object)
			}
		}
	}
}
