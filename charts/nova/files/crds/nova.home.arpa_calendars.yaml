---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: calendars.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Calendar
    listKind: CalendarList
    plural: calendars
    singular: calendar
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.person
      name: Person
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
          Calendar is a calendar that Nova reads, and never changes. Home Assistant's own calendars show
          without one; declare one to give it a name, a colour or a person.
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
            description: Where it comes from, and whose it is.
            properties:
              caldav:
                description: An account at a CalDAV server, such as iCloud, Fastmail
                  or Nextcloud.
                properties:
                  calendars:
                    description: Which of the account's calendars to read, by the
                      names that its own app shows. All when empty.
                    items:
                      maxLength: 255
                      type: string
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: set
                  passwordSecretRef:
                    description: The Secret that holds the password. iCloud takes
                      only an app-specific one.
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
                    description: The server's address, such as https://caldav.icloud.com,
                      or that of one calendar on it.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://caldav.icloud.com, with
                        no password or query in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                  username:
                    description: The name to sign in with. At iCloud it is the Apple
                      Account's email address.
                    maxLength: 255
                    minLength: 1
                    type: string
                required:
                - passwordSecretRef
                - url
                - username
                type: object
              color:
                description: 'The colour that marks its events, such as #2f7d5b. Nova
                  picks one when empty.'
                maxLength: 7
                type: string
                x-kubernetes-validations:
                - message: give a colour such as '#2f7d5b', in quotes
                  rule: self.matches('^#[0-9a-fA-F]{6}$')
              displayName:
                description: What people call it.
                maxLength: 255
                type: string
              entity:
                description: One of Home Assistant's calendars, such as calendar.family.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: give the id of a calendar in Home Assistant, such as calendar.family
                  rule: self.matches('^calendar[.][a-z0-9_]+$')
              ics:
                description: A calendar that is published at an address, as a school's,
                  Google's or Outlook's is.
                properties:
                  url:
                    description: Its address, starting with https://, webcal:// or
                      http://. Every adult can read it here.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://example.org/term.ics;
                        one with a password in it belongs in urlSecretRef
                      rule: isURL(self) && self.matches('^(https?|webcals?)://[^/@?#]+([/?].*)?$')
                  urlSecretRef:
                    description: The Secret that holds its address, for one that is
                      all it takes to read a private calendar.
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
                type: object
                x-kubernetes-validations:
                - message: set exactly one of url and urlSecretRef
                  rule: has(self.url) != has(self.urlSecretRef)
              person:
                description: |-
                  The name of the Person whose calendar it is. Only they see and hear it, unless it is shared.
                  When empty, it is the whole household's.
                maxLength: 253
                type: string
              shared:
                description: Shows a person's calendar to everyone, wall panels and
                  guests included.
                type: boolean
            type: object
            x-kubernetes-validations:
            - message: set exactly one of caldav, ics and entity
              rule: '[has(self.caldav), has(self.ics), has(self.entity)].exists_one(given,
                given)'
          status:
            description: Ready means that it was last read without trouble.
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
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
