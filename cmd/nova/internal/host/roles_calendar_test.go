package host_test

var calendarRoutes = map[string]string{}
