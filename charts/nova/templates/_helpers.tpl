{{- define "nova.tag" -}}
{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}

{{/* Takes the root context and an image's short name. */}}
{{- define "nova.image" -}}
{{- $root := first . }}{{ $name := last . -}}
{{ get $root.Values.image.overrides $name | default (printf "%s/%s:%s" $root.Values.image.registry $name (include "nova.tag" $root)) | quote }}
{{- end }}

{{/* Takes a component's name. */}}
{{- define "nova.labels" -}}
app.kubernetes.io/name: nova
app.kubernetes.io/component: {{ . }}
{{- end }}

{{- define "nova.pullSecrets" -}}
{{- with .Values.image.pullSecrets }}
      imagePullSecrets:
        {{- range . }}
        - name: {{ quote . }}
        {{- end }}
{{- end }}
{{- end }}

{{/* What the operator does in a household's namespace. */}}
{{- define "nova.householdRules" -}}
- apiGroups: [nova.home.arpa]
  resources: [households, zones, devices, satellites, voiceprofiles, voicetrainings, ttsengines, inferenceengines, people, panels, themes, apps, routines, calendars, channels, monitors, tariffs, webhooks, toolservers, cameras, deviceadapters]
  # It deletes what is removed in the workspace, and to undo an Apply that failed halfway.
  verbs: [get, list, watch, create, update, delete]
- apiGroups: [nova.home.arpa]
  resources: [households/status, zones/status, devices/status, satellites/status, voiceprofiles/status, voicetrainings/status, ttsengines/status, inferenceengines/status, people/status, panels/status, themes/status, apps/status, routines/status, calendars/status, channels/status, monitors/status, tariffs/status, webhooks/status, toolservers/status, cameras/status, deviceadapters/status]
  verbs: [update]
- apiGroups: [apps]
  resources: [deployments, daemonsets]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [batch]
  resources: [jobs]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [networking.k8s.io]
  resources: [networkpolicies, ingresses]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [services]
  verbs: [list, watch, create, patch, delete]
- apiGroups: [""]
  resources: [secrets]
  verbs: [get, list, watch, create, patch, delete]
# It cannot delete a household's data.
- apiGroups: [""]
  resources: [persistentvolumeclaims]
  verbs: [get, list, watch, create, patch]
- apiGroups: [""]
  resources: [pods]
  verbs: [list, watch, delete]
{{- end }}

{{/* Takes a kind (Role or ClusterRole), its name, its namespace, a service account and the account's namespace. */}}
{{- define "nova.binding" -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata:
  name: {{ .name }}
  {{- with .namespace }}
  namespace: {{ quote . }}
  {{- end }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ .kind }}
  name: {{ .name }}
subjects:
  - kind: ServiceAccount
    name: {{ .account }}
    namespace: {{ quote .accountNamespace }}
{{- end }}
