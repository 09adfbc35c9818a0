package host_test

var energyRoutes = map[string]string{
	"GET energy":               signedIn,
	"GET energy/history":       signedIn,
	"GET energy/bills":         signedIn,
	"POST energy/bills":        adults,
	"POST energy/bills/delete": adults,
}
