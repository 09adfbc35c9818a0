- selector: nova.turn.v1.TurnService.Say
  post: /api/v1/say
  body: "*"
