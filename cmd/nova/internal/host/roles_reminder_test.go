package host_test

var reminderRoutes = map[string]string{
	"GET reminders":        signedIn,
	"GET reminders/rule":   signedIn,
	"GET reminders/export": signedIn,
	"GET lists/{device}":   signedIn,

	"POST reminders":        controllers,
	"POST reminders/update": controllers,
	"POST reminders/change": controllers,
	"POST reminders/import": controllers,
}
