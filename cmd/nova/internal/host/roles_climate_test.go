package host_test

var climateRoutes = map[string]string{
	"GET climate":                   signedIn,
	"POST climate/resume":           controllers,
	"POST climate/off-timer":        controllers,
	"POST climate/off-timer/cancel": controllers,
}
