package host_test

const (
	teachers  = adults + " child"
	residents = teachers + " panel viewer"
)

var memoryRoutes = map[string]string{
	"GET memories":         residents,
	"GET memories/recall":  residents,
	"GET memories/history": residents,
	"GET memories/export":  residents,
	"POST memories":        teachers,
	"POST memories/update": teachers,
	"POST memories/forget": teachers,
}
