- selector: nova.document.v1.DocumentService.ListDocuments
  get: /api/v1/documents
- selector: nova.document.v1.DocumentService.ReadDocument
  get: /api/v1/documents/text
- selector: nova.document.v1.DocumentService.ForgetDocument
  post: /api/v1/documents/forget
  body: "*"
- selector: nova.document.v1.DocumentService.RereadDocument
  post: /api/v1/documents/reread
  body: "*"
