package config

import (
	"cmp"
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
	"nova.home.arpa/nova/workloads/home/hass"
)

const (
	// AdapterSilent is the reason of a DeviceAdapter that home cannot reach.
	AdapterSilent = "NotAnswering"
	// NotOffered is the reason of a Device that stands for one which its adapter does not list.
	NotOffered = "NotOffered"
)

// adapterOf is nil unless a declared adapter stands behind the device.
func (s *Spec) adapterOf(device *housev1.Device) *v1.DeviceAdapter {
	name, _ := house.AdapterOf(device.GetEntityId())
	if at := slices.IndexFunc(s.DeviceAdapters, func(declared v1.DeviceAdapter) bool { return declared.Name == name }); at >= 0 {
		return &s.DeviceAdapters[at]
	}
	return nil
}

// withAdapted adds the devices of declared adapters to Home Assistant's.
func (s *Spec) withAdapted(imports []hass.Imported, adapted []*housev1.Device) []hass.Imported {
	imports = slices.Clip(imports)
	for _, device := range adapted {
		if s.adapterOf(device) != nil {
			imports = append(imports, hass.Imported{Device: device})
		}
	}
	return imports
}

// adopt gives an adapter's device what only the owner may: a place that exists, and exposure to speech.
func (c *Compiled) adopt(device *housev1.Device) {
	if declared := c.Spec.adapterOf(device); declared != nil {
		device.Spoken = declared.Spec.Spoken
		if device.Zone = cmp.Or(device.GetZone(), declared.Spec.Zone); !c.zoneIDs[device.GetZone()] {
			device.Zone = ""
		}
	}
}

func (c *Compiled) judgeAdapters() {
	for i := range c.Spec.DeviceAdapters {
		declared := &c.Spec.DeviceAdapters[i]
		verdict := c.judge(v1.KindDeviceAdapter, declared, "Connected")
		if declared.Spec.Reads(c.Spec.Household.Spec.HomeAssistant.TokenSecretRef) {
			Fail(verdict, "SecretRefused", "it names Home Assistant's token, which no adapter is given; give it a Secret of its own")
		}
		var status v1.DeviceAdapterStatus
		var zones []string
		for _, device := range c.Imports {
			if c.Spec.adapterOf(device) == declared {
				status.Devices++
				if c.refinements[device.GetId()].zone == "" {
					zones = append(zones, device.GetZone())
				}
			}
		}
		verdict.StatusJson = statusJSON(status)
		// Until Home Assistant answers, its areas are not known.
		if c.HasEntities {
			c.requireZone(verdict, "spec.zone", declared.Spec.Zone)
			for _, zone := range slices.Sorted(slices.Values(zones)) {
				c.requireZone(verdict, "the zone of one of its devices", zone)
			}
		}
	}
}

// needsAdapter reports whether a Device means one of an adapter's, and so needs no Home Assistant.
func needsAdapter(declared *v1.Device) bool {
	if declared.Spec.Entity != "" {
		adapter, _ := house.AdapterOf(declared.Spec.Entity)
		return adapter != ""
	}
	return house.IsAdaptedID(declared.Name)
}
