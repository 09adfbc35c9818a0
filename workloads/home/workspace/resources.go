package workspace

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/types/known/structpb"

	accessv1 "nova.home.arpa/nova/api/proto/nova/access/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	workspacev1 "nova.home.arpa/nova/api/proto/nova/workspace/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/manifest"
	"nova.home.arpa/nova/internal/page"
	"nova.home.arpa/nova/internal/rpc"
	"nova.home.arpa/nova/workloads/home/workspace/plan"
)

const installation = "the installation"

// ListResources implements WorkspaceService.
func (s *Service) ListResources(ctx context.Context, request *workspacev1.ListResourcesRequest) (*workspacev1.ListResourcesResponse, error) {
	listed, err := s.list(ctx)
	if err != nil {
		return nil, err
	}
	resources := catalogue{}
	administers := rpc.May(ctx, accessv1.Right_RIGHT_ADMINISTER)
	for _, record := range listed.GetRecords() {
		resource := resources.get(record.GetObject().GetKind(), record.GetObject().GetName())
		resource.Version, resource.File, resource.Spec = record.GetVersion(), record.GetFile(), specOf(record.GetDeclared())
		resource.Holds = holdsOn(record, administers)
		if record.GetVersion() == "" {
			resource.Inherited = specOf(record.GetObject().GetJson())
		}
	}
	records := byKey(listed.GetRecords())
	for _, verdict := range s.Health.Verdicts() {
		if record := records[manifest.KeyOf(verdict)]; record != nil && record.GetObject().GetGeneration() == verdict.GetGeneration() {
			resources[manifest.KeyOf(verdict)].Verdict = verdict
		}
	}
	s.addInherited(resources, listed.GetRecords())

	kinds := v1.HouseholdKinds()
	keys, next, err := page.Of(request, page.Whole, slices.Collect(maps.Keys(resources)), func(key manifest.Key) page.Key {
		return page.Key{Number: int64(slices.Index(kinds, key.Kind)), Name: key.Name}
	})
	response := &workspacev1.ListResourcesResponse{Problems: listed.GetProblems(), NextPageToken: next}
	for _, key := range keys {
		response.Resources = append(response.Resources, resources[key])
	}
	return response, err
}

type catalogue map[manifest.Key]*workspacev1.Resource

// get adds the resource, with an empty spec, if it is not there.
func (c catalogue) get(kind, name string) *workspacev1.Resource {
	key := manifest.Key{Kind: kind, Name: name}
	if c[key] == nil {
		c[key] = &workspacev1.Resource{Kind: kind, Name: name, Spec: &structpb.Struct{}}
	}
	return c[key]
}

// addInherited adds what the house has with no manifest at all.
func (s *Service) addInherited(resources catalogue, records []*resourcesv1.Record) {
	compile := s.Compiler()
	compiled, _ := compile(sourceOf(records))
	// An adapter's devices are imports too, and take their defaults from it.
	bare, bareHouse := compile(sourceOf(slices.DeleteFunc(slices.Clone(records), func(record *resourcesv1.Record) bool {
		return record.GetObject().GetKind() != v1.KindDeviceAdapter
	})))
	for _, zone := range bareHouse.Zones() {
		resources.get(v1.KindZone, zone.GetId()).Inherited = structOf(withoutEmpty(map[string]any{
			"displayName": zone.GetName(), "aliases": anyList(zone.GetAliases()), "parent": zone.GetParent(),
		}))
	}
	for id, imported := range compiled.Imports {
		resource, device := resources.get(v1.KindDevice, id), bareHouse.Device(imported.GetId())
		risk := v1.RiskOrdinary
		if slices.ContainsFunc(device.GetCapabilities(), (*housev1.Capability).GetSensitive) {
			risk = v1.RiskSensitive
		}
		resource.Inherited = structOf(withoutEmpty(map[string]any{
			"entity": device.GetEntityId(), "displayName": device.GetName(), "aliases": anyList(device.GetAliases()),
			"zone": device.GetZone(), "shown": device.GetShown(), "spoken": device.GetSpoken(), "risk": string(risk),
		}))
		for _, capability := range device.GetCapabilities() {
			resource.Capabilities = append(resource.Capabilities, capability.GetName())
		}
	}

	household := defaultsOf(v1.KindHousehold, v1.HouseholdName)
	household["displayName"], household["timeZone"] = bare.Settings.GetHouseholdName(), bare.Settings.GetTimeZone()
	for _, unit := range []v1.TemperatureUnit{v1.Celsius, v1.Fahrenheit} {
		if unit.Symbol() == bare.Settings.GetTemperatureUnit() {
			household["units"] = map[string]any{"temperature": string(unit)}
		}
	}
	if address, _ := household["homeAssistant"].(map[string]any); address != nil && compiled.Spec.Household.Spec.HomeAssistant.URL != "" {
		address["url"] = compiled.Spec.Household.Spec.HomeAssistant.URL
	}
	resources.get(v1.KindHousehold, v1.HouseholdName).Inherited = structOf(household)
	if len(compiled.Spec.VoiceProfiles) == 0 {
		resources.get(v1.KindVoiceProfile, v1.DefaultVoiceProfile).Inherited = structOf(defaultsOf(v1.KindVoiceProfile, v1.DefaultVoiceProfile))
	}
}

func defaultsOf(kind, name string) map[string]any {
	admitted, _ := manifest.Admit(manifest.New(manifest.Key{Kind: kind, Name: name}, nil))
	return specOf(admitted.GetJson()).AsMap()
}

func anyList(texts []string) (list any) {
	var items []any
	for _, text := range texts {
		items = append(items, text)
		list = items
	}
	return list
}

func withoutEmpty(fields map[string]any) map[string]any {
	maps.DeleteFunc(fields, func(_ string, value any) bool {
		text, isText := value.(string)
		return value == nil || isText && text == ""
	})
	return fields
}

// needsOwner reports whether a kind decides who gets in, or reaches beyond the house.
func needsOwner(kind string) bool {
	return kind == v1.KindPerson || kind == v1.KindApp || kind == v1.KindChannel || kind == v1.KindMonitor
}

// holdsOn lists the locked holds first.
func holdsOn(record *resourcesv1.Record, administers bool) (holds []*workspacev1.Hold) {
	lock := func(field, manager, advice string) {
		if !slices.ContainsFunc(holds, func(hold *workspacev1.Hold) bool { return hold.GetField() == field }) {
			holds = append(holds, &workspacev1.Hold{Field: field, Manager: manager, Locked: true, Advice: advice})
		}
	}
	if needsOwner(record.GetObject().GetKind()) && !administers {
		lock("spec", "an owner", "Only an owner may change this, signed in on their own device.")
	}
	for _, claim := range record.GetClaims() {
		if claim.GetFixed() {
			lock(claim.GetField(), installation, fmt.Sprintf("Nova was started with this set by %s, so change it there.", claim.GetManager()))
		}
	}
	where := "its manifest on the host, or with kubectl in a cluster"
	if record.GetFile() != "" {
		where = record.GetFile() + " on the host"
	}
	for _, field := range manifest.ProtectedFields(record.GetObject()) {
		lock(field, installation, fmt.Sprintf("This decides where secrets go or what runs where, so it cannot be changed here. Change it in %s.", where))
	}
	for _, claim := range record.GetClaims() {
		if !claim.GetFixed() {
			holds = append(holds, &workspacev1.Hold{Field: claim.GetField(), Manager: claim.GetManager(), Advice: plan.Advice(record, claim)})
		}
	}
	return holds
}
