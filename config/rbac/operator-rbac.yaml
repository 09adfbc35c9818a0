---
# Source: nova/templates/operator-rbac.yaml
apiVersion: v1
kind: ServiceAccount
metadata:
  name: nova-operator
  namespace: "nova-system"
---
# Source: nova/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: nova-operator
rules:
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list, watch]
  - apiGroups: [node.k8s.io]
    resources: [runtimeclasses]
    resourceNames: ["nvidia"]
    verbs: [get]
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
---
# Source: nova/templates/operator-rbac.yaml
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: nova-operator
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: nova-operator
subjects:
  - kind: ServiceAccount
    name: nova-operator
    namespace: "nova-system"
