package entity

import (
	"strings"

	housev1 "nova.home.arpa/nova/api/proto/nova/house/v1"
	"nova.home.arpa/nova/internal/house"
)

const (
	lockUnlatch = 1
	disarmed    = "disarmed"
	armedAway   = "armed_away"
)

func lock(d *description) {
	var locked *housev1.Value // a jammed lock is neither
	switch d.State {
	case "locked":
		locked = house.On(true)
	case "unlocked", "open":
		locked = house.On(false)
	case "locking", "unlocking", "opening":
		d.moving = true
	}
	guard(d.toggle(house.Locked, locked, either(call("lock"), call("unlock"))), house.On(true))
	if d.supports(lockUnlatch) {
		guard(d.command(house.Unlatch, d.markWhen(d.State == "open", house.Unlatch, d.Changed.String()), call("open")))
	}
}

var alarmModes = []option{
	{disarmed, "alarm_disarm", 0},
	{"armed_home", "alarm_arm_home", 1},
	{armedAway, "alarm_arm_away", 2},
	{"armed_night", "alarm_arm_night", 4},
	{"armed_vacation", "alarm_arm_vacation", 32},
	{"armed_custom_bypass", "alarm_arm_custom_bypass", 16},
}

func alarmPanel(d *description) {
	d.moving = d.State == "arming" || d.State == "disarming"
	alarm := d.stateChoice(house.Alarm, toText(d.State), alarmModes)
	// Arming is safe only where it protects no less: going from away to home switches sensors off,
	// and arming a panel that has been tripped can silence it.
	var safe []*housev1.Value
	for _, mode := range alarm.GetChoices() {
		fromArmed := strings.HasPrefix(d.State, "armed_") && (mode == d.State || mode == armedAway)
		if mode != disarmed && (d.State == disarmed || fromArmed) {
			safe = append(safe, house.Text(mode))
		}
	}
	guard(alarm, safe...)
}
