name: Demo house
temperature_unit: °C
latitude: 51.48
longitude: 0
currency: GBP
floors:
  - {id: downstairs, name: Downstairs, aliases: [ground floor]}
  - {id: upstairs, name: Upstairs}
areas:
  - {id: kitchen, name: Kitchen, floor: downstairs}
  - {id: living_room, name: Living Room, floor: downstairs, aliases: [lounge]}
  - {id: hall, name: Hall, floor: downstairs, aliases: [hallway]}
  - {id: garage, name: Garage, floor: downstairs}
  - {id: bedroom, name: Bedroom, floor: upstairs}
  - {id: study, name: Study, floor: upstairs, aliases: [office]}
  - {id: bathroom, name: Bathroom, floor: upstairs}
  - {id: garden, name: Garden, aliases: [yard]}
entities:
  - entity_id: light.kitchen_ceiling
    name: Kitchen Ceiling Light
    area: kitchen
    state: "off"
    product: Kitchen Downlights
    attributes: {supported_color_modes: [color_temp], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 255}
  - entity_id: light.kitchen_counter
    name: Counter Light
    area: kitchen
    state: "off"
    aliases: [worktop light]
    attributes: {supported_color_modes: [color_temp, hs], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 180}
  - entity_id: switch.freezer
    name: Freezer
    area: kitchen
    state: "on"
    product: Freezer Plug
    attributes: {device_class: outlet}
  - entity_id: sensor.freezer_power
    name: Freezer Power
    area: kitchen
    state: "62"
    product: Freezer Plug
    attributes: {device_class: power, unit_of_measurement: "W", state_class: measurement}
  - entity_id: sensor.freezer_plug_signal
    name: Freezer Plug Signal
    area: kitchen
    state: "-58"
    product: Freezer Plug
    category: diagnostic
    unexposed: true
    attributes: {device_class: signal_strength, unit_of_measurement: "dBm", state_class: measurement}
  - entity_id: switch.coffee_maker
    name: Coffee Maker
    area: kitchen
    state: "off"
    attributes: {device_class: outlet}
  - entity_id: media_player.kitchen_speaker
    name: Kitchen Speaker
    area: kitchen
    state: "paused"
    attributes: {device_class: speaker, supported_features: 4215741, volume_level: 0.3, is_volume_muted: false,
      media_title: Goldberg Variations, media_artist: Bach, media_track: 3}
  - entity_id: binary_sensor.kitchen_leak
    name: Kitchen Leak Sensor
    area: kitchen
    state: "off"
    attributes: {device_class: moisture}
  - entity_id: input_button.dinner_bell
    name: Dinner Bell
    area: kitchen
    state: "unknown"
  - entity_id: input_text.fridge_note
    name: Fridge Note
    area: kitchen
    state: "Back at six"
    attributes: {min: 0, max: 100}

  - entity_id: light.floor_lamp
    name: Floor Lamp
    area: living_room
    state: "on"
    attributes: {supported_color_modes: [color_temp, hs], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 153}
  - entity_id: light.reading_lamp
    name: Reading Lamp
    area: living_room
    state: "off"
    attributes: {supported_color_modes: [color_temp], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 204}
  - entity_id: light.sofa_lamps
    name: Sofa Lamps
    area: living_room
    state: "on"
    attributes: {supported_color_modes: [color_temp, hs], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 153, entity_id: [light.floor_lamp, light.reading_lamp]}
  - entity_id: light.shelf_strip
    name: Shelf Strip
    area: living_room
    state: "off"
    attributes: {supported_color_modes: [rgb], rgb_color: [255, 140, 40], brightness: 128,
      supported_features: 4, effect_list: [steady, candle, rainbow], effect: steady}
  - entity_id: cover.living_room_blind
    name: Living Room Blind
    area: living_room
    state: "open"
    travel_seconds: 12
    attributes: {device_class: blind, supported_features: 15, current_position: 100}
  - entity_id: media_player.tv
    name: TV
    area: living_room
    state: "off"
    aliases: [television, telly]
    attributes: {device_class: tv, supported_features: 22925, volume_level: 0.2, is_volume_muted: false,
      source_list: [Aerial, Console, Streaming], source: Aerial}
  - entity_id: climate.thermostat
    name: Thermostat
    area: living_room
    state: "heat"
    aliases: [heating]
    attributes: {supported_features: 401, hvac_modes: ["off", heat], hvac_action: idle,
      temperature: 20, current_temperature: 20.5, min_temp: 7, max_temp: 30, target_temp_step: 0.5,
      preset_modes: [comfort, eco, away], preset_mode: comfort}
  - entity_id: vacuum.robot
    name: Robot Vacuum
    area: living_room
    state: "docked"
    travel_seconds: 20
    attributes: {supported_features: 12348, fan_speed_list: [quiet, normal, strong], fan_speed: normal}
  - entity_id: scene.movie_night
    name: Movie Night
    area: living_room
    state: "unknown"
    sets:
      light.floor_lamp: {state: "on", attributes: {brightness: 40}}
      light.reading_lamp: {state: "off"}
      light.shelf_strip: {state: "on", attributes: {brightness: 80, rgb_color: [60, 60, 255]}}

  - entity_id: light.hall_ceiling
    name: Hall Ceiling Light
    area: hall
    state: "off"
    attributes: {supported_color_modes: [brightness]}
  - entity_id: light.hall_lamp
    name: Hall Lamp
    area: hall
    state: "unavailable"
    attributes: {supported_color_modes: [brightness]}
  - entity_id: lock.front_door
    name: Front Door
    area: hall
    state: "locked"
    product: Front Door Lock
    travel_seconds: 1
    attributes: {supported_features: 1}
  - entity_id: sensor.front_door_battery
    name: Front Door Battery
    area: hall
    state: "78"
    product: Front Door Lock
    category: diagnostic
    attributes: {device_class: battery, unit_of_measurement: "%", state_class: measurement}
  - entity_id: binary_sensor.hall_motion
    name: Hall Motion
    area: hall
    state: "off"
    attributes: {device_class: motion}
  - entity_id: alarm_control_panel.burglar_alarm
    name: Burglar Alarm
    area: hall
    state: "disarmed"
    attributes: {supported_features: 7, code_arm_required: false}
  - entity_id: button.door_chime
    name: Door Chime
    area: hall
    state: "unknown"

  - entity_id: cover.garage_door
    name: Garage Door
    area: garage
    state: "closed"
    travel_seconds: 5
    attributes: {device_class: garage, supported_features: 11}
  - entity_id: light.garage
    name: Garage Light
    area: garage
    state: "off"
    attributes: {supported_color_modes: [onoff]}
  - entity_id: water_heater.hot_water
    name: Hot Water
    area: garage
    state: "eco"
    aliases: [water heater]
    attributes: {supported_features: 15, operation_list: [eco, performance, "off"], operation_mode: eco, away_mode: "off",
      temperature: 55, current_temperature: 52, min_temp: 40, max_temp: 65}

  - entity_id: light.bedroom_ceiling
    name: Bedroom Ceiling Light
    area: bedroom
    state: "off"
    attributes: {supported_color_modes: [color_temp], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700}
  - entity_id: light.bedside_lamp
    name: Bedside Lamp
    area: bedroom
    state: "off"
    attributes: {supported_color_modes: [color_temp, hs], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 77}
  - entity_id: cover.bedroom_curtains
    name: Bedroom Curtains
    area: bedroom
    state: "open"
    travel_seconds: 2
    attributes: {device_class: curtain, supported_features: 15, current_position: 100}
  - entity_id: fan.bedroom
    name: Bedroom Fan
    area: bedroom
    state: "off"
    attributes: {supported_features: 63, percentage: 0, percentage_step: 25, oscillating: false, direction: forward,
      preset_modes: [breeze, sleep]}
  - entity_id: humidifier.bedroom
    name: Humidifier
    area: bedroom
    state: "off"
    attributes: {device_class: humidifier, supported_features: 1, available_modes: [normal, sleep], mode: normal,
      humidity: 45, current_humidity: 41, min_humidity: 30, max_humidity: 70}
  - entity_id: sensor.bedroom_temperature
    name: Bedroom Temperature
    area: bedroom
    state: "18.5"
    attributes: {device_class: temperature, unit_of_measurement: "°C", state_class: measurement}
  - entity_id: binary_sensor.bedroom_window
    name: Bedroom Window
    area: bedroom
    state: "off"
    attributes: {device_class: window}
  - entity_id: input_datetime.wake_time
    name: Wake Time
    area: bedroom
    state: "07:00:00"
    attributes: {has_date: false, has_time: true}

  - entity_id: light.desk_lamp
    name: Desk Lamp
    area: study
    state: "on"
    attributes: {supported_color_modes: [color_temp], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 2700,
      brightness: 230}
  - entity_id: cover.study_blind
    name: Study Blind
    area: study
    state: "open"
    attributes: {device_class: blind, supported_features: 191, current_position: 60, current_tilt_position: 50}
  - entity_id: climate.study_air_conditioner
    name: Air Conditioner
    area: study
    state: "off"
    product: Air Conditioner
    attributes: {supported_features: 430, hvac_modes: ["off", heat_cool, fan_only],
      target_temp_low: 19, target_temp_high: 25, current_temperature: 21, min_temp: 16, max_temp: 30,
      humidity: 50, current_humidity: 47, min_humidity: 30, max_humidity: 70,
      fan_modes: [auto, low, high], fan_mode: auto, swing_modes: ["off", vertical], swing_mode: "off"}
  - entity_id: number.air_conditioner_timer
    name: Air Conditioner Timer
    area: study
    state: "0"
    product: Air Conditioner
    unexposed: true
    attributes: {min: 0, max: 480, step: 30, unit_of_measurement: min}
  - entity_id: cover.air_conditioner_damper
    name: Air Conditioner Damper
    area: study
    state: "open"
    product: Air Conditioner
    unexposed: true
    attributes: {device_class: damper, supported_features: 3}

  - entity_id: light.bathroom
    name: Bathroom Light
    area: bathroom
    state: "off"
    attributes: {supported_color_modes: [brightness]}
  - entity_id: fan.extractor
    name: Extractor Fan
    area: bathroom
    state: "off"
    attributes: {supported_features: 48}
  - entity_id: sensor.bathroom_humidity
    name: Bathroom Humidity
    area: bathroom
    state: "63"
    attributes: {device_class: humidity, unit_of_measurement: "%", state_class: measurement}
  - entity_id: select.washer_program
    name: Washer Program
    area: bathroom
    state: "Cotton"
    attributes: {options: [Cotton, Wool, Quick]}
  - entity_id: number.towel_rail_time
    name: Towel Rail Time
    area: bathroom
    state: "60"
    attributes: {min: 15, max: 180, step: 15, unit_of_measurement: min}

  - entity_id: light.patio
    name: Patio Light
    area: garden
    state: "off"
    attributes: {supported_color_modes: [onoff]}
  - entity_id: valve.sprinklers
    name: Sprinklers
    area: garden
    state: "closed"
    attributes: {device_class: water, supported_features: 15, current_position: 0}
  - entity_id: lawn_mower.mower
    name: Lawn Mower
    area: garden
    state: "docked"
    travel_seconds: 30
    attributes: {supported_features: 7}
  - entity_id: input_number.watering_time
    name: Watering Time
    area: garden
    state: "15"
    attributes: {min: 0, max: 60, step: 5, unit_of_measurement: min}

  - entity_id: weather.home
    name: Weather
    state: "partlycloudy"
    attributes:
      {temperature: 14, apparent_temperature: 13, temperature_unit: °C, humidity: 71, wind_speed: 12, wind_bearing: 230,
       wind_speed_unit: km/h, precipitation_unit: mm, supported_features: 3}
  - entity_id: todo.shopping_list
    name: Shopping List
    state: "2"
    items: [{summary: Milk}, {summary: Apples}]
    attributes: {supported_features: 7}
  - entity_id: input_boolean.guest_mode
    name: Guest Mode
    state: "off"
  - entity_id: input_select.house_mode
    name: House Mode
    state: "Day"
    attributes: {options: [Day, Evening, Night]}
  - entity_id: script.good_night
    name: Good Night
    state: "off"
    sets:
      input_select.house_mode: {state: Night}
      light.floor_lamp: {state: "off"}
      light.desk_lamp: {state: "off"}
      lock.front_door: {state: locked}
