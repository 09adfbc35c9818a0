# It does not record, because the demo must run without FFmpeg.
apiVersion: nova.home.arpa/v1
kind: Camera
metadata:
  name: garden
spec:
  entity: camera.garden
