package host_test

var taskRoutes = map[string]string{
	"GET tasks":                    controllers,
	"POST tasks":                   controllers,
	"GET tasks/{id}":               controllers,
	"DELETE tasks/{id}":            controllers,
	"POST tasks/{id}/cancel":       controllers,
	"GET tool-calls":               ownAdults + " pin",
	"POST tool-calls/{id}/approve": ownAdults + " pin",
	"POST tool-calls/{id}/decline": ownAdults + " pin",
}
