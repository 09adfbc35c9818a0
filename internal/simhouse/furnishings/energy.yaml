- entity_id: sensor.electricity_meter
  name: Electricity Meter
  area: garage
  state: "640"
  product: Smart Meter
  category: diagnostic
  unexposed: true
  attributes: {device_class: power, unit_of_measurement: "W", state_class: measurement}
