package energy

import (
	"cmp"
	"slices"

	energyv1 "nova.home.arpa/nova/api/proto/nova/energy/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	v1 "nova.home.arpa/nova/api/v1"
	"nova.home.arpa/nova/internal/house"
)

// product tells apart products of one name by their zones.
type product struct{ name, zone string }

func productOf(device *housev1.Device) product { return product{device.GetProduct(), device.GetZone()} }

// demands lists every device whose demand can be known, largest first, and the sum of their standby.
func (v view) demands() (demands []*energyv1.DeviceDemand, standbyWatts float64) {
	models := map[string]*v1.PowerModel{}
	// A sensor is counted once: not by itself if it is the house's meter or a named device's.
	taken := map[*housev1.Device]bool{}
	for _, declared := range v.Spec.Devices {
		if model := declared.Spec.Power; model != nil {
			models[declared.Name], taken[v.find(model.Meter)] = model, true
		}
	}
	sensors, loads := map[product][]*housev1.Device{}, map[product][]*housev1.Device{}
	for _, device := range v.house.Devices() {
		switch p := productOf(device); {
		case p.name == "":
		case device.GetKind() == house.KindSensor && device.GetClass() == "power" && !taken[device] && models[device.GetId()] == nil:
			sensors[p] = append(sensors[p], device)
		case isLoad(device):
			loads[p] = append(loads[p], device)
		}
	}
	for _, name := range []string{v.ImportMeter, v.ExportMeter, v.PowerMeter} {
		delete(sensors, productOf(v.find(name)))
	}
	add := func(device *housev1.Device, name string, demand *energyv1.Demand) {
		demands = append(demands, &energyv1.DeviceDemand{Device: device.GetId(), Name: name, Zone: device.GetZone(), Demand: demand})
	}
	// measured holds the devices that their product's sensors speak for.
	measured := map[string]bool{}
	for p, own := range sensors {
		settled := func(load *housev1.Device) bool {
			model := models[load.GetId()]
			return model != nil && (ignored(model) || model.Meter != "" && len(loads[p]) == 1)
		}
		// A sensor with nothing to switch may be another meter of the whole house.
		if len(loads[p]) == 0 || slices.ContainsFunc(loads[p], settled) {
			continue
		}
		for _, load := range loads[p] {
			measured[load.GetId()] = true
		}
		for _, sensor := range own {
			switch demand, load := v.measure(sensor.GetId()), loads[p][0]; {
			case len(own) > 1:
				add(sensor, sensor.GetName(), demand)
			case len(loads[p]) > 1:
				add(sensor, p.name, demand)
			default:
				add(load, load.GetName(), cmp.Or(demand, v.model(load, models[load.GetId()])))
			}
		}
	}
	for id, model := range models {
		device := v.house.Device(id)
		if device == nil || ignored(model) {
			continue
		}
		standbyWatts += orZero(model.StandbyWatts)
		if !measured[id] || model.Meter != "" {
			add(device, device.GetName(), cmp.Or(v.measure(model.Meter), v.model(device, model)))
		}
	}
	slices.SortFunc(demands, func(a, b *energyv1.DeviceDemand) int {
		return cmp.Or(cmp.Compare(b.GetDemand().GetWatts(), a.GetDemand().GetWatts()), cmp.Compare(a.GetName(), b.GetName()), cmp.Compare(a.GetDevice(), b.GetDevice()))
	})
	return demands, standbyWatts
}

func isLoad(device *housev1.Device) bool {
	runs := []string{house.KindClimate, house.KindWaterHeater, house.KindCover}
	return device.GetShown() && (house.Capability(device, house.Power) != nil || slices.Contains(runs, device.GetKind()))
}

func ignored(model *v1.PowerModel) bool { return model.Ignored != nil && *model.Ignored }

func orZero(value *float64) float64 { return *cmp.Or(value, new(float64)) }

func (v view) measure(sensor string) *energyv1.Demand {
	watts, err := v.watts(sensor)
	if err != nil {
		return nil
	}
	return &energyv1.Demand{Watts: watts}
}

func (v view) model(device *housev1.Device, model *v1.PowerModel) *energyv1.Demand {
	if model == nil || model.Watts == nil && model.StandbyWatts == nil || !device.GetAvailable() || !v.house.Link().GetUp() {
		return nil
	}
	return &energyv1.Demand{Watts: orZero(model.StandbyWatts) + orZero(model.Watts)*level(device), Modelled: true}
}

// level is how hard a device is working, from 0 to 1.
func level(device *housev1.Device) float64 {
	value := func(name string) *housev1.Value { return house.Capability(device, name).GetValue() }
	activity, on := value(house.Activity).GetText(), cmp.Or(value(house.Power), value(house.Reading))
	_, switches := on.GetKind().(*housev1.Value_On)
	if switches && !on.GetOn() || activity == "idle" || activity == "off" || value(house.Mode).GetText() == "off" {
		return 0
	}
	if percent := cmp.Or(value(house.Brightness), value(house.Speed)); percent != nil {
		return percent.GetNumber() / 100
	}
	return 1
}

// totalOf is the sum of the demands that are known, and nil when none is.
func totalOf(demands []*energyv1.DeviceDemand) (total *energyv1.Demand) {
	for _, device := range demands {
		if demand := device.GetDemand(); demand != nil {
			total = &energyv1.Demand{Watts: total.GetWatts() + max(0, demand.GetWatts()), Modelled: true}
		}
	}
	return total
}
