---
# Source: nova/templates/operator.yaml
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nova-operator
  namespace: "nova-system"
spec:
  podSelector:
    matchLabels:
      app.kubernetes.io/name: nova
      app.kubernetes.io/component: operator
  policyTypes: [Ingress]
  ingress:
    - from:
        - namespaceSelector: {}
          podSelector:
            matchLabels:
              app.kubernetes.io/name: nova
              app.kubernetes.io/component: home
        - podSelector:
            matchLabels:
              app.kubernetes.io/name: nova
              app.kubernetes.io/component: doctor
      ports: [{port: 7443}]
---
# Source: nova/templates/operator.yaml
apiVersion: v1
kind: Service
metadata:
  name: nova-operator
  namespace: "nova-system"
  labels:
    app.kubernetes.io/name: nova
    app.kubernetes.io/component: operator
spec:
  selector:
    app.kubernetes.io/name: nova
    app.kubernetes.io/component: operator
  ports:
    - {name: grpc, port: 7443}
---
# Source: nova/templates/operator.yaml
apiVersion: apps/v1
kind: Deployment
metadata:
  name: nova-operator
  namespace: "nova-system"
  labels:
    app.kubernetes.io/name: nova
    app.kubernetes.io/component: operator
spec:
  # It holds no lease, so there must be one. Unlike Recreate, this rollout does not wait for a pod
  # on a dead node.
  replicas: 1
  strategy:
    rollingUpdate: {maxSurge: 0, maxUnavailable: 1}
  selector:
    matchLabels:
      app.kubernetes.io/name: nova
      app.kubernetes.io/component: operator
  template:
    metadata:
      labels:
        app.kubernetes.io/name: nova
        app.kubernetes.io/component: operator
    spec:
      serviceAccountName: nova-operator
      enableServiceLinks: false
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
          image: "nova.home.arpa/operator:0.1.0"
          imagePullPolicy: IfNotPresent
          args:
            - --namespace=$(POD_NAMESPACE)
            - --listen=:7443
            - --health-listen=:8081
            - --log-level=info
            - --log-format=text
            - --image-registry=nova.home.arpa
            - --image-tag=0.1.0
            - --image-pull-policy=IfNotPresent
            - --default-speech=true
            - "--model-cache=/var/lib/nova/models"
            - "--runtime-class=nvidia"
          env:
            - name: POD_NAMESPACE
              valueFrom:
                fieldRef: {fieldPath: metadata.namespace}
          ports:
            - {name: grpc, containerPort: 7443}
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
              memory: 512Mi
            requests:
              cpu: 20m
              memory: 96Mi
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
