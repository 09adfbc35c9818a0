---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: channels.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Channel
    listKind: ChannelList
    plural: channels
    singular: channel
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
        description: |-
          Channel is a way to reach people's phones, and on Telegram and Discord a way for them to write to
          Nova. It serves only the people that it lists.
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
            description: Which service it is, and who is reached there.
            properties:
              discord:
                description: A Discord bot.
                properties:
                  sendOnly:
                    description: Sends messages, and reads none.
                    type: boolean
                  tokenSecretRef:
                    description: The Secret that holds the bot's token.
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
                    description: The address of a server of your own that has the
                      service's API. The service's own when empty.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://bots.example.org, with
                        no token or query in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                required:
                - tokenSecretRef
                type: object
              displayName:
                description: What people call it.
                maxLength: 255
                type: string
              homeAssistant:
                description: Notifications in Home Assistant's phone app.
                type: object
              ntfy:
                description: Notifications in the ntfy app. Nova sends them, and reads
                  no topic.
                properties:
                  tokenSecretRef:
                    description: The Secret that holds an access token, for a server
                      that has accounts.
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
                    description: The server's address, without a topic. https://ntfy.sh
                      when empty.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use the server's address alone, such as https://ntfy.example.org;
                        the topic is each person's account
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+/?$')
                type: object
              people:
                description: Who is reached here. Whoever holds a Telegram or Discord
                  account talks to Nova as that person.
                items:
                  description: ChannelAccount says whose an account is.
                  properties:
                    account:
                      description: |-
                        Their phone's action in Home Assistant, such as notify.mobile_app_sams_phone; their ntfy topic;
                        or the number that is their user id at Telegram or Discord, in quotes.
                      maxLength: 128
                      type: string
                    person:
                      description: The name of the Person.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - account
                  - person
                  type: object
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - account
                x-kubernetes-list-type: map
              telegram:
                description: A Telegram bot.
                properties:
                  sendOnly:
                    description: Sends messages, and reads none.
                    type: boolean
                  tokenSecretRef:
                    description: The Secret that holds the bot's token.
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
                    description: The address of a server of your own that has the
                      service's API. The service's own when empty.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://bots.example.org, with
                        no token or query in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                required:
                - tokenSecretRef
                type: object
            type: object
            x-kubernetes-validations:
            - message: set exactly one of homeAssistant, ntfy, telegram and discord
              rule: '[has(self.homeAssistant), has(self.ntfy), has(self.telegram),
                has(self.discord)].exists_one(given, given)'
            - message: give each account as the phone's action in Home Assistant,
                such as notify.mobile_app_sams_phone
              rule: '!has(self.homeAssistant) || !has(self.people) || self.people.all(p,
                p.account.matches(''^(notify[.])?mobile_app_[a-z0-9_]+$''))'
            - message: give each account as an ntfy topic, in at most 64 letters,
                digits, '-' and '_'
              rule: '!has(self.ntfy) || !has(self.people) || self.people.all(p, p.account.matches(''^[-_A-Za-z0-9]{1,64}$''))'
            - message: give each account as the user's id, a number in quotes; a user
                name can change hands, and a group is nobody
              rule: '!has(self.telegram) && !has(self.discord) || !has(self.people)
                || self.people.all(p, p.account.matches(''^[1-9][0-9]{0,19}$''))'
          status:
            description: Ready means that the service took the last message to each
              person, and that Nova hears its chats.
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
