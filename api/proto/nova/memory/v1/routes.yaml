- selector: nova.memory.v1.MemoryService.ListMemories
  get: /api/v1/memories
- selector: nova.memory.v1.MemoryService.Recall
  get: /api/v1/memories/recall
- selector: nova.memory.v1.MemoryService.GetHistory
  get: /api/v1/memories/history
- selector: nova.memory.v1.MemoryService.ExportMemories
  get: /api/v1/memories/export
- selector: nova.memory.v1.MemoryService.CreateMemories
  post: /api/v1/memories
  body: "*"
- selector: nova.memory.v1.MemoryService.UpdateMemory
  post: /api/v1/memories/update
  body: "*"
- selector: nova.memory.v1.MemoryService.ForgetMemories
  post: /api/v1/memories/forget
  body: "*"
