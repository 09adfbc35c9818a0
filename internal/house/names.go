package house

// Kinds of device that Nova has words for. The list is open: other kinds work by name.
const (
	KindAlarmPanel   = "alarm_control_panel"
	KindBinarySensor = "binary_sensor"
	KindButton       = "button"
	KindCamera       = "camera"
	KindClimate      = "climate"
	KindCover        = "cover"
	KindFan          = "fan"
	KindHumidifier   = "humidifier"
	KindLawnMower    = "lawn_mower"
	KindLight        = "light"
	KindLock         = "lock"
	KindMediaPlayer  = "media_player"
	KindNumber       = "number"
	KindPerson       = "person"
	KindScene        = "scene"
	KindScript       = "script"
	KindSelect       = "select"
	KindSensor       = "sensor"
	KindSwitch       = "switch"
	KindTodo         = "todo"
	KindVacuum       = "vacuum"
	KindValve        = "valve"
	KindWaterHeater  = "water_heater"
	KindWeather      = "weather"
)

// Toggles.
const (
	Power     = "power"
	Open      = "open"
	Locked    = "locked"
	Muted     = "muted"
	Oscillate = "oscillate"
	Away      = "away"
)

// Ranges. Levels are in percent, colour temperature in kelvin, temperatures in the household's unit.
const (
	Brightness            = "brightness"
	ColorTemperature      = "color_temperature"
	Speed                 = "speed"
	Position              = "position"
	Tilt                  = "tilt"
	Volume                = "volume"
	TargetTemperature     = "target_temperature"
	TargetTemperatureLow  = "target_temperature_low"
	TargetTemperatureHigh = "target_temperature_high"
	TargetHumidity        = "target_humidity"
	Level                 = "level" // a number or its helper, in its own unit
)

// Color is a light's colour.
const Color = "color"

// Choices.
const (
	Effect    = "effect"
	Direction = "direction"
	Preset    = "preset"
	Mode      = "mode" // heat, cool, eco…
	FanMode   = "fan_mode"
	SwingMode = "swing_mode"
	Source    = "source"
	Option    = "option"   // a select or its helper
	Playback  = "playback" // playing, paused, stopped
	Alarm     = "alarm"    // disarmed, armed_home, armed_away…
	Task      = "task"     // a vacuum's cleaning or a mower's mowing; paused, idle, docked
)

// Readings.
const (
	Reading     = "reading" // a sensor's or a person's state; the device's class says of what
	Temperature = "temperature"
	Humidity    = "humidity"
	WindSpeed   = "wind_speed"
	Condition   = "condition" // the weather
	Activity    = "activity"  // heating, cooling, idle…
	MediaTitle  = "media_title"
	MediaArtist = "media_artist"
	Items       = "items" // how many are open on a list
)

// Commands. Those from PlayMedia on take text.
const (
	Activate = "activate" // a scene or script
	Press    = "press"
	Stop     = "stop"
	Unlatch  = "unlatch"
	Next     = "next"
	Previous = "previous"

	PlayMedia    = "play_media" // searches by name and plays the best match
	AddItem      = "add_item"
	CompleteItem = "complete_item"
	RemoveItem   = "remove_item"
	SetText      = "set_text" // a text or date helper
)

// DuckingPrincipal is who the journal says turned a player down while Nova listened, and up again.
const DuckingPrincipal = "ducking"

// LightingPrincipal is who the journal says dimmed or warmed a lamp that follows the day.
const LightingPrincipal = "Following the day"

// OwnPrefix begins the entity id of a device that one of Nova's own features stands behind.
const OwnPrefix = "nova:"
