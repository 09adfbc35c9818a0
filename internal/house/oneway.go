package house

import (
	"slices"

	"google.golang.org/protobuf/proto"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
)

// SwitchesOff reports whether setting the capability to the value takes a device's power away.
func SwitchesOff(capability string, value *housev1.Value) bool {
	return capability == Power && proto.Equal(value, On(false))
}

// WrongWay is a speakable clause that says why words may not set a one-way device so. It is empty
// when they may, and for any other device.
func WrongWay(device *housev1.Device, capability string, value *housev1.Value) string {
	closes := capability == Open && proto.Equal(value, On(false)) || capability == Position && proto.Equal(value, Number(0))
	safe := slices.ContainsFunc(Capability(device, capability).GetSafeValues(), func(safe *housev1.Value) bool { return proto.Equal(safe, value) })
	if !device.GetOneWayByVoice() || closes || safe || SwitchesOff(capability, value) {
		return ""
	}
	switch device.GetKind() {
	case KindCover, KindValve:
		return "by voice it can only be closed"
	case KindLock:
		return "by voice it can only be locked"
	case KindAlarmPanel:
		return "by voice it can only be armed"
	case KindScene:
		return "it could open or switch on something that a voice may not"
	}
	if Capability(device, Power) == nil {
		return "it is not worked by voice"
	}
	return "by voice it can only be switched off"
}
