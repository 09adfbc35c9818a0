package host_test

var weatherRoutes = map[string]string{}
