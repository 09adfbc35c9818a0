image:
  # Nova's images are REGISTRY/NAME:TAG. No server answers at the default: its images are imported
  # on each node.
  registry: nova.home.arpa
  # The chart's appVersion when empty.
  tag: ""
  pullPolicy: IfNotPresent
  # Secrets to pull with. They must exist in the release's namespace and in each household's.
  pullSecrets: []
  # Whole references in place of single images, by name: operator, nodeagent, nova, satellite,
  # kiosk, camera, speech-RUNTIME, speech-faster-whisper-cuda, llama-server, llama-server-cuda.
  overrides: {}

# The namespaces whose households the operator runs, which must exist. With none it runs all, and
# may read and write Secrets everywhere.
watchNamespaces: []

# Whether Helm installs and upgrades the CRDs. It never deletes them.
crds:
  install: true

engines:
  # Gives CPU recognition and synthesis to a household that declares none.
  defaultSpeech: true
  # The directory on each node that keeps models. The node agent gives it to user 65532.
  modelCache: /var/lib/nova/models
  # The RuntimeClass of pods on a GPU. k3s makes "nvidia".
  runtimeClass: nvidia
  # Added to every engine's environment, such as HTTPS_PROXY or HF_ENDPOINT.
  env: {}

operator:
  resources:
    requests: {cpu: 20m, memory: 96Mi}
    limits: {memory: 512Mi}
  nodeSelector: {}
  # Serves Prometheus metrics on port 8080, to any pod.
  metrics: false

observability:
  # For the operator, the node agent and the households' pods.
  logs:
    # error, warn, info or debug.
    level: info
    # text or json.
    format: text
  metrics:
    # Has the households' workloads serve Prometheus metrics on their port named metrics.
    enabled: false
    # The namespace of your Prometheus. The network policies admit no other.
    scraperNamespace: monitoring
    # Needs the Prometheus Operator. Its labels are those by which your Prometheus selects monitors.
    podMonitor:
      enabled: false
      labels: {}
  traces:
    # A collector's OTLP/HTTP address, such as http://collector.monitoring.svc:4318. Off when empty.
    endpoint: ""
  # A ConfigMap with Nova's dashboard, labelled for Grafana's sidecar.
  grafanaDashboard: false

doctor:
  # How long helm test checks again until all passes. Helm's own --timeout must be longer.
  wait: 4m

nodeAgent:
  # Without it no GPU is found, ALSA satellites and kiosks stay Pending, and you must prepare modelCache.
  enabled: true
  resources:
    requests: {cpu: 10m, memory: 64Mi}
    limits: {memory: 256Mi}
  nodeSelector: {}
  # The directory on the node under which the NVIDIA driver is installed.
  driverRoot: /
  # The kubelet's directory for device plugins.
  devicePlugins: /var/lib/kubelet/device-plugins
  # Where it mirrors /dev/snd for satellites. It must not be on a nodev mount.
  soundDir: /dev/nova-sound
