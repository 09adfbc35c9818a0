- selector: nova.climate.v1.ClimateService.ListThermostats
  get: /api/v1/climate
- selector: nova.climate.v1.ClimateService.ResumeControl
  post: /api/v1/climate/resume
  body: "*"
- selector: nova.climate.v1.ClimateService.SetOffTimer
  post: /api/v1/climate/off-timer
  body: "*"
- selector: nova.climate.v1.ClimateService.CancelOffTimer
  post: /api/v1/climate/off-timer/cancel
  body: "*"
