- selector: nova.mute.v1.MuteService.ListMutes
  get: /api/v1/mutes
- selector: nova.mute.v1.MuteService.Mute
  post: /api/v1/mutes
  body: "*"
- selector: nova.mute.v1.MuteService.Unmute
  post: /api/v1/mutes/end
  body: "*"
