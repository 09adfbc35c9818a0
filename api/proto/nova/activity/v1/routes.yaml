- selector: nova.activity.v1.ActivityService.ListActivity
  get: /api/v1/activity
