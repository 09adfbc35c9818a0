---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: routines.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Routine
    listKind: RoutineList
    plural: routines
    singular: routine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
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
        description: Routine is something that the house does when a trigger fires.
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
            description: When it runs, and what it does.
            properties:
              catchUpMinutes:
                default: 15
                description: How many minutes late it may still start, when Nova was
                  down at its time.
                format: int32
                maximum: 1440
                minimum: 1
                type: integer
              conditions:
                description: All of these must hold when it is triggered or asked
                  for.
                items:
                  description: RoutineCondition is something that must hold for a
                    routine to start.
                  properties:
                    days:
                      description: On these days.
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
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: set
                    state:
                      description: While a device is in a state. One that cannot be
                        read is in none.
                      properties:
                        above:
                          description: A number that it is over.
                          type: number
                        below:
                          description: A number that it is under.
                          type: number
                        capability:
                          description: What to look at, such as power or temperature.
                            The device's first when empty.
                          maxLength: 64
                          type: string
                        device:
                          description: The metadata.name of the device.
                          maxLength: 253
                          minLength: 1
                          type: string
                        is:
                          description: 'The value that it has: true or false, a number,
                            or a word such as open or playing.'
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - device
                      type: object
                      x-kubernetes-validations:
                      - message: nothing is both; make above the smaller number
                        rule: '!has(self.above) || !has(self.below) || self.above
                          < self.below'
                    sun:
                      description: While the sun is up, or down.
                      enum:
                      - up
                      - down
                      type: string
                    time:
                      description: Between two times of day.
                      properties:
                        from:
                          description: When it begins, such as "22:00".
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write a time on the 24-hour clock, such as 22:30
                            rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        until:
                          description: When it ends, such as "06:30".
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
                      - message: give two different times
                        rule: self.from != self.until
                  type: object
                  x-kubernetes-validations:
                  - message: give each condition exactly one of state, time, days
                      or sun
                    rule: '[has(self.state), has(self.time), has(self.days), has(self.sun)].filter(x,
                      x).size() == 1'
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              displayName:
                description: What people call it, such as "Wake up".
                maxLength: 255
                type: string
              paused:
                description: Keeps it from running, as during a holiday. A run that
                  is under way goes on.
                type: boolean
              steps:
                description: What it does, in order. It never does anything that needs
                  an adult's tap, such as unlocking a door.
                items:
                  description: |-
                    RoutineStep is one thing that a routine does. It follows the step before it, whether or not that
                    worked, unless that was a wait which gave up.
                  properties:
                    announce:
                      description: Says something aloud.
                      properties:
                        text:
                          description: What Nova says.
                          maxLength: 500
                          minLength: 1
                          type: string
                        zone:
                          description: The routine's zone when empty.
                          maxLength: 253
                          type: string
                      required:
                      - text
                      type: object
                    atStart:
                      description: Begins as the run does, and waits for no other
                        step.
                      type: boolean
                    id:
                      description: A name by which later steps can need it.
                      maxLength: 32
                      minLength: 1
                      type: string
                    message:
                      description: Sends a message to people's phones, through the
                        Channels that list them.
                      properties:
                        tell:
                          description: The names of the people to tell. The owners
                            when empty.
                          items:
                            maxLength: 253
                            type: string
                          maxItems: 32
                          type: array
                          x-kubernetes-list-type: set
                        text:
                          description: What it says.
                          maxLength: 500
                          minLength: 1
                          type: string
                      required:
                      - text
                      type: object
                    mood:
                      description: Gives Nova's face and light strips a mood.
                      properties:
                        lasts:
                          description: How long it lasts, up to 24h. 1m when empty.
                          maxLength: 16
                          type: string
                          x-kubernetes-validations:
                          - message: a mood lasts 24h at most
                            rule: '!self.matches(''^([0-9]{1,5}[hms])+$'') || duration(self)
                              <= duration(''24h'')'
                          - message: write a length of time above zero in hours, minutes
                              and seconds, such as 45s, 10m or 1h30m
                            rule: self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$')
                              && self.matches('[1-9]')
                        name:
                          description: Which mood.
                          enum:
                          - happy
                          - love
                          - party
                          - sleepy
                          - surprised
                          - wink
                          type: string
                        zone:
                          description: The routine's zone when empty.
                          maxLength: 253
                          type: string
                      required:
                      - name
                      type: object
                    needs:
                      description: The ids of earlier steps that must have worked.
                        It then waits for those alone.
                      items:
                        maxLength: 32
                        type: string
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: set
                    preset:
                      description: Applies one of a zone's presets.
                      properties:
                        name:
                          description: The preset's name, such as Soft.
                          maxLength: 64
                          minLength: 1
                          type: string
                        zone:
                          description: The routine's zone when empty.
                          maxLength: 253
                          type: string
                      required:
                      - name
                      type: object
                    set:
                      description: Sets a device, or every device of a kind.
                      properties:
                        capability:
                          description: What to set, such as power, brightness, color_temperature
                            or position.
                          maxLength: 64
                          type: string
                          x-kubernetes-validations:
                          - message: name the capability in lowercase with underscores,
                              such as brightness or color_temperature
                            rule: self.matches('^[a-z][a-z0-9_]*$')
                        device:
                          description: The metadata.name of one device.
                          maxLength: 253
                          minLength: 1
                          type: string
                        kind:
                          description: |-
                            A kind of device, such as light or cover. It reaches those in the zone that have the
                            capability, and that are not excluded from broad commands.
                          maxLength: 64
                          minLength: 1
                          type: string
                        value:
                          description: |-
                            What to set it to: true or false, a number, one of its choices, or a colour as "#rrggbb". A
                            command takes none.
                          x-kubernetes-preserve-unknown-fields: true
                        zone:
                          description: Where a kind is set. The routine's zone when
                            empty.
                          maxLength: 253
                          type: string
                      required:
                      - capability
                      type: object
                      x-kubernetes-validations:
                      - message: a zone goes with a kind; remove zone, or set kind
                          in place of device
                        rule: '!has(self.device) || !has(self.zone)'
                      - message: set either device, such as light.desk-lamp, or kind,
                          such as light
                        rule: has(self.device) != has(self.kind)
                    wait:
                      description: Waits for a length of time, such as 10m.
                      maxLength: 16
                      type: string
                      x-kubernetes-validations:
                      - message: write a length of time above zero in hours, minutes
                          and seconds, such as 45s, 10m or 1h30m
                        rule: self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$')
                          && self.matches('[1-9]')
                    waitFor:
                      description: Waits until a device is in a state.
                      properties:
                        above:
                          description: A number that it is over.
                          type: number
                        below:
                          description: A number that it is under.
                          type: number
                        capability:
                          description: What to look at, such as power or temperature.
                            The device's first when empty.
                          maxLength: 64
                          type: string
                        device:
                          description: The metadata.name of the device.
                          maxLength: 253
                          minLength: 1
                          type: string
                        is:
                          description: 'The value that it has: true or false, a number,
                            or a word such as open or playing.'
                          x-kubernetes-preserve-unknown-fields: true
                        timeout:
                          description: When to give up, and leave out the steps that
                            follow. 1h when empty.
                          maxLength: 16
                          type: string
                          x-kubernetes-validations:
                          - message: write a length of time above zero in hours, minutes
                              and seconds, such as 45s, 10m or 1h30m
                            rule: self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$')
                              && self.matches('[1-9]')
                      required:
                      - device
                      type: object
                      x-kubernetes-validations:
                      - message: nothing is both; make above the smaller number
                        rule: '!has(self.above) || !has(self.below) || self.above
                          < self.below'
                  type: object
                  x-kubernetes-validations:
                  - message: give each step exactly one of set, preset, wait, waitFor,
                      announce, message or mood
                    rule: '[has(self.set), has(self.preset), has(self.wait), has(self.waitFor),
                      has(self.announce), has(self.message), has(self.mood)].filter(x,
                      x).size() == 1'
                  - message: a step that needs others cannot be at the start; remove
                      atStart or needs
                    rule: '!has(self.needs) || !has(self.atStart) || !self.atStart'
                maxItems: 64
                type: array
                x-kubernetes-list-type: atomic
                x-kubernetes-validations:
                - message: two steps have the same id; rename one
                  rule: self.all(s, !has(s.id) || self.exists_one(t, has(t.id) &&
                    t.id == s.id))
                - message: a step needs an id that no step has; give that id to an
                    earlier step, or take it out of needs
                  rule: self.all(s, !has(s.needs) || s.needs.all(n, self.exists(t,
                    has(t.id) && t.id == n)))
              triggers:
                description: Any one of these starts it. With none, it runs only when
                  someone asks.
                items:
                  description: RoutineTrigger is one way for a routine to start.
                  properties:
                    arrives:
                      description: When someone's phone says that they have come home.
                      properties:
                        first:
                          description: Only when nobody else is home, of those whose
                            phones tell Nova.
                          type: boolean
                        person:
                          description: The metadata.name of a Person. Anyone when
                            empty.
                          maxLength: 253
                          type: string
                      type: object
                    leaves:
                      description: When someone's phone says that they have gone out.
                      properties:
                        last:
                          description: Only when nobody else is home, of those whose
                            phones tell Nova.
                          type: boolean
                        person:
                          description: The metadata.name of a Person. Anyone when
                            empty.
                          maxLength: 253
                          type: string
                      type: object
                    phrase:
                      description: When someone says this to Nova, such as "movie
                        time".
                      maxLength: 255
                      minLength: 2
                      type: string
                    shortcut:
                      description: When a phone's shortcut asks for it by name. Write
                        {}.
                      type: object
                    state:
                      description: When a device comes into a state.
                      properties:
                        above:
                          description: A number that it is over.
                          type: number
                        below:
                          description: A number that it is under.
                          type: number
                        capability:
                          description: What to look at, such as power or temperature.
                            The device's first when empty.
                          maxLength: 64
                          type: string
                        device:
                          description: The metadata.name of the device.
                          maxLength: 253
                          minLength: 1
                          type: string
                        heldFor:
                          description: How long it must stay so, such as 10m. At once
                            when empty.
                          maxLength: 16
                          type: string
                          x-kubernetes-validations:
                          - message: write a length of time above zero in hours, minutes
                              and seconds, such as 45s, 10m or 1h30m
                            rule: self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$')
                              && self.matches('[1-9]')
                        is:
                          description: 'The value that it has: true or false, a number,
                            or a word such as open or playing.'
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - device
                      type: object
                      x-kubernetes-validations:
                      - message: nothing is both; make above the smaller number
                        rule: '!has(self.above) || !has(self.below) || self.above
                          < self.below'
                    sun:
                      description: At sunrise or sunset.
                      properties:
                        days:
                          description: Every day when empty.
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
                        event:
                          description: On a day when the sun does not rise or set,
                            nothing happens.
                          enum:
                          - sunrise
                          - sunset
                          type: string
                        offsetMinutes:
                          description: Minutes after it, or before it when below zero.
                          format: int32
                          maximum: 360
                          minimum: -360
                          type: integer
                      required:
                      - event
                      type: object
                    time:
                      description: At a time of day.
                      properties:
                        at:
                          description: Such as "07:00". A time that the clocks skip
                            comes as they jump, and one that they repeat comes once.
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write a time on the 24-hour clock, such as 22:30
                            rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        days:
                          description: Every day when empty.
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
                      required:
                      - at
                      type: object
                  type: object
                  x-kubernetes-validations:
                  - message: give each trigger exactly one of time, sun, state, phrase,
                      shortcut, arrives or leaves
                    rule: '[has(self.time), has(self.sun), has(self.state), has(self.phrase),
                      has(self.shortcut), has(self.arrives), has(self.leaves)].filter(x,
                      x).size() == 1'
                maxItems: 16
                type: array
                x-kubernetes-list-type: atomic
              whileRunning:
                default: ignore
                description: |-
                  What a trigger does while a run is under way. Starting again suits a light that should stay on
                  while there is motion.
                enum:
                - ignore
                - restart
                type: string
              zone:
                description: |-
                  The zone whose screen has its card, and where its steps act unless they name another. The
                  whole house when empty.
                maxLength: 253
                type: string
            type: object
          status:
            description: Ready means that it will run when it is due.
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
