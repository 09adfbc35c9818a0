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
