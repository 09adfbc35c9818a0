- selector: nova.workspace.v1.WorkspaceService.ListResources
  get: /api/v1/resources
- selector: nova.workspace.v1.WorkspaceService.ListSchemas
  get: /api/v1/schemas
- selector: nova.workspace.v1.WorkspaceService.Save
  post: /api/v1/resources
  body: "*"
- selector: nova.workspace.v1.WorkspaceService.Import
  post: /api/v1/import
  body: "*"
- selector: nova.workspace.v1.WorkspaceService.Export
  get: /api/v1/export
- selector: nova.workspace.v1.WorkspaceService.ListDoubts
  get: /api/v1/doubts
- selector: nova.workspace.v1.WorkspaceService.GetMachines
  get: /api/v1/machines
- selector: nova.workspace.v1.WorkspaceService.ListProposals
  get: /api/v1/proposals
- selector: nova.workspace.v1.WorkspaceService.GetProposal
  get: /api/v1/proposals/{id}
- selector: nova.workspace.v1.WorkspaceService.ApproveProposal
  post: /api/v1/proposals/approve
  body: "*"
- selector: nova.workspace.v1.WorkspaceService.DeclineProposal
  post: /api/v1/proposals/decline
  body: "*"
