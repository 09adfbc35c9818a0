package manifest

import (
	"fmt"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Reference is a field that names another object.
type Reference struct {
	Field string
	To    Key
}

// referenceFields gives, for each kind, the fields that name an object, and that object's kind.
// "[]" stands for each item of a list.
var referenceFields = map[string][][2]string{
	v1.KindZone:          {{"spec.parent", v1.KindZone}, {"spec.presets[].settings[].device", v1.KindDevice}},
	v1.KindDevice:        {{"spec.zone", v1.KindZone}},
	v1.KindSatellite:     {{"spec.zone", v1.KindZone}},
	v1.KindPanel:         {{"spec.zone", v1.KindZone}, {"spec.theme", v1.KindTheme}},
	v1.KindDeviceAdapter: {{"spec.zone", v1.KindZone}, {"spec.mqtt.devices[].zone", v1.KindZone}},
	v1.KindApp:           {{"spec.people[]", v1.KindPerson}},
	v1.KindChannel:       {{"spec.people[].person", v1.KindPerson}},
	v1.KindMonitor:       {{"spec.person", v1.KindPerson}, {"spec.tell[]", v1.KindPerson}},
	v1.KindVoiceProfile:  {{"spec.ttsEngine", v1.KindTTSEngine}},
	v1.KindHousehold: {
		{"spec.voiceProfile", v1.KindVoiceProfile},
		{"spec.panels.theme", v1.KindTheme},
		{"spec.outside.tasks.engine", v1.KindInferenceEngine},
		{"spec.outside.tasks.agent.toolServer", v1.KindToolServer},
		{"spec.reminders.tell[]", v1.KindPerson},
		{"spec.alerts.summaryZone", v1.KindZone},
		{"spec.alerts.watches[].routine", v1.KindRoutine},
		{"spec.energy.tariff", v1.KindTariff},
		{"spec.wyomingServer.zone", v1.KindZone},
		{"spec.engines.recognition", v1.KindInferenceEngine},
		{"spec.engines.language", v1.KindInferenceEngine},
		{"spec.engines.speaker", v1.KindInferenceEngine},
		{"spec.engines.embedding", v1.KindInferenceEngine},
	},
}

// References lists the objects that this one names.
func References(object *resourcesv1.Object) []Reference {
	var references []Reference
	content := contentOf(object)
	for _, field := range referenceFields[object.GetKind()] {
		for _, path := range eachPath(content, field[0]) {
			// The owner needs no manifest.
			if name, _ := valueAt(content, steps(path)).(string); name != "" && (field[1] != v1.KindPerson || name != string(v1.RoleOwner)) {
				references = append(references, Reference{path, Key{field[1], name}})
			}
		}
	}
	return references
}

// eachPath fills in the indexes of a pattern's lists.
func eachPath(content map[string]any, pattern string) (paths []string) {
	list, rest, hasList := strings.Cut(pattern, "[]")
	if !hasList {
		return []string{pattern}
	}
	items, _ := valueAt(content, steps(list)).([]any)
	for i := range items {
		paths = append(paths, eachPath(content, fmt.Sprintf("%s[%d]%s", list, i, rest))...)
	}
	return paths
}

// Unresolved finds references to objects that are neither in the set nor known otherwise. A missing
// parent is a problem. The others are notes, since naming an imported zone or a built-in engine
// without declaring it is the usual way.
func (s Set) Unresolved(known []Key) (problems, notes []*resourcesv1.Problem) {
	exists := map[Key]bool{}
	names := map[string][]string{}
	keys := slices.Clone(known)
	for _, entry := range slices.Concat(s.Entries, s.Refused) {
		keys = append(keys, entry.Key)
	}
	for _, key := range keys {
		exists[key] = true
		names[key.Kind] = append(names[key.Kind], key.Name)
	}
	noted := map[Key]bool{}
	for _, entry := range s.Entries {
		for _, reference := range References(entry.Object) {
			isParent := reference.Field == "spec.parent"
			if exists[reference.To] || noted[reference.To] && !isParent {
				continue
			}
			guess := ""
			others := slices.DeleteFunc(slices.Clone(names[reference.To.Kind]), func(name string) bool { return isParent && name == entry.Name })
			if meant := nearest(reference.To.Name, others); meant != "" {
				guess = fmt.Sprintf("did you mean %q? If not, ", meant)
			}
			if isParent {
				problems = append(problems, entry.Problem(reference.Field, fmt.Sprintf("the parent %q is missing", reference.To.Name),
					guess+"declare a Zone of that name; nova discover prints one for each of Home Assistant's floors and areas"))
				continue
			}
			noted[reference.To] = true
			origin := "Nova has it built in"
			switch reference.To.Kind {
			case v1.KindZone:
				origin = "Home Assistant has that area"
			case v1.KindDevice:
				origin = "Home Assistant has that entity"
			}
			notes = append(notes, entry.Problem(reference.Field, fmt.Sprintf("no %s %q is declared", reference.To.Kind, reference.To.Name),
				guess+"this waits for it, unless "+origin))
		}
	}
	return problems, notes
}
