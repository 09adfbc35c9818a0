package host_test

var reminderRoutes = map[string]string{}
