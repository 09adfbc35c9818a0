package config_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/config"
	"nova.home.arpa/nova/workloads/home/hass"
	"nova.home.arpa/nova/workloads/home/store"
)

// spec reads lines of the form "Kind name {spec as JSON}".
func spec(lines ...string) *config.Spec {
	source := &resourcesv1.WatchResponse{}
	for _, line := range lines {
		fields := strings.SplitN(line, " ", 3)
		source.Objects = append(source.Objects, &resourcesv1.Object{Kind: fields[0], Name: fields[1], Generation: 7, Json: fmt.Appendf(nil, `{"spec":%s}`, fields[2])})
	}
	return config.Read(source)
}

func entity(entityID, registryID string, members ...string) hass.Imported {
	kind, _, _ := strings.Cut(entityID, ".")
	capability := &housev1.Capability{Name: house.Volume, Shape: housev1.Shape_SHAPE_RANGE, Max: 100, Sensitive: kind == house.KindLock}
	return hass.Imported{RegistryID: registryID, Device: &housev1.Device{
		Id: strings.ReplaceAll(entityID, "_", "-"), EntityId: entityID, Kind: kind, Zone: "hall", Available: true,
		Capabilities: []*housev1.Capability{capability}, Members: members,
	}}
}

func inventory(devices ...hass.Imported) *hass.Inventory {
	return &hass.Inventory{TimeZone: "Europe/Lisbon", Devices: devices, Zones: []*housev1.Zone{{Id: "floor-up"}, {Id: "hall", Name: "Hall", Parent: "floor-up"}}}
}

