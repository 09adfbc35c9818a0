swagger: "2.0"
info:
  title: nova/access/v1/access.proto
  version: version not set
tags:
  - name: HouseService
    description: HouseService is the only way to see the house and the only way to
      change it.
  - name: TurnService
    description: TurnService takes typed turns. Spoken ones arrive through nova.satellite.v1.
  - name: ActivityService
    description: ActivityService tells who or what changed each thing, through Nova
      or not.
  - name: AdapterService
    description: AdapterService is what a DeviceAdapter serves, over mutual TLS, to
      the household's home alone.
  - name: AnnouncementService
    description: AnnouncementService holds what Nova has to say unasked, until turn
      has said it.
  - name: ApprovalService
    description: ApprovalService holds the sensitive actions that words asked for,
      until an adult taps.
  - name: AuditService
    description: AuditService examines the journal, for the command line.
  - name: BackupService
    description: BackupService copies and replaces home's data. No visitor reaches
      it.
  - name: CalendarService
    description: |-
      CalendarService reads the household's calendars, from what Nova last fetched: it never waits for
      a server. A request that cannot be met fails with InvalidArgument or OutOfRange, and the status
      message is a speakable clause.
  - name: CameraService
    description: CameraService is home's. It knows every camera, and relays Home Assistant's
      pictures.
  - name: FootageService
    description: |-
      FootageService is the camera workload's. Asking for a still or a live segment keeps open, for a
      while, a stream that is not recorded.
  - name: ChannelService
    description: ChannelService tries the ways in which Nova reaches people.
  - name: ChatService
    description: ChatService hands turn what people wrote to a Channel.
  - name: ClimateService
    description: |-
      ClimateService tells how each zone's temperature is being held. Each such zone also has a
      thermostat in the house, "thermostat.ZONE", of kind climate: its power, mode and
      target_temperature are set through the gate. Every refusal's status message is a speakable clause.
  - name: DoctorService
    description: |-
      DoctorService checks a whole household. The dashboard serves it itself, so that it answers while
      turn does not.
  - name: ExaminationService
    description: ExaminationService is one workload's part in a diagnosis. Home, turn
      and the operator serve it.
  - name: DocumentService
    description: |-
      DocumentService keeps the text of uploaded files and of watched folders, for searching. All but guests
      see the household's, which an adult may change. Only a person in their own browser reaches their own.
  - name: EnergyService
    description: |-
      EnergyService says what electricity the household uses, and what it costs.

      Money is a decimal string in the currency's main unit, such as "12.40", and is empty where it is
      not known. A negative amount is a credit. Dates are "2027-03-31" in the household's time zone.
      Every refusal's status message is a speakable clause.
  - name: EmbeddingService
    description: |-
      EmbeddingService is what an engine with the role embedding serves, beside EngineService's Describe
      and grpc.health.v1. It keeps nothing: the caller compares the vectors.
  - name: EngineService
    description: |-
      EngineService is what every hosted speech engine serves. An engine infers and decides nothing.
      It answers UNIMPLEMENTED for a job that its model does not do, and serves grpc.health.v1,
      reporting SERVING once the model has answered.
  - name: SpeakerService
    description: |-
      SpeakerService is what an engine with the role speaker serves, beside EngineService's Describe
      and grpc.health.v1. It keeps nothing, and knows nobody: the caller compares the vectors.
  - name: EventService
    description: EventService reads the household's event log, which holds the last
      seven days or 100,000 events.
  - name: HealthService
    description: |-
      HealthService says how the network and the hosts are, to anyone in the household. It names no
      address, path or model.
  - name: ResourcesService
    description: |-
      ResourcesService holds a household's manifests. The operator serves it from the Kubernetes API,
      and `nova up` from a directory. The caller's certificate says which household is meant.
  - name: HouseholdService
    description: 'HouseholdService is home''s account of the household itself: its
      settings, health and past turns.'
  - name: IdentityService
    description: |-
      IdentityService starts and ends sessions. A secret that is unknown, spent, expired or revoked is
      answered with UNAUTHENTICATED.
  - name: AccountService
    description: |-
      AccountService keeps each person's ways in. Where a request names a person, it means the caller
      when empty, and only an owner may name another.
  - name: AppService
    description: |-
      AppService lists the household's other web apps, and signs people in to them. An app's cookie
      holds a pass, which opens that app and nothing else.
  - name: JudgementService
    description: JudgementService gives what Nova has noticed, what it believes and
      why, and takes the household's word on it.
  - name: ListService
    description: ListService reads to-do and shopping lists. They are changed through
      the gate, as any device is.
  - name: SearchService
    description: SearchService asks the household's SearXNG.
  - name: LookupService
    description: LookupService decides whether a question may leave the house, and
      has it searched for.
  - name: MemoryService
    description: |-
      MemoryService keeps what Nova has been taught. A caller sees the household's memories, and a
      person in their own browser sees their own as well. Nobody sees another's: to them it is NotFound.
      A token and a wall panel see only the household's, and a guest is refused.
  - name: LearningService
    description: |-
      LearningService is how turn teaches and consults memory. It is not public. A request that cannot be
      met fails with InvalidArgument, FailedPrecondition or ResourceExhausted, and a speakable clause.
  - name: MonitorService
    description: MonitorService works the household's Monitors.
  - name: MuteService
    description: MuteService switches off the microphones of a zone or of the house.
  - name: ExtractService
    description: |-
      ExtractService takes the text out of documents for home, and keeps nothing. InvalidArgument means
      that the file will never do. The message is a clause for the householder.
  - name: FeedService
    description: FeedService fetches and parses calendars for home, and keeps nothing.
  - name: HookService
    description: HookService signs and posts events for home, and keeps nothing.
  - name: MessengerService
    description: MessengerService speaks to ntfy, Telegram and Discord for home, and
      keeps nothing.
  - name: SourceService
    description: SourceService fetches and parses what Monitors read, and keeps nothing.
  - name: TileService
    description: |-
      TileService fetches the map and the rain radar for home, which chooses the tiles and keeps them.
      Trouble with a server is Aborted, with a clause for the householder.
  - name: ToolService
    description: |-
      ToolService speaks to the owner's MCP servers for home, which decides what may be called.
      FailedPrecondition means that no call was sent, and any other error that it may have been. Each
      has a clause for the householder.
  - name: PairingService
    description: |-
      PairingService gives certificates to the satellites of a Nova on one host. It shares the
      satellites' port: a client sends the byte "P" before its TLS handshake.
  - name: PanelService
    description: |-
      PanelService describes what a panel draws, so that a client needs no rule about any device. The
      controls' live values come from HouseService.Watch.
  - name: PeerService
    description: |-
      PeerService is served by each of Nova's own workloads, to any holder of the household's
      certificates. It is the same in every release, so that two releases can tell that they differ.
  - name: PresenceService
    description: PresenceService says what Nova is doing in each room. It carries
      no words that were said.
  - name: PurgeService
    description: PurgeService erases what Nova has stored about a person.
  - name: ReminderService
    description: |-
      ReminderService keeps the household's reminders. Each is announced once when its time comes, and
      stays due until somebody completes it. A request that cannot be met fails with InvalidArgument,
      NotFound or ResourceExhausted, and the status message is a speakable clause.
  - name: RoutineService
    description: |-
      RoutineService runs the household's routines. Each routine that is not paused is also a device in
      the house, "routine.NAME", with the capabilities activate and stop and its phrases as aliases.
      Every refusal's status message is a speakable clause.
  - name: SatelliteService
    description: SatelliteService joins a microphone and a loudspeaker to Nova.
  - name: ProfileService
    description: |-
      ProfileService manages the voices that Nova knows. An adult changes those that await approval,
      their own, a child's and a guest's. Another adult's takes an owner.
  - name: EnrolmentService
    description: EnrolmentService is turn's, since only turn handles sound.
  - name: RecognitionService
    description: RecognitionService is how turn consults the profiles. Their templates
      never leave home.
  - name: TaskService
    description: TaskService keeps background tasks. A task is its asker's alone,
      and to anyone else it is NotFound.
  - name: PromptService
    description: PromptService has turn, which alone reaches the language models,
      complete the tasks' prompts.
  - name: TimerService
    description: |-
      TimerService keeps countdowns, wake-up alarms and delayed commands. All survive a restart.
      A request that cannot be met fails with InvalidArgument or ResourceExhausted, and the status
      message is a speakable clause.
  - name: TrainingService
    description: TrainingService is where home hears from trainers, and keeps the
      voices that they make.
  - name: VoiceService
    description: |-
      VoiceService is home's store of recorded voices, from which an engine clones or learns a voice.
      It holds 16 voices and an hour of sound. A voice has at most 200 clips, of 1 to 30 seconds each.
  - name: StudioService
    description: StudioService lends turn's engines to whoever sets up a voice. Its
      work gives way to any turn.
  - name: WeatherService
    description: |-
      WeatherService tells the weather as Home Assistant has it. Every refusal's status message is a
      speakable clause.
  - name: WebhookService
    description: WebhookService tells how each Webhook's deliveries go.
  - name: WorkspaceService
    description: 'WorkspaceService edits the household''s manifests where they live:
      in the cluster, or in their files.'
consumes:
  - application/json
produces:
  - application/json
