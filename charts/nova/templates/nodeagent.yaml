{{- if .Values.nodeAgent.enabled -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nova-nodeagent
  namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nova-nodeagent
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [get]
  - apiGroups: [nova.home.arpa]
    resources: [accelerators]
    verbs: [list, create]
  - apiGroups: [nova.home.arpa]
    resources: [accelerators/status]
    verbs: [update]
---
{{ include "nova.binding" (dict "kind" "ClusterRole" "name" "nova-nodeagent" "account" "nova-nodeagent" "accountNamespace" .Release.Namespace) }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nova-nodeagent
  namespace: {{ quote .Release.Namespace }}
  labels:
    {{- include "nova.labels" "nodeagent" | nindent 4 }}
spec:
  # A host that is switched off must not hold up the others' upgrade.
  updateStrategy:
    rollingUpdate: {maxUnavailable: 100%}
  selector:
    matchLabels:
      {{- include "nova.labels" "nodeagent" | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "nova.labels" "nodeagent" | nindent 8 }}
    spec:
      serviceAccountName: nova-nodeagent
      enableServiceLinks: false
      priorityClassName: system-node-critical
      # It tells from a process on a card which pod that is.
      hostPID: true
      {{- include "nova.pullSecrets" . }}
      {{- with .Values.nodeAgent.nodeSelector }}
      nodeSelector:
        {{- toYaml . | nindent 8 }}
      {{- end }}
      tolerations:
        - operator: Exists
      securityContext:
        runAsUser: 0
      initContainers:
        # The kubelet makes a host directory for root, and engines are not root.
        - name: model-cache
          image: {{ include "nova.image" (list . "nodeagent") }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          command: [chown, "65532:65532", /models]
          resources:
            {{- toYaml .Values.nodeAgent.resources | nindent 12 }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: models, mountPath: /models}
      containers:
        - name: nodeagent
          image: {{ include "nova.image" (list . "nodeagent") }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --node=$(NODE_NAME)
            - --health-listen=:8081
            - --log-level={{ .Values.observability.logs.level }}
            - --log-format={{ .Values.observability.logs.format }}
            - --host-root=/host
            - {{ printf "--driver-root=%s" (printf "/host/%s" .Values.nodeAgent.driverRoot | clean) | quote }}
            - {{ printf "--device-plugins=%s" .Values.nodeAgent.devicePlugins | quote }}
            - {{ printf "--sound-dir=%s" .Values.nodeAgent.soundDir | quote }}
          env:
            - name: NODE_NAME
              valueFrom:
                fieldRef: {fieldPath: spec.nodeName}
          ports:
            - {name: health, containerPort: 8081}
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
            {{- toYaml .Values.nodeAgent.resources | nindent 12 }}
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
            - {name: device-plugins, mountPath: {{ quote .Values.nodeAgent.devicePlugins }}}
            - {name: sound, mountPath: {{ quote .Values.nodeAgent.soundDir }}}
      volumes:
        - name: host
          hostPath: {path: /, type: Directory}
        - name: device-plugins
          hostPath: {path: {{ quote .Values.nodeAgent.devicePlugins }}, type: Directory}
        - name: sound
          hostPath: {path: {{ quote .Values.nodeAgent.soundDir }}, type: DirectoryOrCreate}
        - name: models
          hostPath: {path: {{ quote .Values.engines.modelCache }}, type: DirectoryOrCreate}
{{- end }}
