package host_test

var cameraRoutes = map[string]string{}
