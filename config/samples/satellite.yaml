# A USB speakerphone on the node "attic". The zone is one of Home Assistant's areas, or a Zone of yours.
apiVersion: nova.home.arpa/v1
kind: Satellite
metadata:
  name: kitchen
spec:
  zone: kitchen
  node:
    name: attic
    alsa: {}
