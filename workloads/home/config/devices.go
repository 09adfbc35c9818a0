package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

// Binding is the registry entry that a Device was found to mean, for as long as its spec.entity
// stays the same.
type Binding struct {
	Entity     string `json:"entity,omitempty"`
	RegistryID string `json:"registryID"`
}

// refinement is all that the manifests change about one import.
type refinement struct {
	id      string
	zone    string
	members []string
	risk    v1.Risk
	oneWay  bool
	// spec is nil when no Device refines the import.
	spec *v1.DeviceSpec
}

func (c *Compiled) compileDevices(imports []hass.Imported) {
	c.refinements = make(map[string]*refinement, len(imports))
	c.bind(imports)
	owner := map[string]string{}
	for importID, refined := range c.refinements {
		owner[refined.id] = importID
	}
	byID := make(map[string]*housev1.Device, len(imports))
	c.Imports = make(map[string]*housev1.Device, len(imports))
	for _, imported := range imports {
		device, id := imported.Device, imported.Device.GetId()
		byID[id] = device
		switch {
		case c.refinements[id] != nil:
		case !house.IsAdapted(device) && !c.Spec.Household.Spec.Import.Admits(device.GetEntityId()):
			c.leaveOut(device.GetEntityId(), "the Household's spec.import leaves it out")
			continue
		case owner[id] != "":
			c.leaveOut(device.GetEntityId(), fmt.Sprintf("the Device %q stands for another entity; declare one of another name with this spec.entity", id))
			continue
		default:
			c.refinements[id] = &refinement{id: id}
		}
		c.Imports[c.refinements[id].id], c.HasEntities = device, c.HasEntities || !house.IsAdapted(device)
	}
	for id, refined := range c.refinements {
		for _, member := range byID[id].GetMembers() {
			if kept := c.refinements[member]; kept != nil {
				refined.members = append(refined.members, kept.id)
			}
		}
		// The gate judges a group member by member. It cannot see into a scene, or see what was left out.
		opaque := byID[id].GetKind() == house.KindScene || len(refined.members) == 0
		if refined.risk == "" && opaque && c.holdsSensitive(byID, id, map[string]bool{}) {
			refined.risk = v1.RiskSensitive
		}
		refined.oneWay = refined.oneWay || opaque && c.holdsOneWay(byID, id, map[string]bool{})
	}
}

// bind finds each Device's import. An earlier binding wins over a name, so that renaming an entity
// in Home Assistant never sheds a risk or a limit.
func (c *Compiled) bind(imports []hass.Imported) {
	byRegistry, byEntity, byID := map[string]*hass.Imported{}, map[string]*hass.Imported{}, map[string]*hass.Imported{}
	for i := range imports {
		imported := &imports[i]
		byRegistry[imported.RegistryID], byEntity[imported.Device.GetEntityId()], byID[imported.Device.GetId()] = imported, imported, imported
	}
	earlier := c.Learned.Bindings
	c.Learned.Bindings = map[string]Binding{}
	for _, wasBound := range []bool{true, false} {
		for i := range c.Spec.Devices {
			declared := &c.Spec.Devices[i]
			binding, known := earlier[declared.Name]
			if known = known && binding.Entity == declared.Spec.Entity; known != wasBound {
				continue
			}
			imported := byID[declared.Name]
			if declared.Spec.Entity != "" {
				imported = byEntity[declared.Spec.Entity]
			}
			if known {
				// It outlives the entity's absence: an integration that fails to load comes back.
				c.Learned.Bindings[declared.Name] = binding
				imported = cmp.Or(byRegistry[binding.RegistryID], imported)
			}
			c.bindOne(declared, imported)
		}
	}
}

