{{/* What helm test runs. Its rights are no hooks, since helm test --logs takes every hook for a pod. */}}
{{- $kind := ternary "ClusterRole" "Role" (empty .Values.watchNamespaces) -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nova-doctor
  namespace: {{ quote .Release.Namespace }}
{{- range .Values.watchNamespaces | default (list "") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ $kind }}
metadata:
  name: nova-doctor
  {{- with . }}
  namespace: {{ quote . }}
  {{- end }}
rules:
  - apiGroups: [nova.home.arpa]
    resources: [households]
    verbs: [get, list]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [nova-doctor-tls]
    verbs: [get]
---
{{ include "nova.binding" (dict "kind" $kind "name" "nova-doctor" "namespace" . "account" "nova-doctor" "accountNamespace" $.Release.Namespace) }}
{{- end }}
---
apiVersion: v1
kind: Pod
metadata:
  name: nova-doctor
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "nova.labels" "doctor" | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  restartPolicy: Never
  serviceAccountName: nova-doctor
  enableServiceLinks: false
  {{- with .Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  {{- with .Values.operator.nodeSelector }}
  nodeSelector:
    {{- toYaml . | nindent 4 }}
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  containers:
    - name: doctor
      image: {{ include "nova.image" (list . "nova") }}
      imagePullPolicy: {{ .Values.image.pullPolicy }}
      args:
        - serve
        - doctor
        - --resources=nova-operator.{{ .Release.Namespace }}.svc:7443
        - --wait={{ .Values.doctor.wait }}
        {{- range .Values.watchNamespaces }}
        - --watch-namespace={{ . }}
        {{- end }}
      resources:
        requests: {cpu: 10m, memory: 48Mi}
        limits: {memory: 256Mi}
      securityContext:
        allowPrivilegeEscalation: false
        readOnlyRootFilesystem: true
        capabilities: {drop: [ALL]}
