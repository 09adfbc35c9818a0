package simhouse

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// services holds each service with the feature bits that Home Assistant demands for it.
var services = map[string]service{
	"light.turn_on":          {0, lightOn},
	"light.turn_off":         {0, become(off)},
	"switch.turn_on":         {0, become(on)},
	"switch.turn_off":        {0, become(off)},
	"input_boolean.turn_on":  {0, become(on)},
	"input_boolean.turn_off": {0, become(off)},
	"siren.turn_on":          {1, become(on)},
	"siren.turn_off":         {2, become(off)},
	"remote.turn_on":         {0, become(on)},
	"remote.turn_off":        {0, become(off)},

	"fan.turn_on":         {32, fanOn},
	"fan.turn_off":        {16, fanOff},
	"fan.set_percentage":  {1, fanSpeed},
	"fan.oscillate":       {2, store[bool]("oscillating", "oscillating")},
	"fan.set_direction":   {4, store[string]("direction", "direction")},
	"fan.set_preset_mode": {0, inTurn(choose("preset_mode", "preset_modes", "preset_mode"), become(on))},

	"cover.open_cover":              {1, travelTo(100)},
	"cover.close_cover":             {2, travelTo(0)},
	"cover.set_cover_position":      {4, travelToPosition},
	"cover.stop_cover":              {8, stopTravel},
	"cover.open_cover_tilt":         {16, tiltTo(100)},
	"cover.close_cover_tilt":        {32, tiltTo(0)},
	"cover.set_cover_tilt_position": {128, store[float64]("tilt_position", "current_tilt_position")},
	"valve.open_valve":              {1, travelTo(100)},
	"valve.close_valve":             {2, travelTo(0)},
	"valve.set_valve_position":      {4, travelToPosition},
	"valve.stop_valve":              {8, stopTravel},

	"climate.turn_on":                 {256, inTurn(climateOn, followThermostat)},
	"climate.turn_off":                {128, inTurn(become(off), followThermostat)},
	"climate.set_hvac_mode":           {0, inTurn(choose("hvac_mode", "hvac_modes", ""), followThermostat)},
	"climate.set_temperature":         {0, inTurn(setTemperature, followThermostat)},
	"climate.set_humidity":            {4, setHumidity},
	"climate.set_fan_mode":            {8, choose("fan_mode", "fan_modes", "fan_mode")},
	"climate.set_preset_mode":         {16, choose("preset_mode", "preset_modes", "preset_mode")},
	"climate.set_swing_mode":          {32, choose("swing_mode", "swing_modes", "swing_mode")},
	"water_heater.turn_on":            {8, heaterOn},
	"water_heater.turn_off":           {8, inTurn(become(off), followOperation)},
	"water_heater.set_temperature":    {1, setTemperature},
	"water_heater.set_operation_mode": {2, inTurn(choose("operation_mode", "operation_list", ""), followOperation)},
	"water_heater.set_away_mode":      {4, heaterAway},
	"humidifier.turn_on":              {0, become(on)},
	"humidifier.turn_off":             {0, become(off)},
	"humidifier.set_humidity":         {0, setHumidity},
	"humidifier.set_mode":             {1, choose("mode", "available_modes", "mode")},

	"media_player.turn_on":              {128, playerOn},
	"media_player.turn_off":             {256, become(off)},
	"media_player.media_play":           {16384, become("playing")},
	"media_player.media_pause":          {1, become("paused")},
	"media_player.media_stop":           {4096, become("idle")},
	"media_player.volume_set":           {4, setVolume},
	"media_player.volume_mute":          {8, store[bool]("is_volume_muted", "is_volume_muted")},
	"media_player.media_previous_track": {16, skip(-1)},
	"media_player.media_next_track":     {32, skip(1)},
	"media_player.select_source":        {2048, choose("source", "source_list", "source")},
	"media_player.play_media":           {512, playMedia},
	searchMedia:                         {4194304, nil},

	"lock.lock":   {0, turnLock("locking", "locked")},
	"lock.unlock": {0, turnLock("unlocking", "unlocked")},
	"lock.open":   {1, turnLock("opening", "open")},

	"alarm_control_panel.alarm_disarm":            {0, become("disarmed")},
	"alarm_control_panel.alarm_arm_home":          {1, become("armed_home")},
	"alarm_control_panel.alarm_arm_away":          {2, become("armed_away")},
	"alarm_control_panel.alarm_arm_night":         {4, become("armed_night")},
	"alarm_control_panel.alarm_arm_custom_bypass": {16, become("armed_custom_bypass")},
	"alarm_control_panel.alarm_arm_vacation":      {32, become("armed_vacation")},

	"vacuum.start":            {8192, become("cleaning")},
	"vacuum.pause":            {4, become("paused")},
	"vacuum.stop":             {8, become("idle")},
	"vacuum.return_to_base":   {16, dock},
	"vacuum.set_fan_speed":    {32, choose("fan_speed", "fan_speed_list", "fan_speed")},
	"lawn_mower.start_mowing": {1, become("mowing")},
	"lawn_mower.pause":        {2, become("paused")},
	"lawn_mower.dock":         {4, dock},
	"lawn_mower.stop":         {8, become("idle")},

	"scene.turn_on":               {0, inTurn(stamp, bringAbout)},
	"script.turn_on":              {0, inTurn(trigger, bringAbout)},
	"button.press":                {0, stamp},
	"input_button.press":          {0, stamp},
	"select.select_option":        {0, choose("option", "options", "")},
	"input_select.select_option":  {0, choose("option", "options", "")},
	"number.set_value":            {0, setNumber},
	"input_number.set_value":      {0, setNumber},
	"text.set_value":              {0, store[string]("value", "")},
	"input_text.set_value":        {0, store[string]("value", "")},
	"date.set_value":              {0, setMoment},
	"time.set_value":              {0, setMoment},
	"datetime.set_value":          {0, setMoment},
	"input_datetime.set_datetime": {0, setMoment},

	"todo.add_item":    {1, addItem},
	"todo.remove_item": {2, removeItems},
	"todo.update_item": {4, updateItem},
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339Nano) }

