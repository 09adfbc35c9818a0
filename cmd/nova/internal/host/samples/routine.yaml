apiVersion: nova.home.arpa/v1
kind: Routine
metadata:
  name: movie-time
spec:
  displayName: Movie time
  zone: living-room
  triggers:
    - phrase: movie time
    - phrase: let's watch a film
    - shortcut: {}
  steps:
    - id: blind
      set: {device: cover.living-room-blind, capability: open, value: false}
    - atStart: true
      preset: {name: Soft}
    - announce: {text: The lights go out in twenty seconds.}
    - id: seated
      wait: 20s
    - needs: [blind, seated]
      set: {kind: light, capability: power, value: false}
---
apiVersion: nova.home.arpa/v1
kind: Routine
metadata:
  name: tea-break
spec:
  displayName: Tea break
  triggers:
    - phrase: tea break
    - shortcut: {}
  steps:
    - wait: 4m
    - announce: {text: The tea has brewed., zone: kitchen}
---
apiVersion: nova.home.arpa/v1
kind: Routine
metadata:
  name: dusk
spec:
  displayName: Dusk
  triggers:
    - sun: {event: sunset, offsetMinutes: -20}
  steps:
    - set: {device: light.alcove, capability: power, value: true}
---
apiVersion: nova.home.arpa/v1
kind: Routine
metadata:
  name: school-morning
spec:
  displayName: School morning
  zone: bedroom
  paused: true
  triggers:
    - time: {at: "07:00", days: [monday, tuesday, wednesday, thursday, friday]}
  conditions:
    - state: {device: binary-sensor.bedroom-window, is: closed}
  steps:
    - set: {device: cover.bedroom-curtains, capability: open, value: true}
    - waitFor: {device: binary-sensor.hall-motion, is: true, timeout: 30m}
    - set: {device: switch.coffee-maker, capability: power, value: true}
---
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: living-room
spec:
  lighting:
    dimming: {}
    white: {}
    only: [light.alcove]