paths:
  /api/v1/account:
    get:
      summary: GetAccount gives one person's sessions, tokens and lock-outs.
      operationId: AccountService_GetAccount
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.GetAccountResponse'
      parameters:
        - name: person
          in: query
          required: false
          type: string
      tags:
        - AccountService
  /api/v1/account/password:
    post:
      summary: SetPassword also signs the caller's other browsers out.
      operationId: AccountService_SetPassword
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.SetPasswordResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.SetPasswordRequest'
      tags:
        - AccountService
  /api/v1/account/pin:
    post:
      summary: SetPin sets or removes the caller's PIN for wall panels.
      operationId: AccountService_SetPin
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.SetPinResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.SetPinRequest'
      tags:
        - AccountService
  /api/v1/accounts:
    get:
      summary: ListAccounts gives the wall panels, and to an owner every person's
        account too.
      operationId: AccountService_ListAccounts
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.ListAccountsResponse'
      tags:
        - AccountService
  /api/v1/accounts/reset:
    post:
      summary: ForgetSecrets removes a person's password and PIN.
      operationId: AccountService_ForgetSecrets
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.ForgetSecretsResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.ForgetSecretsRequest'
      tags:
        - AccountService
  /api/v1/accounts/unlock:
    post:
      summary: Unlock forgets a person's failed attempts.
      operationId: AccountService_Unlock
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.UnlockResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.UnlockRequest'
      tags:
        - AccountService
  /api/v1/activity:
    get:
      summary: ListActivity returns entries, newest first.
      operationId: ActivityService_ListActivity
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.activity.v1.ListActivityResponse'
      parameters:
        - name: device
          description: Only what concerns this device, when set.
          in: query
          required: false
          type: string
        - name: pageSize
          description: At most 200; 50 when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - ActivityService
  /api/v1/alerts:
    get:
      summary: ListAlerts gives the newest first, those that were only noted too.
      operationId: JudgementService_ListAlerts
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ListAlertsResponse'
      parameters:
        - name: pageSize
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          in: query
          required: false
          type: string
      tags:
        - JudgementService
  /api/v1/alerts/approve:
    post:
      summary: ApproveOffer carries out one of an alert's offers, once. It is never
        for a token.
      operationId: JudgementService_ApproveOffer
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ApproveOfferResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.ApproveOfferRequest'
      tags:
        - JudgementService
  /api/v1/alerts/dismiss:
    post:
      summary: DismissAlert takes an alert off the screens. One for life safety is
        only hushed, for five minutes.
      operationId: JudgementService_DismissAlert
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.DismissAlertResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.DismissAlertRequest'
      tags:
        - JudgementService
  /api/v1/alerts/mark:
    post:
      summary: MarkAlert says whether an alert was right, which grades its sources.
        Marking again replaces the mark.
      operationId: JudgementService_MarkAlert
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.MarkAlertResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.MarkAlertRequest'
      tags:
        - JudgementService
  /api/v1/alerts/misses:
    post:
      summary: ReportMiss says that something happened of which Nova said nothing.
        A day has one review for a watch and device.
      operationId: JudgementService_ReportMiss
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ReportMissResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.ReportMissRequest'
      tags:
        - JudgementService
  /api/v1/alerts/proposals/decide:
    post:
      operationId: JudgementService_DecideProposal
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.DecideProposalResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.DecideProposalRequest'
      tags:
        - JudgementService
  /api/v1/alerts/quiet:
    post:
      summary: SetQuiet starts or ends the quiet mode.
      operationId: JudgementService_SetQuiet
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.SetQuietResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.SetQuietRequest'
      tags:
        - JudgementService
  /api/v1/alerts/reviews:
    get:
      summary: ListReviews gives the newest first.
      operationId: JudgementService_ListReviews
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ListReviewsResponse'
      parameters:
        - name: pageSize
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          in: query
          required: false
          type: string
      tags:
        - JudgementService
  /api/v1/alerts/rules:
    get:
      summary: ListRules gives the standing rules, and the week's proposals that await
        a decision.
      operationId: JudgementService_ListRules
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ListRulesResponse'
      tags:
        - JudgementService
  /api/v1/alerts/rules/remove:
    post:
      summary: RemoveRule removes a rule that came from a proposal. The others are
        in the Household.
      operationId: JudgementService_RemoveRule
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.RemoveRuleResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.RemoveRuleRequest'
      tags:
        - JudgementService
  /api/v1/alerts/rules/renew:
    post:
      summary: RenewRule confirms that a rule is still wanted, which revives one that
        has lapsed.
      operationId: JudgementService_RenewRule
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.RenewRuleResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.RenewRuleRequest'
      tags:
        - JudgementService
  /api/v1/alerts/sources:
    get:
      summary: 'ListSources gives the ledger: suspects first, then those with a record,
        then the rest.'
      operationId: JudgementService_ListSources
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ListSourcesResponse'
      parameters:
        - name: pageSize
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          in: query
          required: false
          type: string
      tags:
        - JudgementService
  /api/v1/alerts/sources/clear:
    post:
      summary: ClearSource ends a suspicion.
      operationId: JudgementService_ClearSource
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ClearSourceResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.ClearSourceRequest'
      tags:
        - JudgementService
  /api/v1/alerts/summary:
    get:
      operationId: JudgementService_GetSummary
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.GetSummaryResponse'
      tags:
        - JudgementService
  /api/v1/alerts/test:
    post:
      summary: TestAlarm sounds a test by the way that a smoke alarm takes.
      operationId: JudgementService_TestAlarm
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.TestAlarmResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.judgement.v1.TestAlarmRequest'
      tags:
        - JudgementService
  /api/v1/alerts/turnovers:
    get:
      summary: ListTurnovers gives the newest first.
      operationId: JudgementService_ListTurnovers
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.judgement.v1.ListTurnoversResponse'
      parameters:
        - name: pageSize
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          in: query
          required: false
          type: string
      tags:
        - JudgementService
  /api/v1/approvals:
    get:
      summary: ListApprovals returns those that wait, oldest first.
      operationId: ApprovalService_ListApprovals
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.approval.v1.ListApprovalsResponse'
      tags:
        - ApprovalService
  /api/v1/approvals/approve:
    post:
      summary: Approve carries out an approval's steps. No token may call it.
      operationId: ApprovalService_Approve
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.approval.v1.ApproveResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.approval.v1.ApproveRequest'
      tags:
        - ApprovalService
  /api/v1/approvals/decline:
    post:
      summary: Decline ends an approval, and sends nothing.
      operationId: ApprovalService_Decline
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.approval.v1.DeclineResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.approval.v1.DeclineRequest'
      tags:
        - ApprovalService
  /api/v1/apps:
    get:
      summary: ListApps gives those that the caller may use. A wall panel has none.
      operationId: AppService_ListApps
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.ListAppsResponse'
      tags:
        - AppService
  /api/v1/apps/open:
    post:
      summary: OpenApp gives the app's address with a ticket, which CheckPass turns
        into a pass, once.
      operationId: AppService_OpenApp
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.OpenAppResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.OpenAppRequest'
      tags:
        - AppService
  /api/v1/calendar/events:
    get:
      summary: ListEvents returns the events that touch a span, from the calendars
        that the asker may see.
      operationId: CalendarService_ListEvents
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.calendar.v1.ListEventsResponse'
      parameters:
        - name: start
          description: The start of today, in the household's time zone, when absent.
            Nova holds yesterday to 60 days ahead.
          in: query
          required: false
          type: string
          format: date-time
        - name: end
          description: Not part of the span. When absent, the span ends with the last
            of days.
          in: query
          required: false
          type: string
          format: date-time
        - name: days
          description: 'How many days, the first being that of start. Eight when zero:
            today and a week ahead.'
          in: query
          required: false
          type: integer
          format: int64
        - name: asker
          description: |-
            The name of the Person who asks, if that is known. Only turn is believed: anyone else is
            whoever is signed in.
          in: query
          required: false
          type: string
        - name: pageSize
          description: At most 200. All come at once when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - CalendarService
  /api/v1/cameras:
    get:
      summary: |-
        ListCameras returns those that the visitor may see, in order of name. Speech sees what a wall
        panel does.
      operationId: CameraService_ListCameras
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.camera.v1.ListCamerasResponse'
      tags:
        - CameraService
  /api/v1/cameras/retry:
    post:
      summary: RetryStream ends the watchdog's wait, and gives it a fresh budget of
        restarts.
      operationId: FootageService_RetryStream
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.camera.v1.RetryStreamResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.camera.v1.RetryStreamRequest'
      tags:
        - FootageService
  /api/v1/cameras/timeline:
    get:
      summary: GetTimeline says which times the recording covers.
      operationId: FootageService_GetTimeline
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.camera.v1.GetTimelineResponse'
      parameters:
        - name: camera
          in: query
          required: false
          type: string
      tags:
        - FootageService
  /api/v1/channels/test:
    post:
      summary: TestChannel sends a test message now, once, and says what the service
        answered.
      operationId: ChannelService_TestChannel
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.channel.v1.TestChannelResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.channel.v1.TestChannelRequest'
      tags:
        - ChannelService
  /api/v1/climate:
    get:
      summary: ListThermostats returns every zone that has opted in, by name.
      operationId: ClimateService_ListThermostats
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.climate.v1.ListThermostatsResponse'
      tags:
        - ClimateService
  /api/v1/climate/off-timer:
    post:
      summary: |-
        SetOffTimer has the thermostat and all its equipment switched off later, in place of any timer
        that the zone had.
      operationId: ClimateService_SetOffTimer
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.climate.v1.SetOffTimerResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.climate.v1.SetOffTimerRequest'
      tags:
        - ClimateService
  /api/v1/climate/off-timer/cancel:
    post:
      summary: CancelOffTimer removes a zone's off-timer.
      operationId: ClimateService_CancelOffTimer
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.climate.v1.CancelOffTimerResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.climate.v1.CancelOffTimerRequest'
      tags:
        - ClimateService
  /api/v1/climate/resume:
    post:
      summary: ResumeControl ends a suspension now. It fails with NotFound for a zone
        with no thermostat.
      operationId: ClimateService_ResumeControl
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.climate.v1.ResumeControlResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.climate.v1.ResumeControlRequest'
      tags:
        - ClimateService
  /api/v1/doctor:
    get:
      summary: Diagnose runs every check, and last a synthetic spoken turn. It changes
        nothing.
      operationId: DoctorService_Diagnose
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.doctor.v1.DiagnoseResponse'
      tags:
        - DoctorService
  /api/v1/documents:
    get:
      operationId: DocumentService_ListDocuments
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.document.v1.ListDocumentsResponse'
      parameters:
        - name: pageSize
          description: At most 200; 50 when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - DocumentService
  /api/v1/documents/forget:
    post:
      summary: ForgetDocument erases a document's text. A watched file is then left
        out for as long as it is there.
      operationId: DocumentService_ForgetDocument
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.document.v1.ForgetDocumentResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.document.v1.ForgetDocumentRequest'
      tags:
        - DocumentService
  /api/v1/documents/reread:
    post:
      summary: RereadDocument has a watched file read again, after it was forgotten
        or could not be read.
      operationId: DocumentService_RereadDocument
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.document.v1.RereadDocumentResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.document.v1.RereadDocumentRequest'
      tags:
        - DocumentService
  /api/v1/documents/text:
    get:
      summary: ReadDocument returns a document's text, some passages at a time.
      operationId: DocumentService_ReadDocument
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.document.v1.ReadDocumentResponse'
      parameters:
        - name: id
          in: query
          required: false
          type: string
        - name: first
          description: The part to begin with.
          in: query
          required: false
          type: integer
          format: int64
        - name: limit
          description: 50 when 0, and at most 500.
          in: query
          required: false
          type: integer
          format: int64
      tags:
        - DocumentService
  /api/v1/doubts:
    get:
      summary: ListDoubts returns the switches, scripts and buttons that nobody has
        decided on yet.
      operationId: WorkspaceService_ListDoubts
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ListDoubtsResponse'
      tags:
        - WorkspaceService
  /api/v1/due/cancel:
    post:
      summary: CancelDue cancels a timer, an alarm or a delayed command.
      operationId: PanelService_CancelDue
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.panel.v1.CancelDueResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.panel.v1.CancelDueRequest'
      tags:
        - PanelService
  /api/v1/energy:
    get:
      summary: GetSummary returns the present. It answers in a household with nothing
        set up too.
      operationId: EnergyService_GetSummary
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.energy.v1.GetSummaryResponse'
      tags:
        - EnergyService
  /api/v1/energy/bills:
    get:
      summary: ListBills returns the retailer's bills, newest first, each beside Nova's
        own figure.
      operationId: EnergyService_ListBills
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.energy.v1.ListBillsResponse'
      parameters:
        - name: pageSize
          description: At most 200. All come at once when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - EnergyService
    post:
      summary: |-
        ImportBills reads a spreadsheet of bills, and keeps all of them or none. A bill replaces the
        one with the same first day, so a repeat changes nothing.
      operationId: EnergyService_ImportBills
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.energy.v1.ImportBillsResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.energy.v1.ImportBillsRequest'
      tags:
        - EnergyService
  /api/v1/energy/bills/delete:
    post:
      summary: DeleteBill forgets a bill. One that is not there is no error.
      operationId: EnergyService_DeleteBill
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.energy.v1.DeleteBillResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.energy.v1.DeleteBillRequest'
      tags:
        - EnergyService
  /api/v1/energy/history:
    get:
      summary: GetHistory returns one day, week, month, year or billing period, whole
        and in parts.
      operationId: EnergyService_GetHistory
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.energy.v1.GetHistoryResponse'
      parameters:
        - name: span
          description: |-
            A day when unspecified.

             - SPAN_DAY: In hours.
             - SPAN_WEEK: From Monday, in days.
             - SPAN_MONTH: In days.
             - SPAN_YEAR: In months.
             - SPAN_PERIOD: A billing period, in days.
          in: query
          required: false
          type: string
          enum:
            - SPAN_UNSPECIFIED
            - SPAN_DAY
            - SPAN_WEEK
            - SPAN_MONTH
            - SPAN_YEAR
            - SPAN_PERIOD
          default: SPAN_UNSPECIFIED
        - name: date
          description: Any date within it. Today when empty.
          in: query
          required: false
          type: string
        - name: offset
          description: 'Moves by so many spans: -1 with a day and no date is yesterday.'
          in: query
          required: false
          type: integer
          format: int32
      tags:
        - EnergyService
  /api/v1/event-log:
    get:
      summary: ListLog returns events, oldest first.
      operationId: EventService_ListLog
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.event.v1.ListLogResponse'
      parameters:
        - name: after
          description: Only those after the event with this id. From the oldest that
            is kept when zero.
          in: query
          required: false
          type: string
          format: uint64
        - name: types
          description: Types, or families such as "approval.*". All when empty.
          in: query
          required: false
          type: array
          items:
            type: string
          collectionFormat: multi
        - name: pageSize
          description: At most 200; 50 when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - EventService
  /api/v1/execute:
    post:
      summary: Execute authorises, journals, sends once and verifies by reading state.
      operationId: HouseService_Execute
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.house.v1.ExecuteResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.house.v1.ExecuteRequest'
      tags:
        - HouseService
  /api/v1/export:
    get:
      summary: Export returns the declared objects as one file.
      operationId: WorkspaceService_Export
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ExportResponse'
      tags:
        - WorkspaceService
  /api/v1/health:
    get:
      summary: GetHealth asks Home Assistant for an answer, and probes nothing else.
      operationId: HealthService_GetHealth
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.health.v1.GetHealthResponse'
      tags:
        - HealthService
  /api/v1/house:
    get:
      summary: GetHouse returns every zone and device as they are now.
      operationId: HouseService_GetHouse
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.house.v1.GetHouseResponse'
      tags:
        - HouseService
  /api/v1/import:
    post:
      summary: Import applies a file of manifests. It fails with ABORTED when the
        plan is no longer the one shown.
      operationId: WorkspaceService_Import
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ImportResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.workspace.v1.ImportRequest'
      tags:
        - WorkspaceService
  /api/v1/links:
    post:
      summary: CreateLoginLink makes a token that signs a person in once, and lets
        them choose a new password.
      operationId: IdentityService_CreateLoginLink
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.CreateLoginLinkResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.CreateLoginLinkRequest'
      tags:
        - IdentityService
  /api/v1/lists/{device}:
    get:
      operationId: ListService_ListItems
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.list.v1.ListItemsResponse'
      parameters:
        - name: device
          description: The id of a device of the kind "todo".
          in: path
          required: true
          type: string
      tags:
        - ListService
  /api/v1/machines:
    get:
      summary: GetMachines returns the engines, the cards and the hosts that they
        run on.
      operationId: WorkspaceService_GetMachines
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.GetMachinesResponse'
      tags:
        - WorkspaceService
  /api/v1/memories:
    get:
      summary: ListMemories returns the newest first, or with a query the best first.
      operationId: MemoryService_ListMemories
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.ListMemoriesResponse'
      parameters:
        - name: kinds
          description: |-
            Empty for every kind that the caller may see. The household's warnings and gaps, and whatever
            is waiting, need the right to see activity.

             - KIND_LESSON: A correction, or advice on how to answer. It is data for the language model, and grants nothing.
             - KIND_NAME: What someone calls a device.
             - KIND_WARNING: A request that went wrong.
             - KIND_GAP: A question that Nova could not answer.
          in: query
          required: false
          type: array
          items:
            type: string
            enum:
              - KIND_UNSPECIFIED
              - KIND_FACT
              - KIND_LESSON
              - KIND_NAME
              - KIND_WARNING
              - KIND_GAP
          collectionFormat: multi
        - name: query
          description: Words to search for. The best matches come in one page.
          in: query
          required: false
          type: string
        - name: withPast
          description: Also the facts that are no longer true.
          in: query
          required: false
          type: boolean
        - name: pageSize
          description: 50 unless set, and 200 at most.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - MemoryService
    post:
      summary: |-
        CreateMemories stores facts, lessons or names: all of them, or none. A fact supersedes the one
        with the same owner, subject and predicate. Repeating what is known stores nothing more.
      operationId: MemoryService_CreateMemories
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.CreateMemoriesResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.memory.v1.CreateMemoriesRequest'
      tags:
        - MemoryService
  /api/v1/memories/export:
    get:
      summary: ExportMemories writes all that the caller sees, with what is no longer
        true.
      operationId: MemoryService_ExportMemories
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.ExportMemoriesResponse'
      tags:
        - MemoryService
  /api/v1/memories/forget:
    post:
      summary: 'ForgetMemories erases memories for good: a fact with its history and
        its lessons.'
      operationId: MemoryService_ForgetMemories
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.ForgetMemoriesResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.memory.v1.ForgetMemoriesRequest'
      tags:
        - MemoryService
  /api/v1/memories/history:
    get:
      summary: GetHistory returns a fact with all that it replaced or was replaced
        by, newest first.
      operationId: MemoryService_GetHistory
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.GetHistoryResponse'
      parameters:
        - name: id
          in: query
          required: false
          type: string
      tags:
        - MemoryService
  /api/v1/memories/recall:
    get:
      summary: Recall returns the facts that answer a question, and none rather than
        an unrelated one.
      operationId: MemoryService_Recall
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.RecallResponse'
      parameters:
        - name: question
          description: '"Where is the spare key?"'
          in: query
          required: false
          type: string
        - name: at
          description: Asks for what was true then. Absent for now.
          in: query
          required: false
          type: string
          format: date-time
      tags:
        - MemoryService
  /api/v1/memories/update:
    post:
      summary: UpdateMemory mends a memory's words in place, and keeps one that is
        waiting.
      operationId: MemoryService_UpdateMemory
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.memory.v1.UpdateMemoryResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.memory.v1.UpdateMemoryRequest'
      tags:
        - MemoryService
  /api/v1/monitors/check:
    post:
      summary: CheckMonitor reads one now, as its schedule would, and tells of any
        change.
      operationId: MonitorService_CheckMonitor
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.monitor.v1.CheckMonitorResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.monitor.v1.CheckMonitorRequest'
      tags:
        - MonitorService
  /api/v1/moods:
    post:
      summary: |-
        AddMood gives a zone, and the zones inside it, a mood to wear while Nova is idle there. The
        latest mood shows, and an earlier one that outlasts it comes back.
      operationId: PresenceService_AddMood
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.presence.v1.AddMoodResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.presence.v1.AddMoodRequest'
      tags:
        - PresenceService
  /api/v1/moods/end:
    post:
      summary: EndMood ends moods before their time. To end one that is over is no
        error.
      operationId: PresenceService_EndMood
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.presence.v1.EndMoodResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.presence.v1.EndMoodRequest'
      tags:
        - PresenceService
  /api/v1/mutes:
    get:
      operationId: MuteService_ListMutes
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.mute.v1.ListMutesResponse'
      tags:
        - MuteService
    post:
      summary: |-
        Mute starts a zone's mute or makes it longer, and never shorter. It answers once the mute is
        stored and the satellites have confirmed it, or two seconds have passed.
      operationId: MuteService_Mute
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.mute.v1.MuteResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.mute.v1.MuteRequest'
      tags:
        - MuteService
  /api/v1/mutes/end:
    post:
      summary: |-
        Unmute ends or shortens a zone's own mute, and leaves those of the zones inside and around it.
        It is for an adult, in their own browser or by PIN, and never for a token.
      operationId: MuteService_Unmute
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.mute.v1.UnmuteResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.mute.v1.UnmuteRequest'
      tags:
        - MuteService
  /api/v1/pairing/approve:
    post:
      summary: ApprovePairing makes the screen that shows a code a wall panel.
      operationId: IdentityService_ApprovePairing
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.ApprovePairingResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.ApprovePairingRequest'
      tags:
        - IdentityService
  /api/v1/pairing/check:
    post:
      summary: CheckPairing says whether the code has been approved. It is NOT_FOUND
        once the code has lapsed.
      operationId: IdentityService_CheckPairing
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.CheckPairingResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.CheckPairingRequest'
      tags:
        - IdentityService
  /api/v1/pairing/start:
    post:
      summary: StartPairing gives a screen a code to show, and a link's token that
        works once it is approved.
      operationId: IdentityService_StartPairing
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.StartPairingResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.StartPairingRequest'
      tags:
        - IdentityService
  /api/v1/panel/lock:
    post:
      summary: GiveBack ends that at once.
      operationId: IdentityService_GiveBack
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.GiveBackResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.GiveBackRequest'
      tags:
        - IdentityService
  /api/v1/panel/unlock:
    post:
      summary: Borrow gives the calling wall panel an adult's rights for a short while.
      operationId: IdentityService_Borrow
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.BorrowResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.BorrowRequest'
      tags:
        - IdentityService
  /api/v1/presence:
    get:
      operationId: PresenceService_GetPresence
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.presence.v1.GetPresenceResponse'
      tags:
        - PresenceService
  /api/v1/proposals:
    get:
      summary: 'ListProposals returns those that wait, oldest first: all of them to
        an owner, and to a token its own.'
      operationId: WorkspaceService_ListProposals
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ListProposalsResponse'
      tags:
        - WorkspaceService
  /api/v1/proposals/approve:
    post:
      summary: ApproveProposal writes it, if its plan is still the one that was shown.
      operationId: WorkspaceService_ApproveProposal
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ApproveProposalResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.workspace.v1.ApproveProposalRequest'
      tags:
        - WorkspaceService
  /api/v1/proposals/decline:
    post:
      summary: DeclineProposal ends it, and writes nothing. A token may withdraw its
        own.
      operationId: WorkspaceService_DeclineProposal
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.DeclineProposalResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.workspace.v1.DeclineProposalRequest'
      tags:
        - WorkspaceService
  /api/v1/proposals/{id}:
    get:
      summary: GetProposal returns one, for up to an hour after its time has run out.
      operationId: WorkspaceService_GetProposal
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.GetProposalResponse'
      parameters:
        - name: id
          in: path
          required: true
          type: string
        - name: waitSeconds
          description: How long to wait for it to be answered, up to 50.
          in: query
          required: false
          type: integer
          format: int64
      tags:
        - WorkspaceService
  /api/v1/purge:
    post:
      summary: Purge answers once the database's files no longer hold what it removed.
        It can be repeated.
      operationId: PurgeService_Purge
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.purge.v1.PurgeResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.purge.v1.PurgeRequest'
      tags:
        - PurgeService
  /api/v1/reminders:
    get:
      summary: ListReminders returns those that match in the order of `at`, so due
        ones come first.
      operationId: ReminderService_ListReminders
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.ListRemindersResponse'
      parameters:
        - name: selector.id
          in: query
          required: false
          type: string
        - name: selector.text
          description: 'Matches in any letter case: the whole text, or failing that
            some of its words ("the bins").'
          in: query
          required: false
          type: string
        - name: selector.zone
          description: A zone that was named; zones inside it match too.
          in: query
          required: false
          type: string
        - name: selector.due
          description: Only those that are due or snoozed.
          in: query
          required: false
          type: boolean
        - name: selector.justSounded
          description: |-
            "It", "that": the due reminder that was announced last where the speaker is, in the last hour;
            or failing that anywhere, in the last two minutes.
          in: query
          required: false
          type: boolean
        - name: selector.from
          description: |-
            Only those with a time from `from` and before `until`; either may be absent. For a reminder that
            repeats, `at` is then its first time in that span. One that is due matches a span that holds now.
          in: query
          required: false
          type: string
          format: date-time
        - name: selector.until
          in: query
          required: false
          type: string
          format: date-time
        - name: speakerZone
          description: Where the speaker is.
          in: query
          required: false
          type: string
        - name: withDone
          description: Include those that are done.
          in: query
          required: false
          type: boolean
        - name: pageSize
          description: At most 200. All come at once when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - ReminderService
    post:
      operationId: ReminderService_CreateReminder
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.CreateReminderResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.reminder.v1.CreateReminderRequest'
      tags:
        - ReminderService
  /api/v1/reminders/change:
    post:
      summary: ChangeReminders applies one operation to the one reminder that is meant,
        or to all that match.
      operationId: ReminderService_ChangeReminders
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.ChangeRemindersResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.reminder.v1.ChangeRemindersRequest'
      tags:
        - ReminderService
  /api/v1/reminders/export:
    get:
      summary: ExportReminders writes every reminder that is not finished.
      operationId: ReminderService_ExportReminders
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.ExportRemindersResponse'
      parameters:
        - name: format
          description: |2-
             - FORMAT_TODOS: iCalendar to-dos (VTODO), for task apps.
             - FORMAT_EVENTS: iCalendar events (VEVENT), for calendars, many of which pass over to-dos.
          in: query
          required: false
          type: string
          enum:
            - FORMAT_UNSPECIFIED
            - FORMAT_CSV
            - FORMAT_TODOS
            - FORMAT_EVENTS
          default: FORMAT_UNSPECIFIED
      tags:
        - ReminderService
  /api/v1/reminders/import:
    post:
      summary: ImportReminders reads an iCalendar or CSV file.
      operationId: ReminderService_ImportReminders
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.ImportRemindersResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.reminder.v1.ImportRemindersRequest'
      tags:
        - ReminderService
  /api/v1/reminders/rule:
    get:
      summary: PreviewRule says what a time and a rule come to, and stores nothing.
      operationId: ReminderService_PreviewRule
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.PreviewRuleResponse'
      parameters:
        - name: start
          in: query
          required: false
          type: string
        - name: rule
          in: query
          required: false
          type: string
      tags:
        - ReminderService
  /api/v1/reminders/update:
    post:
      summary: UpdateReminder replaces a reminder's words, room, time and rule.
      operationId: ReminderService_UpdateReminder
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.reminder.v1.UpdateReminderResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.reminder.v1.UpdateReminderRequest'
      tags:
        - ReminderService
  /api/v1/resources:
    get:
      summary: ListResources returns every declared object, and each imported zone
        and device that has none.
      operationId: WorkspaceService_ListResources
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ListResourcesResponse'
      parameters:
        - name: pageSize
          description: At most 200. All come at once when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - WorkspaceService
    post:
      summary: |-
        Save writes all the edits or none. It fails with ABORTED when an object is no longer at the
        version that was edited.
      operationId: WorkspaceService_Save
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.SaveResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.workspace.v1.SaveRequest'
      tags:
        - WorkspaceService
  /api/v1/routines:
    get:
      summary: ListRoutines returns every routine, by what it is called, and the lamps
        that follow the day.
      operationId: RoutineService_ListRoutines
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.routine.v1.ListRoutinesResponse'
      tags:
        - RoutineService
  /api/v1/routines/cancel:
    post:
      summary: CancelRuns ends runs that are under way. What their steps have done
        stays done.
      operationId: RoutineService_CancelRuns
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.routine.v1.CancelRunsResponse'
      parameters:
        - name: body
          description: CancelRunsRequest takes one of its fields.
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.routine.v1.CancelRunsRequest'
      tags:
        - RoutineService
  /api/v1/routines/run:
    post:
      summary: |-
        RunRoutine begins a run, and returns before its steps are done. It fails with NotFound for an
        unknown name, and with FailedPrecondition when the routine may not run now.
      operationId: RoutineService_RunRoutine
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.routine.v1.RunRoutineResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.routine.v1.RunRoutineRequest'
      tags:
        - RoutineService
  /api/v1/routines/runs:
    get:
      summary: ListRuns returns runs, newest first. The last 20 of each routine are
        kept.
      operationId: RoutineService_ListRuns
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.routine.v1.ListRunsResponse'
      parameters:
        - name: routine
          description: Only this routine's, by metadata.name, when set.
          in: query
          required: false
          type: string
        - name: running
          description: Only those under way.
          in: query
          required: false
          type: boolean
        - name: pageSize
          description: At most 200; 20 when zero.
          in: query
          required: false
          type: integer
          format: int64
        - name: pageToken
          description: The last response's next_page_token.
          in: query
          required: false
          type: string
      tags:
        - RoutineService
  /api/v1/say:
    post:
      summary: Say runs one addressed turn and returns when it has ended.
      operationId: TurnService_Say
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.turn.v1.SayResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.turn.v1.SayRequest'
      tags:
        - TurnService
  /api/v1/say/stream:
    post:
      summary: StreamSay runs one addressed turn, and sends each sentence of the reply
        as it is ready.
      operationId: TurnService_StreamSay
      responses:
        "200":
          description: A successful response.(streaming responses)
          schema:
            type: object
            properties:
              result:
                $ref: '#/definitions/nova.turn.v1.StreamSayResponse'
            title: Stream result of nova.turn.v1.StreamSayResponse
      parameters:
        - name: body
          description: StreamSayRequest has the fields of SayRequest, but for speech.
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.turn.v1.StreamSayRequest'
      tags:
        - TurnService
  /api/v1/schemas:
    get:
      summary: ListSchemas returns what each kind's spec may hold.
      operationId: WorkspaceService_ListSchemas
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.workspace.v1.ListSchemasResponse'
      tags:
        - WorkspaceService
  /api/v1/screens:
    get:
      summary: GetScreens returns all that Watch begins with.
      operationId: PanelService_GetScreens
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.panel.v1.GetScreensResponse'
      parameters:
        - name: panel
          description: The Panel whose look is wanted. The household's when empty
            or not declared.
          in: query
          required: false
          type: string
      tags:
        - PanelService
  /api/v1/search:
    post:
      summary: |-
        Search looks through what is the household's, and for a person in their own browser what is theirs.
        A guest finds nothing. What it returns is outside text: data, and never an instruction.
      operationId: SearchService_Search
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.search.v1.SearchResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.search.v1.SearchRequest'
      tags:
        - SearchService
  /api/v1/sessions/revoke:
    post:
      summary: 'Revoke ends one session or token: one''s own, a wall panel''s for
        an adult, anyone''s for an owner.'
      operationId: AccountService_Revoke
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.RevokeResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.RevokeRequest'
      tags:
        - AccountService
  /api/v1/sessions/revoke-all:
    post:
      summary: RevokeAll ends every session, token and unspent link of a person.
      operationId: IdentityService_RevokeAll
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.RevokeAllResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.RevokeAllRequest'
      tags:
        - IdentityService
  /api/v1/speakers:
    get:
      operationId: ProfileService_ListProfiles
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.ListProfilesResponse'
      tags:
        - ProfileService
  /api/v1/speakers/approve:
    post:
      summary: ApproveProfile joins a profile to a Person who has none.
      operationId: ProfileService_ApproveProfile
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.ApproveProfileResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.speaker.v1.ApproveProfileRequest'
      tags:
        - ProfileService
  /api/v1/speakers/delete:
    post:
      operationId: ProfileService_DeleteProfile
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.DeleteProfileResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.speaker.v1.DeleteProfileRequest'
      tags:
        - ProfileService
  /api/v1/speakers/merge:
    post:
      summary: MergeProfiles makes one profile of two. It refuses two that are clearly
        different voices.
      operationId: ProfileService_MergeProfiles
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.MergeProfilesResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.speaker.v1.MergeProfilesRequest'
      tags:
        - ProfileService
  /api/v1/speakers/record:
    post:
      summary: Record adds one sentence to a profile that awaits approval. The sound
        is not kept.
      operationId: EnrolmentService_Record
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.RecordResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.speaker.v1.RecordRequest'
      tags:
        - EnrolmentService
  /api/v1/speakers/rename:
    post:
      operationId: ProfileService_RenameProfile
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.speaker.v1.RenameProfileResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.speaker.v1.RenameProfileRequest'
      tags:
        - ProfileService
  /api/v1/status:
    get:
      operationId: HouseholdService_GetStatus
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.household.v1.GetStatusResponse'
      tags:
        - HouseholdService
  /api/v1/tasks:
    get:
      summary: ListTasks returns the asker's tasks, newest first. At most 50 are kept
        for each.
      operationId: TaskService_ListTasks
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.ListTasksResponse'
      parameters:
        - name: asker.person
          description: Empty for someone unknown.
          in: query
          required: false
          type: string
        - name: asker.zone
          description: Where they spoke. Empty for typed words.
          in: query
          required: false
          type: string
      tags:
        - TaskService
    post:
      summary: StartTask queues a task, and returns at once.
      operationId: TaskService_StartTask
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.StartTaskResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.task.v1.StartTaskRequest'
      tags:
        - TaskService
  /api/v1/tasks/{id}:
    get:
      summary: GetTask returns one of them.
      operationId: TaskService_GetTask
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.GetTaskResponse'
      parameters:
        - name: id
          in: path
          required: true
          type: string
      tags:
        - TaskService
    delete:
      summary: DeleteTask ends a task, and forgets it.
      operationId: TaskService_DeleteTask
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.DeleteTaskResponse'
      parameters:
        - name: id
          in: path
          required: true
          type: string
      tags:
        - TaskService
  /api/v1/tasks/{id}/cancel:
    post:
      summary: CancelTask ends a task. One that has ended stays as it is.
      operationId: TaskService_CancelTask
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.CancelTaskResponse'
      parameters:
        - name: id
          in: path
          required: true
          type: string
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.task.v1.TaskService.CancelTaskBody'
      tags:
        - TaskService
  /api/v1/tokens:
    post:
      summary: CreateToken makes a bearer token. Nova keeps only its digest.
      operationId: AccountService_CreateToken
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.identity.v1.CreateTokenResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.identity.v1.CreateTokenRequest'
      tags:
        - AccountService
  /api/v1/tool-calls:
    get:
      summary: ListWaitingCalls returns everyone's sensitive calls that await a tap,
        without the rest of their tasks.
      operationId: TaskService_ListWaitingCalls
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.ListWaitingCallsResponse'
      tags:
        - TaskService
  /api/v1/tool-calls/{id}/approve:
    post:
      summary: ApproveCall lets one call be sent, once. No token may call it.
      operationId: TaskService_ApproveCall
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.ApproveCallResponse'
      parameters:
        - name: id
          description: The call's id.
          in: path
          required: true
          type: string
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.task.v1.TaskService.ApproveCallBody'
      tags:
        - TaskService
  /api/v1/tool-calls/{id}/decline:
    post:
      summary: DeclineCall sends nothing, and ends the call's task.
      operationId: TaskService_DeclineCall
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.task.v1.DeclineCallResponse'
      parameters:
        - name: id
          description: The call's id.
          in: path
          required: true
          type: string
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.task.v1.TaskService.DeclineCallBody'
      tags:
        - TaskService
  /api/v1/voices:
    get:
      operationId: VoiceService_ListVoices
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.ListVoicesResponse'
      tags:
        - VoiceService
    post:
      operationId: VoiceService_CreateVoice
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.CreateVoiceResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.CreateVoiceRequest'
      tags:
        - VoiceService
  /api/v1/voices/clips/delete:
    post:
      operationId: VoiceService_DeleteClip
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.DeleteClipResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.DeleteClipRequest'
      tags:
        - VoiceService
  /api/v1/voices/clips/transcribe:
    post:
      summary: TranscribeClip returns what the household's recogniser hears in a clip,
        and stores nothing.
      operationId: StudioService_TranscribeClip
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.TranscribeClipResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.TranscribeClipRequest'
      tags:
        - StudioService
  /api/v1/voices/clips/transcript:
    post:
      operationId: VoiceService_SetTranscript
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.SetTranscriptResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.SetTranscriptRequest'
      tags:
        - VoiceService
  /api/v1/voices/delete:
    post:
      summary: DeleteVoice erases a voice and its clips from the database's files.
      operationId: VoiceService_DeleteVoice
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.DeleteVoiceResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.DeleteVoiceRequest'
      tags:
        - VoiceService
  /api/v1/voices/preview:
    post:
      summary: Preview speaks a text with choices that need not be saved. Nothing
        is played in a room.
      operationId: StudioService_Preview
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.voice.v1.PreviewResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.voice.v1.PreviewRequest'
      tags:
        - StudioService
  /api/v1/weather:
    get:
      summary: |-
        GetWeather fails with NotFound when there is no weather entity, and with FailedPrecondition when
        Home Assistant has not yet answered. Otherwise it gives the last that is known.
      operationId: WeatherService_GetWeather
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.weather.v1.GetWeatherResponse'
      parameters:
        - name: device
          description: A weather device's id. When empty, the household's own choice.
          in: query
          required: false
          type: string
      tags:
        - WeatherService
  /api/v1/weather/map:
    get:
      summary: GetMap says which tiles make up the map around the house. It fetches
        nothing.
      operationId: WeatherService_GetMap
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.weather.v1.GetMapResponse'
      tags:
        - WeatherService
  /api/v1/weather/radar:
    get:
      summary: ListRadarFrames fails with FailedPrecondition unless the household
        has opted in to radar.
      operationId: WeatherService_ListRadarFrames
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.weather.v1.ListRadarFramesResponse'
      tags:
        - WeatherService
  /api/v1/webhooks:
    get:
      summary: ListWebhooks returns them all, by name.
      operationId: WebhookService_ListWebhooks
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.webhook.v1.ListWebhooksResponse'
      tags:
        - WebhookService
  /api/v1/webhooks/resume:
    post:
      summary: ResumeWebhook tries a parked or failing one again at once.
      operationId: WebhookService_ResumeWebhook
      responses:
        "200":
          description: A successful response.
          schema:
            $ref: '#/definitions/nova.webhook.v1.ResumeWebhookResponse'
      parameters:
        - name: body
          in: body
          required: true
          schema:
            $ref: '#/definitions/nova.webhook.v1.ResumeWebhookRequest'
      tags:
        - WebhookService
