package host_test

var routineRoutes = map[string]string{}