func (c *Compiled) bindOne(declared *v1.Device, imported *hass.Imported) {
	verdict := c.judge(v1.KindDevice, declared, "Bound")
	if imported == nil && needsAdapter(declared) {
		Fail(verdict, NotOffered, "no adapter offers %q just now; see that its DeviceAdapter is ready, and use a name from nova discover", cmp.Or(declared.Spec.Entity, declared.Name))
	}
	if imported == nil {
		Fail(verdict, "EntityMissing", "Home Assistant has no entity for %q; set spec.entity to one that nova discover lists", cmp.Or(declared.Spec.Entity, declared.Name))
		return
	}
	device := imported.Device
	if other := c.refinements[device.GetId()]; other != nil {
		Fail(verdict, "EntityTaken", "the Device %q already stands for %s; keep one of the two", other.id, device.GetEntityId())
		if declared.Spec.Risk == v1.RiskSensitive {
			other.risk = v1.RiskSensitive
		}
		other.oneWay = other.oneWay || declared.Spec.OneWayByVoice
		return
	}
	if imported.RegistryID != "" {
		c.Learned.Bindings[declared.Name] = Binding{Entity: declared.Spec.Entity, RegistryID: imported.RegistryID}
	}
	refined := &refinement{id: declared.Name, risk: declared.Spec.Risk, oneWay: declared.Spec.OneWayByVoice, spec: &declared.Spec}
	if c.requireZone(verdict, "spec.zone", declared.Spec.Zone) {
		refined.zone = declared.Spec.Zone
	}
	c.refinements[device.GetId()] = refined
	checkLimits(verdict, device, declared.Spec.Limits)
	status := v1.DeviceStatus{Entity: device.GetEntityId()}
	for _, capability := range device.GetCapabilities() {
		status.Capabilities = append(status.Capabilities, capability.GetName())
	}
	verdict.StatusJson = statusJSON(status)
}

func checkLimits(verdict *resourcesv1.Verdict, device *housev1.Device, limits map[string]v1.Limit) {
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		if house.Capability(device, name).GetShape() != housev1.Shape_SHAPE_RANGE && device.GetAvailable() {
			Fail(verdict, "NoSuchRange", "spec.limits.%s limits nothing, as %s has no such range; see status.capabilities", name, device.GetEntityId())
		}
	}
}

// holdsSensitive reports whether anything that an import acts on is sensitive.
func (c *Compiled) holdsSensitive(imports map[string]*housev1.Device, id string, seen map[string]bool) bool {
	return slices.ContainsFunc(imports[id].GetMembers(), func(member string) bool {
		if seen[member] {
			return false
		}
		seen[member] = true
		if refined := c.refinements[member]; refined != nil && refined.spec != nil && refined.risk != "" {
			return refined.risk == v1.RiskSensitive
		}
		return slices.ContainsFunc(imports[member].GetCapabilities(), (*housev1.Capability).GetSensitive) || c.holdsSensitive(imports, member, seen)
	})
}

// holdsOneWay reports whether anything that an import acts on is one-way by voice.
func (c *Compiled) holdsOneWay(imports map[string]*housev1.Device, id string, seen map[string]bool) bool {
	seen[id] = true
	return slices.ContainsFunc(imports[id].GetMembers(), func(member string) bool {
		refined := c.refinements[member]
		return refined != nil && refined.oneWay || !seen[member] && c.holdsOneWay(imports, member, seen)
	})
}

// Refine returns an imported device as the house has it, or nil for one that is left out.
func (c *Compiled) Refine(imported *housev1.Device) *housev1.Device {
	refined := c.refinements[imported.GetId()]
	if refined == nil {
		return nil
	}
	if refined.spec == nil && len(imported.GetMembers()) == 0 && !house.IsAdapted(imported) {
		return imported
	}
	device := proto.CloneOf(imported)
	c.adopt(device)
	device.Id, device.Members, device.Zone = refined.id, refined.members, cmp.Or(refined.zone, device.GetZone())
	spec := cmp.Or(refined.spec, &v1.DeviceSpec{})
	device.Name = cmp.Or(spec.DisplayName, device.GetName())
	device.Aliases = joinAliases(device.GetAliases(), spec.Aliases)
	device.Excluded, device.InEverything, device.OneWayByVoice = spec.Excluded, spec.InEverything, refined.oneWay
	device.Shown, device.Spoken = *cmp.Or(spec.Shown, &device.Shown), *cmp.Or(spec.Spoken, &device.Spoken)
	for _, capability := range device.GetCapabilities() {
		if refined.risk != "" && capability.GetShape() != housev1.Shape_SHAPE_READING {
			capability.Sensitive = refined.risk == v1.RiskSensitive
		}
		if limit, limited := spec.Limits[capability.GetName()]; limited {
			capability.Min = max(capability.GetMin(), *cmp.Or(limit.Min, &capability.Min))
			capability.Max = min(capability.GetMax(), *cmp.Or(limit.Max, &capability.Max))
		}
	}
	return device
}
