package manifest

import (
	"maps"
	"slices"
	"strings"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
)

// These bound what is remembered of the workspace's work, which in a cluster lives in annotations.
const (
	maxEdits    = 256
	maxRemovals = 256
)

// Facts are an object's spec in the pieces that people change one at a time: each field, each text in
// a list ("spec.aliases[den]") and each named item ("spec.presets[Evening]").
func Facts(object *resourcesv1.Object) map[string]string {
	facts := map[string]string{}
	var walk func(path string, value any)
	walk = func(path string, value any) {
		switch value := value.(type) {
		case nil:
		case map[string]any:
			for name, field := range value {
				walk(path+"."+name, field)
			}
		case []any:
			for _, item := range value {
				facts[path+"["+labelOf(item)+"]"] = Digest(encode(item))
			}
		default:
			facts[path] = Digest(encode(value))
		}
	}
	walk("spec", Value(Typed(object), "spec"))
	return facts
}

func labelOf(item any) string {
	if fields, _ := item.(map[string]any); fields["name"] != nil {
		item = fields["name"]
	}
	if text, isText := item.(string); isText {
		return text
	}
	return Digest(encode(item))
}

// Covers reports whether a path is the field, or lies beneath it.
func Covers(field, path string) bool {
	rest, within := strings.CutPrefix(path, field)
	return within && (rest == "" || rest[0] == '.' || rest[0] == '[')
}

// Edits are the facts that the workspace set in one object. One that it removed is empty.
type Edits map[string]string

// Standing leaves out the edits that something else has changed since.
func (e Edits) Standing(object *resourcesv1.Object) Edits {
	standing := Edits{}
	if len(e) == 0 {
		return standing
	}
	facts := Facts(object)
	for path, fact := range e {
		if facts[path] == fact {
			standing[path] = fact
		}
	}
	return standing
}

// Adding returns the edits once the workspace has taken the object from before, which may be nil, to after.
func (e Edits) Adding(before, after *resourcesv1.Object) Edits {
	if before == nil {
		// Nobody chose the defaults of a new object.
		before, _ = Admit(New(KeyOf(after), nil))
	}
	edits, old, fresh := e.Standing(after), Facts(before), Facts(after)
	if len(edits) >= maxEdits {
		maps.DeleteFunc(edits, func(_, fact string) bool { return fact == "" })
	}
	for _, facts := range []map[string]string{old, fresh} {
		for path := range facts {
			if old[path] != fresh[path] {
				edits[path] = fresh[path]
			}
		}
	}
	return edits
}

// Paths lists what was edited, in order.
func (e Edits) Paths() []string { return slices.Sorted(maps.Keys(e)) }

// Removals are the objects that the workspace removed, the latest last.
type Removals []Key

// Without leaves out the objects that have come back.
func (r Removals) Without(exists func(Key) bool) Removals {
	return slices.DeleteFunc(slices.Clone(r), exists)
}

// Adding forgets the oldest when there are too many.
func (r Removals) Adding(key Key) Removals {
	all := append(r.Without(func(other Key) bool { return other == key }), key)
	return all[max(0, len(all)-maxRemovals):]
}

// Refs is the list as the Resources service carries it.
func (r Removals) Refs() (refs []*resourcesv1.Ref) {
	for _, key := range r {
		refs = append(refs, &resourcesv1.Ref{Kind: key.Kind, Name: key.Name})
	}
	return refs
}
