apiVersion: v2
name: nova
description: A household's private voice assistant and wall panel, above Home Assistant
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.31.0-0"
keywords: [home-assistant, voice, operator]
