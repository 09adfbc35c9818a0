# Turns on every branch of the chart that the defaults leave off.
image:
  registry: registry.home.arpa:5000/nova
  tag: next
  pullPolicy: Never
  pullSecrets: [registry]
  overrides:
    llama-server: registry.home.arpa:5000/llama:own
watchNamespaces: [watched]
engines:
  env:
    NO_PROXY: attic,cellar
operator:
  metrics: true
  nodeSelector: {kubernetes.io/os: linux}
observability:
  logs: {level: debug, format: json}
  metrics: {enabled: true}
  traces: {endpoint: "http://collector.monitoring.svc:4318"}
  grafanaDashboard: true
nodeAgent:
  driverRoot: /run/nvidia/driver
  nodeSelector: {kubernetes.io/os: linux}
