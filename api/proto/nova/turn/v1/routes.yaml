- selector: nova.turn.v1.TurnService.Say
  post: /api/v1/say
  body: "*"
- selector: nova.turn.v1.TurnService.StreamSay
  post: /api/v1/say/stream
  body: "*"
