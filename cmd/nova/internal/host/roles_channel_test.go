package host_test

var channelRoutes = map[string]string{
	"POST channels/test":  owners + " agent",
	"POST monitors/check": owners + " agent",
}
