- entity_id: sensor.study_temperature
  name: Study Temperature
  area: study
  state: "19.4"
  attributes: {device_class: temperature, state_class: measurement, unit_of_measurement: °C}
- entity_id: switch.panel_heater
  name: Panel Heater
  area: study
  state: "off"
