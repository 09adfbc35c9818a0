# A terrarium on an MQTT broker. Nova has heard of none of its capabilities.
apiVersion: nova.home.arpa/v1
kind: DeviceAdapter
metadata:
  name: mqtt
spec:
  spoken: true
  mqtt:
    broker: 192.168.1.30:1883
    username: nova
    passwordSecretRef: {name: mqtt, key: password}
    devices:
      - name: terrarium
        zone: living-room
        availability: {topic: terrarium/status}
        capabilities:
          - name: fogger
            toggle: {}
            state: {topic: terrarium/fogger}
            command: {topic: terrarium/fogger/set}
          - name: mist_level
            aliases: [haze]
            unit: "%"
            range: {min: 0, max: 100}
            state: {topic: terrarium/state, path: mist.level}
            command: {topic: terrarium/set, path: mist.level}
          - name: biome
            choice: {options: [jungle, desert], payloads: {jungle: wet, desert: dry}}
            state: {topic: terrarium/state, path: biome}
            command: {topic: terrarium/set, path: biome}
          - name: reservoir
            unit: L
            reading: {}
            state: {topic: terrarium/state, path: tank}
