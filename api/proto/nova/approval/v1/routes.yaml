- selector: nova.approval.v1.ApprovalService.ListApprovals
  get: /api/v1/approvals
- selector: nova.approval.v1.ApprovalService.Approve
  post: /api/v1/approvals/approve
  body: "*"
- selector: nova.approval.v1.ApprovalService.Decline
  post: /api/v1/approvals/decline
  body: "*"
