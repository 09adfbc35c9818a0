# Manifests that are accepted. The name is "home" unless given.
- {kinds: [Household, Zone, Device, VoiceProfile], spec: {}}
- {kinds: [VoiceTraining], spec: {recordedVoice: robin, effort: quick, epochs: {gpt: 3}, paused: true, mayDisplace: [InferenceEngine/language], accelerator: {memoryMiB: 5000}}}
- kinds: [Household]
  spec:
    displayName: Café "Zur Mühle"
    homeAssistant: {url: "https://[fd00::2]:8123/ha/", tokenSecretRef: {name: ha.v2, key: Token_1}}
    import: {include: [light.*, "*"], exclude: [sensor.*_battery]}
    timeZone: America/Argentina/Ushuaia
    retention: {transcriptHours: 0}
    voiceProfile: evening
    engines: {recognition: a, language: b, speaker: c, embedding: d}
    cluster: {homeNode: attic.lan, storage: {className: longhorn, size: 5Gi}, ingress: {tailscale: {}}}
- {kinds: [Household], spec: {timeZone: null, cluster: {ingress: {traefik: {host: nova.home.arpa, tlsSecretName: panel}}}}}
- {kinds: [Household], spec: {wyomingServer: {allowFrom: [192.0.2.7, "fd00::/64"], zone: hall}}}
- {kinds: [Zone], name: floor-1.east, spec: {parent: floor-1, aliases: [east wing], excluded: false}}
- {kinds: [Device], name: light.desk-lamp, spec: {entity: light.desk_lamp, zone: study, risk: sensitive, limits: {brightness: {min: 5, max: 5}, volume: {max: 60.5}}}}
- {kinds: [Satellite], spec: {zone: hall, paired: {}}}
- {kinds: [Satellite], spec: {zone: hall, node: {name: attic, pulse: {socket: /run/user/1000/pulse/native}}}}
- {kinds: [Satellite], spec: {zone: hall, esphome: {address: "[fd00::40]", replyAddress: "nova.lan:7480", encryptionKeySecretRef: {name: voice, key: key}}}}
- {kinds: [Satellite], spec: {zone: hall, wyoming: {address: "pi.lan:10701"}}}
- {kinds: [VoiceProfile], spec: {wakeWords: [Nóva, 小娜], ttsEngine: voice, settings: {speed: "1.1"}}}
- {kinds: [VoiceProfile], spec: {duckPercent: 0, shadow: true, recognition: {suppressNoise: true}}}
- {kinds: [Zone], spec: {wakeless: act}}
- {kinds: [TTSEngine], spec: {hosted: {runtime: piper, model: /cache/own-voice}}}
- {kinds: [TTSEngine], spec: {hosted: {runtime: dots-tts, model: dots-studio/dots.tts-mf, accelerator: {memoryMiB: 5632}, cpuFallback: {runtime: kokoro, model: /cache/kokoro}}}}
- {kinds: [TTSEngine, InferenceEngine], spec: {external: {protocol: nova, address: "attic:7443"}}}
- {kinds: [InferenceEngine], spec: {hosted: {runtime: faster-whisper, model: a/b@main, precision: int8, accelerator: {memoryMiB: 1, minComputeCapability: "12.0"}, cpuFallback: {}}}}
- {kinds: [InferenceEngine], spec: {role: language, hosted: {runtime: llama-server, model: "a/b:Q4_K_M", contextSize: 512}}}
- {kinds: [InferenceEngine], spec: {role: language, external: {protocol: openai, address: "http://attic:11434/v1", apiKeySecretRef: {name: chat, key: key}}}}
- {kinds: [TTSEngine, InferenceEngine], spec: {external: {protocol: wyoming, address: "attic:10300"}}}
- {kinds: [TTSEngine, InferenceEngine], spec: {external: {protocol: openai, address: "http://attic:8000/v1", model: small}}}
- {kinds: [App], spec: {url: "https://apps.example.net/photos", roles: [adult]}}
- {kinds: [Calendar], spec: {caldav: {url: "https://dav.example.net", username: a, passwordSecretRef: {name: a, key: b}}, color: "#2f6b4f"}}
- {kinds: [Channel], spec: {homeAssistant: {}, people: [{person: sam, account: notify.mobile_app_sams_phone}]}}
- {kinds: [Channel], spec: {discord: {tokenSecretRef: {name: a, key: b}}, people: [{person: sam, account: "80351110224678912"}]}}
- {kinds: [Monitor], spec: {page: {url: "https://example.net/pool?lang=en", selector: "#status"}, every: 30m}}
- {kinds: [Webhook], spec: {url: "http://nas.lan:1880/nova", signingSecretRef: {name: a, key: b}, events: ["alert.*"], retryMinutes: 0}}
- {kinds: [Calendar], spec: {ics: {url: "webcal://example.net/bins.ics?street=1"}}}
- {kinds: [Camera], spec: {rtsp: {url: "rtsp://porch:554/a"}, recording: {}}}
- {kinds: [Panel], spec: {zone: hall, theme: sage, node: {name: attic}}}
- {kinds: [Person], spec: {role: child}}
- {kinds: [Routine], spec: {triggers: [{time: {at: "7:00"}}], conditions: [{sun: down}], steps: [{id: a, set: {kind: light, capability: power, value: true}}, {needs: [a], wait: 1h30m}]}}
- {kinds: [Tariff], spec: {price: 0.2431, rates: [{name: Night, price: 0.085, from: "23:30", until: "05:30"}], changes: [{from: "2027-04-01", price: 0.25}]}}
- {kinds: [Theme], spec: {light: {page: "#eef3ea"}}}
- {kinds: [Zone], spec: {climate: {heaters: [switch.panel-heater], target: 20.5}, lighting: {dimming: {}, white: {}}}}
- {kinds: [Household], spec: {outside: {allowedAddresses: [10.43.0.0/16, "fd00::7", "[fd00::8]:80", "nas.lan:8080"], search: {url: "http://nas.lan:8080"}, lookup: {}, tasks: {}}}}
- {kinds: [Device], spec: {oneWayByVoice: true}}
- {kinds: [Person], spec: {role: child, limits: {zones: [den], hours: [{from: "22:00", until: "1:00", days: [friday]}]}, grants: [{name: After school, capability: locked, devices: [door], uses: 1}]}}
- {kinds: [Device], spec: {entity: "adapter:garden/pond-pump"}}
- {kinds: [DeviceAdapter], spec: {external: {address: "[fd00::7]:7443"}}}
- {kinds: [DeviceAdapter], spec: {program: {command: [/opt/pond, --deep], image: "pond:1", config: {depth: "2"}, reaches: ["pond.lan:80"]}}}
- kinds: [DeviceAdapter]
  spec:
    mqtt:
      broker: attic:1883
      devices:
        - name: pond
          availability: {topic: pond/status}
          capabilities: [{name: pump, toggle: {}, state: {topic: pond/pump}, command: {topic: pond/pump/set}}]
