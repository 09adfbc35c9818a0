package directory

import (
	"encoding/json"
	"errors"
	"reflect"
	"slices"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
)

// ownHousehold is the live Household without the override.
func (s *Service) ownHousehold() *resourcesv1.Object {
	if last, declared := s.state.Accepted[householdKey.String()]; declared {
		return last.entry().Object
	}
	return s.defaults[slices.IndexFunc(s.defaults, func(entry manifest.Entry) bool { return entry.Key == householdKey })].Object
}

// overridden returns the Household unchanged, with the reason, when the override makes it invalid.
func (s *Service) overridden(own *resourcesv1.Object) (*resourcesv1.Object, []*resourcesv1.Problem) {
	if s.options.Override == nil {
		return own, nil
	}
	var household v1.Household
	decodeErr := json.Unmarshal(own.GetJson(), &household)
	s.options.Override(&household)
	changed, encodeErr := manifest.Object(&household)
	if err := errors.Join(decodeErr, encodeErr); err != nil {
		return own, []*resourcesv1.Problem{{Kind: householdKey.Kind, Name: householdKey.Name, Message: err.Error()}}
	}
	admitted, problems := manifest.Admit(changed)
	if len(problems) > 0 {
		return own, problems
	}
	return admitted, nil
}

// withoutOverride lets an exported Household be applied again, without writing into its file what
// only the command line said.
func withoutOverride(entry manifest.Entry, own, served *resourcesv1.Object) manifest.Entry {
	sent := fieldsOf(entry.Declared)
	restore(sent, fieldsOf(own.GetJson()), fieldsOf(served.GetJson()))
	restored, _ := json.Marshal(sent) // It came from JSON.
	set, problems := manifest.AdmitAll([]*resourcesv1.Object{{Kind: entry.Kind, Name: entry.Name, Json: restored}})
	if len(problems) > 0 {
		return entry
	}
	return set.Entries[0]
}

func fieldsOf(admitted []byte) (fields map[string]any) {
	_ = json.Unmarshal(admitted, &fields) // What was admitted is a JSON object.
	return fields
}

// restore puts the file's own value wherever sent only repeats the override's.
func restore(sent, own, served map[string]any) {
	for name, value := range served {
		servedFields, _ := value.(map[string]any)
		ownFields, _ := own[name].(map[string]any)
		switch sentFields, hasFields := sent[name].(map[string]any); {
		case reflect.DeepEqual(value, own[name]):
		case hasFields:
			if restore(sentFields, ownFields, servedFields); len(sentFields) == 0 && own[name] == nil {
				delete(sent, name)
			}
		case !reflect.DeepEqual(value, sent[name]):
		case own[name] == nil:
			delete(sent, name)
		default:
			sent[name] = own[name]
		}
	}
}
