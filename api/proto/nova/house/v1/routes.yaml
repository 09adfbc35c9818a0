- selector: nova.house.v1.HouseService.GetHouse
  get: /api/v1/house
- selector: nova.house.v1.HouseService.Execute
  post: /api/v1/execute
  body: "*"
