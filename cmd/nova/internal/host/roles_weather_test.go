package host_test

var weatherRoutes = map[string]string{
	"GET weather":       signedIn,
	"GET weather/map":   signedIn,
	"GET weather/radar": signedIn,
	"GET weather/tile":  signedIn,
	"GET health":        signedIn,

	// Only a token will do.
	"POST phone/routine": "agent",
	"POST phone/zone":    "agent",
	"POST phone/say":     "agent",
	"POST phone/arrive":  "agent",
	"POST phone/leave":   "agent",
}