func stamp(_ *House, e *entity, _ Attributes) error {
	e.State = timestamp()
	return nil
}

func trigger(_ *House, e *entity, _ Attributes) error {
	e.Attributes["last_triggered"] = timestamp()
	return nil
}

func bringAbout(h *House, e *entity, _ Attributes) error {
	for id, state := range e.Sets {
		if member := h.entities[id]; member != nil && !member.unreachable && !member.deaf {
			member.take(state)
			h.settle(member)
		}
	}
	return nil
}

func setNumber(_ *House, e *entity, data Attributes) error {
	value, err := between(data, "value", e.number("min"), cmp.Or(e.number("max"), 100))
	if err == nil {
		e.State = strconv.FormatFloat(value, 'f', -1, 64)
	}
	return err
}

func setMoment(_ *House, e *entity, data Attributes) error {
	for argument, layout := range map[string]string{"date": time.DateOnly, "time": time.TimeOnly, "datetime": time.DateTime} {
		if text, given := data[argument].(string); given {
			moment, err := time.Parse(layout, text)
			if err != nil {
				moment, err = time.Parse(layout, text+":00")
			}
			if err == nil {
				e.State = moment.Format(layout)
				return nil
			}
		}
	}
	return fail("invalid_format", "Invalid date or time specified")
}

func addItem(_ *House, e *entity, data Attributes) error {
	summary, err := field[string](data, "item")
	if err == nil {
		e.addItem(Item{Summary: summary})
	}
	return err
}

// findItem matches an id or an exact summary, as Home Assistant does.
func findItem(e *entity, wanted string) (int, error) {
	i := slices.IndexFunc(e.list, func(item listed) bool { return item.uid == wanted || item.Summary == wanted })
	if i < 0 {
		return 0, invalid("Unable to find to-do list item: %s", wanted)
	}
	return i, nil
}

func removeItems(_ *House, e *entity, data Attributes) error {
	for _, wanted := range texts(data["item"]) {
		i, err := findItem(e, wanted)
		if err != nil {
			return err
		}
		if !e.list[i].Done {
			e.countItems(-1)
		}
		e.list = slices.Delete(e.list, i, i+1)
	}
	return nil
}

func updateItem(_ *House, e *entity, data Attributes) error {
	wanted, _ := data["item"].(string)
	i, err := findItem(e, wanted)
	if err != nil {
		return err
	}
	switch item := &e.list[i]; {
	case data["status"] == "completed" && !item.Done:
		item.Done = true
		e.countItems(-1)
	case data["status"] == "needs_action" && item.Done:
		item.Done = false
		e.countItems(1)
	}
	return nil
}
