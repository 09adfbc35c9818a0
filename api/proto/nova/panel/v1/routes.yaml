- selector: nova.panel.v1.PanelService.GetScreens
  get: /api/v1/screens
- selector: nova.panel.v1.PanelService.CancelDue
  post: /api/v1/due/cancel
  body: "*"
