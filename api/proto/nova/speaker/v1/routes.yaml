- selector: nova.speaker.v1.ProfileService.ListProfiles
  get: /api/v1/speakers
- selector: nova.speaker.v1.ProfileService.ApproveProfile
  post: /api/v1/speakers/approve
  body: "*"
- selector: nova.speaker.v1.ProfileService.RenameProfile
  post: /api/v1/speakers/rename
  body: "*"
- selector: nova.speaker.v1.ProfileService.MergeProfiles
  post: /api/v1/speakers/merge
  body: "*"
- selector: nova.speaker.v1.ProfileService.DeleteProfile
  post: /api/v1/speakers/delete
  body: "*"
- selector: nova.speaker.v1.EnrolmentService.Record
  post: /api/v1/speakers/record
  body: "*"
