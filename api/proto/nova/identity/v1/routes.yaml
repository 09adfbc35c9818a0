- selector: nova.identity.v1.IdentityService.CreateLoginLink
  post: /api/v1/links
  body: "*"
- selector: nova.identity.v1.IdentityService.StartPairing
  post: /api/v1/pairing/start
  body: "*"
- selector: nova.identity.v1.IdentityService.CheckPairing
  post: /api/v1/pairing/check
  body: "*"
- selector: nova.identity.v1.IdentityService.ApprovePairing
  post: /api/v1/pairing/approve
  body: "*"
- selector: nova.identity.v1.IdentityService.Borrow
  post: /api/v1/panel/unlock
  body: "*"
- selector: nova.identity.v1.IdentityService.GiveBack
  post: /api/v1/panel/lock
  body: "*"
- selector: nova.identity.v1.IdentityService.RevokeAll
  post: /api/v1/sessions/revoke-all
  body: "*"
- selector: nova.identity.v1.AccountService.Revoke
  post: /api/v1/sessions/revoke
  body: "*"
- selector: nova.identity.v1.AccountService.GetAccount
  get: /api/v1/account
- selector: nova.identity.v1.AccountService.SetPassword
  post: /api/v1/account/password
  body: "*"
- selector: nova.identity.v1.AccountService.SetPin
  post: /api/v1/account/pin
  body: "*"
- selector: nova.identity.v1.AccountService.CreateToken
  post: /api/v1/tokens
  body: "*"
- selector: nova.identity.v1.AccountService.ListAccounts
  get: /api/v1/accounts
- selector: nova.identity.v1.AccountService.Unlock
  post: /api/v1/accounts/unlock
  body: "*"
- selector: nova.identity.v1.AccountService.ForgetSecrets
  post: /api/v1/accounts/reset
  body: "*"
- selector: nova.identity.v1.AppService.ListApps
  get: /api/v1/apps
- selector: nova.identity.v1.AppService.OpenApp
  post: /api/v1/apps/open
  body: "*"
