package panel

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

// byProduct gives the devices of each card, the main one first. Home Assistant splits an air
// conditioner into a climate entity, a timer and a damper, which are one thing to the household.
func byProduct(devices []*housev1.Device) [][]*housev1.Device {
	type product struct{ zone, name string }
	parts := map[product][]*housev1.Device{}
	var cards [][]*housev1.Device
	for _, device := range devices {
		key := product{device.GetZone(), device.GetProduct()}
		if key.name == "" {
			cards = append(cards, []*housev1.Device{device})
		} else {
			parts[key] = append(parts[key], device)
		}
	}
	for _, together := range parts {
		slices.SortStableFunc(together, func(x, y *housev1.Device) int { return settings(y) - settings(x) })
		main := []*housev1.Device{together[0]}
		// Equals, such as the sockets of a power strip, or two lamps of one name, have no main one.
		peers := len(together) > 1 && settings(together[1]) == settings(together[0])
		for _, part := range together[1:] {
			if peers || standsAlone(part, together[0]) {
				cards = append(cards, []*housev1.Device{part})
			} else {
				main = append(main, part)
			}
		}
		cards = append(cards, main)
	}
	return cards
}

// standsAlone keeps in sight what people look for by itself, such as a ceiling fan's light.
func standsAlone(part, main *housev1.Device) bool {
	return part.GetKind() == main.GetKind() || part.GetKind() == house.KindLight || secures(part) || house.IsHazardSensor(part)
}

// settings counts the capabilities that can be set.
func settings(device *housev1.Device) (count int) {
	for _, capability := range device.GetCapabilities() {
		if capability.GetShape() != housev1.Shape_SHAPE_READING {
			count++
		}
	}
	return count
}
