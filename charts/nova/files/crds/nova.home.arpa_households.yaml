---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: households.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Household
    listKind: HouseholdList
    plural: households
    singular: household
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.zones
      name: Zones
      type: integer
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.url
      name: Panel
      type: string
    - jsonPath: .spec.homeAssistant.url
      name: Home Assistant
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Household is the home that Nova serves: where its Home Assistant is, what to take from it, and
          which voice and models to use. A namespace has one, named "home".
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            default: {}
            description: The household's settings. All have defaults but Home Assistant's
              address.
            properties:
              alerts:
                description: What Nova watches for, and when it may speak up.
                properties:
                  quietFrom:
                    description: When the quiet hours begin, such as "22:30". What
                      can wait is told when they end. 22:00 when empty.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  quietUntil:
                    description: When they end. 07:00 when empty. With the same time
                      as quietFrom there are none.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  sleepSigns:
                    description: Devices that are on while someone sleeps, such as
                      a bed sensor or a nap switch.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: set
                  summaryAt:
                    description: When the morning summary is made. 07:00 when empty.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  summaryZone:
                    description: The zone in which it is then spoken. When empty it
                      is spoken only to someone who asks.
                    maxLength: 253
                    type: string
                  watches:
                    description: Changes to the watches. One that is not listed keeps
                      its defaults, but rainOnOpenWindow is on only when listed.
                    items:
                      description: Watch changes one watch.
                      properties:
                        afterMinutes:
                          description: For how long it must be so. When empty, the
                            watch's own time, or longer where that is the device's
                            habit.
                          format: int32
                          maximum: 10080
                          minimum: 1
                          type: integer
                        ceiling:
                          description: The furthest that it may go. The watch's own
                            when empty, or act once it has a routine.
                          enum:
                          - journal
                          - ask
                          - mention
                          - recommend
                          - escalate
                          - act
                          type: string
                        ignore:
                          description: Devices that it leaves alone.
                          items:
                            maxLength: 253
                            minLength: 1
                            type: string
                          maxItems: 256
                          type: array
                          x-kubernetes-list-type: set
                        name:
                          description: Which watch this is.
                          enum:
                          - smoke
                          - carbonMonoxide
                          - gas
                          - waterLeak
                          - leftOpen
                          - windowWhileHeating
                          - silentDevice
                          - lowBattery
                          - unusualPower
                          - rainOnOpenWindow
                          - monitor
                          - unjournalledChange
                          type: string
                        paused:
                          description: Switches it off.
                          type: boolean
                        purpose:
                          description: Why the watch is set so, for whoever reviews
                            it later.
                          maxLength: 500
                          type: string
                        routine:
                          description: |-
                            A Routine that Nova may run unasked when it is sure, such as one that shuts off the water. The
                            permission lapses unless the owner renews it every 90 days.
                          maxLength: 253
                          type: string
                        urgency:
                          description: |-
                            Whether it waits for quiet hours to end (patient), does not (waking), or sounds as a smoke alarm
                            does (lifeSafety). A water leak is waking when empty, and the others are patient.
                          enum:
                          - patient
                          - waking
                          - lifeSafety
                          type: string
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: an alarm for smoke, carbon monoxide or gas always
                          sounds at once; to leave one sensor out, list it under ignore
                        rule: '!(self.name in [''smoke'', ''carbonMonoxide'', ''gas''])
                          || !(has(self.paused) && self.paused) && !has(self.ceiling)
                          && !has(self.urgency) && !has(self.afterMinutes)'
                      - message: only waterLeak can be made lifeSafety, and it then
                          takes no ceiling or afterMinutes
                        rule: '!has(self.urgency) || self.urgency != ''lifeSafety''
                          || self.name == ''waterLeak'' && !has(self.ceiling) && !has(self.afterMinutes)'
                    maxItems: 32
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  weeklyAllowance:
                    description: |-
                      What a week's alerts may cost: 1 to ask, 2 to mention, 3 to recommend, 5 to escalate and 8 to
                      act. Past it, all but the grave ones wait for the summary. 40 when empty.
                    format: int32
                    maximum: 10000
                    minimum: 1
                    type: integer
                type: object
              backup:
                description: Scheduled backups. None are taken when absent.
                properties:
                  claimName:
                    description: In a cluster, a PersistentVolumeClaim of yours in
                      this namespace, on another host's storage.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: name a claim that kubectl get pvc prints, other than
                        the database's own
                      rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$') && self
                        != 'nova-data'
                  everyHours:
                    default: 24
                    description: Hours from one backup to the next.
                    format: int32
                    maximum: 744
                    minimum: 1
                    type: integer
                  folder:
                    description: |-
                      On one host, a folder on another host's storage, such as /mnt/nas/nova. Nova does not create
                      it, so a folder inside a share that is not mounted is reported, not filled.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: give the folder's whole path, such as /mnt/nas/nova
                      rule: self.startsWith('/')
                  keep:
                    default: 7
                    description: How many backups are kept. An older one is deleted
                      only after a new one is stored.
                    format: int32
                    maximum: 1000
                    minimum: 1
                    type: integer
                  recipients:
                    description: |-
                      Public keys from age-keygen, any of whose private keys opens a backup. When empty, backups
                      are not encrypted, and hold no secrets, passwords or PINs.
                    items:
                      maxLength: 2048
                      type: string
                      x-kubernetes-validations:
                      - message: give the public key that age-keygen prints, which
                          begins with age1, and keep the private one elsewhere
                        rule: self.matches('^age1[a-z0-9]+$')
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: set
                type: object
                x-kubernetes-validations:
                - message: set folder for one host, or claimName for a cluster
                  rule: has(self.folder) || has(self.claimName)
              cluster:
                description: Where and how the household runs in a cluster. A single
                  host ignores it.
                properties:
                  homeNode:
                    description: |-
                      The node that runs home and holds its database. Choose the host that is always on. Any node
                      when empty.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use a node's name as kubectl get nodes prints it
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  ingress:
                    description: How browsers and phones reach the panel. Without
                      it, only kubectl port-forward does.
                    properties:
                      tailscale:
                        description: Serves the panel on your tailnet. It needs Tailscale's
                          Kubernetes operator.
                        properties:
                          hostname:
                            default: nova
                            description: The panel's machine name, as in https://nova.your-tailnet.ts.net.
                            maxLength: 63
                            type: string
                            x-kubernetes-validations:
                            - message: give only the machine's name, such as nova;
                                Tailscale adds the tailnet's domain
                              rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                          identity:
                            description: |-
                              Lets Tailscale sign in each Person who has a tailscaleLogin. Tailscale then runs inside the
                              dashboard's pod, and its operator is not needed.
                            properties:
                              authKeySecretRef:
                                description: A Secret with an auth key from Tailscale's
                                  admin console. It is used once, to join.
                                properties:
                                  key:
                                    description: The key within the Secret.
                                    maxLength: 253
                                    type: string
                                    x-kubernetes-validations:
                                    - message: give a key of the Secret, such as token,
                                        in letters, digits, '-', '_' and '.'
                                      rule: self.matches('^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$')
                                  name:
                                    description: The Secret's name.
                                    maxLength: 253
                                    type: string
                                    x-kubernetes-validations:
                                    - message: give the name of a Secret, such as
                                        home-assistant, and keep the secret itself
                                        out of manifests
                                      rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')
                                required:
                                - key
                                - name
                                type: object
                            required:
                            - authKeySecretRef
                            type: object
                        type: object
                      traefik:
                        description: Serves the panel on your own network through
                          Traefik, which k3s includes.
                        properties:
                          host:
                            description: A name that resolves to your nodes, such
                              as nova.home.arpa.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: use a host name such as nova.home.arpa, not
                                an IP address, and with no scheme or port
                              rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')
                                && !self.matches('^[0-9.]+$')
                          path:
                            description: A path to serve the panel under, such as
                              /nova. The host's root when empty.
                            maxLength: 255
                            type: string
                            x-kubernetes-validations:
                            - message: use a path such as /nova, with no slash at
                                the end, and not under /api or /assets
                              rule: self.matches('^(/[A-Za-z0-9][-._~A-Za-z0-9]*)*$')
                                && !self.matches('^/(api|assets|healthz|readyz)(/|$)')
                          tlsSecretName:
                            description: |-
                              A TLS Secret with a certificate for the host. When empty, Traefik uses its default
                              certificate, which browsers warn about unless you have replaced it.
                            maxLength: 253
                            type: string
                            x-kubernetes-validations:
                            - message: give the name of a TLS Secret in this namespace
                              rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                        required:
                        - host
                        type: object
                    type: object
                    x-kubernetes-validations:
                    - message: set exactly one of tailscale and traefik
                      rule: has(self.tailscale) != has(self.traefik)
                  storage:
                    description: The volume for the household's database. It outlives
                      the Household.
                    properties:
                      className:
                        description: |-
                          The StorageClass to claim it from; the cluster's default when empty. A claim keeps the class
                          that it was made with.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: use a name that kubectl get storageclass prints
                          rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                      size:
                        anyOf:
                        - type: integer
                        - type: string
                        description: How much to claim, such as 5Gi. 2Gi when empty.
                        pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                        x-kubernetes-int-or-string: true
                    type: object
                type: object
              displayName:
                description: What panels call the home. Home Assistant's name for
                  it when empty.
                maxLength: 255
                type: string
              documents:
                description: 'The folders of documents that Nova watches. In a cluster,
                  uploads too need this, if only as "documents: {}".'
                properties:
                  folders:
                    description: |-
                      Folders whose text, Markdown, HTML and PDF files are indexed, and followed as they change.
                      Nova never writes to them. Taking a folder off this list forgets its documents.
                    items:
                      description: WatchedFolder is a folder of documents, with the
                        folders in it.
                      properties:
                        claimName:
                          description: In a cluster, the PersistentVolumeClaim that
                            holds the folder. A single host ignores it.
                          maxLength: 253
                          type: string
                          x-kubernetes-validations:
                          - message: use the PersistentVolumeClaim's metadata.name,
                              such as documents
                            rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                        name:
                          description: What the workspace calls it, such as manuals.
                          maxLength: 40
                          type: string
                          x-kubernetes-validations:
                          - message: use lowercase letters, digits and hyphens, such
                              as manuals
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                        path:
                          description: |-
                            On one host, the folder's full path, such as /srv/documents/manuals. In a cluster, its path on
                            the claim's volume, where / is all of it.
                          maxLength: 1024
                          type: string
                          x-kubernetes-validations:
                          - message: give a full path with no .. in it, such as /srv/documents/manuals
                            rule: self.startsWith('/') && !self.matches('/[.][.](/|$)')
                        person:
                          description: The Person whose documents these are. Nobody
                            else can find them. The household's when empty.
                          maxLength: 253
                          type: string
                          x-kubernetes-validations:
                          - message: use the Person's metadata.name, such as sam,
                              not what people call them
                            rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                      required:
                      - name
                      - path
                      type: object
                    maxItems: 16
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              energy:
                description: Where electricity is measured, and what it costs.
                properties:
                  billing:
                    description: What each bill covers. Calendar months when empty.
                    properties:
                      days:
                        description: How many days a bill covers, if it does not go
                          by months.
                        format: int32
                        maximum: 366
                        minimum: 7
                        type: integer
                      months:
                        description: How many months a bill covers. 1 when empty.
                        format: int32
                        maximum: 12
                        minimum: 1
                        type: integer
                      start:
                        description: The first day of any one bill, such as 2027-01-15.
                        format: date
                        maxLength: 10
                        type: string
                    required:
                    - start
                    type: object
                    x-kubernetes-validations:
                    - message: set months or days, not both
                      rule: '!has(self.months) || !has(self.days)'
                  exportMeter:
                    description: The sensor that measures what you give to the grid,
                      in the same way.
                    maxLength: 255
                    type: string
                  importMeter:
                    description: |-
                      The sensor that measures what you take from the grid, such as sensor.grid_import: a running
                      total in Wh, kWh or MWh, or power in W or kW. With no meter, Nova adds up the devices.
                    maxLength: 255
                    type: string
                  keepYears:
                    description: How many years of history are kept. 5 when empty.
                    format: int32
                    maximum: 30
                    minimum: 1
                    type: integer
                  maxKilowatts:
                    description: |-
                      The most that your supply can carry. A reading that would take more is a fault of the meter,
                      and is not counted. 50 when empty.
                    format: int32
                    maximum: 1000
                    minimum: 1
                    type: integer
                  powerMeter:
                    description: |-
                      A sensor in W or kW for what the house draws now, negative while it exports. It stands in for
                      either meter above that is not named.
                    maxLength: 255
                    type: string
                  tariff:
                    description: The metadata.name of your Tariff. It is not needed
                      while there is only one.
                    maxLength: 253
                    type: string
                type: object
              engines:
                description: |-
                  The InferenceEngine in use for each role. Where a role is left empty, the engine named after
                  the role is used, or else the only one with that role.
                properties:
                  embedding:
                    description: The engine that compares texts by meaning.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the InferenceEngine's metadata.name, such as embedding
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  language:
                    description: The language model, which gets what the parser cannot
                      account for. Commands work without one.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the InferenceEngine's metadata.name, such as language
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  recognition:
                    description: The engine that turns speech into text.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the InferenceEngine's metadata.name, such as recognition
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  speaker:
                    description: The engine that tells voices apart.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the InferenceEngine's metadata.name, such as speaker
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                type: object
              homeAssistant:
                default: {}
                description: How to reach Home Assistant.
                properties:
                  tokenSecretRef:
                    default:
                      key: token
                      name: home-assistant
                    description: |-
                      The Secret that holds a long-lived access token, which you make on the Security tab of your
                      Home Assistant profile.
                    properties:
                      key:
                        description: The key within the Secret.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give a key of the Secret, such as token, in letters,
                            digits, '-', '_' and '.'
                          rule: self.matches('^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$')
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give the name of a Secret, such as home-assistant,
                            and keep the secret itself out of manifests
                          rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')
                    required:
                    - key
                    - name
                    type: object
                  url:
                    description: |-
                      The address that you open in a browser, such as http://homeassistant.local:8123. On one host,
                      nova up --home-assistant can give it instead.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as http://homeassistant.local:8123,
                        with no password or query in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                type: object
              import:
                description: Which of Home Assistant's entities become devices. All
                  of them when empty.
                properties:
                  exclude:
                    description: Entities that match one of these patterns are left
                      out, even when included.
                    items:
                      maxLength: 255
                      type: string
                      x-kubernetes-validations:
                      - message: use an entity id or a pattern of them, such as switch.freezer
                          or sensor.*_battery
                        rule: self.matches('^[a-z0-9_*]*[.*][a-z0-9_*]*$')
                    maxItems: 512
                    type: array
                    x-kubernetes-list-type: set
                  include:
                    description: |-
                      Only entities that match one of these patterns are imported; * stands for any run of
                      characters, as in "light.*". All entities when empty.
                    items:
                      maxLength: 255
                      type: string
                      x-kubernetes-validations:
                      - message: use an entity id or a pattern of them, such as light.desk_lamp
                          or light.*
                        rule: self.matches('^[a-z0-9_*]*[.*][a-z0-9_*]*$')
                    maxItems: 512
                    type: array
                    x-kubernetes-list-type: set
                type: object
              nats:
                description: Publishes the household's events to NATS JetStream. Off
                  when absent.
                properties:
                  authoritySecretRef:
                    description: The Secret that holds, as PEM, the authority of a
                      server whose certificate is not publicly trusted.
                    properties:
                      key:
                        description: The key within the Secret.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give a key of the Secret, such as token, in letters,
                            digits, '-', '_' and '.'
                          rule: self.matches('^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$')
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give the name of a Secret, such as home-assistant,
                            and keep the secret itself out of manifests
                          rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')
                    required:
                    - key
                    - name
                    type: object
                  events:
                    description: The types of event to publish, such as action.finished,
                      or families such as approval.*. All when empty.
                    items:
                      maxLength: 64
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                  passwordSecretRef:
                    description: The Secret that holds that user's password.
                    properties:
                      key:
                        description: The key within the Secret.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give a key of the Secret, such as token, in letters,
                            digits, '-', '_' and '.'
                          rule: self.matches('^[-_a-zA-Z0-9][-._a-zA-Z0-9]*$')
                      name:
                        description: The Secret's name.
                        maxLength: 253
                        type: string
                        x-kubernetes-validations:
                        - message: give the name of a Secret, such as home-assistant,
                            and keep the secret itself out of manifests
                          rule: self.matches('^[a-z0-9]([-.a-z0-9]*[a-z0-9])?$')
                    required:
                    - key
                    - name
                    type: object
                  stream:
                    default: NOVA
                    description: The stream. Nova makes it if it is missing, and never
                      changes one that exists.
                    maxLength: 64
                    type: string
                    x-kubernetes-validations:
                    - message: use letters, digits, hyphens and underscores, such
                        as NOVA
                      rule: self.matches('^[-A-Za-z0-9_]+$')
                  subjectPrefix:
                    default: nova.events
                    description: What comes before an event's type in its subject,
                      as in nova.events.action.finished.
                    maxLength: 128
                    type: string
                    x-kubernetes-validations:
                    - message: use words joined by dots, with no wildcard, such as
                        nova.events
                      rule: self.matches('^[-A-Za-z0-9_]+([.][-A-Za-z0-9_]+)*$')
                  url:
                    description: The server, such as nats://nats.home.arpa:4222, or
                      tls://nats.home.arpa:4222 to require TLS.
                    maxLength: 300
                    type: string
                    x-kubernetes-validations:
                    - message: use an address with its port, such as nats://nats.home.arpa:4222;
                        a login goes in username and passwordSecretRef
                      rule: isURL(self) && self.matches('^(nats|tls)://[^/@?#, ]+:[0-9]{1,5}$')
                  username:
                    description: Whom Nova logs in as.
                    maxLength: 255
                    type: string
                required:
                - url
                type: object
                x-kubernetes-validations:
                - message: set username and passwordSecretRef together
                  rule: has(self.username) == has(self.passwordSecretRef)
                - message: authoritySecretRef needs a url that starts with tls://
                  rule: '!has(self.authoritySecretRef) || self.url.startsWith(''tls:'')'
              outside:
                description: The web lookup, background tasks, and the private addresses
                  that Nova may fetch from.
                properties:
                  allowedAddresses:
                    description: |-
                      The private addresses that searches, tools, monitors, channels and webhooks may call. All others
                      are refused. Give an address such as 192.168.1.20, a network such as 10.43.0.0/16 or a host's
                      name. An address or a name with a port, such as nas.lan:8080, opens that port alone.
                    items:
                      maxLength: 259
                      type: string
                      x-kubernetes-validations:
                      - message: give an address such as 192.168.1.20, a network such
                          as 10.43.0.0/16, or a host such as nas.lan:8080, with no
                          scheme or path
                        rule: isIP(self) || isCIDR(self) || self.matches('^([A-Za-z0-9]([-.A-Za-z0-9]*[A-Za-z0-9])?|[[][:0-9A-Fa-f]+[]])(:[1-9][0-9]{0,4})?$')
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                  lookup:
                    description: |-
                      Looks a question up on the web, once, when Nova cannot answer it. This leaves the house: the
                      search engines behind your SearXNG learn the question's words.
                    properties:
                      askers:
                        default: everyone
                        description: |-
                          Whose questions are looked up. The household is everyone but guests and unknown voices. All but
                          adults get strict safe search.
                        enum:
                        - adults
                        - household
                        - everyone
                        type: string
                      perHour:
                        default: 30
                        description: The most lookups in an hour, for the whole house.
                        format: int32
                        maximum: 1000
                        minimum: 1
                        type: integer
                    type: object
                  search:
                    description: The SearXNG that lookups and monitors ask.
                    properties:
                      language:
                        description: The language of the results, such as en or en-GB.
                          SearXNG's own choice when empty.
                        maxLength: 16
                        pattern: ^[a-z]{2,3}(-[A-Za-z]{2,4})?$
                        type: string
                      url:
                        description: Its address, such as http://searxng.lan:8080.
                          Its search.formats must include json.
                        maxLength: 2048
                        type: string
                        x-kubernetes-validations:
                        - message: use an address such as http://searxng.lan:8080,
                            with no password or query in it
                          rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                    required:
                    - url
                    type: object
                  tasks:
                    description: Lets people start background tasks, which use the
                      tools of your ToolServers.
                    properties:
                      agent:
                        description: |-
                          Your own agent, which is handed each task whole. A model works on the task when the agent
                          cannot be reached.
                        properties:
                          argument:
                            default: prompt
                            description: The tool's argument that takes the request.
                            maxLength: 128
                            minLength: 1
                            type: string
                          tool:
                            description: One of the tools that the ToolServer declares.
                            maxLength: 128
                            minLength: 1
                            type: string
                          toolServer:
                            description: The ToolServer that has it.
                            maxLength: 253
                            minLength: 1
                            type: string
                        required:
                        - tool
                        - toolServer
                        type: object
                      askers:
                        default: adults
                        description: Who may start one. The household is everyone
                          but guests and unknown voices.
                        enum:
                        - adults
                        - household
                        - everyone
                        type: string
                      engine:
                        description: |-
                          The InferenceEngine, with the language role, that works on tasks. The household's own language
                          model does when this is empty, or when that engine does not answer.
                        maxLength: 253
                        type: string
                    type: object
                type: object
                x-kubernetes-validations:
                - message: set search.url to your SearXNG, which a lookup asks
                  rule: '!has(self.lookup) || has(self.search)'
              panels:
                description: How panels look.
                properties:
                  dimFrom:
                    description: When panels at rest begin to dim, such as "22:30".
                      22:00 when empty.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  dimUntil:
                    description: When they stop. 06:30 when empty. With the same time
                      as dimFrom they never dim.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  theme:
                    description: The Theme in use. When empty, the one named "default",
                      or else the built-in one.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the Theme's metadata.name, such as sage
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                type: object
              reminders:
                description: How reminders are announced.
                properties:
                  defaultTime:
                    description: DefaultTime is the time of day for an imported reminder
                      that has only a date. 09:00 when empty.
                    maxLength: 5
                    type: string
                    x-kubernetes-validations:
                    - message: write a time on the 24-hour clock, such as 22:30
                      rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  snoozeMinutes:
                    description: SnoozeMinutes is how long Snooze puts a reminder
                      off when no length is given. 10 when empty.
                    format: int32
                    maximum: 1440
                    minimum: 1
                    type: integer
                  tell:
                    description: Tell names the people whose phones get each reminder
                      as it comes due, through their Channels. Nobody when empty.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: set
                type: object
              retention:
                default: {}
                description: How long Nova keeps its records. Audio is never kept.
                properties:
                  journalDays:
                    default: 90
                    description: Days for which the journal of actions is kept. It
                      holds no words.
                    format: int32
                    maximum: 3650
                    minimum: 1
                    type: integer
                  transcriptHours:
                    default: 24
                    description: Hours for which the words said to Nova are kept.
                      With 0 they are not kept at all.
                    format: int32
                    maximum: 8760
                    minimum: 0
                    type: integer
                type: object
              speakers:
                description: How sure Nova must be to name a voice.
                properties:
                  margin:
                    description: By how much it must be liker that profile than the
                      next. The model's own when empty.
                    maximum: 0.5
                    minimum: 0
                    type: number
                  threshold:
                    description: |-
                      How like a profile a voice must be. Higher leaves more speech unknown, and lower names more of it
                      wrongly. The model's own when empty.
                    maximum: 1
                    minimum: 0.1
                    type: number
                type: object
              timeZone:
                description: An IANA time zone, such as Europe/Lisbon. Home Assistant's
                  when empty.
                maxLength: 64
                type: string
                x-kubernetes-validations:
                - message: use an IANA time zone, such as Europe/Lisbon or America/New_York
                  rule: self == '' || self.matches('^[A-Z]') && timestamp('2000-01-01T00:00:00Z').getHours(self)
                    >= 0
              units:
                description: The units in which Nova speaks and shows readings. Home
                  Assistant's when empty.
                properties:
                  temperature:
                    description: The scale for every temperature, those in a Device's
                      limits too.
                    enum:
                    - celsius
                    - fahrenheit
                    type: string
                type: object
              voiceProfile:
                description: The VoiceProfile in use. When empty, the one named "default",
                  or else the only one.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: use the VoiceProfile's metadata.name, such as default
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
              weather:
                description: The forecast, the map and the rain radar.
                properties:
                  device:
                    description: |-
                      The weather device whose forecast is shown and spoken, such as weather.home. When empty, the
                      first that is on the panel.
                    maxLength: 253
                    type: string
                  map:
                    description: |-
                      Shows a map around the house. This leaves the house: OpenStreetMap, or the server in mapURL,
                      learns your internet address, and a square 20 to 40 km wide in which you live.
                    type: boolean
                  mapCredit:
                    description: Whom that server asks you to credit, shown on the
                      map.
                    maxLength: 200
                    type: string
                  mapURL:
                    description: Another server of map tiles, such as https://tiles.example.org/{z}/{x}/{y}.png.
                    maxLength: 500
                    type: string
                    x-kubernetes-validations:
                    - message: give an http or https address with {z}, {x} and {y}
                        after the host
                      rule: self.matches('^https?://[^/{}]+/') && self.contains('{z}')
                        && self.contains('{x}') && self.contains('{y}')
                  radar:
                    description: |-
                      Shows rain radar. This leaves the house: RainViewer, or the server in radarURL, learns your
                      internet address, a square 150 to 300 km wide in which you live, and when someone looks at the radar.
                    type: boolean
                  radarURL:
                    description: Another server's list of radar frames, in RainViewer's
                      format.
                    maxLength: 500
                    type: string
                    x-kubernetes-validations:
                    - message: give an http or https address
                      rule: self.matches('^https?://[^/]+')
                type: object
              wyomingServer:
                description: |-
                  Lets Home Assistant's Assist use Nova for conversation, recognition and synthesis. Off when
                  absent. Callers have a guest's rights: they can do what a voice in a room can.
                properties:
                  allowFrom:
                    description: |-
                      The addresses that may call, such as Home Assistant's 192.168.1.20, or networks such as
                      10.42.0.0/16. Nothing else guards the port.
                    items:
                      maxLength: 49
                      type: string
                      x-kubernetes-validations:
                      - message: give an address such as 192.168.1.20 or a network
                          such as 192.168.1.0/24, not a name
                        rule: isIP(self) || isCIDR(self) && cidr(self) == cidr(self).masked()
                    maxItems: 16
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: set
                  port:
                    default: 10600
                    description: The port to listen on.
                    format: int32
                    maximum: 65535
                    minimum: 1024
                    type: integer
                    x-kubernetes-validations:
                    - message: 'choose another port, such as 10600: Nova uses this
                        one itself'
                      rule: '!(self in [7443, 7480, 8081])'
                  zone:
                    description: The zone that "turn on the lights" means, when Home
                      Assistant names no satellite that is in one.
                    maxLength: 253
                    type: string
                    x-kubernetes-validations:
                    - message: use the zone's metadata.name, such as living-room,
                        not what people call it
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                required:
                - allowFrom
                type: object
            type: object
          status:
            description: Ready means that Nova runs and is connected to Home Assistant.
            properties:
              backup:
                description: The scheduled backups, when spec.backup asks for them.
                properties:
                  lastTaken:
                    description: When the newest one was taken.
                    format: date-time
                    type: string
                  problem:
                    description: Why the last attempt failed, or that one is overdue.
                    type: string
                type: object
              conditions:
                description: |-
                  Ready is True when it works, False with the cause and remedy when it does not, and Unknown
                  when Nova has not reported lately.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              devices:
                description: How many devices there are, imported and declared.
                format: int32
                type: integer
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
              url:
                description: The address of the panel, once an ingress serves it.
                type: string
              voice:
                description: Which synthesis engine speaks, and how far a change of
                  it has come.
                properties:
                  chosen:
                    description: The TTSEngine that the VoiceProfile in use asks for.
                    type: string
                  deadline:
                    description: When the phase is given up. It is absent while the
                      wait is no fault of the engine's.
                    format: date-time
                    type: string
                  failure:
                    description: Why the phase is Failed.
                    type: string
                  lastGood:
                    description: The last engine that worked, to which a failed change
                      goes back.
                    properties:
                      name:
                        description: The TTSEngine's name.
                        type: string
                      spec:
                        description: Its spec at the time.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - name
                    - spec
                    type: object
                  loads:
                    description: Counts the loads, so that a report on an earlier
                      one is not taken for the present one.
                    format: int64
                    type: integer
                  message:
                    description: Which voice answers and why, in words.
                    type: string
                  phase:
                    description: |-
                      A change goes through Draining, Unloading, Loading, Warming and Switching to Ready, and so does
                      a rollback. Failed means that the engine does not work, and there is none to go back to.
                    enum:
                    - Draining
                    - Unloading
                    - Loading
                    - Warming
                    - Switching
                    - Ready
                    - Failed
                    type: string
                  resident:
                    description: 'The engine that the phase is about: the old one
                      until Loading, and the new one from then on.'
                    properties:
                      name:
                        description: The TTSEngine's name.
                        type: string
                      spec:
                        description: Its spec at the time.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    required:
                    - name
                    - spec
                    type: object
                  rolledBack:
                    description: |-
                      Present while the chosen engine is set aside. It is tried again when its spec changes, or when
                      it is chosen anew.
                    properties:
                      from:
                        description: The engine that did not warm.
                        properties:
                          name:
                            description: The TTSEngine's name.
                            type: string
                          spec:
                            description: Its spec at the time.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        required:
                        - name
                        - spec
                        type: object
                      reason:
                        description: What went wrong.
                        type: string
                    required:
                    - from
                    - reason
                    type: object
                  speaking:
                    description: The TTSEngine that answers now, or "stand-by" for
                      the small CPU voice. Empty when none can.
                    type: string
                  standBy:
                    description: Whether the small CPU voice is kept running.
                    type: boolean
                required:
                - phase
                type: object
              zones:
                description: How many zones there are, imported and declared.
                format: int32
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: set metadata.name to home, since a namespace has one Household;
            spec.displayName takes the name that people see
          rule: self.metadata.name == 'home'
    served: true
    storage: true
    subresources:
      status: {}
