package v1

// ReminderSettings is not filled in yet.
type ReminderSettings struct{}
