- selector: nova.camera.v1.CameraService.ListCameras
  get: /api/v1/cameras
- selector: nova.camera.v1.FootageService.GetTimeline
  get: /api/v1/cameras/timeline
- selector: nova.camera.v1.FootageService.RetryStream
  post: /api/v1/cameras/retry
  body: "*"
