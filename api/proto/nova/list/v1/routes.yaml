- selector: nova.list.v1.ListService.ListItems
  get: /api/v1/lists/{device}
