- selector: nova.household.v1.HouseholdService.GetStatus
  get: /api/v1/status
