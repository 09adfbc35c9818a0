// Package plan says what a change to the manifests does, to the resources and to the way the house
// behaves. It reads nothing and writes nothing.
package plan

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/known/structpb"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/workloads/home/config"
)

// Unchanged is the effect on an object that a change leaves as it is.
const Unchanged = "unchanged"

// Side is the household before or after a change. Its link is down when Home Assistant's part is not known.
type Side struct {
	*config.Compiled
	House *house.House
}

// Change is an Apply, with the household compiled on both sides of it.
type Change struct {
	Before, After Side
	Applied       []*resourcesv1.Applied
	Preview       *resourcesv1.Preview
	// Own is the devices that Nova itself has now, such as thermostats. Neither side has them.
	Own []*housev1.Device
	// FromWorkspace is false for a file, which may revert what was done in the workspace.
	FromWorkspace bool
}

// device is one entity on both sides. Its id may differ between them, and either side may be nil.
type device struct{ before, after *housev1.Device }

type planner struct {
	Change
	records map[manifest.Key]*resourcesv1.Record
	after   map[manifest.Key]*resourcesv1.Object
	// touched are the objects that change.
	touched []manifest.Key
	devices []device
	// kept are the devices that are on both sides.
	kept []device
	said []*workspacev1.Consequence
}

// Of gives the same plan for the same change. Warnings come first.
func Of(change Change) *workspacev1.Plan {
	p := &planner{Change: change, records: map[manifest.Key]*resourcesv1.Record{}, after: manifest.ByKey(change.Preview.GetAfter())}
	for _, record := range change.Preview.GetBefore() {
		p.records[manifest.KeyOf(record.GetObject())] = record
	}
	plan := &workspacev1.Plan{}
	var versions []byte
	for _, applied := range change.Applied {
		key := manifest.KeyOf(applied)
		changed := &workspacev1.ResourceChange{Kind: key.Kind, Name: key.Name, Effect: applied.GetEffect()}
		if applied.GetEffect() != Unchanged {
			changed.Fields, p.touched = fieldChanges(p.records[key].GetObject(), p.after[key]), append(p.touched, key)
		}
		plan.Changes, versions = append(plan.Changes, changed), append(versions, p.records[key].GetVersion()+" "...)
	}
	if len(p.touched) > 0 {
		p.pairDevices()
		for _, step := range []func(){p.reverted, p.risks, p.references, p.placement, p.ambiguity, p.membership, p.reach, p.routines, p.lighting, p.settings} {
			step()
		}
		plan.Consequences, plan.NeedsOwner = summarise(p.said), p.needsOwner(plan.GetChanges())
	}
	encoded, _ := proto.MarshalOptions{Deterministic: true}.Marshal(plan) // Its texts came from JSON and protobuf.
	plan.Digest = manifest.Digest(append(encoded, versions...))
	return plan
}

func (p *planner) pairDevices() {
	byEntity := map[string]device{}
	for _, before := range p.Before.House.Devices() {
		byEntity[before.GetEntityId()] = device{before: before}
	}
	for _, after := range p.After.House.Devices() {
		byEntity[after.GetEntityId()] = device{byEntity[after.GetEntityId()].before, after}
	}
	for _, pair := range inOrder(byEntity) {
		if p.devices = append(p.devices, pair); pair.before != nil && pair.after != nil {
			p.kept = append(p.kept, pair)
		}
	}
}

func (p *planner) note(topic, format string, arguments ...any) {
	p.say(topic, false, format, arguments...)
}

func (p *planner) warn(topic, format string, arguments ...any) {
	p.say(topic, true, format, arguments...)
}

func (p *planner) say(topic string, warning bool, format string, arguments ...any) {
	p.said = append(p.said, &workspacev1.Consequence{Topic: topic, Text: fmt.Sprintf(format, arguments...), Warning: warning})
}

// fieldChanges leaves out the defaults of an object that comes or goes, since nobody chose them.
func fieldChanges(before, after *resourcesv1.Object) []*workspacev1.FieldChange {
	part := func(object *resourcesv1.Object, path string) any {
		if object != nil && (before == nil || after == nil) {
			object = &resourcesv1.Object{Json: manifest.Lean(object.GetKind(), object.GetJson(), nil)}
		}
		return manifest.Value(object, path)
	}
	var changes []*workspacev1.FieldChange
	for _, path := range []string{"spec", "metadata.labels", "metadata.annotations"} {
		changes = append(changes, differences(path, part(before, path), part(after, path))...)
	}
	return changes
}

func differences(field string, before, after any) (changes []*workspacev1.FieldChange) {
	old, hadFields := before.(map[string]any)
	fresh, hasFields := after.(map[string]any)
	switch {
	case reflect.DeepEqual(before, after):
		return nil
	case (hadFields || before == nil) && (hasFields || after == nil):
		names := slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(fresh))))
		for _, name := range slices.Compact(names) {
			changes = append(changes, differences(field+"."+name, old[name], fresh[name])...)
		}
		return changes
	default:
		return []*workspacev1.FieldChange{{Field: field, Before: valueOf(before), After: valueOf(after)}}
	}
}

func valueOf(value any) *structpb.Value {
	if value == nil {
		return nil
	}
	converted, _ := structpb.NewValue(value) // It came from JSON.
	return converted
}
