apiVersion: v1
kind: Namespace
metadata:
  name: nova-system
  labels:
    # For the node agent.
    pod-security.kubernetes.io/enforce: privileged
