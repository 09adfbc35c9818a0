apiVersion: nova.home.arpa/v1
kind: Household
metadata:
  name: home
spec:
  energy:
    powerMeter: sensor.electricity_meter
---
apiVersion: nova.home.arpa/v1
kind: Tariff
metadata:
  name: day-and-night
spec:
  displayName: Day and night
  price: 0.2431
  dailyCharge: 0.53
  exportPrice: 0.15
  rates:
    - {name: Night, from: "23:30", until: "05:30", price: 0.085}
    - {name: Peak, from: "16:00", until: "19:00", days: [monday, tuesday, wednesday, thursday, friday], price: 0.3675}
---
apiVersion: nova.home.arpa/v1
kind: Device
metadata:
  name: light.kitchen-counter
spec:
  power: {watts: 14, standbyWatts: 0.4}
---
apiVersion: nova.home.arpa/v1
kind: Device
metadata:
  name: light.bedroom-ceiling
spec:
  power: {watts: 18, standbyWatts: 0.4}
---
apiVersion: nova.home.arpa/v1
kind: Device
metadata:
  name: fan.bedroom
spec:
  power: {watts: 45, standbyWatts: 1}
