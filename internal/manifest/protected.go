package manifest

import (
	"bytes"
	"maps"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

const (
	apiKeyField         = "spec.external.apiKeySecretRef"
	cameraPasswordField = "spec.rtsp.passwordSecretRef" //nolint:gosec // It is the path of a field.
	ntfyTokenField      = "spec.ntfy.tokenSecretRef"    //nolint:gosec // So is this.
)

// sentTo lists, for an optional Secret, the fields that would hand it to another server.
var sentTo = map[string][]string{
	apiKeyField:         {"spec.external.address"},
	ntfyTokenField:      {"spec.ntfy.url"},
	cameraPasswordField: {"spec.rtsp.url", "spec.rtsp.username"},
}

// protectedFields decide where secrets are sent, or what runs on which host. All of spec.cluster is
// here, so that a field added to it is protected from the start.
var protectedFields = map[string][]string{
	v1.KindHousehold:       {"spec.homeAssistant.url", "spec.homeAssistant.tokenSecretRef", "spec.cluster", "spec.backup", "spec.nats", "spec.documents.folders", "spec.wyomingServer", "spec.weather.mapURL", "spec.weather.radarURL", "spec.outside"},
	v1.KindSatellite:       {"spec.node", "spec.esphome"},
	v1.KindPanel:           {"spec.node"},
	v1.KindCalendar:        {"spec.caldav.url", "spec.caldav.username", "spec.caldav.passwordSecretRef", "spec.ics.urlSecretRef"},
	v1.KindToolServer:      {"spec.url", "spec.tokenSecretRef", "spec.tools"},
	v1.KindChannel:         {ntfyTokenField, "spec.telegram.tokenSecretRef", "spec.telegram.url", "spec.discord.tokenSecretRef", "spec.discord.url"},
	v1.KindWebhook:         {"spec.url", "spec.urlSecretRef", "spec.signingSecretRef", "spec.events"},
	v1.KindCamera:          {cameraPasswordField},
	v1.KindDeviceAdapter:   {"spec.program", "spec.external", "spec.mqtt.broker", "spec.mqtt.tls", "spec.mqtt.authoritySecretRef", "spec.mqtt.username", "spec.mqtt.passwordSecretRef"},
	v1.KindTTSEngine:       {apiKeyField},
	v1.KindInferenceEngine: {apiKeyField},
}

// Protected lists the changes from current to next that the Resources service may not make: to a
// Secret reference or an address that is sent a Secret, a map's servers, storage, backups, watched folders, ingress, Wyoming, a Satellite's node or ESPHome device, a Panel's node, or an adapter's program or broker.
// Both objects must have their defaults. Current is nil for a new object, which then may set none of these.
func Protected(current, next *resourcesv1.Object) []*resourcesv1.Problem {
	entry := Entry{Key: KeyOf(next)}
	if current == nil && entry.Kind == v1.KindHousehold {
		current, _ = Admit(&resourcesv1.Object{Kind: entry.Kind, Name: v1.HouseholdName, Json: []byte(`{"metadata":{"name":"` + v1.HouseholdName + `"}}`)})
	}
	before, after := contentOf(current), contentOf(next)
	var problems []*resourcesv1.Problem
	for _, field := range ProtectedFields(next) {
		for _, changed := range differences(field, valueAt(before, steps(field)), valueAt(after, steps(field))) {
			problems = append(problems, entry.Problem(changed, "cannot be changed through Nova",
				"keep the value that nova export shows; to change it, edit the file in Nova's configuration directory, or use kubectl apply in a cluster"))
		}
	}
	return problems
}

// ProtectedFields lists the fields of an object that Protected guards.
func ProtectedFields(object *resourcesv1.Object) []string {
	fields := slices.Clone(protectedFields[object.GetKind()])
	for _, field := range protectedFields[object.GetKind()] {
		if sentTo[field] != nil && Value(object, field) != nil {
			fields = append(fields, sentTo[field]...)
		}
	}
	return fields
}

// Irremovable says why the Resources service may not remove an object, if it may not: what Protected
// guards would go with it.
func Irremovable(object *resourcesv1.Object) []*resourcesv1.Problem {
	entry := Entry{Key: KeyOf(object)}
	if entry.Kind == v1.KindHousehold {
		return []*resourcesv1.Problem{entry.Problem("", "cannot be removed through Nova", "clear the fields that you no longer want")}
	}
	for _, field := range protectedFields[entry.Kind] {
		if Value(object, field) != nil {
			return []*resourcesv1.Problem{entry.Problem(field, "is set, so the object cannot be removed through Nova",
				"remove it from its file in Nova's configuration directory, or use kubectl delete in a cluster")}
		}
	}
	return nil
}

// differences names the fields that differ, as closely as both sides have them.
func differences(field string, before, after any) []string {
	old, hadFields := before.(map[string]any)
	fresh, hasFields := after.(map[string]any)
	// Go's types do not tell an empty spec.cluster from none.
	if field == "spec.cluster" || field == "spec.cluster.storage" || hadFields && hasFields {
		names := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))
		slices.Sort(names)
		var changed []string
		for _, name := range slices.Compact(names) {
			changed = append(changed, differences(field+"."+name, old[name], fresh[name])...)
		}
		return changed
	}
	if bytes.Equal(encode(before), encode(after)) {
		return nil
	}
	return []string{field}
}
