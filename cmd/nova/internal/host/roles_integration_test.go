package host_test

var integrationRoutes = map[string]string{
	"GET openapi.json":     anyone,
	"GET event-log":        adults,
	"GET event-log/stream": ownAdults + " agent", // A stream would outlast a PIN.
	"GET webhooks":         adults,
	"POST webhooks/resume": owners + " agent",
}
