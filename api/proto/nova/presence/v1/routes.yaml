- selector: nova.presence.v1.PresenceService.GetPresence
  get: /api/v1/presence
- selector: nova.presence.v1.PresenceService.AddMood
  post: /api/v1/moods
  body: "*"
- selector: nova.presence.v1.PresenceService.EndMood
  post: /api/v1/moods/end
  body: "*"
