package host_test

// Each camera narrows who sees its live picture, as camera_test.go shows.
var cameraRoutes = map[string]string{
	"GET cameras":          signedIn,
	"GET cameras/still":    signedIn,
	"GET cameras/live":     signedIn,
	"GET cameras/timeline": adults,
	"GET cameras/footage":  adults,
	"POST cameras/retry":   adults,
}
