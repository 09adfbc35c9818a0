package host_test

var climateRoutes = map[string]string{}
