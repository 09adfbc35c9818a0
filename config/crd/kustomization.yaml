apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - bases/nova.home.arpa_accelerators.yaml
  - bases/nova.home.arpa_apps.yaml
  - bases/nova.home.arpa_devices.yaml
  - bases/nova.home.arpa_households.yaml
  - bases/nova.home.arpa_inferenceengines.yaml
  - bases/nova.home.arpa_panels.yaml
  - bases/nova.home.arpa_people.yaml
  - bases/nova.home.arpa_satellites.yaml
  - bases/nova.home.arpa_themes.yaml
  - bases/nova.home.arpa_ttsengines.yaml
  - bases/nova.home.arpa_voiceprofiles.yaml
  - bases/nova.home.arpa_zones.yaml
