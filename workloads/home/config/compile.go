package config

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	householdv1 "nova.home.arpa/nova/api/proto/nova/household/v1"
	resourcesv1 "nova.home.arpa/nova/api/proto/nova/resources/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/workloads/home/hass"
)

// Learned is what one compilation hands to the next, across restarts too.
type Learned struct {
	// Home Assistant's own settings, for when it is away.
	Name            string  `json:"name,omitempty"`
	TimeZone        string  `json:"timeZone,omitempty"`
	TemperatureUnit string  `json:"temperatureUnit,omitempty"`
	Currency        string  `json:"currency,omitempty"`
	Latitude        float64 `json:"latitude,omitempty"`
	Longitude       float64 `json:"longitude,omitempty"`
	// Bindings ties each Device, by name, to its entity through renames.
	Bindings map[string]Binding `json:"bindings,omitempty"`
	// Zones holds each Zone's last accepted spec.
	Zones map[string]v1.ZoneSpec `json:"zones,omitempty"`
}

// Compiled is the household as its manifests and Home Assistant describe it together.
type Compiled struct {
	Spec     *Spec
	Learned  Learned
	Settings *householdv1.Settings
	Location *time.Location
	Zones    []*housev1.Zone
	// Imports are the devices as Home Assistant and the adapters have them, less those left out, by their ids in the house.
	Imports map[string]*housev1.Device
	// HasEntities says that Home Assistant has listed some, so that a device which is missing is truly so.
	HasEntities bool
	LeftOut     []*householdv1.LeftOut
	// Verdicts judge what can be judged from manifests. One that is ready may still depend on a
	// live device, satellite or engine.
	Verdicts []*resourcesv1.Verdict

	zoneIDs map[string]bool
	// refinements has an entry for each import that is in the house, by the import's id.
	refinements map[string]*refinement
}

// Compile is a pure function. The inventory is nil until Home Assistant has answered.
func Compile(spec *Spec, inventory *hass.Inventory, learned Learned, adapted ...*housev1.Device) *Compiled {
	c := &Compiled{Spec: spec, Learned: learned, Verdicts: slices.Clone(spec.unreadable)}
	if inventory == nil {
		inventory = &hass.Inventory{}
	} else {
		c.Learned.Name, c.Learned.TimeZone, c.Learned.TemperatureUnit = inventory.Name, inventory.TimeZone, inventory.TemperatureUnit
		c.Learned.Currency, c.Learned.Latitude, c.Learned.Longitude = inventory.Currency, inventory.Latitude, inventory.Longitude
	}
	for _, left := range inventory.LeftOut {
		c.leaveOut(left.SourceID, left.Reason)
	}
	zoneVerdicts := c.compileZones(inventory.Zones)
	imports := spec.withAdapted(inventory.Devices, adapted)
	c.compileDevices(imports)
	c.checkPresets(zoneVerdicts)
	c.compileSettings()
	c.judgePeople()
	c.judgePanels()
	c.judgeClimate(zoneVerdicts)
	c.judgeCameras()
	c.judgeAdapters()
	c.judgeWebhooks()
	c.judgeTariffs()
	c.judgeToolServers()
	c.judgeCalendars()
	c.judgeChannels()
	c.judgeRoutines()

	devicesIn := map[string]int32{}
	for _, imported := range imports {
		if device := c.Refine(imported.Device); device != nil {
			devicesIn[device.GetZone()]++
		}
	}
	for _, verdict := range zoneVerdicts {
		verdict.StatusJson = statusJSON(v1.ZoneStatus{Devices: devicesIn[verdict.GetName()]})
	}
	return c
}

// judge adds a verdict of ready, for Fail to overturn.
func (c *Compiled) judge(kind string, object v1.Object, reason string) *resourcesv1.Verdict {
	verdict := &resourcesv1.Verdict{Kind: kind, Name: object.GetName(), Generation: object.GetGeneration(), Ready: true, Reason: reason}
	c.Verdicts = append(c.Verdicts, verdict)
	return verdict
}

// Fail marks a verdict as not ready. The first cause found stands.
func Fail(verdict *resourcesv1.Verdict, reason, format string, args ...any) {
	if verdict.GetReady() {
		verdict.Ready, verdict.Reason, verdict.Message = false, reason, fmt.Sprintf(format, args...)
	}
}

// requireZone reports whether a named zone exists, and leaves the verdict waiting when it does not.
func (c *Compiled) requireZone(verdict *resourcesv1.Verdict, field, zone string) bool {
	if zone != "" && !c.zoneIDs[zone] {
		Fail(verdict, "ZoneMissing", "%s is %q, and there is no such zone; declare it, or use a name from nova discover", field, zone)
	}
	return c.zoneIDs[zone]
}

func (c *Compiled) leaveOut(sourceID, reason string) {
	c.LeftOut = append(c.LeftOut, &householdv1.LeftOut{SourceId: sourceID, Reason: reason})
}

func statusJSON(status any) []byte {
	encoded, _ := json.Marshal(status) // Statuses hold only strings and numbers.
	return encoded
}

// joinAliases keeps the first spelling of each.
func joinAliases(imported, declared []string) []string {
	var joined []string
	for _, alias := range slices.Concat(imported, declared) {
		if !slices.ContainsFunc(joined, func(other string) bool { return strings.EqualFold(other, alias) }) {
			joined = append(joined, alias)
		}
	}
	return joined
}

// nameFromID turns "reading-nook" into something that can be said.
func nameFromID(id string) string {
	return strings.ToUpper(id[:1]) + strings.NewReplacer("-", " ", ".", " ").Replace(id[1:])
}
