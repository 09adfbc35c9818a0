package manifest_test

import (
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/manifest"
)

func TestProtectedFieldsCannotBeSetChangedOrRemoved(t *testing.T) {
	const (
		isNew = "new"
		ha    = "homeAssistant: {url: 'http://ha:8123'}"
		chat  = "role: language, external: {protocol: openai, "
		key   = ", apiKeySecretRef: {name: chat, key: key}"
		noise = ", encryptionKeySecretRef: {name: voice, key: key}"
	)
	for _, c := range []struct{ kind, before, after, want string }{
		{"Household", ha, ha + ", timeZone: Asia/Tokyo", ""},
		{"Household", isNew, "displayName: Ours, cluster: {storage: {}}", ""},
		{"Household", isNew, ha, "spec.homeAssistant.url"},
		{"Household", ha, "", "spec.homeAssistant.url"},
		{"Household", ha, "homeAssistant: {url: 'http://other:8123'}", "spec.homeAssistant.url"},
		{"Household", "", "homeAssistant: {tokenSecretRef: {name: other, key: token}}", "spec.homeAssistant.tokenSecretRef.name"},
		{"Household", "", "cluster: {storage: {size: 9Gi}, homeNode: a}", "spec.cluster.homeNode spec.cluster.storage.size"},
		{"Household", "cluster: {ingress: {tailscale: {}}}", "", "spec.cluster.ingress"},
		{"Household", "", "backup: {folder: /mnt/nas}", "spec.backup"},
		{"Household", "backup: {folder: /mnt/nas, recipients: [age1a]}", "backup: {folder: /mnt/nas}", "spec.backup.recipients"},
		{"Household", "", "wyomingServer: {allowFrom: [192.0.2.7]}", "spec.wyomingServer"},
		{"Satellite", isNew, "zone: a, paired: {}", ""},
		{"Satellite", isNew, "zone: a, node: {name: attic}", "spec.node"},
		{"Satellite", "zone: a, node: {name: attic}", "zone: b, node: {name: attic}", ""},
		{"Satellite", "zone: a, node: {name: attic}", "zone: a, node: {name: cellar}", "spec.node.name"},
		{"Satellite", "zone: a, node: {name: attic}", "zone: a, node: {name: attic, pulse: {socket: /run/a}}", "spec.node.pulse"},
		{"Satellite", isNew, "zone: a, esphome: {address: a" + noise + "}", "spec.esphome"},
		{"Satellite", "zone: a, esphome: {address: a" + noise + "}", "zone: b, esphome: {address: a" + noise + "}", ""},
		{"Satellite", "zone: a, esphome: {address: a" + noise + "}", "zone: a, esphome: {address: b" + noise + "}", "spec.esphome.address"},
		{"Channel", isNew, "telegram: {tokenSecretRef: {name: a, key: b}}", "spec.telegram.tokenSecretRef"},
		{"Channel", "ntfy: {}", "ntfy: {url: 'https://a.example'}", ""},
		{"Channel", "ntfy: {tokenSecretRef: {name: a, key: b}}", "ntfy: {url: 'https://a.example', tokenSecretRef: {name: a, key: b}}", "spec.ntfy.url"},
		{"DeviceAdapter", isNew, "program: {image: a}", "spec.program"},
		{"DeviceAdapter", "program: {image: a}", "program: {image: a}, spoken: true, zone: hall", ""},
		{"DeviceAdapter", "program: {image: a}", "program: {image: b, command: [/b], config: {a: b}}", "spec.program.command spec.program.config spec.program.image"},
		{"DeviceAdapter", "program: {image: a}", "program: {image: a, secrets: [{name: a, key: b}]}", "spec.program.secrets"},
		{"DeviceAdapter", "external: {address: 'a:1'}", "mqtt: {broker: 'a:1'}", "spec.external spec.mqtt.broker"},
		{"DeviceAdapter", "mqtt: {broker: 'a:1', tls: true}", "mqtt: {broker: 'a:1', username: a, passwordSecretRef: {name: a, key: b}}", "spec.mqtt.tls spec.mqtt.username spec.mqtt.passwordSecretRef"},
		{"InferenceEngine", chat + "address: 'http://a'}", chat + "address: 'http://b'}", ""},
		{"InferenceEngine", chat + "address: 'http://a'}", chat + "address: 'http://a'" + key + "}", "spec.external.apiKeySecretRef"},
		{"InferenceEngine", chat + "address: 'http://a'" + key + "}", chat + "address: 'http://b'" + key + "}", "spec.external.address"},
		{"InferenceEngine", chat + "address: 'http://a'" + key + "}", chat + "address: 'http://a', model: m" + key + "}", ""},
	} {
		admitted := func(spec string) *resourcesv1.Object {
			if spec == isNew {
				return nil
			}
			return mustRead(t, object(c.kind, "home", "{"+spec+"}")).Entries[0].Object
		}
		var fields []string
		for _, problem := range manifest.Protected(admitted(c.before), admitted(c.after)) {
			fields = append(fields, problem.GetField())
		}
		if got := strings.Join(fields, " "); got != c.want {
			t.Errorf("%s from {%s} to {%s}: got %q, want %q", c.kind, c.before, c.after, got, c.want)
		}
	}
}
