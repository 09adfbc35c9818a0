{{- with .Values.observability }}
{{- if .metrics.podMonitor.enabled }}
{{- if not .metrics.enabled }}
{{- fail "observability.metrics.podMonitor needs observability.metrics.enabled" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: nova
  namespace: {{ quote $.Release.Namespace }}
  labels:
    {{- merge (dict "app.kubernetes.io/name" "nova") .metrics.podMonitor.labels | toYaml | nindent 4 }}
spec:
  namespaceSelector:
    {{- if $.Values.watchNamespaces }}
    matchNames: {{ append $.Values.watchNamespaces $.Release.Namespace | uniq | toJson }}
    {{- else }}
    any: true
    {{- end }}
  selector:
    matchLabels:
      app.kubernetes.io/name: nova
  podMetricsEndpoints:
    - port: metrics
{{- end }}
{{- if .grafanaDashboard }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: nova-grafana-dashboard
  namespace: {{ quote $.Release.Namespace }}
  labels:
    app.kubernetes.io/name: nova
    grafana_dashboard: "1"
data:
  {{- ($.Files.Glob "files/grafana/*.json").AsConfig | nindent 2 }}
{{- end }}
{{- end }}
