package directory

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

var householdKey = manifest.Key{Kind: v1.KindHousehold, Name: v1.HouseholdName}

func admitDefaults(objects []*resourcesv1.Object) ([]manifest.Entry, error) {
	if !slices.ContainsFunc(objects, func(object *resourcesv1.Object) bool { return manifest.KeyOf(object) == householdKey }) {
		household, err := manifest.Object(&v1.Household{ObjectMeta: metav1.ObjectMeta{Name: v1.HouseholdName}})
		if err != nil {
			return nil, err
		}
		objects = append(slices.Clone(objects), household)
	}
	set, problems := manifest.AdmitAll(objects)
	if len(problems) > 0 {
		return nil, fmt.Errorf("a default is not valid: %s", manifest.Describe(problems[0]))
	}
	return set.Entries, nil
}

// complete adds the defaults and the override to what the files declare. Its objects are new
// messages, in order, with no generation yet.
func (s *Service) complete(declared []manifest.Entry) (objects []*resourcesv1.Object, problems []*resourcesv1.Problem) {
	for _, entry := range slices.Concat(declared, s.standIns(declared)) {
		object := entry.Object
		if entry.Key == householdKey {
			object, problems = s.overridden(object)
		}
		objects = append(objects, &resourcesv1.Object{Kind: entry.Kind, Name: entry.Name, Json: object.GetJson()})
	}
	slices.SortFunc(objects, func(a, b *resourcesv1.Object) int { return manifest.KeyOf(a).Compare(manifest.KeyOf(b)) })
	return objects, problems
}

// standIns are the defaults that are still needed. Without this, declaring one recogniser would
// leave two in memory, and the default one in use.
func (s *Service) standIns(declared []manifest.Entry) []manifest.Entry {
	present, named, jobs := map[manifest.Key]bool{}, map[manifest.Key]bool{}, map[string]bool{}
	for _, entry := range declared {
		present[entry.Key] = true
		if entry.Kind == v1.KindVoiceProfile {
			for _, reference := range manifest.References(entry.Object) {
				named[reference.To] = true
			}
		}
		if job := jobOf(entry); job != "" {
			jobs[job] = true
		}
	}
	// The Household counts as it is served, since the override may name a default.
	for _, entry := range slices.Concat(declared, s.defaults) {
		if entry.Key == householdKey {
			household, _ := s.overridden(entry.Object)
			for _, reference := range manifest.References(household) {
				named[reference.To] = true
			}
			break
		}
	}
	// In this order a default that stays can keep the one that it names.
	defaults := slices.SortedFunc(slices.Values(s.defaults), func(a, b manifest.Entry) int { return a.Compare(b.Key) })
	var needed []manifest.Entry
	for _, entry := range defaults {
		if !present[entry.Key] && (named[entry.Key] || !jobs[jobOf(entry)]) {
			needed = append(needed, entry)
			for _, reference := range manifest.References(entry.Object) {
				named[reference.To] = true
			}
		}
	}
	return needed
}

// jobOf is empty for the kinds of which a household uses all, not one.
func jobOf(entry manifest.Entry) string {
	switch entry.Kind {
	case v1.KindVoiceProfile, v1.KindTTSEngine, v1.KindInferenceEngine:
		return entry.Kind + "/" + manifest.Text(entry.Object, "spec.role")
	default:
		return ""
	}
}
