- entity_id: binary_sensor.router_wan_status
  name: Router WAN status
  state: "on"
  category: diagnostic
  unexposed: true
  attributes: {device_class: connectivity}
- entity_id: sensor.speedtest_download
  name: Download
  state: "212"
  category: diagnostic
  unexposed: true
  attributes: {device_class: data_rate, unit_of_measurement: Mbit/s}
- entity_id: sensor.speedtest_upload
  name: Upload
  state: "38"
  category: diagnostic
  unexposed: true
  attributes: {device_class: data_rate, unit_of_measurement: Mbit/s}
- entity_id: sensor.speedtest_ping
  name: Ping
  state: "11"
  category: diagnostic
  unexposed: true
  attributes: {device_class: duration, unit_of_measurement: ms}
