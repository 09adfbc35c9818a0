package house

import (
	"slices"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// Guarded reports whether words alone may not do everything with a device.
func Guarded(device *housev1.Device) bool {
	return device.GetOneWayByVoice() || slices.ContainsFunc(device.GetCapabilities(), (*housev1.Capability).GetSensitive)
}

// Nameable reports whether a name that someone taught may stand for a device. Otherwise an adult
// could approve "open the window" and unlock a door.
func Nameable(device *housev1.Device) bool { return device.GetSpoken() && !Guarded(device) }
