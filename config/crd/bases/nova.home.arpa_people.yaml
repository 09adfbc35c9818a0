---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: people.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Person
    listKind: PersonList
    plural: people
    singular: person
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.role
      name: Role
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1
    schema:
      openAPIV3Schema:
        description: |-
          Person is someone who lives in the home, or visits it. Passwords and PINs are never in a
          manifest: send them a link from nova login-link --person, and they choose their own.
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
            description: Who they are.
            properties:
              displayName:
                description: What people call them. They can sign in by this name
                  too.
                maxLength: 255
                type: string
              grants:
                description: What they may do beyond their role and their limits.
                  Removing one revokes it at once.
                items:
                  description: Grant lets one person set one capability of some devices.
                  properties:
                    capability:
                      description: What they may set, such as locked, open or power.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: name one capability in lowercase with underscores,
                          such as locked
                        rule: self.matches('^[a-z][a-z0-9_]*$')
                    devices:
                      description: The devices that it is for.
                      items:
                        maxLength: 253
                        minLength: 1
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: set
                    hours:
                      description: When it holds. Always when empty.
                      items:
                        description: Hours is a part of the day, on the household's
                          clock.
                        properties:
                          days:
                            description: The days on which it begins. Every day when
                              empty.
                            items:
                              description: RoutineDay is a day of the week.
                              enum:
                              - monday
                              - tuesday
                              - wednesday
                              - thursday
                              - friday
                              - saturday
                              - sunday
                              type: string
                            maxItems: 7
                            type: array
                            x-kubernetes-list-type: set
                          from:
                            description: When it begins, such as "07:00".
                            maxLength: 5
                            type: string
                            x-kubernetes-validations:
                            - message: write a time on the 24-hour clock, such as
                                22:30
                              rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                          until:
                            description: When it ends, which may be after midnight.
                            maxLength: 5
                            type: string
                            x-kubernetes-validations:
                            - message: write a time on the 24-hour clock, such as
                                22:30
                              rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        required:
                        - from
                        - until
                        type: object
                        x-kubernetes-validations:
                        - message: set until to another time than from
                          rule: self.from != self.until
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    name:
                      description: What it is for, such as Cleaning. Its uses are
                        counted under this name.
                      maxLength: 63
                      minLength: 1
                      type: string
                    until:
                      description: When it expires, such as 2027-01-03T12:00:00Z.
                        Never when empty.
                      format: date-time
                      type: string
                    uses:
                      description: How many times it may be used in all. Any number
                        when empty.
                      format: int32
                      maximum: 10000
                      minimum: 1
                      type: integer
                    zones:
                      description: It is also for every device in these zones.
                      items:
                        maxLength: 253
                        minLength: 1
                        type: string
                      maxItems: 64
                      type: array
                      x-kubernetes-list-type: set
                  required:
                  - capability
                  - name
                  type: object
                  x-kubernetes-validations:
                  - message: name the devices or the zones that the grant is for
                    rule: has(self.devices) && size(self.devices) > 0 || has(self.zones)
                      && size(self.zones) > 0
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              limits:
                description: Where and when a child or a guest may change things,
                  while signed in as themselves.
                properties:
                  hours:
                    description: When they may. At other times they can only switch
                      things off. Always when empty.
                    items:
                      description: Hours is a part of the day, on the household's
                        clock.
                      properties:
                        days:
                          description: The days on which it begins. Every day when
                            empty.
                          items:
                            description: RoutineDay is a day of the week.
                            enum:
                            - monday
                            - tuesday
                            - wednesday
                            - thursday
                            - friday
                            - saturday
                            - sunday
                            type: string
                          maxItems: 7
                          type: array
                          x-kubernetes-list-type: set
                        from:
                          description: When it begins, such as "07:00".
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write a time on the 24-hour clock, such as 22:30
                            rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        until:
                          description: When it ends, which may be after midnight.
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write a time on the 24-hour clock, such as 22:30
                            rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                      required:
                      - from
                      - until
                      type: object
                      x-kubernetes-validations:
                      - message: set until to another time than from
                        rule: self.from != self.until
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: atomic
                  zones:
                    description: The zones in which they may change things, with the
                      zones inside those. Everywhere when empty.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                type: object
              role:
                default: guest
                description: |-
                  What they may do. A child or a guest works ordinary controls and talks to Nova, and a guest
                  cannot make tokens. An adult also unlocks doors, sees the activity and changes the
                  configuration. An owner also manages people and apps. The Person named owner is always one.
                enum:
                - owner
                - adult
                - child
                - guest
                type: string
              tailscaleLogin:
                description: |-
                  Their login at Tailscale, such as sam@example.com. Where Nova is set to trust Tailscale, it
                  signs them in without a password.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: use the login as Tailscale shows it, such as sam@example.com
                  rule: self.matches('^([^@ ]+@[^@ ]+)?$')
              until:
                description: |-
                  When their access ends, such as 2027-01-03T12:00:00Z for a weekend guest. Never when empty,
                  and never for the Person named owner.
                format: date-time
                type: string
            type: object
            x-kubernetes-validations:
            - message: only a child or a guest can have limits; take them out, or
                change the role
              rule: '!has(self.limits) || !has(self.role) || self.role in [''child'',
                ''guest'']'
          status:
            description: Ready means that they can be given a way to sign in.
            properties:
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
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
