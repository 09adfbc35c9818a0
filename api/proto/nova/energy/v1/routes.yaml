- selector: nova.energy.v1.EnergyService.GetSummary
  get: /api/v1/energy
- selector: nova.energy.v1.EnergyService.GetHistory
  get: /api/v1/energy/history
- selector: nova.energy.v1.EnergyService.ListBills
  get: /api/v1/energy/bills
- selector: nova.energy.v1.EnergyService.ImportBills
  post: /api/v1/energy/bills
  body: "*"
- selector: nova.energy.v1.EnergyService.DeleteBill
  post: /api/v1/energy/bills/delete
  body: "*"
