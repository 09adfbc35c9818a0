# A thermostat is off until someone switches it on.
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: study
spec:
  climate:
    sensor: sensor.study-temperature
    heaters: [switch.panel-heater]
    target: 20
    maxTarget: 26
