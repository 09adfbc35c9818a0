---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: voiceprofiles.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: VoiceProfile
    listKind: VoiceProfileList
    plural: voiceprofiles
    singular: voiceprofile
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.assistantName
      name: Assistant
      type: string
    - jsonPath: .spec.ttsEngine
      name: Engine
      type: string
    - jsonPath: .spec.voice
      name: Voice
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.wakeWords
      name: Wake words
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
          VoiceProfile is who the assistant is: its name, manner and voice. The Household picks the one in
          use, and a change takes effect on the next turn.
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
            description: The assistant's name, manner and voice.
            properties:
              assistantName:
                default: Nova
                description: What the assistant calls itself.
                maxLength: 64
                minLength: 1
                type: string
              duckPercent:
                default: 30
                description: |-
                  The share of its volume, in percent, that media in a room keeps while the assistant listens and
                  answers there. With 100, media is left alone.
                format: int32
                maximum: 100
                minimum: 0
                type: integer
              followUpSeconds:
                default: 10
                description: |-
                  Seconds after a reply in which a further request, in any room, needs no wake word. Only what
                  Nova fully understands counts as one. With 0, that leaves the answer to its own question, and words
                  that come within 4 s of a request, in the same room.
                format: int32
                maximum: 300
                minimum: 0
                type: integer
              pronouns:
                description: How the assistant is spoken of, such as "she/her" or
                  "it/its". The language model is told.
                maxLength: 64
                type: string
              recognition:
                description: Tunes speech recognition.
                properties:
                  suppressNoise:
                    description: |-
                      Takes steady noise out of speech before a hosted engine recognises it. Try it in a loud room:
                      elsewhere it can do more harm than good.
                    type: boolean
                  vocabulary:
                    description: |-
                      Words for the recogniser to favour, such as the names of people and pets. The names of zones
                      and devices are favoured already.
                    items:
                      maxLength: 64
                      minLength: 1
                      type: string
                    maxItems: 256
                    type: array
                    x-kubernetes-list-type: set
                type: object
              settings:
                additionalProperties:
                  type: string
                description: 'Values for the settings in that engine''s status.settings.
                  Put numbers in quotes: speed: "1.1".'
                maxProperties: 32
                type: object
              shadow:
                description: |-
                  For a trial beside another assistant: requests that Nova picks out of a room's sound are
                  understood and recorded, for nova why, and neither done nor answered. Typing, a talk button and
                  a device's own wake word work as ever.
                type: boolean
              style:
                description: |-
                  How the language model should word its answers, such as "Warm and brief." It changes nothing
                  about what may be done.
                maxLength: 2000
                type: string
              ttsEngine:
                description: The TTSEngine that speaks. When empty, the one named
                  "voice", or else the only one.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: use the TTSEngine's metadata.name, such as voice
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
              voice:
                description: One of the voices in that engine's status.voices. Its
                  first when empty.
                maxLength: 255
                type: string
              wakeWords:
                description: |-
                  The words that get its attention; its name when empty. They are matched in the transcript, so
                  any word works untrained. One that is rare in conversation works best.
                items:
                  maxLength: 64
                  type: string
                  x-kubernetes-validations:
                  - message: spell the wake word in letters, as it is said
                    rule: self.matches('\\pL')
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
            type: object
          status:
            description: Ready means that the profile can be used.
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
