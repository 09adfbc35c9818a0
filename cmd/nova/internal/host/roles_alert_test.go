package host_test

var alertRoutes = map[string]string{
	"GET alerts":         signedIn,
	"GET alerts/summary": signedIn,
	"GET alerts/sources": signedIn,

	"POST alerts/mark":    controllers,
	"POST alerts/dismiss": controllers,
	"POST alerts/quiet":   controllers,

	"POST alerts/approve":       ownAdults + " pin",
	"POST alerts/test":          adults,
	"GET alerts/turnovers":      adults,
	"POST alerts/sources/clear": adults,
	"GET alerts/reviews":        adults,
	"POST alerts/misses":        adults,
	"GET alerts/rules":          adults,

	"POST alerts/rules/renew":      owners,
	"POST alerts/rules/remove":     owners,
	"POST alerts/proposals/decide": owners,
}
