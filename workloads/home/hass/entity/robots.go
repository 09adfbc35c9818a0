package entity

import "nova.home.arpa/nova/internal/house"

var (
	vacuumTasks = []option{{"cleaning", "start", 8192}, {"paused", "pause", 4}, {"idle", "stop", 8}, {"docked", "return_to_base", 16}}
	mowerTasks  = []option{{"mowing", "start_mowing", 1}, {"paused", "pause", 2}, {"idle", "stop", 8}, {"docked", "dock", 4}}
)

func vacuum(d *description) {
	task(d, vacuumTasks)
	d.listed(house.FanMode, "fan_speed", "fan_speed_list", "set_fan_speed")
}

func lawnMower(d *description) { task(d, mowerTasks) }

func task(d *description, tasks []option) {
	d.moving = d.State == "returning"
	d.stateChoice(house.Task, toText(d.State), tasks)
}
