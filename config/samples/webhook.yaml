# Posts alerts and approvals to Node-RED. The key comes from `nova webhook secret`.
apiVersion: nova.home.arpa/v1
kind: Webhook
metadata:
  name: node-red
spec:
  url: http://192.168.1.20:1880/nova
  signingSecretRef: {name: node-red, key: signing-key}
  events: [alert.*, approval.requested]
