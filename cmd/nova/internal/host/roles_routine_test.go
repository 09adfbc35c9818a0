package host_test

var routineRoutes = map[string]string{
	"GET routines":         signedIn,
	"GET routines/runs":    signedIn,
	"POST routines/run":    controllers,
	"POST routines/cancel": controllers,
}
