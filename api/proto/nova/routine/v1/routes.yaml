- selector: nova.routine.v1.RoutineService.ListRoutines
  get: /api/v1/routines
- selector: nova.routine.v1.RoutineService.RunRoutine
  post: /api/v1/routines/run
  body: "*"
- selector: nova.routine.v1.RoutineService.ListRuns
  get: /api/v1/routines/runs
- selector: nova.routine.v1.RoutineService.CancelRuns
  post: /api/v1/routines/cancel
  body: "*"
