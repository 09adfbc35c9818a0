# The token is the key "token" of the Secret "home-assistant".
apiVersion: nova.home.arpa/v1
kind: Household
metadata:
  name: home
spec:
  homeAssistant:
    # Pods cannot resolve .local names: give an IP address or a name in your DNS.
    url: http://homeassistant.home.arpa:8123
  cluster:
    # The host that is always on. The database stays on the node where home first runs.
    # homeNode: attic
    ingress:
      traefik:
        host: nova.home.arpa
---
apiVersion: nova.home.arpa/v1
kind: VoiceProfile
metadata:
  name: default
spec:
  assistantName: Nova
  ttsEngine: voice
