package host_test

var energyRoutes = map[string]string{}
