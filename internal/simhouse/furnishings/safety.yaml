- entity_id: binary_sensor.hall_smoke
  name: Hall Smoke Alarm
  area: hall
  state: "off"
  product: Hall Smoke Alarm
  attributes: {device_class: smoke}
