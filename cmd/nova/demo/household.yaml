# What this family has added to the floors, rooms and devices that Nova imported.
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: living-room
spec:
  presets:
    - name: Reading
      settings:
        - {device: light.reading-lamp, capability: brightness, value: 90}
        - {device: light.floor-lamp, capability: brightness, value: 30}
        - {device: media-player.tv, capability: power, value: false}
---
apiVersion: nova.home.arpa/v1
kind: Zone
metadata:
  name: bedroom
spec:
  presets:
    - name: Bedtime
      settings:
        - {device: light.bedside-lamp, capability: brightness, value: 15}
        - {device: light.bedroom-ceiling, capability: power, value: false}
        - {device: cover.bedroom-curtains, capability: position, value: 0}
---
apiVersion: nova.home.arpa/v1
kind: Device
metadata:
  name: media-player.kitchen-speaker
spec:
  aliases: [radio]
  limits:
    volume: {max: 60}
---
apiVersion: nova.home.arpa/v1
kind: Person
metadata:
  name: sam
spec:
  displayName: Sam
  role: adult
---
apiVersion: nova.home.arpa/v1
kind: Person
metadata:
  name: robin
spec:
  displayName: Robin
  role: child
