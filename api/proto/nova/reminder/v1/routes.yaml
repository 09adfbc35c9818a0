- selector: nova.reminder.v1.ReminderService.ListReminders
  get: /api/v1/reminders
- selector: nova.reminder.v1.ReminderService.CreateReminder
  post: /api/v1/reminders
  body: "*"
- selector: nova.reminder.v1.ReminderService.UpdateReminder
  post: /api/v1/reminders/update
  body: "*"
- selector: nova.reminder.v1.ReminderService.ChangeReminders
  post: /api/v1/reminders/change
  body: "*"
- selector: nova.reminder.v1.ReminderService.PreviewRule
  get: /api/v1/reminders/rule
- selector: nova.reminder.v1.ReminderService.ImportReminders
  post: /api/v1/reminders/import
  body: "*"
- selector: nova.reminder.v1.ReminderService.ExportReminders
  get: /api/v1/reminders/export
