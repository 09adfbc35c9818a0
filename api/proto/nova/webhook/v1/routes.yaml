- selector: nova.webhook.v1.WebhookService.ListWebhooks
  get: /api/v1/webhooks
- selector: nova.webhook.v1.WebhookService.ResumeWebhook
  post: /api/v1/webhooks/resume
  body: "*"
