---
# Source: nova/templates/nodeagent.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nova-nodeagent
  namespace: "nova-system"
---
# Source: nova/templates/nodeagent.yaml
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
# Source: nova/templates/nodeagent.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nova-nodeagent
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nova-nodeagent
subjects:
  - kind: ServiceAccount
    name: nova-nodeagent
    namespace: "nova-system"
---
# Source: nova/templates/nodeagent.yaml
apiVersion: apps/v1
kind: DaemonSet
metadata:
  name: nova-nodeagent
  namespace: "nova-system"
  labels:
    app.kubernetes.io/name: nova
    app.kubernetes.io/component: nodeagent
spec:
  # A host that is switched off must not hold up the others' upgrade.
  updateStrategy:
    rollingUpdate: {maxUnavailable: 100%}
  selector:
    matchLabels:
      app.kubernetes.io/name: nova
      app.kubernetes.io/component: nodeagent
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nova
        app.kubernetes.io/component: nodeagent
    spec:
      serviceAccountName: nova-nodeagent
      enableServiceLinks: false
      priorityClassName: system-node-critical
      # It tells from a process on a card which pod that is.
      hostPID: true
      tolerations:
        - operator: Exists
      securityContext:
        runAsUser: 0
      initContainers:
        # The kubelet makes a host directory for root, and engines are not root.
        - name: model-cache
          image: "nova.home.arpa/nodeagent:0.1.0"
          imagePullPolicy: IfNotPresent
          command: [chown, "65532:65532", /models]
          resources:
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [CHOWN]}
          volumeMounts:
            - {name: models, mountPath: /models}
      containers:
        - name: nodeagent
          image: "nova.home.arpa/nodeagent:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - --node=$(NODE_NAME)
            - --health-listen=:8081
            - --log-level=info
            - --log-format=text
            - --host-root=/host
            - "--driver-root=/host"
            - "--device-plugins=/var/lib/kubelet/device-plugins"
            - "--sound-dir=/dev/nova-sound"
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
            limits:
              memory: 256Mi
            requests:
              cpu: 10m
              memory: 64Mi
          securityContext:
            privileged: true
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: host, mountPath: /host, readOnly: true, mountPropagation: HostToContainer}
            - {name: device-plugins, mountPath: "/var/lib/kubelet/device-plugins"}
            - {name: sound, mountPath: "/dev/nova-sound"}
      volumes:
        - name: host
          hostPath: {path: /, type: Directory}
        - name: device-plugins
          hostPath: {path: "/var/lib/kubelet/device-plugins", type: Directory}
        - name: sound
          hostPath: {path: "/dev/nova-sound", type: DirectoryOrCreate}
        - name: models
          hostPath: {path: "/var/lib/nova/models", type: DirectoryOrCreate}
