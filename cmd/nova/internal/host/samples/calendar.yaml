apiVersion: nova.home.arpa/v1
kind: Calendar
metadata:
  name: bins
spec:
  displayName: Bins
  entity: calendar.collections
  color: "#3f9d6b"
