- selector: nova.health.v1.HealthService.GetHealth
  get: /api/v1/health
