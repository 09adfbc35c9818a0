package manifest_test

import (
	"fmt"
	"strings"
	"testing"

	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/internal/manifest"
)

func zoneIn(name, parent string) string { return object("Zone", name, "\n  parent: "+parent) }

func TestACycleIsReportedOnceWithItsPath(t *testing.T) {
	_, problems := read(documents(zoneIn("a", "b"), zoneIn("b", "c"), zoneIn("c", "a"), zoneIn("closet", "a")))
	wantOne(t, problems, "house.yaml:20: Zone c: spec.parent: a cycle: c in a in b in c")
}

func TestZonesNestSixteenDeepAndNoMore(t *testing.T) {
	chain := []string{object("Zone", "z1", "{}")}
	for depth := 2; depth <= house.MaxZoneDepth+3; depth++ {
		chain = append(chain, zoneIn(fmt.Sprint("z", depth), fmt.Sprint("z", depth-1)))
	}
	mustRead(t, documents(chain[:house.MaxZoneDepth]...))
	_, problems := read(documents(chain...))
	wantOne(t, problems, "Zone z17: spec.parent: nested too deep", "16")
}

func TestADuplicateNamesBothPlaces(t *testing.T) {
	dir := writeFiles(t, map[string]string{
		"a.yaml": documents(object("Device", "study", "{}"), object("Zone", "study", "{}")),
		"b.yaml": object("Zone", "study", "{}"),
	})
	_, problems := manifest.Load(dir)
	wantOne(t, problems, "b.yaml:4: Zone study: metadata.name: a duplicate", "a.yaml:10")
}

func TestTooManyOfAKindAreRefused(t *testing.T) {
	for kind, most := range map[string]int{"Zone": house.MaxZones, "Device": house.MaxDevices, "Satellite": manifest.MaxSatellites} {
		objects := make([]*resourcesv1.Object, most+2)
		for i := range objects {
			objects[i] = &resourcesv1.Object{Kind: kind, Name: fmt.Sprint("n", i), Json: []byte("{}")}
		}
		if problems := manifest.CheckSet(objects[:most]); len(problems) > 0 {
			t.Errorf("got %s at the limit", describe(problems))
		}
		wantOne(t, manifest.CheckSet(objects), fmt.Sprint("may have ", most), "remove 2")
	}
}

func TestAMissingParentFailsUnlessItIsKnown(t *testing.T) {
	set := mustRead(t, documents(object("Zone", "upstairs", "{}"), zoneIn("study", "upstair")))
	problems, _ := set.Unresolved(nil)
	wantOne(t, problems, `house.yaml:12: Zone study: spec.parent: the parent "upstair" is missing`, `did you mean "upstairs"?`, "nova discover")

	if problems, _ := set.Unresolved([]manifest.Key{{Kind: "Zone", Name: "upstair"}}); len(problems) > 0 {
		t.Errorf("got %s for an imported parent", describe(problems))
	}
}

func TestARefusedParentIsNotAlsoMissing(t *testing.T) {
	set, _ := read(documents(object("Zone", "upstairs", "{oops: 1}"), zoneIn("study", "upstairs")))
	if problems, _ := set.Unresolved(nil); len(problems) > 0 {
		t.Errorf("got %s", describe(problems))
	}
}

func TestOtherMissingReferencesAreNotedOnce(t *testing.T) {
	problems, notes := mustRead(t, documents(object("Device", "a", "{zone: hall}"), object("Device", "b", "{zone: hall}"))).Unresolved(nil)
	if len(problems) > 0 || len(notes) != 1 || !strings.Contains(describe(notes), `no Zone "hall"`) {
		t.Errorf("got the problems %q and the notes %q, want one note", describe(problems), describe(notes))
	}
}
