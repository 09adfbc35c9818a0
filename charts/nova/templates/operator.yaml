apiVersion: apps/v1
kind: Deployment
metadata:
  name: nova-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "nova.labels" "operator" | nindent 4 }}
spec:
  # It holds no lease, so there must be one. Unlike Recreate, this rollout does not wait for a pod
  # on a dead node.
  replicas: 1
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels:
      {{- include "nova.labels" "operator" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "nova.labels" "operator" | nindent 8 }}
    spec:
      serviceAccountName: nova-operator
      enableServiceLinks: false
      {{- include "nova.pullSecrets" . }}
      {{- with .Values.operator.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      # Beside the API server it adds no host whose loss would matter.
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              preference:
                matchExpressions:
                  - {key: node-role.kubernetes.io/control-plane, operator: Exists}
      tolerations:
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
        - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 10}
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: {{ include "nova.image" (list . "operator") }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --namespace=$(POD_NAMESPACE)
            - --listen=:7443
            - --health-listen=:8081
            {{- if .Values.operator.metrics }}
            - --metrics-listen=:8080
            {{- end }}
            - --log-level={{ .Values.observability.logs.level }}
            - --log-format={{ .Values.observability.logs.format }}
            {{- if .Values.observability.metrics.enabled }}
            - --scraper-namespace={{ .Values.observability.metrics.scraperNamespace }}
            {{- end }}
            {{- with .Values.observability.traces.endpoint }}
            - {{ printf "--otlp-endpoint=%s" . | quote }}
            {{- end }}
            {{- range .Values.watchNamespaces }}
            - --watch-namespace={{ . }}
            {{- end }}
            - --image-registry={{ .Values.image.registry }}
            - --image-tag={{ include "nova.tag" . }}
            - --image-pull-policy={{ .Values.image.pullPolicy }}
            {{- range .Values.image.pullSecrets }}
            - --image-pull-secret={{ . }}
            {{- end }}
            {{- range $name, $reference := omit .Values.image.overrides "operator" "nodeagent" }}
            - {{ printf "--image=%s=%s" $name $reference | quote }}
            {{- end }}
            - --default-speech={{ .Values.engines.defaultSpeech }}
            - {{ printf "--model-cache=%s" .Values.engines.modelCache | quote }}
            - {{ printf "--runtime-class=%s" .Values.engines.runtimeClass | quote }}
            {{- range $name, $value := .Values.engines.env }}
            - {{ printf "--engine-env=%s=%v" $name $value | replace "$" "$$" | quote }}
            {{- end }}
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: grpc, containerPort: 7443}
            - {name: health, containerPort: 8081}
            {{- if .Values.operator.metrics }}
            - {name: metrics, containerPort: 8080}
            {{- end }}
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
---
apiVersion: v1
kind: Service
metadata:
  name: nova-operator
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "nova.labels" "operator" | nindent 4 }}
spec:
  selector:
    {{- include "nova.labels" "operator" | nindent 4 }}
  ports:
    - {name: grpc, port: 7443}
    {{- if .Values.operator.metrics }}
    - {name: metrics, port: 8080}
    {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nova-operator
  namespace: {{ quote .Release.Namespace }}
spec:
  podSelector:
    matchLabels:
      {{- include "nova.labels" "operator" | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels:
              {{- include "nova.labels" "home" | nindent 14 }}
        - podSelector:
            matchLabels:
              {{- include "nova.labels" "doctor" | nindent 14 }}
      ports: [{port: 7443}]
    {{- if .Values.operator.metrics }}
    - ports: [{port: 8080}]
    {{- end }}
