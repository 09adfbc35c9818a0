- selector: nova.monitor.v1.MonitorService.CheckMonitor
  post: /api/v1/monitors/check
  body: "*"
