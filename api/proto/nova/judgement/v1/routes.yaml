- selector: nova.judgement.v1.JudgementService.ListAlerts
  get: /api/v1/alerts
- selector: nova.judgement.v1.JudgementService.MarkAlert
  post: /api/v1/alerts/mark
  body: "*"
- selector: nova.judgement.v1.JudgementService.DismissAlert
  post: /api/v1/alerts/dismiss
  body: "*"
- selector: nova.judgement.v1.JudgementService.ApproveOffer
  post: /api/v1/alerts/approve
  body: "*"
- selector: nova.judgement.v1.JudgementService.TestAlarm
  post: /api/v1/alerts/test
  body: "*"
- selector: nova.judgement.v1.JudgementService.SetQuiet
  post: /api/v1/alerts/quiet
  body: "*"
- selector: nova.judgement.v1.JudgementService.GetSummary
  get: /api/v1/alerts/summary
- selector: nova.judgement.v1.JudgementService.ListTurnovers
  get: /api/v1/alerts/turnovers
- selector: nova.judgement.v1.JudgementService.ListSources
  get: /api/v1/alerts/sources
- selector: nova.judgement.v1.JudgementService.ClearSource
  post: /api/v1/alerts/sources/clear
  body: "*"
- selector: nova.judgement.v1.JudgementService.ListReviews
  get: /api/v1/alerts/reviews
- selector: nova.judgement.v1.JudgementService.ReportMiss
  post: /api/v1/alerts/misses
  body: "*"
- selector: nova.judgement.v1.JudgementService.ListRules
  get: /api/v1/alerts/rules
- selector: nova.judgement.v1.JudgementService.RenewRule
  post: /api/v1/alerts/rules/renew
  body: "*"
- selector: nova.judgement.v1.JudgementService.RemoveRule
  post: /api/v1/alerts/rules/remove
  body: "*"
- selector: nova.judgement.v1.JudgementService.DecideProposal
  post: /api/v1/alerts/proposals/decide
  body: "*"