func wantReasons(t *testing.T, compiled *config.Compiled, want map[string]string) {
	t.Helper()
	got := map[string]string{}
	for _, verdict := range compiled.Verdicts {
		if !verdict.GetReady() {
			got[verdict.GetName()] = verdict.GetReason()
		}
		if verdict.GetGeneration() != 7 {
			t.Errorf("%s was judged at generation %d, want 7", verdict.GetName(), verdict.GetGeneration())
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("objects not ready (-want +got):\n%s", diff)
	}
}

func TestARenameNeverShedsARiskOrALimit(t *testing.T) {
	manifests := spec(`Device media.den-radio {"risk":"sensitive","limits":{"volume":{"max":60}}}`)
	first := config.Compile(manifests, inventory(entity("media.den_radio", "reg-1")), config.Learned{})

	db, err := store.Open(t.Context(), filepath.Join(t.TempDir(), "nova.db"))
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	stored, err := config.OpenStore(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	if err := stored.Save(t.Context(), manifests.Source, first.Learned); err != nil {
		t.Fatal(err)
	}
	source, learned, err := stored.Load(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	// Home Assistant is away at the restart, and comes back with the entity renamed and its old id reused.
	learned = config.Compile(config.Read(source), nil, learned).Learned
	renamed, usurper := entity("media.loft_radio", "reg-1"), entity("media.den_radio", "reg-2")
	compiled := config.Compile(config.Read(source), inventory(usurper, renamed), learned)
	device := compiled.Refine(renamed.Device)
	if volume := house.Capability(device, house.Volume); device.GetId() != "media.den-radio" || !volume.GetSensitive() || volume.GetMax() != 60 {
		t.Errorf("the renamed entity became %v, want it to keep its Device", device)
	}
	if compiled.Refine(usurper.Device) != nil || len(compiled.LeftOut) != 1 {
		t.Errorf("left out %v, want the entity whose id collides", compiled.LeftOut)
	}
}

func TestASceneIsAsSensitiveAsWhatItHolds(t *testing.T) {
	scene := entity("scene.away", "s", "group.doors")
	imports := inventory(scene, entity("group.doors", "g", "lock.front"), entity("lock.front", "l"))
	for manifest, want := range map[string]bool{
		`Zone den {}`: true,
		`Household home {"import":{"exclude":["lock.*"]}}`: true,
		`Device lock.front {"risk":"ordinary"}`:            false,
		`Device scene.away {"risk":"ordinary"}`:            false,
	} {
		device := config.Compile(spec(manifest), imports, config.Learned{}).Refine(scene.Device)
		if got := device.GetCapabilities()[0].GetSensitive(); got != want {
			t.Errorf("with %s: sensitive is %v, want %v", manifest, got, want)
		}
	}
}

func TestAZoneInACycleKeepsItsLastAcceptedVersion(t *testing.T) {
	good := config.Compile(spec(`Zone east {"parent":"hall","displayName":"East wing"}`, `Zone nook {"parent":"east"}`), inventory(), config.Learned{})
	bad := config.Compile(spec(`Zone east {"parent":"nook","displayName":"Wrong"}`, `Zone nook {"parent":"east"}`, `Zone shed {"parent":"hall"}`), inventory(), good.Learned)
	wantReasons(t, bad, map[string]string{"east": "BadNesting"})
	view := house.New(bad.Zones, nil, nil)
	if !view.Within("nook", "floor-up") || !view.Within("shed", "hall") || view.Zone("east").GetName() != "East wing" {
		t.Errorf("got %v, want east as it was and the rest live", bad.Zones)
	}
}

func TestZonesNestSixteenDeepAndNoDeeper(t *testing.T) {
	lines := []string{`Zone z01 {}`}
	for depth := 2; depth <= 17; depth++ {
		lines = append(lines, fmt.Sprintf(`Zone z%02d {"parent":"z%02d"}`, depth, depth-1))
	}
	wantReasons(t, config.Compile(spec(lines...), nil, config.Learned{}), map[string]string{"z17": "BadNesting"})
}

func TestListeningOptionsReachTheTurn(t *testing.T) {
	usual := config.Compile(spec(), inventory(), config.Learned{}).Settings
	if profile := usual.GetProfile(); profile.GetDuckBy() != 0.7 || profile.GetShadow() || profile.GetSuppressNoise() || len(usual.GetWakeless()) > 0 {
		t.Errorf("the defaults are %v", usual)
	}
	chosen := config.Compile(spec(
		`Zone hall {"wakeless":"shadow"}`,
		`VoiceProfile default {"duckPercent":100,"shadow":true,"recognition":{"suppressNoise":true}}`,
	), inventory(), config.Learned{}).Settings
	if profile := chosen.GetProfile(); profile.GetDuckBy() != 0 || !profile.GetShadow() || !profile.GetSuppressNoise() || chosen.GetWakeless()["hall"] != "shadow" {
		t.Errorf("got %v", chosen)
	}
}

func TestWhatCannotBeResolvedSaysWhy(t *testing.T) {
	lamp := entity("light.lamp", "reg-1")
	compiled := config.Compile(spec(
		`Household home {"timeZone":"Mars/Olympus"}`,
		`Zone attic {"parent":"roof"}`,
		`Device light.lamp {"zone":"cellar","risk":"sensitive"}`,
		`Device twin {"entity":"light.lamp"}`,
		`Device ghost {"entity":"light.gone"}`,
		`Device light.other {"limits":{"speed":{"max":1}}}`,
		`Satellite porch {"zone":"porch"}`,
		`VoiceProfile default {"ttsEngine":"missing"}`,
	), inventory(lamp, entity("light.other", "reg-2")), config.Learned{})
	wantReasons(t, compiled, map[string]string{
		"home": "BadTimeZone", "attic": "ZoneMissing", "light.lamp": "ZoneMissing", "twin": "EntityTaken", "ghost": "EntityMissing",
		"light.other": "NoSuchRange", "porch": "ZoneMissing", "default": "EngineMissing",
	})
	if device := compiled.Refine(lamp.Device); device.GetZone() != "hall" || !device.GetCapabilities()[0].GetSensitive() {
		t.Errorf("a device that waits for its zone is %v, want it in place with its risk", device)
	}
	if got := compiled.Settings.GetTimeZone(); got != "Europe/Lisbon" {
		t.Errorf("the time zone is %s, want Home Assistant's", got)
	}
}

func TestASceneIsOneWayWithWhatItHoldsWhateverItsRisk(t *testing.T) {
	scene := entity("scene.away", "s", "group.doors")
	imports := inventory(scene, entity("group.doors", "g", "cover.garage"), entity("cover.garage", "c"))
	for manifest, want := range map[string]bool{`Device cover.garage {}`: false, `Device cover.garage {"oneWayByVoice":true}`: true} {
		compiled := config.Compile(spec(manifest, `Device scene.away {"risk":"ordinary"}`), imports, config.Learned{})
		if got := house.WrongWay(compiled.Refine(scene.Device), house.Activate, nil); (got != "") != want {
			t.Errorf("with %s words are told %q, want a refusal: %v", manifest, got, want)
		}
	}
}

func TestALimitOrAGrantThatNamesNothingIsReported(t *testing.T) {
	wantReasons(t, config.Compile(spec(
		`Person a {"limits":{"zones":["attic"]}}`,
		`Person b {"grants":[{"name":"x","capability":"volume","devices":["lock.back"]}]}`,
		`Person c {"grants":[{"name":"x","capability":"open","devices":["lock.front"]}]}`,
		`Person d {"grants":[{"name":"x","capability":"volume","devices":["lock.front"],"zones":["hall"]}]}`,
	), inventory(entity("lock.front", "l")), config.Learned{}), map[string]string{"a": "ZoneMissing", "b": "DeviceMissing", "c": "NoSuchCapability"})
}
