- selector: nova.doctor.v1.DoctorService.Diagnose
  get: /api/v1/doctor
