package health

import (
	"regexp"
	"strings"

	healthv1 "nova.home.arpa/nova/api/proto/nova/health/v1"
	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	slowPingMilliseconds = 200
	maxFigures           = 12
)

// ofNetwork tells the network's sensors from the many by which a plug or a printer reports its own
// link. The Ping integration names its sensors for the address that it pings.
var ofNetwork = regexp.MustCompile(`(?i)\b(internet|wan|router|modem|broadband|speed ?test|fast com|starlink|ping|8 8 8 8|1 1 1 1|9 9 9 9)\b`)

var separators = strings.NewReplacer("_", " ", ".", " ", "-", " ")

// network is one check, or none where Home Assistant has no such sensors.
func network(now *house.House) []*healthv1.Check {
	check := &healthv1.Check{Part: healthv1.Part_PART_NETWORK, Name: "Internet and router"}
	var lost []string
	var connected, measured, slow bool
	for _, device := range now.Devices() {
		reading := house.Capability(device, house.Reading)
		if !tellsOfNetwork(device, reading) {
			continue
		}
		figure := &healthv1.Figure{Label: device.GetName(), Text: "No reading"}
		switch value := reading.GetValue().GetKind().(type) {
		case *housev1.Value_On:
			figure.Text, connected = "Connected", connected || value.On
			if !value.On {
				figure.Text, lost = "Disconnected", append(lost, device.GetName())
			}
		case *housev1.Value_Number:
			figure.Text, measured = house.Amount(value.Number, reading.GetUnit()), true
			slow = slow || reading.GetUnit() == "ms" && value.Number >= slowPingMilliseconds
		}
		if len(check.Figures) < maxFigures {
			check.Figures = append(check.Figures, figure)
		}
	}
	switch {
	case len(check.GetFigures()) == 0:
		return nil
	case !now.Link().GetUp():
		check.Level, check.Summary, check.Figures = unknown, "Not known while Home Assistant is away.", nil
	case len(lost) > 0:
		check.Level, check.Summary = down, "Disconnected: "+strings.Join(lost, ", ")+"."
	case slow:
		check.Level, check.Summary = strained, "Slow to answer."
	case connected:
		check.Level, check.Summary = well, "Connected."
	case measured:
		// A speed test may be an hour old.
		check.Level, check.Summary = well, "Working when last measured."
	default:
		check.Level, check.Summary = unknown, "Home Assistant has no readings of it just now."
	}
	return []*healthv1.Check{check}
}

func tellsOfNetwork(device *housev1.Device, reading *housev1.Capability) bool {
	suits := device.GetKind() == house.KindBinarySensor && device.GetClass() == "connectivity" ||
		device.GetKind() == house.KindSensor && (device.GetClass() == "data_rate" || reading.GetUnit() == "ms")
	return suits && ofNetwork.MatchString(separators.Replace(device.GetEntityId()+" "+device.GetName()+" "+device.GetProduct()))
}
