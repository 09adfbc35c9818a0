- selector: nova.calendar.v1.CalendarService.ListEvents
  get: /api/v1/calendar/events
