# The REST routes that the dashboard serves. An RPC that is not listed has no route.
type: google.api.Service
config_version: 3
http:
  rules:
    - selector: nova.house.v1.HouseService.GetHouse
      get: /api/v1/house
    - selector: nova.house.v1.HouseService.Execute
      post: /api/v1/execute
      body: "*"
    - selector: nova.turn.v1.TurnService.Say
      post: /api/v1/say
      body: "*"
    - selector: nova.household.v1.HouseholdService.GetStatus
      get: /api/v1/status
