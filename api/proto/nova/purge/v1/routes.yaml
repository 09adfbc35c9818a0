- selector: nova.purge.v1.PurgeService.Purge
  post: /api/v1/purge
  body: "*"
