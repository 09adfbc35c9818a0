- entity_id: light.alcove
  name: Alcove Lantern
  area: living_room
  state: "off"
  attributes: {supported_color_modes: [color_temp], min_color_temp_kelvin: 2200, max_color_temp_kelvin: 6500, color_mode: color_temp, color_temp_kelvin: 4000,
    brightness: 255}
