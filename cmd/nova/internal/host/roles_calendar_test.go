package host_test

var calendarRoutes = map[string]string{"GET calendar/events": signedIn}