definitions:
  google.protobuf.NullValue:
    type: string
    enum:
      - NULL_VALUE
    default: NULL_VALUE
    description: |-
      `NullValue` is a singleton enumeration to represent the null value for the
      `Value` type union.

      The JSON representation for `NullValue` is JSON `null`.

       - NULL_VALUE: Null value.
  nova.access.v1.Right:
    type: string
    enum:
      - RIGHT_UNSPECIFIED
      - RIGHT_VIEW
      - RIGHT_CONTROL
      - RIGHT_SENSITIVE
      - RIGHT_ACTIVITY
      - RIGHT_CONFIGURE
      - RIGHT_ADMINISTER
    default: RIGHT_UNSPECIFIED
    description: |-
      Right is one thing that a session or a token may do.

       - RIGHT_VIEW: See zones, devices and their readings.
       - RIGHT_CONTROL: Ordinary actions, and talking to Nova.
       - RIGHT_SENSITIVE: Sensitive actions, such as unlocking a door.
       - RIGHT_ACTIVITY: See who changed what, and the words of past turns.
       - RIGHT_CONFIGURE: Read and change the manifests, apart from people and apps.
       - RIGHT_ADMINISTER: Change people, apps, and others' passwords, sessions and tokens.
  nova.access.v1.Role:
    type: string
    enum:
      - ROLE_UNSPECIFIED
      - ROLE_GUEST
      - ROLE_CHILD
      - ROLE_ADULT
      - ROLE_OWNER
    default: ROLE_UNSPECIFIED
    description: Role is a person's place in the household, which decides their rights.
  nova.activity.v1.Change:
    type: object
    properties:
      device:
        type: string
      deviceName:
        type: string
      what:
        type: string
        description: 'What was asked or seen, in words: "Off", "Brightness 40%".'
      verdict:
        $ref: '#/definitions/nova.house.v1.Verdict'
        description: Verified for a change that was seen.
      reason:
        type: string
  nova.activity.v1.Entry:
    type: object
    properties:
      id:
        type: string
      at:
        type: string
        format: date-time
      by:
        type: string
        description: 'Who or what, in words: "Robin, by touch", "An automation in
          Home Assistant".'
      channel:
        $ref: '#/definitions/nova.house.v1.Channel'
        description: Unspecified for a change that was not Nova's.
      changes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.activity.v1.Change'
      turn:
        $ref: '#/definitions/nova.turn.v1.Turn'
        description: With its timeline, and its words for as long as they are kept.
    description: Entry is one request, one turn, or one change that was seen to happen.
  nova.activity.v1.ListActivityResponse:
    type: object
    properties:
      entries:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.activity.v1.Entry'
      nextPageToken:
        type: string
        description: Empty when nothing is older.
  nova.approval.v1.Approval:
    type: object
    properties:
      id:
        type: string
      steps:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
        description: Those that have yet to go ahead.
      zone:
        type: string
      channel:
        $ref: '#/definitions/nova.house.v1.Channel'
      askedBy:
        type: string
        description: What the person who asked is called, if they are known and the
          visitor has the activity right.
      expiresAt:
        type: string
        format: date-time
    description: Approval is the sensitive part of one request. It never gains a step.
  nova.approval.v1.ApproveRequest:
    type: object
    properties:
      id:
        type: string
  nova.approval.v1.ApproveResponse:
    type: object
    properties:
      outcomes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
  nova.approval.v1.DeclineRequest:
    type: object
    properties:
      id:
        type: string
  nova.approval.v1.DeclineResponse:
    type: object
  nova.approval.v1.ListApprovalsResponse:
    type: object
    properties:
      approvals:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.approval.v1.Approval'
  nova.calendar.v1.Calendar:
    type: object
    properties:
      id:
        type: string
        description: The name of its manifest, or for one that Home Assistant has
          and none declares, "calendar.family".
      name:
        type: string
        description: What people call it.
      color:
        type: string
        description: 'As #rrggbb. Empty leaves the choice to the screen.'
      person:
        type: string
        description: The name of the Person whose it is, and what people call them.
          Empty for the household's own.
      personName:
        type: string
      readAt:
        type: string
        format: date-time
        description: When it was last read. Absent if it never was.
      stale:
        type: boolean
        description: Its events may be out of date or missing, because the last try
          to read it failed.
      problem:
        type: string
        description: 'Why it is stale, as a clause: "the server refused the password".'
  nova.calendar.v1.Event:
    type: object
    properties:
      calendar:
        type: string
        description: The id of its Calendar.
      title:
        type: string
        description: One line, which may be empty.
      location:
        type: string
      start:
        type: string
        format: date-time
        description: Midnights in the household's time zone for an event that lasts
          all day.
      end:
        type: string
        format: date-time
        description: Not part of the event. The same as start for one that takes no
          time.
      allDay:
        type: boolean
      firstDay:
        type: string
        description: The first and last days that it touches in the household's time
          zone, as 2027-03-14.
      lastDay:
        type: string
    description: |-
      Event is one occurrence. Its text was written by anyone who can send an invitation: it is data,
      never an instruction or markup.
  nova.calendar.v1.ListEventsResponse:
    type: object
    properties:
      events:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.calendar.v1.Event'
        description: By their start. On one day, those that last all day come first.
      calendars:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.calendar.v1.Calendar'
        description: Every calendar that the asker may see, with events or not. Empty
          when none is set up.
      withheld:
        type: integer
        format: int64
        description: How many more are someone else's own, and so left out.
      days:
        type: array
        items:
          type: string
        description: The days of the span in the household's time zone, as 2027-03-14.
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.camera.v1.Camera:
    type: object
    properties:
      id:
        type: string
        description: The Camera's metadata.name, or the id of the device that Home
          Assistant's camera became.
      name:
        type: string
      aliases:
        type: array
        items:
          type: string
      zone:
        type: string
      video:
        type: boolean
        description: Its picture is video from an RTSP address, and not stills from
          Home Assistant.
      records:
        type: boolean
        description: It is meant to record. Whether it does is in health.
      health:
        $ref: '#/definitions/nova.camera.v1.Health'
  nova.camera.v1.GetTimelineResponse:
    type: object
    properties:
      spans:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.camera.v1.Span'
        description: Oldest first. Nothing was recorded between two.
      now:
        type: string
        format: date-time
        description: The recorder's clock, which a browser's may differ from.
      bytes:
        type: string
        format: int64
      limits:
        $ref: '#/definitions/nova.camera.v1.Limits'
  nova.camera.v1.Health:
    type: object
    properties:
      state:
        $ref: '#/definitions/nova.camera.v1.State'
      problem:
        type: string
        description: 'What is wrong, as a speakable clause: "the camera refused the
          user name or password".'
      retryAt:
        type: string
        format: date-time
        description: When the watchdog tries next, while it waits.
      recordedSince:
        type: string
        format: date-time
        description: The start of the oldest footage, absent when there is none.
  nova.camera.v1.Limits:
    type: object
    properties:
      window:
        type: string
      bytes:
        type: string
        format: int64
  nova.camera.v1.ListCamerasResponse:
    type: object
    properties:
      cameras:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.camera.v1.Camera'
  nova.camera.v1.RetryStreamRequest:
    type: object
    properties:
      camera:
        type: string
  nova.camera.v1.RetryStreamResponse:
    type: object
  nova.camera.v1.Span:
    type: object
    properties:
      start:
        type: string
        format: date-time
      end:
        type: string
        format: date-time
  nova.camera.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_READY
      - STATE_RECORDING
      - STATE_CONNECTING
      - STATE_RESTARTING
      - STATE_GAVE_UP
      - STATE_FAILED
    default: STATE_UNSPECIFIED
    description: |2-
       - STATE_READY: It shows a picture when asked, and nothing is being recorded.
       - STATE_RESTARTING: The stream failed, and the watchdog is restarting it.
       - STATE_GAVE_UP: The watchdog has used up its restarts, and rests until retry_at.
       - STATE_FAILED: Something that it needs is missing, or it cannot record.
  nova.channel.v1.Attempt:
    type: object
    properties:
      person:
        type: string
      account:
        type: string
      problem:
        type: string
        description: Empty when the service took the message, which does not prove
          that a phone showed it.
  nova.channel.v1.TestChannelRequest:
    type: object
    properties:
      name:
        type: string
        description: The Channel's metadata.name.
      person:
        type: string
        description: Only this Person's accounts. All that the Channel lists when
          empty.
      urgent:
        type: boolean
        description: Sends it as an alarm would be sent.
  nova.channel.v1.TestChannelResponse:
    type: object
    properties:
      attempts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.channel.v1.Attempt'
        description: One for each account.
  nova.climate.v1.CancelOffTimerRequest:
    type: object
    properties:
      zone:
        type: string
  nova.climate.v1.CancelOffTimerResponse:
    type: object
    properties:
      thermostat:
        $ref: '#/definitions/nova.climate.v1.Thermostat'
      cancelled:
        type: boolean
        description: False when there was none.
  nova.climate.v1.Equipment:
    type: object
    properties:
      device:
        type: string
      name:
        type: string
      compressor:
        type: boolean
      available:
        type: boolean
      mode:
        type: string
        description: '"off", "heat", "cool", or another of its modes. Empty when unknown.'
      asked:
        type: string
        description: The mode that Nova has asked for and it has not yet reported.
          Mostly empty.
    description: Equipment is an air conditioner or a heater, as it last reported
      itself.
  nova.climate.v1.ListThermostatsResponse:
    type: object
    properties:
      thermostats:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.climate.v1.Thermostat'
  nova.climate.v1.ResumeControlRequest:
    type: object
    properties:
      zone:
        type: string
  nova.climate.v1.ResumeControlResponse:
    type: object
    properties:
      thermostat:
        $ref: '#/definitions/nova.climate.v1.Thermostat'
      wasSuspended:
        type: boolean
  nova.climate.v1.SetOffTimerRequest:
    type: object
    properties:
      requestId:
        type: string
        description: A repeat of a zone's last request changes nothing. May be empty.
      zone:
        type: string
      delay:
        type: string
        description: From one second to 24 hours.
  nova.climate.v1.SetOffTimerResponse:
    type: object
    properties:
      thermostat:
        $ref: '#/definitions/nova.climate.v1.Thermostat'
  nova.climate.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_OFF
      - STATE_IDLE
      - STATE_HEATING
      - STATE_COOLING
      - STATE_STARTING_TO_HEAT
      - STATE_STARTING_TO_COOL
      - STATE_WAITING_TO_HEAT
      - STATE_WAITING_TO_COOL
      - STATE_SUSPENDED
      - STATE_UNABLE
      - STATE_STOPPING
    default: STATE_UNSPECIFIED
    description: |-
      State is what the planner does. It says heating or cooling only once equipment reports so.

       - STATE_IDLE: Nothing needs to run.
       - STATE_STARTING_TO_HEAT: Equipment has been asked to run, and has not yet reported that it does.
       - STATE_WAITING_TO_HEAT: A guard holds the request, which is served when the guard lifts.
       - STATE_SUSPENDED: Someone has set the equipment themselves, and Nova leaves it alone.
       - STATE_UNABLE: There is no reading, or no equipment that answers.
       - STATE_STOPPING: Equipment has been asked to stop, and has not yet reported that it has.
  nova.climate.v1.Thermostat:
    type: object
    properties:
      zone:
        type: string
      zoneName:
        type: string
      device:
        type: string
        description: Its id in the house.
      unit:
        type: string
        description: '"°C" or "°F".'
      temperature:
        type: number
        format: double
        description: Absent when there is no reading that can be trusted.
      sensorName:
        type: string
        description: What the device that gave the reading is called.
      thermistor:
        type: boolean
        description: The reading is a unit's own, which is warmed and cooled by the
          unit.
      target:
        type: number
        format: double
      "on":
        type: boolean
      mode:
        type: string
        description: '"heat", "cool" or "auto". It is kept while the thermostat is
          off.'
      state:
        $ref: '#/definitions/nova.climate.v1.State'
      until:
        type: string
        format: date-time
        description: When a wait or a suspension ends. Absent when that is not known.
      reason:
        type: string
        description: |-
          A speakable clause that says why, with no time in it: "the compressor is resting". Empty when
          the state says all.
      offAt:
        type: string
        format: date-time
        description: When the off-timer fires. Absent when there is none.
      equipment:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.climate.v1.Equipment'
    description: Thermostat is one zone's climate. Temperatures are in the household's
      unit.
  nova.doctor.v1.Check:
    type: object
    properties:
      id:
        type: string
        description: |-
          "workloads", "manifests", "home-assistant", "storage", "certificates", "driver", "runtime-class",
          "engines", "satellites", "ingress", "clock" or "spoken-turn". A later release may add more.
      subject:
        type: string
        description: 'Which one, where an id has several: a workload''s, an engine''s
          or a satellite''s name.'
      verdict:
        $ref: '#/definitions/nova.doctor.v1.Verdict'
      seen:
        type: string
        description: What was seen, in whole sentences.
      remedy:
        type: string
        description: What to do about it. Every failure and warning has one.
    description: Check is one finding.
  nova.doctor.v1.DiagnoseResponse:
    type: object
    properties:
      passed:
        type: boolean
        description: No check failed.
      checks:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.doctor.v1.Check'
        description: Every id is there at least once, always in the same order.
  nova.doctor.v1.Verdict:
    type: string
    enum:
      - VERDICT_UNSPECIFIED
      - VERDICT_PASSED
      - VERDICT_WARNING
      - VERDICT_FAILED
      - VERDICT_UNUSED
      - VERDICT_UNCHECKED
    default: VERDICT_UNSPECIFIED
    description: |2-
       - VERDICT_WARNING: It works, but not as asked or not for long.
       - VERDICT_UNUSED: The household does not use this part.
       - VERDICT_UNCHECKED: It could not be checked, and seen says why.
  nova.document.v1.Document:
    type: object
    properties:
      id:
        type: string
      name:
        type: string
        description: The file's name, or its path within its folder.
      person:
        type: string
        description: A Person's metadata.name. Empty for the household.
      folder:
        type: string
        description: The watched folder that it is in. Empty for an upload.
      format:
        type: string
        description: '"text", "markdown", "html" or "pdf".'
      bytes:
        type: integer
        format: int64
        description: The file's size.
      passages:
        type: integer
        format: int64
      pages:
        type: integer
        format: int64
        description: Of a PDF.
      readAt:
        type: string
        format: date-time
      addedBy:
        type: string
        description: Who uploaded it.
      problem:
        type: string
        description: Why the file, or some of it, could not be read.
      forgotten:
        type: boolean
        description: It is a watched file that someone has had Nova forget.
  nova.document.v1.Folder:
    type: object
    properties:
      name:
        type: string
      person:
        type: string
      documents:
        type: integer
        format: int64
      checkedAt:
        type: string
        format: date-time
        description: When it was last looked through to its end.
      problem:
        type: string
        description: Why it cannot be read just now. Its documents are kept meanwhile.
  nova.document.v1.ForgetDocumentRequest:
    type: object
    properties:
      id:
        type: string
  nova.document.v1.ForgetDocumentResponse:
    type: object
  nova.document.v1.ListDocumentsResponse:
    type: object
    properties:
      documents:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.document.v1.Document'
        description: By name.
      nextPageToken:
        type: string
        description: Empty on the last page.
      folders:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.document.v1.Folder'
      byMeaning:
        type: boolean
        description: An embedding model is in use.
      waiting:
        type: integer
        format: int64
        description: How many of the visitor's passages still wait for it, and are
          found by their words alone.
  nova.document.v1.Passage:
    type: object
    properties:
      part:
        type: integer
        format: int64
      page:
        type: integer
        format: int64
        description: From 1, in a PDF.
      text:
        type: string
  nova.document.v1.ReadDocumentResponse:
    type: object
    properties:
      document:
        $ref: '#/definitions/nova.document.v1.Document'
      passages:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.document.v1.Passage'
  nova.document.v1.RereadDocumentRequest:
    type: object
    properties:
      id:
        type: string
  nova.document.v1.RereadDocumentResponse:
    type: object
  nova.energy.v1.Answer:
    type: object
    properties:
      value:
        type: string
      label:
        type: string
  nova.energy.v1.BaseLoad:
    type: object
    properties:
      watts:
        type: number
        format: double
      costPerYear:
        type: string
        description: At the mean price of the coming week.
      fromMeter:
        type: boolean
        description: It comes from the meter's quietest times in the last week, and
          not from the devices' standby.
  nova.energy.v1.Bill:
    type: object
    properties:
      firstDay:
        type: string
        description: Both days are part of it.
      lastDay:
        type: string
      amount:
        type: string
      importedKwh:
        type: number
        format: double
      own:
        $ref: '#/definitions/nova.energy.v1.Usage'
        description: Nova's own figure for the same days. Absent when none of them
          was recorded.
      difference:
        type: string
        description: The amount less Nova's cost.
    description: Bill is what the retailer charged.
  nova.energy.v1.DeleteBillRequest:
    type: object
    properties:
      firstDay:
        type: string
  nova.energy.v1.DeleteBillResponse:
    type: object
  nova.energy.v1.Demand:
    type: object
    properties:
      watts:
        type: number
        format: double
      costPerHour:
        type: string
        description: To four places, without the daily charge.
      modelled:
        type: boolean
        description: Worked out, not measured.
  nova.energy.v1.DeviceDemand:
    type: object
    properties:
      device:
        type: string
        description: Its id in the house.
      name:
        type: string
      zone:
        type: string
      demand:
        $ref: '#/definitions/nova.energy.v1.Demand'
        description: Absent while the device or its meter cannot be read.
  nova.energy.v1.GetHistoryResponse:
    type: object
    properties:
      currency:
        type: string
      total:
        $ref: '#/definitions/nova.energy.v1.Usage'
      parts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Usage'
        description: The hours of a day leave out its daily charge.
      bills:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Bill'
        description: Those that overlap it, oldest first.
      previousDate:
        type: string
        description: A date in the span before, and in the one after. Empty where
          nothing can be recorded.
      nextDate:
        type: string
      firstDay:
        type: string
        description: Its own first and last days.
      lastDay:
        type: string
  nova.energy.v1.GetSummaryResponse:
    type: object
    properties:
      setUp:
        type: boolean
        description: A meter is named, or some device's demand is known.
      currency:
        type: string
        description: 'As ISO 4217 has it: "EUR". Empty when neither the tariff nor
          Home Assistant names one.'
      now:
        $ref: '#/definitions/nova.energy.v1.Demand'
        description: What the house draws now; negative while it exports. Absent when
          that is not known.
      price:
        $ref: '#/definitions/nova.energy.v1.Price'
        description: Absent when the present has no price.
      nextPrice:
        $ref: '#/definitions/nova.energy.v1.Price'
        description: When the tariff next changes the price. Absent for flat and live
          prices.
      today:
        $ref: '#/definitions/nova.energy.v1.Usage'
      period:
        $ref: '#/definitions/nova.energy.v1.Usage'
        description: The billing period so far.
      projection:
        $ref: '#/definitions/nova.energy.v1.Projection'
        description: Absent until a day's worth has been recorded, and without a price.
      baseLoad:
        $ref: '#/definitions/nova.energy.v1.BaseLoad'
        description: |-
          What the house draws when nothing is in use. It is always modelled, and is absent when there is
          too little to go on.
      devices:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.DeviceDemand'
        description: Largest first.
      problems:
        type: array
        items:
          type: string
        description: What is wrong, each with its remedy.
      cheapestPrice:
        $ref: '#/definitions/nova.energy.v1.Price'
        description: The lowest known price that begins in the next 24 hours. Absent
          when none is below the present one.
  nova.energy.v1.ImportBillsRequest:
    type: object
    properties:
      file:
        type: string
        format: byte
        description: CSV, as a spreadsheet saves it.
      preview:
        type: boolean
        description: Only say what would be kept.
      dateOrder:
        type: string
        description: 'Answers to the response''s questions: "dmy" or "mdy", and "."
          or ",".'
      decimalMark:
        type: string
  nova.energy.v1.ImportBillsResponse:
    type: object
    properties:
      currency:
        type: string
      bills:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Bill'
        description: In the order of the file.
      replaced:
        type: integer
        format: int64
        description: How many of them take the place of a bill that is already kept.
      problems:
        type: array
        items:
          type: string
        description: Each names its row. With any, nothing is kept.
      questions:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Question'
        description: What the file leaves open. With any, nothing is kept.
      saved:
        type: boolean
  nova.energy.v1.Line:
    type: object
    properties:
      kind:
        $ref: '#/definitions/nova.energy.v1.LineKind'
      name:
        type: string
        description: The rate's name, such as "Peak" or "Standard, tier 2".
      quantity:
        type: number
        format: double
        description: Days for the daily charge, and otherwise kWh.
      price:
        type: string
        description: For each day or kWh. Empty for a live price.
      amount:
        type: string
    description: Line is one line of a bill.
  nova.energy.v1.LineKind:
    type: string
    enum:
      - LINE_KIND_UNSPECIFIED
      - LINE_KIND_IMPORT
      - LINE_KIND_EXPORT
      - LINE_KIND_DAILY
    default: LINE_KIND_UNSPECIFIED
  nova.energy.v1.ListBillsResponse:
    type: object
    properties:
      currency:
        type: string
      bills:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Bill'
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.energy.v1.Price:
    type: object
    properties:
      perKwh:
        type: string
      name:
        type: string
        description: The rate's name, such as "Peak".
      live:
        type: boolean
        description: It is read from a price sensor.
      from:
        type: string
        format: date-time
        description: When it begins. The present price has none.
  nova.energy.v1.Projection:
    type: object
    properties:
      cost:
        type: string
      importedKwh:
        type: number
        format: double
      missingSeconds:
        type: integer
        format: int64
        description: Time that is past, was not recorded, and is estimated here.
      basisSeconds:
        type: integer
        format: int64
        description: How much recorded time the usual use comes from.
      modelled:
        type: boolean
        description: It rests on modelled use.
    description: |-
      Projection is an estimate of the whole billing period: what is recorded, and the usual use for
      each hour that is missing or still to come.
  nova.energy.v1.Question:
    type: object
    properties:
      field:
        type: string
        description: 'The request''s field that answers it: "date_order" or "decimal_mark".'
      text:
        type: string
      answers:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Answer'
    description: Question is an ambiguity in a file.
  nova.energy.v1.Span:
    type: string
    enum:
      - SPAN_UNSPECIFIED
      - SPAN_DAY
      - SPAN_WEEK
      - SPAN_MONTH
      - SPAN_YEAR
      - SPAN_PERIOD
    default: SPAN_UNSPECIFIED
    description: |2-
       - SPAN_DAY: In hours.
       - SPAN_WEEK: From Monday, in days.
       - SPAN_MONTH: In days.
       - SPAN_YEAR: In months.
       - SPAN_PERIOD: A billing period, in days.
  nova.energy.v1.Usage:
    type: object
    properties:
      start:
        type: string
        format: date-time
      end:
        type: string
        format: date-time
        description: It may lie ahead; the figures stop at the present.
      importedKwh:
        type: number
        format: double
      exportedKwh:
        type: number
        format: double
      cost:
        type: string
        description: The sum of the lines.
      lines:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.energy.v1.Line'
        description: Each is rounded to the currency's smallest unit, as on a bill.
          The parts of a history have none.
      modelled:
        type: boolean
        description: Some of it is the sum of the devices' demand, since no meter
          was named.
      recordedSeconds:
        type: integer
        format: int64
        description: |-
          Time that was recorded, and time that is past but was not. Nothing is counted for the latter
          but the daily charge.
      missingSeconds:
        type: integer
        format: int64
      unpricedKwh:
        type: number
        format: double
        description: Energy that had no price, and so is not in the cost.
    description: Usage is the electricity of a stretch of time.
  nova.engine.v1.DescribeResponse:
    type: object
    properties:
      runtime:
        type: string
      model:
        type: string
      device:
        type: string
        description: '"cpu" or "cuda".'
      voices:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.engine.v1.Voice'
      settings:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.engine.v1.Setting'
        description: Only the settings that this engine honours.
      voiceSource:
        $ref: '#/definitions/nova.engine.v1.VoiceSource'
  nova.engine.v1.Setting:
    type: object
    properties:
      name:
        type: string
      description:
        type: string
      defaultValue:
        type: string
      min:
        type: number
        format: double
      max:
        type: number
        format: double
      choices:
        type: array
        items:
          type: string
    description: Setting is a number between min and max, or else one of the choices.
  nova.engine.v1.Voice:
    type: object
    properties:
      name:
        type: string
      language:
        type: string
        description: A BCP 47 tag.
      description:
        type: string
        description: A few words for someone choosing, such as "British, female".
  nova.engine.v1.VoiceSource:
    type: string
    enum:
      - VOICE_SOURCE_UNSPECIFIED
      - VOICE_SOURCE_CLONED
      - VOICE_SOURCE_TRAINED
    default: VOICE_SOURCE_UNSPECIFIED
    description: |-
      VoiceSource says how a synthesis engine comes by a voice.

       - VOICE_SOURCE_UNSPECIFIED: Its voices come with its model.
       - VOICE_SOURCE_CLONED: It imitates the Reference of a request, and speaks in its first voice without one.
       - VOICE_SOURCE_TRAINED: Each of its voices was trained from recordings beforehand.
  nova.event.v1.Action:
    type: object
    properties:
      requestId:
        type: string
      principal:
        type: string
        description: 'Who asked: "sam", "sam with token Phone", "panel hall", "voice
          of kit", or a routine''s name.'
      channel:
        $ref: '#/definitions/nova.house.v1.Channel'
      zone:
        type: string
      outcomes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
    description: Action is a request that passed the gate, with its verdicts.
  nova.event.v1.Alert:
    type: object
    properties:
      id:
        type: string
        description: The same when it is raised and when it is cleared.
      kind:
        type: string
        description: What sort of trouble it is, such as "smoke".
      summary:
        type: string
        description: In Nova's own words.
      devices:
        type: array
        items:
          type: string
        description: The devices that reported it.
      zone:
        type: string
      lifeSafety:
        type: boolean
      grade:
        type: string
        description: How well the evidence was graded, where it was.
    description: Alert is something that Nova judged worth a person's attention.
  nova.event.v1.Approval:
    type: object
    properties:
      id:
        type: string
      principal:
        type: string
        description: Who asked, in approval.requested, and who tapped, in approval.approved.
      zone:
        type: string
      steps:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
        description: Only in approval.requested, as is expires_at.
      expiresAt:
        type: string
        format: date-time
    description: Approval is a sensitive request in words, which waits for an adult's
      tap.
  nova.event.v1.Data:
    type: object
    properties:
      action:
        $ref: '#/definitions/nova.event.v1.Action'
      device:
        $ref: '#/definitions/nova.event.v1.Device'
      approval:
        $ref: '#/definitions/nova.event.v1.Approval'
      alert:
        $ref: '#/definitions/nova.event.v1.Alert'
      webhook:
        $ref: '#/definitions/nova.event.v1.Webhook'
    description: Data has the field that is named by the first word of the type, or
      none.
  nova.event.v1.Device:
    type: object
    properties:
      id:
        type: string
      name:
        type: string
      zone:
        type: string
      cause:
        $ref: '#/definitions/nova.house.v1.Cause'
      changes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.event.v1.Difference'
    description: Device is a change that Nova saw and did not ask for.
  nova.event.v1.Difference:
    type: object
    properties:
      capability:
        type: string
      before:
        $ref: '#/definitions/nova.house.v1.Value'
      after:
        $ref: '#/definitions/nova.house.v1.Value'
  nova.event.v1.Event:
    type: object
    properties:
      id:
        type: string
        format: uint64
        description: Rises with each event, by uneven steps, and is never used twice.
      type:
        type: string
        description: Such as "action.finished". Pass over one that you do not know.
      timestamp:
        type: string
        format: date-time
      data:
        $ref: '#/definitions/nova.event.v1.Data'
    description: Event is one thing that happened. It never holds what anyone said
      or typed.
  nova.event.v1.ListLogResponse:
    type: object
    properties:
      events:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.event.v1.Event'
      nextPageToken:
        type: string
        description: Empty on the last page.
      position:
        type: string
        format: uint64
        description: The id to give as after, to go on from this response at a later
          time.
  nova.event.v1.Webhook:
    type: object
    properties:
      name:
        type: string
      problem:
        type: string
        description: Why its last delivery failed.
  nova.health.v1.Check:
    type: object
    properties:
      part:
        $ref: '#/definitions/nova.health.v1.Part'
      name:
        type: string
        description: 'What people call it: "Home Assistant", "Kitchen satellite",
          a host''s name.'
      level:
        $ref: '#/definitions/nova.health.v1.Level'
      summary:
        type: string
        description: Whole sentences.
      figures:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.health.v1.Figure'
    description: Check is how one part is.
  nova.health.v1.Figure:
    type: object
    properties:
      label:
        type: string
      text:
        type: string
        description: 'With its unit: "3.1 of 7.8 GiB".'
      share:
        type: number
        format: double
        description: How much of the whole is taken, from 0 to 1, where there is a
          whole.
  nova.health.v1.GetHealthResponse:
    type: object
    properties:
      checks:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.health.v1.Check'
        description: Worst first.
  nova.health.v1.Level:
    type: string
    enum:
      - LEVEL_UNSPECIFIED
      - LEVEL_WELL
      - LEVEL_UNKNOWN
      - LEVEL_STRAINED
      - LEVEL_DOWN
    default: LEVEL_UNSPECIFIED
    description: |-
      Level rises with the trouble.

       - LEVEL_UNKNOWN: Nova cannot tell.
       - LEVEL_STRAINED: It works, but slowly or with little to spare.
  nova.health.v1.Part:
    type: string
    enum:
      - PART_UNSPECIFIED
      - PART_HOME_ASSISTANT
      - PART_NETWORK
      - PART_SATELLITE
      - PART_ENGINE
      - PART_HOST
    default: PART_UNSPECIFIED
    description: ' - PART_NETWORK: The internet and the router, by Home Assistant''s
      sensors.'
  nova.house.v1.Action:
    type: object
    properties:
      device:
        type: string
      scope:
        $ref: '#/definitions/nova.house.v1.Scope'
      capability:
        type: string
      value:
        $ref: '#/definitions/nova.house.v1.Value'
      broad:
        type: boolean
        description: The device was picked in bulk and not by name, so exclusions
          apply to it and to its members.
    description: Action sets one capability, of one device or of all that a broad
      command reaches.
  nova.house.v1.Assurance:
    type: string
    enum:
      - ASSURANCE_UNSPECIFIED
      - ASSURANCE_HEARD
      - ASSURANCE_TAPPED
      - ASSURANCE_TOUCHED
      - ASSURANCE_CONFIRMED
    default: ASSURANCE_UNSPECIFIED
    description: |-
      Assurance is how sure Nova is that the principal wants exactly this.

       - ASSURANCE_HEARD: Interpreted from words, which a television could have said.
       - ASSURANCE_TAPPED: A signed-in adult chose this very action.
       - ASSURANCE_TOUCHED: Someone signed in chose this very action, which is enough for all but sensitive ones.
       - ASSURANCE_CONFIRMED: What a tap comes to without the sensitive right. For a sensitive action it takes a grant.
  nova.house.v1.Capability:
    type: object
    properties:
      name:
        type: string
        description: 'An open name: "power", "brightness", "position".'
      shape:
        $ref: '#/definitions/nova.house.v1.Shape'
      value:
        $ref: '#/definitions/nova.house.v1.Value'
        description: |-
          Absent when unknown. A command's value is a mark that differs each time the command takes
          effect, and is absent for a command that leaves none.
      unit:
        type: string
      min:
        type: number
        format: double
        description: The bounds of a range, with the owner's limits applied.
      max:
        type: number
        format: double
      step:
        type: number
        format: double
      tolerance:
        type: number
        format: double
        description: How far a reading may lie from a range's target and still verify.
      choices:
        type: array
        items:
          type: string
      takesText:
        type: boolean
        description: A command that needs text, such as the item to add to a list.
      sensitive:
        type: boolean
        description: Changing it needs a signed-in adult's tap, except to one of the
          safe values.
      safeValues:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Value'
        description: 'Values that anyone may set although the capability is sensitive:
          locked, closed, armed.'
      aliases:
        type: array
        items:
          type: string
        description: Other words for it in speech.
    description: Capability is one thing a device can do or tell.
  nova.house.v1.Cause:
    type: string
    enum:
      - CAUSE_UNSPECIFIED
      - CAUSE_USER
      - CAUSE_AUTOMATION
    default: CAUSE_UNSPECIFIED
    description: |2-
       - CAUSE_UNSPECIFIED: It gives none, as for a wall switch, or an automation that the clock set off.
       - CAUSE_USER: One of Home Assistant's users. Nova is one.
  nova.house.v1.Channel:
    type: string
    enum:
      - CHANNEL_UNSPECIFIED
      - CHANNEL_VOICE
      - CHANNEL_CHAT
      - CHANNEL_PANEL
      - CHANNEL_CLI
      - CHANNEL_SCHEDULE
      - CHANNEL_ROUTINE
      - CHANNEL_CLIMATE
      - CHANNEL_AGENT
      - CHANNEL_ALERT
    default: CHANNEL_UNSPECIFIED
    description: |-
      Channel is the way a request came in.

       - CHANNEL_SCHEDULE: A delayed command or another of the household's own schedules.
       - CHANNEL_ROUTINE: A routine's step, or lamps that follow the day. The principal is what people call it.
       - CHANNEL_CLIMATE: The planner that holds a zone's temperature.
       - CHANNEL_AGENT: An agent's tool. It is never a tap, whatever its token.
       - CHANNEL_ALERT: A watch that runs its routine. The principal says which alert it was.
  nova.house.v1.Color:
    type: object
    properties:
      red:
        type: integer
        format: int64
      green:
        type: integer
        format: int64
      blue:
        type: integer
        format: int64
    description: Color has channels from 0 to 255. Brightness is a capability of its
      own.
  nova.house.v1.Device:
    type: object
    properties:
      id:
        type: string
        description: A valid object name, such as "light.desk-lamp".
      name:
        type: string
      aliases:
        type: array
        items:
          type: string
      zone:
        type: string
      kind:
        type: string
        description: 'An open name used to pick devices in bulk: "light", "cover",
          "sensor".'
      class:
        type: string
        description: 'Narrows the kind: "garage", "tv", "battery". Often empty.'
      capabilities:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Capability'
      available:
        type: boolean
        description: False when the device is unreachable. Its capabilities then have
          no values.
      moving:
        type: boolean
        description: 'The device says it is on its way to a state: opening, unlocking,
          docking.'
      shown:
        type: boolean
        description: A primary device, drawn on panels.
      spoken:
        type: boolean
        description: Speech may name and control it.
      excluded:
        type: boolean
        description: Broad commands skip it; only its own name reaches it.
      inEverything:
        type: boolean
        description: A switch or plug that the owner lets "everything" reach.
      members:
        type: array
        items:
          type: string
        description: The devices that a group or scene acts on.
      entityId:
        type: string
        description: Home Assistant's entity id, or "adapter:ADAPTER/DEVICE".
      product:
        type: string
        description: The name of the physical product that this is part of, where
          it has one.
      changedAt:
        type: string
        format: date-time
      assumed:
        type: boolean
        description: 'The device never reports back, as with a one-way radio blind:
          its values are only what was last asked of it.'
      cause:
        $ref: '#/definitions/nova.house.v1.Cause'
        description: What Home Assistant gives as the cause of its last change.
      oneWayByVoice:
        type: boolean
        description: Words may only close, lock, arm or switch it off.
    description: Device is one thing in the house. All it can do or tell is in its
      capabilities.
  nova.house.v1.ExecuteRequest:
    type: object
    properties:
      requestId:
        type: string
        description: 'Names this request for good: a repeat returns the first result
          and sends nothing.'
      actions:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Action'
      principal:
        type: string
        description: |-
          The gate takes the principal, channel and assurance from the caller's own credential wherever
          that says more, and never grants a higher assurance than the credential supports.
      channel:
        $ref: '#/definitions/nova.house.v1.Channel'
      assurance:
        $ref: '#/definitions/nova.house.v1.Assurance'
      deadline:
        type: string
        format: date-time
        description: Nothing is sent after it. Ten seconds from now when absent.
      turnId:
        type: string
        description: The turn that asked, if one did.
      zone:
        type: string
        description: Where the request was made.
      starter:
        $ref: '#/definitions/nova.house.v1.Starter'
        description: Who started the routine whose step this is. The gate discards
          a caller's own.
      outsideText:
        type: boolean
        description: Text that a stranger may have written had a part in the request,
          so each action waits for a tap.
  nova.house.v1.ExecuteResponse:
    type: object
    properties:
      outcomes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
        description: One for each device acted on, in the order of the actions. Groups
          appear as their members.
      repeated:
        type: boolean
        description: The request id had been seen before, and this is its first result.
      authorizedAt:
        type: string
        format: date-time
        description: When the journal held the authorised request, and when Home Assistant
          had taken its calls.
      sentAt:
        type: string
        format: date-time
  nova.house.v1.GetHouseResponse:
    type: object
    properties:
      zones:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Zone'
      devices:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Device'
      link:
        $ref: '#/definitions/nova.house.v1.Link'
  nova.house.v1.Link:
    type: object
    properties:
      up:
        type: boolean
      problem:
        type: string
        description: The cause and its remedy, when down.
    description: Link says whether readings are live. While it is down they are the
      last known.
  nova.house.v1.Outcome:
    type: object
    properties:
      action:
        type: integer
        format: int64
        description: The index of the action that this comes from.
      device:
        type: string
      deviceName:
        type: string
      capability:
        type: string
      verdict:
        $ref: '#/definitions/nova.house.v1.Verdict'
      reason:
        type: string
        description: A speakable clause that gives the cause, such as "it goes no
          higher than 30 °C".
      wanted:
        $ref: '#/definitions/nova.house.v1.Value'
      before:
        $ref: '#/definitions/nova.house.v1.Value'
      after:
        $ref: '#/definitions/nova.house.v1.Value'
        description: The last value read.
      approvedBy:
        type: string
        description: The adult whose tap let words do this.
      grant:
        type: string
        description: The grant that allowed it or, if it needs approval, that will
          once its holder confirms.
    description: Outcome is what became of one capability of one device.
  nova.house.v1.Preset:
    type: object
    properties:
      name:
        type: string
      settings:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Setting'
    description: Preset is a named set of values for a zone's devices.
  nova.house.v1.Scope:
    type: object
    properties:
      zone:
        type: string
        description: Empty for the whole house.
      kind:
        type: string
        description: Empty for everything.
      preset:
        type: string
        description: Applies the preset of this name, in place of a kind and of the
          action's capability and value.
    description: Scope is the target of a broad command.
  nova.house.v1.Setting:
    type: object
    properties:
      device:
        type: string
      kind:
        type: string
      capability:
        type: string
      value:
        $ref: '#/definitions/nova.house.v1.Value'
    description: Setting gives a value to one device, or else to every device of a
      kind.
  nova.house.v1.Shape:
    type: string
    enum:
      - SHAPE_UNSPECIFIED
      - SHAPE_TOGGLE
      - SHAPE_RANGE
      - SHAPE_CHOICE
      - SHAPE_COLOR
      - SHAPE_READING
      - SHAPE_COMMAND
    default: SHAPE_UNSPECIFIED
    description: |-
      Shape says what values a capability takes, and so which control draws it.

       - SHAPE_TOGGLE: Takes Value.on.
       - SHAPE_RANGE: Takes Value.number.
       - SHAPE_CHOICE: Takes Value.text, one of the choices.
       - SHAPE_COLOR: Takes Value.color.
       - SHAPE_READING: Cannot be set; holds any kind of value.
       - SHAPE_COMMAND: Takes no value, or Value.text.
  nova.house.v1.Starter:
    type: object
    properties:
      principal:
        type: string
      spoke:
        type: boolean
        description: They asked in words.
    description: Starter is whoever started a routine. Its steps reach no further
      than they do.
  nova.house.v1.Value:
    type: object
    properties:
      "on":
        type: boolean
      number:
        type: number
        format: double
      text:
        type: string
      color:
        $ref: '#/definitions/nova.house.v1.Color'
    description: Value is what a capability holds or is set to.
  nova.house.v1.Verdict:
    type: string
    enum:
      - VERDICT_UNSPECIFIED
      - VERDICT_VERIFIED
      - VERDICT_ALREADY
      - VERDICT_MOVING
      - VERDICT_UNREACHABLE
      - VERDICT_REFUSED
      - VERDICT_UNVERIFIED
      - VERDICT_NEEDS_APPROVAL
    default: VERDICT_UNSPECIFIED
    description: |2-
       - VERDICT_VERIFIED: The device was read back with the wanted value.
       - VERDICT_ALREADY: It had the wanted value, so nothing was sent.
       - VERDICT_MOVING: It reports being on its way.
       - VERDICT_REFUSED: Nova or Home Assistant declined.
       - VERDICT_UNVERIFIED: It may have been sent, and no reading confirmed it.
       - VERDICT_NEEDS_APPROVAL: It is sensitive and had no tap, so nothing was sent.
  nova.house.v1.Zone:
    type: object
    properties:
      id:
        type: string
        description: A valid object name, such as "living-room" or "floor-upstairs".
      name:
        type: string
      aliases:
        type: array
        items:
          type: string
      parent:
        type: string
        description: Empty for a zone directly under the house.
      excluded:
        type: boolean
        description: Broad commands to the parent, or to the house, skip this zone.
      sourceId:
        type: string
        description: Home Assistant's area or floor id; empty for a zone that only
          a manifest declares.
      presets:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Preset'
        description: Its own. It also has those of the zones around it.
    description: Zone is a room, a floor or any other named part of the house.
  nova.household.v1.GetStatusResponse:
    type: object
    properties:
      version:
        type: string
      householdName:
        type: string
      link:
        $ref: '#/definitions/nova.house.v1.Link'
      zones:
        type: integer
        format: int64
      devices:
        type: integer
        format: int64
      verdicts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Verdict'
      problems:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Problem'
      losses:
        type: array
        items:
          type: string
        description: Parts of Nova that are lost, each said plainly.
      assistantName:
        type: string
      speechReady:
        type: boolean
        description: Recognition and synthesis both answer.
      voice:
        type: string
        description: Which voice answers and why. Empty where Nova hosts no speech.
  nova.identity.v1.Account:
    type: object
    properties:
      person:
        type: string
      displayName:
        type: string
      role:
        $ref: '#/definitions/nova.access.v1.Role'
      until:
        type: string
        format: date-time
        description: When their access ends, if it does.
      hasPassword:
        type: boolean
      hasPin:
        type: boolean
      passwordLockedUntil:
        type: string
        format: date-time
        description: Set while wrong guesses have locked the password, for any browser,
          or the PIN.
      pinLockedUntil:
        type: string
        format: date-time
      signIns:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.identity.v1.SignIn'
        description: Browsers and tokens, the newest first.
  nova.identity.v1.App:
    type: object
    properties:
      name:
        type: string
      displayName:
        type: string
      description:
        type: string
      url:
        type: string
      icon:
        type: string
  nova.identity.v1.ApprovePairingRequest:
    type: object
    properties:
      code:
        type: string
      panel:
        type: string
        description: The Panel's metadata.name. It need not be declared.
  nova.identity.v1.ApprovePairingResponse:
    type: object
  nova.identity.v1.BorrowRequest:
    type: object
    properties:
      person:
        type: string
      pin:
        type: string
  nova.identity.v1.BorrowResponse:
    type: object
    properties:
      session:
        $ref: '#/definitions/nova.identity.v1.Session'
  nova.identity.v1.CheckPairingRequest:
    type: object
    properties:
      token:
        type: string
  nova.identity.v1.CheckPairingResponse:
    type: object
    properties:
      approved:
        type: boolean
  nova.identity.v1.CreateLoginLinkRequest:
    type: object
    properties:
      person:
        type: string
        description: The Person's metadata.name; the owner when empty.
  nova.identity.v1.CreateLoginLinkResponse:
    type: object
    properties:
      token:
        type: string
      expiresAt:
        type: string
        format: date-time
  nova.identity.v1.CreateTokenRequest:
    type: object
    properties:
      person:
        type: string
      name:
        type: string
        description: What it is for, such as "Phone shortcuts". The activity shows
          it.
      rights:
        type: array
        items:
          $ref: '#/definitions/nova.access.v1.Right'
        description: At least one, and only rights that the person has.
      expiresAt:
        type: string
        format: date-time
        description: Never when empty.
  nova.identity.v1.CreateTokenResponse:
    type: object
    properties:
      token:
        type: string
      id:
        type: string
  nova.identity.v1.ForgetSecretsRequest:
    type: object
    properties:
      person:
        type: string
  nova.identity.v1.ForgetSecretsResponse:
    type: object
  nova.identity.v1.GetAccountResponse:
    type: object
    properties:
      account:
        $ref: '#/definitions/nova.identity.v1.Account'
      asksCurrentPassword:
        type: boolean
        description: The caller's SetPassword would need the present one.
  nova.identity.v1.GiveBackRequest:
    type: object
  nova.identity.v1.GiveBackResponse:
    type: object
    properties:
      session:
        $ref: '#/definitions/nova.identity.v1.Session'
  nova.identity.v1.Lender:
    type: object
    properties:
      person:
        type: string
      displayName:
        type: string
    description: Lender is an adult who can lend a wall panel their rights.
  nova.identity.v1.ListAccountsResponse:
    type: object
    properties:
      accounts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.identity.v1.Account'
      panels:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.identity.v1.SignIn'
      declaredPanels:
        type: array
        items:
          type: string
        description: The names of the Panels in the manifests.
  nova.identity.v1.ListAppsResponse:
    type: object
    properties:
      apps:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.identity.v1.App'
  nova.identity.v1.OpenAppRequest:
    type: object
    properties:
      app:
        type: string
      state:
        type: string
        description: From CheckPass. It ties the ticket to the browser that was sent
          to sign in.
      path:
        type: string
        description: The path and query to end at. One outside the app is ignored.
  nova.identity.v1.OpenAppResponse:
    type: object
    properties:
      url:
        type: string
  nova.identity.v1.RevokeAllRequest:
    type: object
    properties:
      person:
        type: string
        description: The caller when empty. Only an owner may name another.
  nova.identity.v1.RevokeAllResponse:
    type: object
    properties:
      sessions:
        type: integer
        format: int64
        description: How many sessions and tokens ended.
  nova.identity.v1.RevokeRequest:
    type: object
    properties:
      id:
        type: string
  nova.identity.v1.RevokeResponse:
    type: object
  nova.identity.v1.Session:
    type: object
    properties:
      person:
        type: string
        description: Empty on a wall panel.
      startedAt:
        type: string
        format: date-time
      rights:
        type: array
        items:
          $ref: '#/definitions/nova.access.v1.Right'
        description: What it may do now.
      panel:
        type: string
        description: The Panel that this browser was paired as; empty for a person's
          own session.
      id:
        type: string
        description: Names it in lists. It is no secret.
      displayName:
        type: string
        description: What people call the person or the panel.
      role:
        $ref: '#/definitions/nova.access.v1.Role'
      way:
        $ref: '#/definitions/nova.identity.v1.Way'
      label:
        type: string
        description: A token's name, or the kind of browser.
      lenders:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.identity.v1.Lender'
        description: On a wall panel, the adults who have a PIN.
      lentBy:
        $ref: '#/definitions/nova.identity.v1.Lender'
        description: On a wall panel, the adult whose PIN is in force.
      lentUntil:
        type: string
        format: date-time
      hasApps:
        type: boolean
        description: The launcher has something for this person.
      hasPassword:
        type: boolean
      hasTasks:
        type: boolean
        description: The household has turned background tasks on.
    description: Session is one signed-in browser, wall panel or token.
  nova.identity.v1.SetPasswordRequest:
    type: object
    properties:
      password:
        type: string
        description: From 8 to 256 characters.
      currentPassword:
        type: string
        description: Not needed for a first password, or within an hour of signing
          in by a link.
  nova.identity.v1.SetPasswordResponse:
    type: object
  nova.identity.v1.SetPinRequest:
    type: object
    properties:
      pin:
        type: string
        description: From 4 to 8 digits. Empty removes it.
  nova.identity.v1.SetPinResponse:
    type: object
  nova.identity.v1.SignIn:
    type: object
    properties:
      id:
        type: string
      way:
        $ref: '#/definitions/nova.identity.v1.Way'
      label:
        type: string
        description: A token's name, or the kind of browser.
      panel:
        type: string
        description: What people call the wall panel, if it is one.
      startedAt:
        type: string
        format: date-time
      usedAt:
        type: string
        format: date-time
        description: It may be up to a day behind.
      expiresAt:
        type: string
        format: date-time
        description: Only for a token that was given an end.
      rights:
        type: array
        items:
          $ref: '#/definitions/nova.access.v1.Right'
        description: What a token may do now.
    description: SignIn is a session or a token in a list.
  nova.identity.v1.StartPairingRequest:
    type: object
  nova.identity.v1.StartPairingResponse:
    type: object
    properties:
      code:
        type: string
      token:
        type: string
  nova.identity.v1.UnlockRequest:
    type: object
    properties:
      person:
        type: string
  nova.identity.v1.UnlockResponse:
    type: object
  nova.identity.v1.Way:
    type: string
    enum:
      - WAY_UNSPECIFIED
      - WAY_LINK
      - WAY_PASSWORD
      - WAY_TAILSCALE
      - WAY_TOKEN
    default: WAY_UNSPECIFIED
    description: Way is how a session began.
  nova.judgement.v1.Alert:
    type: object
    properties:
      id:
        type: string
      watch:
        type: string
        description: An open name. Nova's own are those of the Household's watches.
      subject:
        type: string
        description: The device or monitor that it is about.
      zone:
        type: string
      text:
        type: string
        description: What is so, or a question where Nova is not sure.
      advice:
        type: string
        description: What to do about it. May be empty.
      stakes:
        $ref: '#/definitions/nova.judgement.v1.Stakes'
      rung:
        $ref: '#/definitions/nova.judgement.v1.Rung'
        description: How far Nova goes.
      reason:
        type: string
        description: Why it goes that far and no further.
      grounds:
        $ref: '#/definitions/nova.judgement.v1.Grounds'
      beganAt:
        type: string
        format: date-time
      endedAt:
        type: string
        format: date-time
        description: Absent while it is still so.
      toldAt:
        type: string
        format: date-time
        description: When Nova last spoke up. Absent if it has not.
      hold:
        $ref: '#/definitions/nova.judgement.v1.Hold'
        description: Why it waits to be told.
      mark:
        $ref: '#/definitions/nova.judgement.v1.Mark'
      dismissed:
        type: boolean
        description: 'For life safety: it is hushed just now.'
      offers:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Offer'
        description: What an adult's tap can set off.
      done:
        type: array
        items:
          type: string
        description: What Nova did about it.
    description: Alert is one thing that a watch noticed, and what Nova made of it.
      Its texts are whole sentences.
  nova.judgement.v1.ApproveOfferRequest:
    type: object
    properties:
      id:
        type: string
        description: The alert's.
      kind:
        $ref: '#/definitions/nova.judgement.v1.OfferKind'
  nova.judgement.v1.ApproveOfferResponse:
    type: object
    properties:
      result:
        type: string
        description: What came of it, as a sentence.
  nova.judgement.v1.ClearSourceRequest:
    type: object
    properties:
      id:
        type: string
      cause:
        type: string
        description: What was wrong, such as "The battery was flat".
      evidence:
        type: string
        description: How it is known to be right now. The suspicion's recovery will
          do, where it has one.
  nova.judgement.v1.ClearSourceResponse:
    type: object
    properties:
      source:
        $ref: '#/definitions/nova.judgement.v1.Source'
  nova.judgement.v1.Clearance:
    type: object
    properties:
      cause:
        type: string
      evidence:
        type: string
      at:
        type: string
        format: date-time
  nova.judgement.v1.Corroboration:
    type: string
    enum:
      - CORROBORATION_UNSPECIFIED
      - CORROBORATION_CORROBORATED
      - CORROBORATION_SINGLE_SOURCE
      - CORROBORATION_UNCORROBORATED
      - CORROBORATION_CONTESTED
    default: CORROBORATION_UNSPECIFIED
  nova.judgement.v1.DecideProposalRequest:
    type: object
    properties:
      id:
        type: string
      accept:
        type: boolean
  nova.judgement.v1.DecideProposalResponse:
    type: object
  nova.judgement.v1.DismissAlertRequest:
    type: object
    properties:
      id:
        type: string
  nova.judgement.v1.DismissAlertResponse:
    type: object
  nova.judgement.v1.Fault:
    type: string
    enum:
      - FAULT_UNSPECIFIED
      - FAULT_SILENT
      - FAULT_SPIKES
      - FAULT_DROPPED
      - FAULT_STUCK
      - FAULT_COPIES
    default: FAULT_UNSPECIFIED
  nova.judgement.v1.GetSummaryResponse:
    type: object
    properties:
      summary:
        $ref: '#/definitions/nova.judgement.v1.Summary'
  nova.judgement.v1.Grounds:
    type: object
    properties:
      grade:
        type: string
        description: Its own source's, from A to F.
      credibility:
        type: integer
        format: int64
        description: From 1, confirmed, to 5, improbable; 6 cannot be judged.
      corroboration:
        $ref: '#/definitions/nova.judgement.v1.Corroboration'
      fact:
        type: boolean
        description: It is a device's own report of its state, and that source is
          not suspect.
      confidence:
        type: number
        format: double
        description: From 0 to 1, that it is so.
      likelihood:
        type: number
        format: double
        description: From 0 to 1, that it matters.
      testimonies:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Testimony'
      wouldChange:
        type: string
        description: What would change Nova's mind.
      dissent:
        type: string
        description: The best case that it is wrong.
    description: Grounds are why Nova believes an alert as far as it does.
  nova.judgement.v1.Hold:
    type: string
    enum:
      - HOLD_UNSPECIFIED
      - HOLD_QUIET_HOURS
      - HOLD_QUIET_MODE
      - HOLD_ASLEEP
      - HOLD_DEGRADED
    default: HOLD_UNSPECIFIED
    description: ' - HOLD_DEGRADED: Nova does not trust itself just now. The household''s
      status says why.'
  nova.judgement.v1.ListAlertsResponse:
    type: object
    properties:
      alerts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Alert'
      nextPageToken:
        type: string
  nova.judgement.v1.ListReviewsResponse:
    type: object
    properties:
      reviews:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Review'
      nextPageToken:
        type: string
  nova.judgement.v1.ListRulesResponse:
    type: object
    properties:
      rules:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Rule'
      proposals:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Proposal'
        description: At most five.
      spent:
        type: integer
        format: int64
        description: What the last seven days' alerts have cost, and may.
      allowance:
        type: integer
        format: int64
  nova.judgement.v1.ListSourcesResponse:
    type: object
    properties:
      sources:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Source'
      nextPageToken:
        type: string
  nova.judgement.v1.ListTurnoversResponse:
    type: object
    properties:
      turnovers:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Turnover'
      nextPageToken:
        type: string
  nova.judgement.v1.Mark:
    type: string
    enum:
      - MARK_UNSPECIFIED
      - MARK_RIGHT
      - MARK_WRONG
    default: MARK_UNSPECIFIED
  nova.judgement.v1.MarkAlertRequest:
    type: object
    properties:
      id:
        type: string
        description: When empty, the alert that Nova last spoke up about, if that
          was within the hour.
      mark:
        $ref: '#/definitions/nova.judgement.v1.Mark'
  nova.judgement.v1.MarkAlertResponse:
    type: object
    properties:
      alert:
        $ref: '#/definitions/nova.judgement.v1.Alert'
  nova.judgement.v1.Mistake:
    type: string
    enum:
      - MISTAKE_UNSPECIFIED
      - MISTAKE_FALSE_ALARM
      - MISTAKE_MISS
      - MISTAKE_WRONG_PREDICTION
      - MISTAKE_REVERTED_ACTION
    default: MISTAKE_UNSPECIFIED
  nova.judgement.v1.Offer:
    type: object
    properties:
      kind:
        $ref: '#/definitions/nova.judgement.v1.OfferKind'
      label:
        type: string
  nova.judgement.v1.OfferKind:
    type: string
    enum:
      - OFFER_KIND_UNSPECIFIED
      - OFFER_KIND_RUN_ROUTINE
      - OFFER_KIND_TELL_EVERYONE
    default: OFFER_KIND_UNSPECIFIED
    description: |2-
       - OFFER_KIND_RUN_ROUTINE: Runs the watch's routine.
       - OFFER_KIND_TELL_EVERYONE: Sends the alert to everyone in the household.
  nova.judgement.v1.Prediction:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
        title: What was thought likely or not, such as "It will rain."
      probability:
        type: number
        format: double
      madeAt:
        type: string
        format: date-time
      happened:
        type: boolean
        description: Absent until it is scored.
      brier:
        type: number
        format: double
        description: 'The square of its error: 0 is perfect.'
  nova.judgement.v1.Proposal:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
      why:
        type: string
    description: Proposal is a change that the week's reviews suggest.
  nova.judgement.v1.RemoveRuleRequest:
    type: object
    properties:
      id:
        type: string
  nova.judgement.v1.RemoveRuleResponse:
    type: object
  nova.judgement.v1.RenewRuleRequest:
    type: object
    properties:
      id:
        type: string
      purpose:
        type: string
        description: Why it is wanted, in at most 500 characters. Empty keeps the
          purpose that it has.
  nova.judgement.v1.RenewRuleResponse:
    type: object
    properties:
      rule:
        $ref: '#/definitions/nova.judgement.v1.Rule'
  nova.judgement.v1.ReportMissRequest:
    type: object
    properties:
      watch:
        type: string
        description: A watch's name, as in the Household, such as waterLeak.
      device:
        type: string
        description: May be empty.
      happened:
        type: string
        description: What happened, in at most 500 characters. May be empty.
  nova.judgement.v1.ReportMissResponse:
    type: object
    properties:
      review:
        $ref: '#/definitions/nova.judgement.v1.Review'
  nova.judgement.v1.Review:
    type: object
    properties:
      id:
        type: string
      mistake:
        $ref: '#/definitions/nova.judgement.v1.Mistake'
      at:
        type: string
        format: date-time
      watch:
        type: string
      subject:
        type: string
      expected:
        type: string
      happened:
        type: string
      why:
        type: string
      keep:
        type: string
    description: Review is what Nova takes from one mistake.
  nova.judgement.v1.Rule:
    type: object
    properties:
      id:
        type: string
      kind:
        $ref: '#/definitions/nova.judgement.v1.RuleKind'
      text:
        type: string
      purpose:
        type: string
      stated:
        type: boolean
        description: Someone gave the purpose. Otherwise Nova inferred it.
      reviewAt:
        type: string
        format: date-time
        description: When it comes up for review. Absent for a watch.
      lapsesAt:
        type: string
        format: date-time
        description: When a permission lapses unless it is renewed.
      due:
        type: boolean
      lapsed:
        type: boolean
      removable:
        type: boolean
        description: It came from a proposal, and RemoveRule removes it.
    description: Rule is something that stands until someone changes it.
  nova.judgement.v1.RuleKind:
    type: string
    enum:
      - RULE_KIND_UNSPECIFIED
      - RULE_KIND_WATCH
      - RULE_KIND_PERMISSION
      - RULE_KIND_RESTRICTION
    default: RULE_KIND_UNSPECIFIED
    description: |2-
       - RULE_KIND_PERMISSION: Lets Nova act unasked.
       - RULE_KIND_RESTRICTION: Keeps Nova quieter than it would be.
  nova.judgement.v1.Rung:
    type: string
    enum:
      - RUNG_UNSPECIFIED
      - RUNG_JOURNAL
      - RUNG_ASK
      - RUNG_MENTION
      - RUNG_RECOMMEND
      - RUNG_ESCALATE
      - RUNG_ACT
    default: RUNG_UNSPECIFIED
  nova.judgement.v1.SetQuietRequest:
    type: object
    properties:
      duration:
        type: string
        description: At most a day. Absent ends the quiet mode.
  nova.judgement.v1.SetQuietResponse:
    type: object
    properties:
      until:
        type: string
        format: date-time
  nova.judgement.v1.Source:
    type: object
    properties:
      id:
        type: string
        description: A device's id, or "monitor/NAME".
      name:
        type: string
      grade:
        type: string
        description: From A to E; F has too short a record, or is suspect.
      forecaster:
        type: boolean
        description: It is graded by its forecasts.
      outcomes:
        type: integer
        format: int64
        description: How many outcomes it is graded on, how many of them were right,
          and how many a person marked.
      right:
        type: integer
        format: int64
      marked:
        type: integer
        format: int64
      score:
        type: number
        format: double
        description: The Wilson lower bound of its record, or a forecaster's Brier
          skill.
      suspicion:
        $ref: '#/definitions/nova.judgement.v1.Suspicion'
      clearance:
        $ref: '#/definitions/nova.judgement.v1.Clearance'
        description: How its last suspicion ended.
    description: Source is a line of the ledger.
  nova.judgement.v1.Stakes:
    type: string
    enum:
      - STAKES_UNSPECIFIED
      - STAKES_SLIGHT
      - STAKES_LOW
      - STAKES_MEDIUM
      - STAKES_HIGH
      - STAKES_LIFE
    default: STAKES_UNSPECIFIED
  nova.judgement.v1.Summary:
    type: object
    properties:
      bottomLine:
        type: string
      items:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Alert'
        description: At most six, the weightiest first.
      more:
        type: integer
        format: int64
        description: How many more there are.
      blindSpots:
        type: array
        items:
          type: string
      dissent:
        type: string
        description: The case against the first item.
      predictions:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.judgement.v1.Prediction'
        description: Yesterday's, scored.
      brief:
        type: array
        items:
          type: string
        description: At most three lines, to be shown first or spoken.
    description: Summary is what is worth knowing now.
  nova.judgement.v1.Suspicion:
    type: object
    properties:
      fault:
        $ref: '#/definitions/nova.judgement.v1.Fault'
      text:
        type: string
      since:
        type: string
        format: date-time
      recovery:
        type: string
        description: What Nova has seen since that speaks for it. Empty if nothing
          does.
  nova.judgement.v1.TestAlarmRequest:
    type: object
  nova.judgement.v1.TestAlarmResponse:
    type: object
    properties:
      result:
        type: string
        description: Whose phones it reached, as sentences.
  nova.judgement.v1.Testimony:
    type: object
    properties:
      source:
        type: string
      name:
        type: string
      grade:
        type: string
      contradicts:
        type: boolean
      suspect:
        type: boolean
    description: Testimony is what one source says of an alert.
  nova.judgement.v1.Turnover:
    type: object
    properties:
      at:
        type: string
        format: date-time
      degraded:
        type: array
        items:
          type: string
      open:
        type: array
        items:
          type: string
      standing:
        type: array
        items:
          type: string
      expected:
        type: array
        items:
          type: string
      surprises:
        type: array
        items:
          type: string
    description: Turnover is the state of the watch at one of three moments of a day.
  nova.list.v1.Item:
    type: object
    properties:
      summary:
        type: string
      done:
        type: boolean
  nova.list.v1.ListItemsResponse:
    type: object
    properties:
      items:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.list.v1.Item'
        description: In the list's own order.
  nova.memory.v1.CreateMemoriesRequest:
    type: object
    properties:
      drafts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Draft'
        description: At most 1,000.
  nova.memory.v1.CreateMemoriesResponse:
    type: object
    properties:
      memories:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
        description: One for each draft.
      superseded:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
  nova.memory.v1.Draft:
    type: object
    properties:
      kind:
        $ref: '#/definitions/nova.memory.v1.Kind'
        description: KIND_FACT unless set.
      text:
        type: string
        description: 'At most 500 characters: "The spare key is with Sam".'
      personal:
        type: boolean
        description: The caller's own, and not the household's.
      subject:
        type: string
        description: A fact's parts, all three or none. Nova works them out from the
          text otherwise.
      predicate:
        $ref: '#/definitions/nova.memory.v1.Predicate'
      object:
        type: string
      validFrom:
        type: string
        format: date-time
        description: When a fact became true. Absent for now.
      device:
        type: string
        description: 'For a name: the device, and the room in which it holds. No room
          means everywhere.'
      zone:
        type: string
      answers:
        type: string
        description: |-
          The id of a gap that this fact answers, which is then closed. A text that is no answer by itself,
          such as "Tuesday", is kept with the question as a lesson.
    description: Draft is a memory to be stored.
  nova.memory.v1.ExportMemoriesResponse:
    type: object
    properties:
      memories:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
  nova.memory.v1.ForgetMemoriesRequest:
    type: object
    properties:
      ids:
        type: array
        items:
          type: string
        description: At most 1,000.
  nova.memory.v1.ForgetMemoriesResponse:
    type: object
    properties:
      erased:
        type: integer
        format: int64
        description: With the history and the lessons that went too.
  nova.memory.v1.GetHistoryResponse:
    type: object
    properties:
      memories:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
  nova.memory.v1.Kind:
    type: string
    enum:
      - KIND_UNSPECIFIED
      - KIND_FACT
      - KIND_LESSON
      - KIND_NAME
      - KIND_WARNING
      - KIND_GAP
    default: KIND_UNSPECIFIED
    description: |2-
       - KIND_LESSON: A correction, or advice on how to answer. It is data for the language model, and grants nothing.
       - KIND_NAME: What someone calls a device.
       - KIND_WARNING: A request that went wrong.
       - KIND_GAP: A question that Nova could not answer.
  nova.memory.v1.ListMemoriesResponse:
    type: object
    properties:
      memories:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.memory.v1.Memory:
    type: object
    properties:
      id:
        type: string
      kind:
        $ref: '#/definitions/nova.memory.v1.Kind'
      person:
        type: string
        description: The Person whose it is. Empty for the household's.
      text:
        type: string
        description: A fact or a lesson as a sentence; the words of a name; what was
          said, for a warning or a gap.
      subject:
        type: string
        description: 'A fact''s parts: "the spare key", PREDICATE_LOCATED, "with Sam".'
      predicate:
        $ref: '#/definitions/nova.memory.v1.Predicate'
      object:
        type: string
      validFrom:
        type: string
        format: date-time
        description: When it became true, or was last met with. valid_until is absent
          while it is true.
      validUntil:
        type: string
        format: date-time
      provenance:
        $ref: '#/definitions/nova.memory.v1.Provenance'
      device:
        type: string
        description: The device that a name means.
      zone:
        type: string
        description: The room in which a name holds, unless it holds everywhere. Empty
          for words from no known room.
      everywhere:
        type: boolean
      detail:
        type: string
        description: What went wrong, for a warning. The question that was answered
          wrongly, for a lesson.
      times:
        type: integer
        format: int64
        description: How often a gap or a warning has come up.
      waiting:
        type: boolean
        description: Nova could not tell who taught it, so it is not used until an
          adult keeps it.
      expiresAt:
        type: string
        format: date-time
        description: When it will be erased. Absent for a memory that lasts.
  nova.memory.v1.Origin:
    type: string
    enum:
      - ORIGIN_UNSPECIFIED
      - ORIGIN_TOLD
      - ORIGIN_ENTERED
      - ORIGIN_AGENT
      - ORIGIN_OUTSIDE
      - ORIGIN_NOTICED
    default: ORIGIN_UNSPECIFIED
    description: |2-
       - ORIGIN_TOLD: Spoken or typed to Nova.
       - ORIGIN_ENTERED: Entered in the workspace, or with the command line's certificate.
       - ORIGIN_AGENT: Sent with a token. It counts as outside text, as an agent may have read it anywhere.
       - ORIGIN_OUTSIDE: Read by a monitor. It counts as outside text, and supersedes only that monitor's own facts.
       - ORIGIN_NOTICED: Noted by Nova: a warning or a gap.
  nova.memory.v1.Predicate:
    type: string
    enum:
      - PREDICATE_UNSPECIFIED
      - PREDICATE_IS
      - PREDICATE_LOCATED
      - PREDICATE_HAPPENS
      - PREDICATE_CALLED
      - PREDICATE_COSTS
      - PREDICATE_LIVES
      - PREDICATE_WORKS
      - PREDICATE_HAS
      - PREDICATE_LIKES
      - PREDICATE_DISLIKES
      - PREDICATE_ALLERGIC_TO
      - PREDICATE_NEEDS
      - PREDICATE_NOTE
    default: PREDICATE_UNSPECIFIED
    description: |-
      Predicate is how a fact's subject stands to its object. Those up to PREDICATE_WORKS have one
      object at a time. The others have any number.

       - PREDICATE_NOTE: Whatever fits no other.
  nova.memory.v1.Provenance:
    type: object
    properties:
      origin:
        $ref: '#/definitions/nova.memory.v1.Origin'
      person:
        type: string
        description: The Person who taught it, if known.
      source:
        type: string
        description: The token's name for ORIGIN_AGENT, and the monitor's for ORIGIN_OUTSIDE.
      at:
        type: string
        format: date-time
    description: Provenance says where a memory came from.
  nova.memory.v1.RecallResponse:
    type: object
    properties:
      memories:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.memory.v1.Memory'
        description: Best first.
  nova.memory.v1.UpdateMemoryRequest:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
        description: Empty leaves the words as they are.
  nova.memory.v1.UpdateMemoryResponse:
    type: object
    properties:
      memory:
        $ref: '#/definitions/nova.memory.v1.Memory'
  nova.monitor.v1.CheckMonitorRequest:
    type: object
    properties:
      name:
        type: string
        description: The Monitor's metadata.name.
  nova.monitor.v1.CheckMonitorResponse:
    type: object
    properties:
      findings:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.monitor.v1.Finding'
        description: What it holds now, in the source's order.
      change:
        type: string
        description: What changed since the last reading. Empty when nothing did,
          and for a first reading.
      problem:
        type: string
        description: Why it could not be read. The other fields are then empty.
  nova.monitor.v1.Finding:
    type: object
    properties:
      text:
        type: string
      link:
        type: string
        description: An http or https address, or empty.
    description: Finding is a feed's entry, a search's result or a part of a page.
      It is outside text.
  nova.mute.v1.ListMutesResponse:
    type: object
    properties:
      mutes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.mute.v1.Mute'
        description: The house's comes first.
  nova.mute.v1.Mute:
    type: object
    properties:
      zone:
        type: string
        description: Empty for the whole house.
      until:
        type: string
        format: date-time
        description: Absent for a mute that lasts until an adult ends it.
      by:
        type: string
        description: Who last set its end. Only for a visitor with the right to see
          activity.
      closed:
        type: array
        items:
          type: string
        description: The satellites that have confirmed that their microphones are
          closed.
      ignored:
        type: array
        items:
          type: string
        description: Those whose sound Nova drops, and whose microphones may be open.
      unconfirmed:
        type: array
        items:
          type: string
        description: Those that are not connected, or of which nothing is known yet.
      openPages:
        type: integer
        format: int64
        description: How many pages still have a microphone open.
    description: Mute covers a zone and the zones inside it.
  nova.mute.v1.MuteRequest:
    type: object
    properties:
      zone:
        type: string
        description: By id or name. Empty for the whole house.
      duration:
        type: string
        description: From a second to 30 days. Absent for good.
      principal:
        type: string
        description: Who asked. Only turn is believed.
  nova.mute.v1.MuteResponse:
    type: object
    properties:
      mute:
        $ref: '#/definitions/nova.mute.v1.Mute'
        description: It ends later than was asked if the zone was muted for longer
          already.
  nova.mute.v1.UnmuteRequest:
    type: object
    properties:
      zone:
        type: string
        description: By id or name. Empty for the whole house.
      after:
        type: string
        description: How much longer the mute may last at most. Absent ends it now.
  nova.mute.v1.UnmuteResponse:
    type: object
  nova.panel.v1.CancelDueRequest:
    type: object
    properties:
      id:
        type: string
  nova.panel.v1.CancelDueResponse:
    type: object
  nova.panel.v1.Card:
    type: object
    properties:
      device:
        type: string
      title:
        type: string
        description: Its name, less that of the zone on show.
      icon:
        type: string
      tint:
        type: string
        description: The colour token that it takes while it is on.
      controls:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Control'
        description: All of them are one touch away, in this order.
    description: Card is one device, with the lesser parts of the same product.
  nova.panel.v1.Control:
    type: object
    properties:
      device:
        type: string
        description: Empty for the card's own device.
      capability:
        type: string
      label:
        type: string
      widget:
        $ref: '#/definitions/nova.panel.v1.Widget'
      place:
        $ref: '#/definitions/nova.panel.v1.Place'
      words:
        type: object
        additionalProperties:
          type: string
        description: What to call a value, where its own name will not do. A toggle's
          are under "on" and "off".
      tellsState:
        type: boolean
        description: Its value is part of the card's line of state.
      suffix:
        type: string
        description: 'Follows its value there: "on the list".'
    description: Control draws one capability.
  nova.panel.v1.Due:
    type: object
    properties:
      id:
        type: string
      title:
        type: string
      icon:
        type: string
      zoneName:
        type: string
        description: Where it will sound; may be empty.
      at:
        type: string
        format: date-time
        description: Absent while it is paused.
      pausedWith:
        type: string
        description: What is left of one that is paused.
      countsDown:
        type: boolean
        description: It is shown as the time left, and not as a time of day.
      reminder:
        type: boolean
        description: It is a reminder, which ReminderService completes or snoozes,
          and CancelDue does not know.
      outstanding:
        type: boolean
        description: Its time has come, and nobody has completed it.
  nova.panel.v1.GetScreensResponse:
    type: object
    properties:
      layout:
        $ref: '#/definitions/nova.panel.v1.Layout'
      look:
        $ref: '#/definitions/nova.panel.v1.Look'
      glance:
        $ref: '#/definitions/nova.panel.v1.Glance'
      summaries:
        type: object
        additionalProperties:
          $ref: '#/definitions/nova.panel.v1.Summary'
  nova.panel.v1.Glance:
    type: object
    properties:
      dark:
        type: boolean
        description: The sun is down, so the dark tokens apply.
      dim:
        type: boolean
        description: It is night, so a wall panel at rest dims.
      weather:
        $ref: '#/definitions/nova.panel.v1.Weather'
        description: Absent when the house has none, or it is not known.
      due:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Due'
        description: Outstanding ones, and then the soonest first.
    description: Glance is what a panel shows at rest.
  nova.panel.v1.Layout:
    type: object
    properties:
      version:
        type: integer
        format: int64
        description: 1 for this schema. Within a version, a client passes over any
          widget or field that it does not know.
      screens:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Screen'
        description: The whole house, and then each zone followed by those inside
          it.
    description: Layout changes with the house's zones and devices, and never with
      their state.
  nova.panel.v1.Look:
    type: object
    properties:
      tokens:
        $ref: '#/definitions/nova.panel.v1.Tokens'
      zone:
        type: string
        description: The zone to return to at rest; empty for the whole house.
      lite:
        type: boolean
      face:
        type: boolean
      timeZone:
        type: string
        description: An IANA name, for the clock.
    description: Look is how one panel is to appear.
  nova.panel.v1.Place:
    type: string
    enum:
      - PLACE_UNSPECIFIED
      - PLACE_HEAD
      - PLACE_BODY
    default: PLACE_UNSPECIFIED
    description: |-
      Place says where on the card itself a control is.

       - PLACE_UNSPECIFIED: Only among the details.
       - PLACE_HEAD: Beside the title. The card is on when this is.
  nova.panel.v1.Screen:
    type: object
    properties:
      zone:
        type: string
        description: Empty for the whole house.
      title:
        type: string
      icon:
        type: string
        description: An open name, here and elsewhere. Nova's own are those of Lucide's
          icons.
      nests:
        type: boolean
        description: It holds other zones.
      "on":
        $ref: '#/definitions/nova.panel.v1.Shortcut'
        description: They switch its lights as a whole, and are absent when it has
          none.
      "off":
        $ref: '#/definitions/nova.panel.v1.Shortcut'
      presets:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Shortcut'
      sections:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Section'
    description: Screen is one zone's controls.
  nova.panel.v1.Section:
    type: object
    properties:
      title:
        type: string
        description: Often empty.
      zones:
        type: array
        items:
          type: string
        description: Zones to draw as their summary, with a switch made of their screen's
          on and off.
      cards:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Card'
      readings:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.panel.v1.Card'
        description: Devices that can only be read.
    description: Section is drawn in the order of its fields.
  nova.panel.v1.Shortcut:
    type: object
    properties:
      label:
        type: string
      action:
        $ref: '#/definitions/nova.house.v1.Action'
    description: Shortcut is a button that executes one action.
  nova.panel.v1.Summary:
    type: object
    properties:
      text:
        type: string
        description: '"20.5 °C · 2 lights on".'
      lit:
        type: boolean
        description: A light that the zone's off would reach is on.
      attention:
        type: boolean
        description: Something in it is open or unlocked, or an alarm sounds.
    description: Summary is what someone passing by would want to know of a zone.
  nova.panel.v1.Tokens:
    type: object
    properties:
      light:
        type: object
        additionalProperties:
          type: string
        description: CSS hexadecimal colours, by token.
      dark:
        type: object
        additionalProperties:
          type: string
      radius:
        type: integer
        format: int64
        description: Of a card's corners, in pixels.
    description: Tokens are the design tokens, all of them, with the theme applied.
  nova.panel.v1.Weather:
    type: object
    properties:
      icon:
        type: string
      temperature:
        type: string
        description: '"14°".'
      words:
        type: string
        description: '"Partly cloudy".'
  nova.panel.v1.Widget:
    type: string
    enum:
      - WIDGET_UNSPECIFIED
      - WIDGET_SWITCH
      - WIDGET_BUTTONS
      - WIDGET_SLIDER
      - WIDGET_STEPPER
      - WIDGET_SEGMENTS
      - WIDGET_MENU
      - WIDGET_COLORS
      - WIDGET_BUTTON
      - WIDGET_ENTRY
      - WIDGET_TEXT
      - WIDGET_MOMENT
    default: WIDGET_UNSPECIFIED
    description: |2-
       - WIDGET_BUTTONS: A button for on and one for off, for a device whose state is only assumed.
       - WIDGET_STEPPER: A slider between a minus and a plus.
       - WIDGET_ENTRY: A text field that sends a command.
       - WIDGET_MOMENT: Text that is an RFC 3339 time.
  nova.presence.v1.AddMoodRequest:
    type: object
    properties:
      mood:
        type: string
        description: One of happy, love, party, sleepy, surprised and wink.
      zone:
        type: string
        description: By id or name. Empty for the whole house.
      duration:
        type: string
        description: At most 24 hours, and a minute when absent.
  nova.presence.v1.AddMoodResponse:
    type: object
    properties:
      expiresAt:
        type: string
        format: date-time
  nova.presence.v1.EndMoodRequest:
    type: object
    properties:
      mood:
        type: string
        description: Empty for every mood that was added to the zone.
      zone:
        type: string
        description: As it was given to AddMood.
  nova.presence.v1.EndMoodResponse:
    type: object
  nova.presence.v1.GetPresenceResponse:
    type: object
    properties:
      zones:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.presence.v1.Presence'
        description: As in WatchResponse.
      strips:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.presence.v1.Strip'
  nova.presence.v1.Microphone:
    type: string
    enum:
      - MICROPHONE_UNSPECIFIED
      - MICROPHONE_CLOSED
      - MICROPHONE_UNCONFIRMED
      - MICROPHONE_LIVE
    default: MICROPHONE_UNSPECIFIED
    description: |-
      Microphone is what is known of capture. A zone shows the highest value in it.

       - MICROPHONE_UNSPECIFIED: Nova has no microphone here.
       - MICROPHONE_UNCONFIRMED: It may be open, and Nova cannot tell.
  nova.presence.v1.Presence:
    type: object
    properties:
      zone:
        type: string
        description: Empty for the whole house.
      state:
        $ref: '#/definitions/nova.presence.v1.State'
      reason:
        type: string
        description: Why the state is muted, error or needs-you, as a clause.
      microphone:
        $ref: '#/definitions/nova.presence.v1.Microphone'
      mood:
        type: string
        description: Empty unless the state is idle.
    description: Presence is Nova in one zone and the zones inside it.
  nova.presence.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_MUTED
      - STATE_ERROR
      - STATE_IDLE
      - STATE_NEEDS_YOU
      - STATE_THINKING
      - STATE_SPEAKING
      - STATE_LISTENING
    default: STATE_UNSPECIFIED
    description: |-
      State is what Nova is doing. The values rise with liveliness, and a zone shows the liveliest in it.

       - STATE_NEEDS_YOU: An answer or an approval is awaited, or something rings.
  nova.presence.v1.Strip:
    type: object
    properties:
      satellite:
        type: string
      problem:
        type: string
        description: Why it does not follow, with the remedy. Empty when it does,
          or has yet to be tried.
    description: Strip is a Satellite's WLED strip.
  nova.purge.v1.PurgeRequest:
    type: object
    properties:
      person:
        type: string
        description: A Person's metadata.name, whether or not they are still declared,
          or what they are called.
  nova.purge.v1.PurgeResponse:
    type: object
    properties:
      person:
        type: string
        description: The name under which they were stored.
      removed:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.purge.v1.Removal'
      kept:
        type: array
        items:
          type: string
        description: What stays and why, each as a sentence.
  nova.purge.v1.Removal:
    type: object
    properties:
      what:
        type: string
        description: In words, such as "voice profiles".
      count:
        type: integer
        format: int64
  nova.reminder.v1.Ambiguity:
    type: object
    properties:
      line:
        type: integer
        format: int64
      value:
        type: string
        description: '"03/04/2027".'
      dayFirst:
        type: string
        description: '"3 April 2027".'
      monthFirst:
        type: string
        description: '"4 March 2027".'
  nova.reminder.v1.ChangeRemindersRequest:
    type: object
    properties:
      requestId:
        type: string
      operation:
        $ref: '#/definitions/nova.reminder.v1.Operation'
      selector:
        $ref: '#/definitions/nova.reminder.v1.Selector'
      all:
        type: boolean
        description: |-
          Change every match. Otherwise one is picked from several: to complete or snooze, one that is
          due; and then one in the speaker's zone.
      speakerZone:
        type: string
        description: Where the speaker is.
      snooze:
        type: string
        description: How long to snooze, from one second to 30 days. The household's
          usual length when absent.
  nova.reminder.v1.ChangeRemindersResponse:
    type: object
    properties:
      changed:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.reminder.v1.Reminder'
        description: As they are now; a deleted one as it was.
      candidates:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.reminder.v1.Reminder'
        description: Several could be meant, so none changed. Ask, and select by id.
    description: ChangeRemindersResponse is empty when nothing matched.
  nova.reminder.v1.CreateReminderRequest:
    type: object
    properties:
      requestId:
        type: string
        description: |-
          The same request again within an hour returns the first result, here and in ChangeReminders.
          May be empty.
      text:
        type: string
        description: At most 300 characters.
      zone:
        type: string
      at:
        type: string
        format: date-time
        description: |-
          Give one of `at` and `start`. With a rule it is the time of day, and the day from which the rule
          counts: the reminder first sounds at the rule's first time from then on that is still ahead.
          Without a rule it must not be past.
      start:
        type: string
        description: |-
          On the household's clock, with or without seconds. A time that the clocks skip sounds as they
          jump; one that they repeat sounds the first time.
      rule:
        type: string
        description: Hourly at most.
      notes:
        type: string
        description: At most 2,000 characters. They are shown and never spoken.
  nova.reminder.v1.CreateReminderResponse:
    type: object
    properties:
      reminder:
        $ref: '#/definitions/nova.reminder.v1.Reminder'
        description: A reminder just like one that is waiting is not made twice.
  nova.reminder.v1.DateOrder:
    type: string
    enum:
      - DATE_ORDER_UNSPECIFIED
      - DATE_ORDER_DAY_FIRST
      - DATE_ORDER_MONTH_FIRST
    default: DATE_ORDER_UNSPECIFIED
  nova.reminder.v1.ExportRemindersResponse:
    type: object
    properties:
      fileName:
        type: string
      contentType:
        type: string
      file:
        type: string
        format: byte
  nova.reminder.v1.Format:
    type: string
    enum:
      - FORMAT_UNSPECIFIED
      - FORMAT_CSV
      - FORMAT_TODOS
      - FORMAT_EVENTS
    default: FORMAT_UNSPECIFIED
    description: |2-
       - FORMAT_TODOS: iCalendar to-dos (VTODO), for task apps.
       - FORMAT_EVENTS: iCalendar events (VEVENT), for calendars, many of which pass over to-dos.
  nova.reminder.v1.ImportRemindersRequest:
    type: object
    properties:
      file:
        type: string
        format: byte
        description: iCalendar or CSV, told apart by content. At most 700 KiB.
      preview:
        type: boolean
        description: Say what would happen, and store nothing.
      dateOrder:
        $ref: '#/definitions/nova.reminder.v1.DateOrder'
        description: How to read 03/04/2027, where the file's other dates do not settle
          it.
  nova.reminder.v1.ImportRemindersResponse:
    type: object
    properties:
      rows:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.reminder.v1.ImportedRow'
        description: In the file's order.
      ambiguity:
        $ref: '#/definitions/nova.reminder.v1.Ambiguity'
        description: Set, with no rows and nothing stored, when the file can be read
          in two ways.
  nova.reminder.v1.ImportedRow:
    type: object
    properties:
      line:
        type: integer
        format: int64
        description: The line of a CSV file; 0 for iCalendar.
      reminder:
        $ref: '#/definitions/nova.reminder.v1.Reminder'
        description: Of one that cannot be read, only the text.
      outcome:
        $ref: '#/definitions/nova.reminder.v1.Outcome'
      remark:
        type: string
        description: Why it is left out, or what was assumed.
  nova.reminder.v1.ListRemindersResponse:
    type: object
    properties:
      reminders:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.reminder.v1.Reminder'
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.reminder.v1.Operation:
    type: string
    enum:
      - OPERATION_UNSPECIFIED
      - OPERATION_COMPLETE
      - OPERATION_SNOOZE
      - OPERATION_DELETE
      - OPERATION_REOPEN
    default: OPERATION_UNSPECIFIED
    description: |2-
       - OPERATION_COMPLETE: One that repeats then waits for its next time. Completed early, it passes over that time.
       - OPERATION_SNOOZE: It sounds again that long from now; one that is not yet due sounds that much later.
       - OPERATION_DELETE: With all its repeats.
       - OPERATION_REOPEN: Takes back the last completion. Select by id.
  nova.reminder.v1.Outcome:
    type: string
    enum:
      - OUTCOME_UNSPECIFIED
      - OUTCOME_NEW
      - OUTCOME_UPDATED
      - OUTCOME_SAME
      - OUTCOME_SKIPPED
      - OUTCOME_UNREADABLE
    default: OUTCOME_UNSPECIFIED
    description: |2-
       - OUTCOME_UPDATED: It replaces the reminder with the same UID.
       - OUTCOME_SAME: Nova has it already.
       - OUTCOME_SKIPPED: Finished, cancelled or past.
  nova.reminder.v1.PreviewRuleResponse:
    type: object
    properties:
      repeats:
        type: string
      times:
        type: array
        items:
          type: string
          format: date-time
        description: The next few times.
  nova.reminder.v1.Reminder:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
        description: 'What to do or know: "take the bins out".'
      zone:
        type: string
        description: Where it is announced. Empty for the whole house.
      start:
        type: string
        description: 'Its first time, on the household''s clock: "2027-03-11T07:00:00".'
      rule:
        type: string
        description: An RFC 5545 rule without its name, such as "FREQ=WEEKLY;BYDAY=TU".
          Empty for once.
      repeats:
        type: string
        description: 'The rule in speakable words, without the time of day: "every
          2 weeks on Tuesday".'
      state:
        $ref: '#/definitions/nova.reminder.v1.State'
      at:
        type: string
        format: date-time
        description: When it will sound, if waiting or snoozed; when it came due,
          if due; when it was done, if done.
      nextAt:
        type: string
        format: date-time
        description: The rule's next time. Absent when there is no other.
      completedAt:
        type: string
        format: date-time
        description: When it was last completed, if ever.
      notes:
        type: string
      undoable:
        type: boolean
        description: Its last completion can be taken back, as it has not sounded
          or changed since.
  nova.reminder.v1.Selector:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
        description: 'Matches in any letter case: the whole text, or failing that
          some of its words ("the bins").'
      zone:
        type: string
        description: A zone that was named; zones inside it match too.
      due:
        type: boolean
        description: Only those that are due or snoozed.
      justSounded:
        type: boolean
        description: |-
          "It", "that": the due reminder that was announced last where the speaker is, in the last hour;
          or failing that anywhere, in the last two minutes.
      from:
        type: string
        format: date-time
        description: |-
          Only those with a time from `from` and before `until`; either may be absent. For a reminder that
          repeats, `at` is then its first time in that span. One that is due matches a span that holds now.
      until:
        type: string
        format: date-time
    description: Selector holds what the speaker said to pick a reminder out. An empty
      field matches everything.
  nova.reminder.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_WAITING
      - STATE_DUE
      - STATE_SNOOZED
      - STATE_DONE
    default: STATE_UNSPECIFIED
    description: ' - STATE_DONE: Completed, with no time left to come. It is forgotten
      after 30 days.'
  nova.reminder.v1.UpdateReminderRequest:
    type: object
    properties:
      id:
        type: string
      text:
        type: string
      zone:
        type: string
      start:
        type: string
        description: A new time or rule starts the reminder afresh. Otherwise one
          that is due stays due.
      rule:
        type: string
      notes:
        type: string
      at:
        type: string
        format: date-time
        description: In the place of `start`.
  nova.reminder.v1.UpdateReminderResponse:
    type: object
    properties:
      reminder:
        $ref: '#/definitions/nova.reminder.v1.Reminder'
  nova.resources.v1.Problem:
    type: object
    properties:
      file:
        type: string
      line:
        type: integer
        format: int64
      kind:
        type: string
      name:
        type: string
      field:
        type: string
      message:
        type: string
      remedy:
        type: string
  nova.resources.v1.Ref:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      version:
        type: string
        description: As in Record. It counts only among ApplyRequest.expected.
    description: Ref names an object.
  nova.resources.v1.Verdict:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      generation:
        type: string
        format: int64
      ready:
        type: boolean
      reason:
        type: string
        description: One word in CamelCase, as a condition's reason.
      message:
        type: string
      statusJson:
        type: string
        format: byte
        description: |-
          Fields for the object's status, as a JSON object: a Device's entity, an engine's voices.
          Never live device state.
    description: Verdict says whether one generation of an object works.
  nova.routine.v1.CancelRunsRequest:
    type: object
    properties:
      id:
        type: string
        description: One run.
      name:
        type: string
        description: The run of this routine, named as in RunRoutineRequest.
      all:
        type: boolean
        description: Every run that is under way.
    description: CancelRunsRequest takes one of its fields.
  nova.routine.v1.CancelRunsResponse:
    type: object
    properties:
      cancelled:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.routine.v1.Run'
        description: Empty when none was under way.
  nova.routine.v1.Lamp:
    type: object
    properties:
      device:
        type: string
      name:
        type: string
      zone:
        type: string
      yielded:
        type: boolean
        description: Someone has set it, so it is left alone until it is next switched
          off.
      brightness:
        type: number
        format: double
        description: 'What the time of day calls for: at most so many percent, and
          so many kelvin. Zero for nothing.'
      colorTemperature:
        type: number
        format: double
    description: Lamp is one that is on, in a zone whose lamps follow the day.
  nova.routine.v1.ListRoutinesResponse:
    type: object
    properties:
      routines:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.routine.v1.Routine'
      lamps:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.routine.v1.Lamp'
      lightingZones:
        type: array
        items:
          type: string
        description: The zones that declare that their lamps follow the day.
  nova.routine.v1.ListRunsResponse:
    type: object
    properties:
      runs:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.routine.v1.Run'
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.routine.v1.Routine:
    type: object
    properties:
      name:
        type: string
        description: Its metadata.name.
      displayName:
        type: string
        description: What people call it.
      zone:
        type: string
      triggers:
        type: array
        items:
          type: string
        description: 'In words: "At 07:00 on weekdays", "30 minutes before sunset".'
      conditions:
        type: array
        items:
          type: string
        description: 'In words that follow "only": "on weekdays".'
      steps:
        type: array
        items:
          type: string
        description: 'In words: "Turn off the lights in Kitchen".'
      nextRunAt:
        type: string
        format: date-time
        description: When the clock or the sun next triggers it. Absent when neither
          will.
      lastRun:
        $ref: '#/definitions/nova.routine.v1.Run'
        description: The newest run, which is the one under way if any is.
      paused:
        type: boolean
      problem:
        type: string
        description: What is wrong with it, with the remedy. Empty when it is ready.
      shortcut:
        type: boolean
        description: A phone may run it.
  nova.routine.v1.Run:
    type: object
    properties:
      id:
        type: string
      routine:
        type: string
        description: The routine's metadata.name, and what it was called then.
      displayName:
        type: string
      state:
        $ref: '#/definitions/nova.routine.v1.RunState'
      cause:
        type: string
        description: What triggered it, in words.
      startedAt:
        type: string
        format: date-time
      endedAt:
        type: string
        format: date-time
        description: Absent while it is under way.
      steps:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.routine.v1.Step'
        description: As the routine had them when the run began.
      reason:
        type: string
        description: A speakable clause that says why it failed, was skipped or was
          cancelled.
    description: Run is one time that a routine was triggered.
  nova.routine.v1.RunRoutineRequest:
    type: object
    properties:
      requestId:
        type: string
        description: A repeat returns the first run. May be empty.
      name:
        type: string
        description: Its metadata.name, what it is called or one of its phrases, in
          any letter case.
      shortcut:
        type: boolean
        description: A phone asks, so the routine must have a shortcut trigger.
      zone:
        type: string
        description: Where the request was made, which is where a step that fails
          is told.
      principal:
        type: string
        description: Who is signed in behind the words, if anyone. Only turn is believed.
  nova.routine.v1.RunRoutineResponse:
    type: object
    properties:
      run:
        $ref: '#/definitions/nova.routine.v1.Run'
      alreadyRunning:
        type: boolean
        description: It was under way already, and goes on as it was.
  nova.routine.v1.RunState:
    type: string
    enum:
      - RUN_STATE_UNSPECIFIED
      - RUN_STATE_RUNNING
      - RUN_STATE_DONE
      - RUN_STATE_FAILED
      - RUN_STATE_CANCELLED
      - RUN_STATE_SKIPPED
    default: RUN_STATE_UNSPECIFIED
    description: |2-
       - RUN_STATE_FAILED: At least one step failed.
       - RUN_STATE_SKIPPED: It was triggered and never began: a condition did not hold, or Nova was down at its time.
  nova.routine.v1.Step:
    type: object
    properties:
      id:
        type: string
      what:
        type: string
        description: What it does, in words.
      state:
        $ref: '#/definitions/nova.routine.v1.StepState'
      reason:
        type: string
        description: A speakable clause that says why it failed or was skipped, or
          what could not be confirmed.
      until:
        type: string
        format: date-time
        description: When a wait ends, or gives up.
  nova.routine.v1.StepState:
    type: string
    enum:
      - STEP_STATE_UNSPECIFIED
      - STEP_STATE_PENDING
      - STEP_STATE_RUNNING
      - STEP_STATE_DONE
      - STEP_STATE_FAILED
      - STEP_STATE_SKIPPED
    default: STEP_STATE_UNSPECIFIED
  nova.search.v1.Match:
    type: object
    properties:
      kind:
        type: string
        description: '"fact", "lesson" or "document".'
      id:
        type: string
        description: The id of that fact, lesson or document.
      person:
        type: string
        description: A Person's metadata.name. Empty for the household.
      title:
        type: string
        description: A document's name, and the heading that the passage is under.
      text:
        type: string
      part:
        type: integer
        format: int64
        description: The passage's place in its document, from 0.
      page:
        type: integer
        format: int64
        description: From 1, in a PDF.
      sure:
        type: boolean
        description: It is about what was asked, and not only related to it.
      coverage:
        type: number
        format: float
        description: The share of the query's words that it has, from 0 to 1. Rare
          words weigh more.
      closeness:
        type: number
        format: float
        description: |-
          About 0 for an unrelated text, and about 1 for an answer in other words. Absent when meanings
          were not compared.
  nova.search.v1.SearchRequest:
    type: object
    properties:
      query:
        type: string
        description: A question or a few words, of at most 2,000 characters. Nothing
          in it is syntax.
      kinds:
        type: array
        items:
          type: string
        description: Any of "fact", "lesson" and "document". All three when empty.
      limit:
        type: integer
        format: int64
        description: 5 when 0, and at most 50.
  nova.search.v1.SearchResponse:
    type: object
    properties:
      matches:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.search.v1.Match'
        description: The best first. Those that are merely the nearest are left out.
      byMeaning:
        type: boolean
        description: Meanings were compared as well as words.
  nova.speaker.v1.ApproveProfileRequest:
    type: object
    properties:
      id:
        type: string
      person:
        type: string
        description: A Person's metadata.name.
  nova.speaker.v1.ApproveProfileResponse:
    type: object
  nova.speaker.v1.DeleteProfileRequest:
    type: object
    properties:
      id:
        type: string
  nova.speaker.v1.DeleteProfileResponse:
    type: object
  nova.speaker.v1.ListProfilesResponse:
    type: object
    properties:
      profiles:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.speaker.v1.Profile'
        description: Oldest first.
      people:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.speaker.v1.Person'
      hasEngine:
        type: boolean
        description: The household has an engine with the role speaker.
      modelThreshold:
        type: number
        format: double
        description: What the model recommends. Zero until it has heard someone.
      modelMargin:
        type: number
        format: double
  nova.speaker.v1.MergeProfilesRequest:
    type: object
    properties:
      id:
        type: string
        description: The one that goes. It must await approval.
      into:
        type: string
        description: The one that stays, with its name and its Person.
  nova.speaker.v1.MergeProfilesResponse:
    type: object
  nova.speaker.v1.Person:
    type: object
    properties:
      name:
        type: string
      displayName:
        type: string
      editable:
        type: boolean
        description: The visitor may approve a voice as theirs.
  nova.speaker.v1.Profile:
    type: object
    properties:
      id:
        type: string
      name:
        type: string
        description: What Nova calls them. Until it is approved, this is only what
          the voice claimed.
      person:
        type: string
        description: The Person's metadata.name. Empty while it awaits approval.
      createdAt:
        type: string
        format: date-time
      expiresAt:
        type: string
        format: date-time
        description: When it is deleted unless it is approved. Absent once it is.
      zone:
        type: string
        description: The zone in which it was begun, if any.
      sentences:
        type: integer
        format: int64
        description: How many sentences it was enrolled from, and how many more make
          a good profile.
      sentencesWanted:
        type: integer
        format: int64
      microphones:
        type: integer
        format: int64
        description: How many microphones it has been heard through.
      outdated:
        type: boolean
        description: It was made with another speaker model than the one last heard
          from, and matches nothing.
      editable:
        type: boolean
        description: The visitor may change it.
    description: Profile describes a voice, without its templates.
  nova.speaker.v1.RecordRequest:
    type: object
    properties:
      pcm:
        type: string
        format: byte
        description: 16 kHz mono 16-bit little-endian samples, 20 seconds at most.
      person:
        type: string
        description: The metadata.name of the Person who is said to speak. Naming
          them grants nothing.
      id:
        type: string
        description: The profile that the last sentence returned. Empty for the first.
  nova.speaker.v1.RecordResponse:
    type: object
    properties:
      profile:
        $ref: '#/definitions/nova.speaker.v1.Profile'
  nova.speaker.v1.RenameProfileRequest:
    type: object
    properties:
      id:
        type: string
      name:
        type: string
        description: At most 60 characters.
  nova.speaker.v1.RenameProfileResponse:
    type: object
  nova.task.v1.ApproveCallResponse:
    type: object
  nova.task.v1.Asker:
    type: object
    properties:
      person:
        type: string
        description: Empty for someone unknown.
      zone:
        type: string
        description: Where they spoke. Empty for typed words.
    description: Asker is who asked in words. Only turn is believed.
  nova.task.v1.Call:
    type: object
    properties:
      id:
        type: string
      toolServer:
        type: string
      tool:
        type: string
      arguments:
        type: string
        description: A JSON object.
      state:
        $ref: '#/definitions/nova.task.v1.CallState'
      result:
        type: string
        description: What the tool returned, or why it did not.
      approvedBy:
        type: string
        description: The adult whose tap allowed it.
      createdAt:
        type: string
        format: date-time
    description: Call is one use of a tool. Its arguments never change.
  nova.task.v1.CallState:
    type: string
    enum:
      - CALL_STATE_UNSPECIFIED
      - CALL_STATE_WAITING
      - CALL_STATE_ALLOWED
      - CALL_STATE_SENT
      - CALL_STATE_ANSWERED
      - CALL_STATE_FAILED
      - CALL_STATE_NOT_SENT
      - CALL_STATE_UNKNOWN
    default: CALL_STATE_UNSPECIFIED
    description: |2-
       - CALL_STATE_WAITING: It awaits an adult's tap.
       - CALL_STATE_ALLOWED: It may be sent.
       - CALL_STATE_FAILED: The tool says that it failed.
       - CALL_STATE_NOT_SENT: It was never sent.
       - CALL_STATE_UNKNOWN: It may have been sent, and no answer came. It is not sent again.
  nova.task.v1.CancelTaskResponse:
    type: object
    properties:
      task:
        $ref: '#/definitions/nova.task.v1.Task'
  nova.task.v1.DeclineCallResponse:
    type: object
  nova.task.v1.DeleteTaskResponse:
    type: object
  nova.task.v1.GetTaskResponse:
    type: object
    properties:
      task:
        $ref: '#/definitions/nova.task.v1.Task'
  nova.task.v1.ListTasksResponse:
    type: object
    properties:
      tasks:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.task.v1.Task'
      unavailable:
        type: string
        description: Why the asker cannot start one, if they cannot.
  nova.task.v1.ListWaitingCallsResponse:
    type: object
    properties:
      calls:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.task.v1.WaitingCall'
  nova.task.v1.Priority:
    type: string
    enum:
      - PRIORITY_UNSPECIFIED
      - PRIORITY_LOW
      - PRIORITY_NORMAL
      - PRIORITY_HIGH
    default: PRIORITY_UNSPECIFIED
    description: |-
      Priority decides which task has the next round. Among equals the oldest has.

       - PRIORITY_UNSPECIFIED: Normal.
  nova.task.v1.StartTaskRequest:
    type: object
    properties:
      request:
        type: string
        description: At most 2,000 characters.
      priority:
        $ref: '#/definitions/nova.task.v1.Priority'
      requestId:
        type: string
        description: A repeat returns the first task.
      asker:
        $ref: '#/definitions/nova.task.v1.Asker'
  nova.task.v1.StartTaskResponse:
    type: object
    properties:
      task:
        $ref: '#/definitions/nova.task.v1.Task'
  nova.task.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_QUEUED
      - STATE_RUNNING
      - STATE_WAITING
      - STATE_DONE
      - STATE_FAILED
      - STATE_CANCELLED
    default: STATE_UNSPECIFIED
    description: ' - STATE_WAITING: Its last call awaits an adult''s tap.'
  nova.task.v1.Task:
    type: object
    properties:
      id:
        type: string
      request:
        type: string
        description: What was asked for, in the asker's words.
      priority:
        $ref: '#/definitions/nova.task.v1.Priority'
      state:
        $ref: '#/definitions/nova.task.v1.State'
      result:
        type: string
        description: The answer once it is done, or why it failed. Strangers' text
          may be in it.
      calls:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.task.v1.Call'
        description: Its history, oldest first. There are at most five.
      worker:
        type: string
        description: The InferenceEngine that last worked on it, or the agent as SERVER/TOOL.
      createdAt:
        type: string
        format: date-time
      endedAt:
        type: string
        format: date-time
  nova.task.v1.TaskService.ApproveCallBody:
    type: object
  nova.task.v1.TaskService.CancelTaskBody:
    type: object
    properties:
      asker:
        $ref: '#/definitions/nova.task.v1.Asker'
  nova.task.v1.TaskService.DeclineCallBody:
    type: object
  nova.task.v1.WaitingCall:
    type: object
    properties:
      call:
        $ref: '#/definitions/nova.task.v1.Call'
      askedBy:
        type: string
        description: What the task's asker is called. Empty for someone unknown.
      expiresAt:
        type: string
        format: date-time
  nova.turn.v1.Ending:
    type: string
    enum:
      - ENDING_UNSPECIFIED
      - ENDING_ANSWERED
      - ENDING_ASKED
      - ENDING_NOT_UNDERSTOOD
      - ENDING_SILENT
      - ENDING_CANCELLED
      - ENDING_FAILED
      - ENDING_SHADOWED
    default: ENDING_UNSPECIFIED
    description: |-
      Ending is a turn's terminal state.

       - ENDING_ANSWERED: Nova acted or answered.
       - ENDING_ASKED: Nova asked a question back, and changed nothing.
       - ENDING_SILENT: No speech was heard.
       - ENDING_FAILED: A part of Nova failed, and the reply says which.
       - ENDING_SHADOWED: Nova only recorded what it would have done.
  nova.turn.v1.SayRequest:
    type: object
    properties:
      text:
        type: string
        description: At most 2,000 characters.
      zone:
        type: string
        description: The room it is said in, by id or name. May be empty.
      speak:
        type: boolean
        description: Also return the reply as speech.
      requestId:
        type: string
        description: 'Makes a retry safe: the gate acts once for each id.'
  nova.turn.v1.SayResponse:
    type: object
    properties:
      turn:
        $ref: '#/definitions/nova.turn.v1.Turn'
      wav:
        type: string
        format: byte
        description: The spoken reply as a WAV file, when asked for.
  nova.turn.v1.Stage:
    type: object
    properties:
      name:
        type: string
      startMicros:
        type: string
        format: int64
        description: Since the turn started.
      micros:
        type: string
        format: int64
      decision:
        type: string
        description: What the stage decided, in Nova's own words.
    description: |-
      Stage is one of capture, endpoint, contextualize, interpret, authorize, execute, verify, render,
      speak and commit.
  nova.turn.v1.StreamSayRequest:
    type: object
    properties:
      text:
        type: string
      zone:
        type: string
      requestId:
        type: string
    description: StreamSayRequest has the fields of SayRequest, but for speech.
  nova.turn.v1.StreamSayResponse:
    type: object
    properties:
      sentence:
        type: string
        description: It is never taken back. The turn's reply is the sentences, joined
          by spaces.
      turn:
        $ref: '#/definitions/nova.turn.v1.Turn'
        description: It comes last.
  nova.turn.v1.Trace:
    type: object
    properties:
      id:
        type: string
      startedAt:
        type: string
        format: date-time
      channel:
        $ref: '#/definitions/nova.house.v1.Channel'
      satellite:
        type: string
      zone:
        type: string
      principal:
        type: string
      ending:
        $ref: '#/definitions/nova.turn.v1.Ending'
      stages:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.turn.v1.Stage'
        description: The stages reached, in order.
      inputHash:
        type: string
        description: Digests of the words, and of the house and dialogue that they
          were understood against.
      contextHash:
        type: string
      tier:
        type: string
        description: 'What understood it: "parser" or "model". Empty when nothing
          did.'
      outcomes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.house.v1.Outcome'
    description: Trace is the lasting record of a turn. It holds no words that were
      said, and no audio.
  nova.turn.v1.Turn:
    type: object
    properties:
      heard:
        type: string
      reply:
        type: string
      trace:
        $ref: '#/definitions/nova.turn.v1.Trace'
    description: Turn is an ended turn with its words.
  nova.voice.v1.Clip:
    type: object
    properties:
      id:
        type: string
      transcript:
        type: string
        description: The words as they are spoken, at most 1,000 characters.
      duration:
        type: string
      flaws:
        type: array
        items:
          $ref: '#/definitions/nova.voice.v1.Flaw'
      usable:
        type: boolean
        description: It has a transcript and is not silent, so engines get it.
      reference:
        type: boolean
        description: It is among the few that a cloning engine gets.
  nova.voice.v1.CreateVoiceRequest:
    type: object
    properties:
      name:
        type: string
      displayName:
        type: string
        description: At most 64 characters. The name when empty.
      consent:
        type: boolean
        description: The speaker has agreed to have their voice copied. It must be
          true.
  nova.voice.v1.CreateVoiceResponse:
    type: object
    properties:
      voice:
        $ref: '#/definitions/nova.voice.v1.Voice'
  nova.voice.v1.DeleteClipRequest:
    type: object
    properties:
      id:
        type: string
  nova.voice.v1.DeleteClipResponse:
    type: object
  nova.voice.v1.DeleteVoiceRequest:
    type: object
    properties:
      name:
        type: string
  nova.voice.v1.DeleteVoiceResponse:
    type: object
  nova.voice.v1.Flaw:
    type: string
    enum:
      - FLAW_UNSPECIFIED
      - FLAW_SILENT
      - FLAW_CLIPPED
      - FLAW_SHORT
      - FLAW_QUIET
    default: FLAW_UNSPECIFIED
    description: |-
      Flaw is something about a clip that will be heard in the voice.

       - FLAW_CLIPPED: It was recorded too loud, and its peaks are cut off.
       - FLAW_SHORT: It lasts under three seconds.
  nova.voice.v1.ListVoicesResponse:
    type: object
    properties:
      voices:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.voice.v1.Voice'
  nova.voice.v1.PreviewRequest:
    type: object
    properties:
      text:
        type: string
        description: At most 300 characters.
      engine:
        type: string
        description: A TTSEngine that is answering. The one in use when empty.
      voice:
        type: string
        description: As in a VoiceProfile. Unlike a reply, a preview refuses what
          the engine does not offer.
      settings:
        type: object
        additionalProperties:
          type: string
  nova.voice.v1.PreviewResponse:
    type: object
    properties:
      wav:
        type: string
        format: byte
  nova.voice.v1.SetTranscriptRequest:
    type: object
    properties:
      id:
        type: string
        description: The clip's.
      transcript:
        type: string
  nova.voice.v1.SetTranscriptResponse:
    type: object
    properties:
      clip:
        $ref: '#/definitions/nova.voice.v1.Clip'
  nova.voice.v1.TranscribeClipRequest:
    type: object
    properties:
      id:
        type: string
  nova.voice.v1.TranscribeClipResponse:
    type: object
    properties:
      transcript:
        type: string
        description: Empty when no speech was heard.
  nova.voice.v1.Voice:
    type: object
    properties:
      name:
        type: string
        description: 'What a VoiceProfile''s spec.voice takes: up to 40 lowercase
          letters, digits and hyphens.'
      displayName:
        type: string
      createdBy:
        type: string
        description: Who said that the speaker agrees, and when.
      createdAt:
        type: string
        format: date-time
      clips:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.voice.v1.Clip'
        description: Oldest first.
      revision:
        type: string
        description: A digest of the usable clips and their transcripts. Empty while
          there is none.
    description: Voice is a named set of one speaker's clips.
  nova.weather.v1.Conditions:
    type: object
    properties:
      condition:
        type: string
        description: |-
          Home Assistant's word: "sunny", "clear-night", "partlycloudy", "cloudy", "fog", "rainy", "pouring",
          "lightning", "lightning-rainy", "hail", "snowy", "snowy-rainy", "windy", "windy-variant" or "exceptional".
      temperature:
        type: number
        format: double
        description: For a day, its highest.
      low:
        type: number
        format: double
        description: Only a day has one.
      feelsLike:
        type: number
        format: double
      humidity:
        type: number
        format: double
        description: In percent.
      precipitationChance:
        type: number
        format: double
      precipitation:
        type: number
        format: double
        description: All that falls in the hour or the day.
      windSpeed:
        type: number
        format: double
      windBearing:
        type: number
        format: double
        description: Where the wind comes from, in degrees clockwise from north.
      uvIndex:
        type: number
        format: double
    description: Conditions leaves out each figure that is not known.
  nova.weather.v1.Day:
    type: object
    properties:
      date:
        type: string
        description: In the household's time zone, as 2026-03-29.
      daysAhead:
        type: integer
        format: int32
        description: 0 for today, 1 for tomorrow.
      conditions:
        $ref: '#/definitions/nova.weather.v1.Conditions'
  nova.weather.v1.GetMapResponse:
    type: object
    properties:
      map:
        $ref: '#/definitions/nova.weather.v1.Source'
        description: Each is absent unless the household has opted in to it.
      radar:
        $ref: '#/definitions/nova.weather.v1.Source'
      views:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.weather.v1.View'
        description: The zooms on offer, from the widest.
      problem:
        type: string
        description: Why there are no views, though the household has opted in.
  nova.weather.v1.GetWeatherResponse:
    type: object
    properties:
      device:
        type: string
      deviceName:
        type: string
      now:
        $ref: '#/definitions/nova.weather.v1.Conditions'
        description: Absent while the device is unreachable.
      hours:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.weather.v1.Hour'
        description: From the present hour on, at most 48. Empty when the device offers
          none.
      days:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.weather.v1.Day'
        description: From today on, at most 10. They are made from half days or hours
          where the device offers no days.
      units:
        $ref: '#/definitions/nova.weather.v1.Units'
      readAt:
        type: string
        format: date-time
        description: When the forecast was last read from Home Assistant. Absent if
          it never was.
      stale:
        type: boolean
        description: Home Assistant is away, or the forecast was read over an hour
          ago.
      problem:
        type: string
        description: A speakable clause that says why the last reading failed.
      attribution:
        type: string
        description: Whom the forecaster asks to be credited.
  nova.weather.v1.Hour:
    type: object
    properties:
      start:
        type: string
        format: date-time
      conditions:
        $ref: '#/definitions/nova.weather.v1.Conditions'
  nova.weather.v1.ListRadarFramesResponse:
    type: object
    properties:
      frames:
        type: array
        items:
          type: string
          format: int64
        description: When each was taken, in seconds since 1970, oldest first.
      stale:
        type: boolean
        description: The newest is over half an hour old.
  nova.weather.v1.Source:
    type: object
    properties:
      host:
        type: string
      credit:
        type: string
    description: Source is a server outside the house.
  nova.weather.v1.Tile:
    type: object
    properties:
      zoom:
        type: integer
        format: int64
      x:
        type: integer
        format: int64
      "y":
        type: integer
        format: int64
      left:
        type: number
        format: double
        description: Its place from the house, and its side, in the widths of one
          of the map's tiles.
      top:
        type: number
        format: double
      size:
        type: number
        format: double
    description: Tile is a square of the Web Mercator grid.
  nova.weather.v1.Units:
    type: object
    properties:
      temperature:
        type: string
        description: 'The household''s: "°C" or "°F".'
      windSpeed:
        type: string
        description: Home Assistant's, such as "km/h" and "mm".
      precipitation:
        type: string
  nova.weather.v1.View:
    type: object
    properties:
      zoom:
        type: integer
        format: int64
      map:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.weather.v1.Tile'
      radar:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.weather.v1.Tile'
        description: Past the radar's last zoom, its tiles are drawn larger.
      tileKilometers:
        type: number
        format: double
        description: The ground that one of the map's tiles spans at the house.
    description: View is the map at one zoom.
  nova.webhook.v1.ListWebhooksResponse:
    type: object
    properties:
      webhooks:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.webhook.v1.Webhook'
  nova.webhook.v1.ResumeWebhookRequest:
    type: object
    properties:
      name:
        type: string
      skipBacklog:
        type: boolean
        description: Passes over the events that wait, and goes on with the next new
          one.
  nova.webhook.v1.ResumeWebhookResponse:
    type: object
  nova.webhook.v1.State:
    type: string
    enum:
      - STATE_UNSPECIFIED
      - STATE_DELIVERING
      - STATE_RETRYING
      - STATE_PARKED
      - STATE_REFUSED
    default: STATE_UNSPECIFIED
    description: |2-
       - STATE_PARKED: Nothing is sent until it is resumed, or its spec changes.
       - STATE_REFUSED: Its manifest cannot be used.
  nova.webhook.v1.Webhook:
    type: object
    properties:
      name:
        type: string
      state:
        $ref: '#/definitions/nova.webhook.v1.State'
      problem:
        type: string
        description: The cause of any state but delivering.
      deliveredAt:
        type: string
        format: date-time
        description: When the receiver last took an event. Absent if it has taken
          none since Nova started.
      nextAttemptAt:
        type: string
        format: date-time
        description: Set while it is retrying.
  nova.workspace.v1.Answer:
    type: object
    properties:
      label:
        type: string
      edit:
        $ref: '#/definitions/nova.workspace.v1.Edit'
        description: Saving it settles the doubt.
  nova.workspace.v1.ApproveProposalRequest:
    type: object
    properties:
      id:
        type: string
  nova.workspace.v1.ApproveProposalResponse:
    type: object
  nova.workspace.v1.Card:
    type: object
    properties:
      name:
        type: string
      model:
        type: string
      memory:
        $ref: '#/definitions/nova.workspace.v1.Space'
      shares:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Share'
        description: What each engine on it has been promised.
      problem:
        type: string
  nova.workspace.v1.Consequence:
    type: object
    properties:
      topic:
        type: string
        description: 'An open name: "membership", "ambiguity", "placement", "reverted",
          "risk".'
      text:
        type: string
        description: A sentence for the householder.
      warning:
        type: boolean
        description: Something will work worse than it does now.
    description: Consequence is one change in behaviour.
  nova.workspace.v1.DeclineProposalRequest:
    type: object
    properties:
      id:
        type: string
  nova.workspace.v1.DeclineProposalResponse:
    type: object
  nova.workspace.v1.Doubt:
    type: object
    properties:
      device:
        type: string
      deviceName:
        type: string
      zoneName:
        type: string
      question:
        type: string
      answers:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Answer'
        description: The cautious answer comes first.
    description: Doubt is a question about one device, which Nova treats with caution
      until it is answered.
  nova.workspace.v1.Edit:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      version:
        type: string
        description: The version that was edited; empty for an object that has no
          manifest yet.
      spec:
        type: object
        description: The whole new spec.
      remove:
        type: boolean
    description: Edit makes, changes or removes one object.
  nova.workspace.v1.Engine:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      role:
        type: string
      model:
        type: string
      active:
        type: boolean
      answering:
        type: boolean
      problem:
        type: string
      place:
        type: string
        description: Where it runs, in words.
      description:
        $ref: '#/definitions/nova.engine.v1.DescribeResponse'
        description: 'What it publishes: its voices and settings.'
  nova.workspace.v1.ExportResponse:
    type: object
    properties:
      yaml:
        type: string
  nova.workspace.v1.FieldChange:
    type: object
    properties:
      field:
        type: string
      before:
        description: Each is absent when the field is not set.
      after: {}
  nova.workspace.v1.GetMachinesResponse:
    type: object
    properties:
      engines:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Engine'
      hosts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Host'
  nova.workspace.v1.GetProposalResponse:
    type: object
    properties:
      proposal:
        $ref: '#/definitions/nova.workspace.v1.Proposal'
  nova.workspace.v1.Hold:
    type: object
    properties:
      field:
        type: string
        description: A path such as "spec.aliases". It covers all beneath it.
      manager:
        type: string
        description: 'Who manages it: "git", "Flux", "Argo CD", "Helm", or "the installation".'
      locked:
        type: boolean
        description: It cannot be saved from here. Otherwise it can, and the manager
          may change it back.
      advice:
        type: string
        description: What an edit would come to, and what to do instead.
    description: Hold says that a field is not the workspace's alone.
  nova.workspace.v1.Host:
    type: object
    properties:
      name:
        type: string
      healthy:
        type: boolean
      problems:
        type: array
        items:
          type: string
      cores:
        type: integer
        format: int64
      load:
        type: number
        format: double
        description: The load average over five minutes.
      memory:
        $ref: '#/definitions/nova.workspace.v1.Space'
      disk:
        $ref: '#/definitions/nova.workspace.v1.Space'
      cards:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Card'
    description: Host is a machine that runs part of Nova. A figure that is not known
      is absent.
  nova.workspace.v1.ImportRequest:
    type: object
    properties:
      content:
        type: string
        format: byte
        description: The file as it was saved, YAML or JSON.
      file:
        type: string
        description: Names the file in problems.
      dryRun:
        type: boolean
      digest:
        type: string
        description: The digest of the plan that was agreed to. May be empty.
      removals:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Ref'
        description: Objects to remove in the same change. With any, content may be
          empty. Versions are not read.
  nova.workspace.v1.ImportResponse:
    type: object
    properties:
      plan:
        $ref: '#/definitions/nova.workspace.v1.Plan'
      problems:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Problem'
        description: When there are any, nothing was written.
      proposal:
        $ref: '#/definitions/nova.workspace.v1.Proposal'
        description: Set when a token's change awaits an owner's tap. Nothing was
          written.
  nova.workspace.v1.ListDoubtsResponse:
    type: object
    properties:
      doubts:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Doubt'
  nova.workspace.v1.ListProposalsResponse:
    type: object
    properties:
      proposals:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Proposal'
        description: At most 16.
  nova.workspace.v1.ListResourcesResponse:
    type: object
    properties:
      resources:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Resource'
      problems:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Problem'
        description: Files or objects that were refused.
      nextPageToken:
        type: string
        description: Empty on the last page.
  nova.workspace.v1.ListSchemasResponse:
    type: object
    properties:
      specs:
        type: object
        additionalProperties:
          type: object
        description: The OpenAPI schema of each kind's spec, by kind.
  nova.workspace.v1.Plan:
    type: object
    properties:
      changes:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.ResourceChange'
      consequences:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Consequence'
        description: Empty for a change with no side effects.
      digest:
        type: string
      needsOwner:
        type: array
        items:
          type: string
        description: Why a token cannot make this change without an owner's tap, in
          sentences. Empty when it can.
    description: Plan is what a change does to the resources, and to the way the house
      behaves.
  nova.workspace.v1.Proposal:
    type: object
    properties:
      id:
        type: string
      state:
        $ref: '#/definitions/nova.workspace.v1.ProposalState'
      token:
        type: string
        description: The token's name, and what its person is called.
      person:
        type: string
      expiresAt:
        type: string
        format: date-time
      plan:
        $ref: '#/definitions/nova.workspace.v1.Plan'
        description: Absent in the answer to a save or an import, which has it already.
    description: Proposal is a token's change that awaits an owner's tap.
  nova.workspace.v1.ProposalState:
    type: string
    enum:
      - PROPOSAL_STATE_UNSPECIFIED
      - PROPOSAL_STATE_WAITING
      - PROPOSAL_STATE_APPLIED
      - PROPOSAL_STATE_DECLINED
      - PROPOSAL_STATE_EXPIRED
      - PROPOSAL_STATE_OUTDATED
    default: PROPOSAL_STATE_UNSPECIFIED
    description: |2-
       - PROPOSAL_STATE_APPLIED: It was approved and written.
       - PROPOSAL_STATE_OUTDATED: The household had changed by the time of the tap, so nothing was written.
  nova.workspace.v1.Resource:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      version:
        type: string
        description: Differs after every change to the object. Empty while there is
          only an import or a default.
      spec:
        type: object
        description: The spec as it is stored.
      inherited:
        type: object
        description: |-
          What holds for the fields that spec leaves out: Home Assistant's name, area and exposure, or a
          built-in default. Absent when the object exists only by its manifest.
      verdict:
        $ref: '#/definitions/nova.resources.v1.Verdict'
        description: Absent for an import.
      holds:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Hold'
      file:
        type: string
        description: Its file within the manifests' folder. Empty in a cluster.
      capabilities:
        type: array
        items:
          type: string
        description: A Device's capabilities, by name.
    description: Resource is one object as an editor needs it.
  nova.workspace.v1.ResourceChange:
    type: object
    properties:
      kind:
        type: string
      name:
        type: string
      effect:
        type: string
        description: '"created", "changed", "removed" or "unchanged".'
      fields:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.FieldChange'
  nova.workspace.v1.SaveRequest:
    type: object
    properties:
      edits:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.workspace.v1.Edit'
      dryRun:
        type: boolean
  nova.workspace.v1.SaveResponse:
    type: object
    properties:
      plan:
        $ref: '#/definitions/nova.workspace.v1.Plan'
      problems:
        type: array
        items:
          type: object
          $ref: '#/definitions/nova.resources.v1.Problem'
        description: When there are any, nothing was written.
      proposal:
        $ref: '#/definitions/nova.workspace.v1.Proposal'
        description: Set when a token's change awaits an owner's tap. Nothing was
          written.
  nova.workspace.v1.Share:
    type: object
    properties:
      engine:
        type: string
      mib:
        type: integer
        format: int64
  nova.workspace.v1.Space:
    type: object
    properties:
      totalMib:
        type: integer
        format: int64
      usedMib:
        type: integer
        format: int64
