package manifest

import (
	"cmp"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
)

// Secrets lists the values of Secrets that the objects refer to, each once.
func Secrets(objects []*resourcesv1.Object) []v1.SecretKeyRef {
	var refs []v1.SecretKeyRef
	var search func(field string, value any)
	search = func(field string, value any) {
		switch value := value.(type) {
		case []any:
			for _, item := range value {
				search(field, item)
			}
		case map[string]any:
			name, _ := value["name"].(string)
			key, _ := value["key"].(string)
			if name != "" && key != "" && strings.Contains(strings.ToLower(field), "secret") {
				refs = append(refs, v1.SecretKeyRef{Name: name, Key: key})
			}
			for inner, within := range value {
				search(inner, within)
			}
		}
	}
	for _, object := range objects {
		search("spec", Value(object, "spec"))
	}
	slices.SortFunc(refs, func(a, b v1.SecretKeyRef) int { return cmp.Compare(a.Path(), b.Path()) })
	return slices.Compact(refs)
}
