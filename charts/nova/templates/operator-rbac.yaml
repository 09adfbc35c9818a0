{{- $account := dict "account" "nova-operator" "accountNamespace" .Release.Namespace -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nova-operator
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nova-operator
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  {{- with .Values.engines.runtimeClass }}
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    resourceNames: [{{ quote . }}]
    verbs: [get]
  {{- end }}
  - apiGroups: [metrics.k8s.io]
    resources: [nodes]
    verbs: [list]
  - apiGroups: [nova.home.arpa]
    resources: [accelerators]
    verbs: [list, watch]
  - apiGroups: [nova.home.arpa]
    resources: [accelerators/status]
    verbs: [update]
  - apiGroups: [events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  {{- if not .Values.watchNamespaces }}
  {{- include "nova.householdRules" . | nindent 2 }}
  {{- end }}
---
{{ include "nova.binding" (merge (dict "kind" "ClusterRole" "name" "nova-operator") $account) }}
{{- if .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nova-authority
  namespace: {{ quote .Release.Namespace }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [create]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [nova-authority]
    verbs: [get]
---
{{ include "nova.binding" (merge (dict "kind" "Role" "name" "nova-authority" "namespace" .Release.Namespace) $account) }}
{{- end }}
{{- range .Values.watchNamespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: nova-operator
  namespace: {{ quote . }}
rules:
  {{- include "nova.householdRules" $ | nindent 2 }}
---
{{ include "nova.binding" (merge (dict "kind" "Role" "name" "nova-operator" "namespace" .) $account) }}
{{- end }}
