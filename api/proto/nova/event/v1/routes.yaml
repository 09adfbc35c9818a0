- selector: nova.event.v1.EventService.ListLog
  get: /api/v1/event-log
