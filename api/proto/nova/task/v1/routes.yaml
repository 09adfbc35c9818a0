- selector: nova.task.v1.TaskService.ListTasks
  get: /api/v1/tasks
- selector: nova.task.v1.TaskService.StartTask
  post: /api/v1/tasks
  body: "*"
- selector: nova.task.v1.TaskService.GetTask
  get: /api/v1/tasks/{id}
- selector: nova.task.v1.TaskService.DeleteTask
  delete: /api/v1/tasks/{id}
- selector: nova.task.v1.TaskService.CancelTask
  post: /api/v1/tasks/{id}/cancel
  body: "*"
- selector: nova.task.v1.TaskService.ListWaitingCalls
  get: /api/v1/tool-calls
- selector: nova.task.v1.TaskService.ApproveCall
  post: /api/v1/tool-calls/{id}/approve
  body: "*"
- selector: nova.task.v1.TaskService.DeclineCall
  post: /api/v1/tool-calls/{id}/decline
  body: "*"
