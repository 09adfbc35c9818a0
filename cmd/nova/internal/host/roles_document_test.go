package host_test

var documentRoutes = map[string]string{
	"POST search":           signedIn,
	"GET documents":         signedIn,
	"GET documents/text":    signedIn,
	"GET documents/export":  signedIn,
	"POST documents":        ownAdults + " child agent",
	"POST documents/forget": controllers,
	"POST documents/reread": controllers,
}
