---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: voicetrainings.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: VoiceTraining
    listKind: VoiceTrainingList
    plural: voicetrainings
    singular: voicetraining
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.stage
      name: Stage
      type: string
    - jsonPath: .status.percent
      name: Percent
      type: integer
    - jsonPath: .status.placement.accelerator
      name: Card
      type: string
    - jsonPath: .status.displaces[*].engine
      name: Displaces
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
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
          VoiceTraining fine-tunes GPT-SoVITS v2 on a recorded voice. Once it has succeeded, every TTSEngine
          with the runtime gpt-sovits offers a voice of the same name. Deleting it deletes that voice.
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
            description: What to learn from, and what may make way for it.
            properties:
              accelerator:
                description: The share of a GPU that it needs. 6,000 MiB when unset.
                properties:
                  memoryMiB:
                    description: |-
                      The most GPU memory that the engine takes, in MiB. Engines are packed onto cards by this
                      figure and nothing enforces it, so compare it with status.measuredMiB.
                    format: int32
                    maximum: 1048576
                    minimum: 1
                    type: integer
                  minComputeCapability:
                    description: |-
                      The oldest card that will do, as a CUDA compute capability in quotes: "6.1" is a GTX 1070, and
                      "7.5" an RTX 2080.
                    maxLength: 8
                    type: string
                    x-kubernetes-validations:
                    - message: write a compute capability as major.minor in quotes,
                        such as '6.1'
                      rule: self.matches('^[0-9]{1,2}[.][0-9]$')
                required:
                - memoryMiB
                type: object
              effort:
                default: standard
                description: |-
                  How long it trains: quick is 4 epochs of SoVITS and 5 of GPT, standard 8 and 15, and thorough
                  16 and 25.
                enum:
                - quick
                - standard
                - thorough
                type: string
              epochs:
                description: Replaces the effort's figures.
                properties:
                  gpt:
                    description: For GPT, which learns its rhythm and melody.
                    format: int32
                    maximum: 50
                    minimum: 1
                    type: integer
                  sovits:
                    description: For SoVITS, which learns how the voice sounds.
                    format: int32
                    maximum: 25
                    minimum: 1
                    type: integer
                type: object
              mayDisplace:
                description: |-
                  Your go-ahead: the engines that may leave their card while it trains, as status.displaces names
                  them, such as InferenceEngine/language. It never displaces another.
                items:
                  maxLength: 64
                  pattern: ^(TTSEngine|InferenceEngine)/[a-z][-a-z0-9]*$
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              model:
                default: lj1995/GPT-SoVITS
                description: The pretrained weights that it starts from, as a TTSEngine's
                  spec.hosted.model.
                maxLength: 255
                pattern: ^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$
                type: string
              onCPU:
                description: Trains without a card, which is far slower and displaces
                  nothing.
                type: boolean
              paused:
                description: |-
                  Stops it and gives its card back. It goes on from its last finished epoch. One that is made
                  paused says what it would displace, and pausing a failed one lets it try again.
                type: boolean
              recordedVoice:
                description: The name of the recorded voice whose clips and transcripts
                  it learns from.
                maxLength: 40
                pattern: ^[a-z0-9][-a-z0-9]*$
                type: string
            required:
            - recordedVoice
            type: object
          status:
            description: How far it is. Ready means that the voice is trained.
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
              displaces:
                description: The engines that leave their card while it trains, or
                  would. They return afterwards.
                items:
                  description: Displacement is an engine that makes way for a training.
                  properties:
                    engine:
                      description: As spec.mayDisplace takes it, such as InferenceEngine/language.
                      type: string
                    meanwhile:
                      description: What the household has in the meantime, in words.
                      type: string
                  required:
                  - engine
                  - meanwhile
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              epoch:
                description: How many of the stage's epochs are finished.
                format: int32
                type: integer
              epochs:
                description: How many epochs the stage has. Only sovits and gpt have
                  any.
                format: int32
                type: integer
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
              percent:
                description: How much of the work is done, from 0 to 100.
                format: int32
                type: integer
              phase:
                description: Waiting, NeedsGoAhead, Starting, Running, Paused, Succeeded
                  or Failed.
                type: string
              placement:
                description: Where it runs, or would.
                properties:
                  accelerator:
                    description: The name of the Accelerator that it is pinned to.
                    type: string
                  device:
                    description: Either cpu or cuda.
                    type: string
                  node:
                    description: The node that it runs on.
                    type: string
                  precision:
                    description: The number format in use.
                    type: string
                  uuid:
                    description: That card's UUID.
                    type: string
                required:
                - device
                type: object
              stage:
                description: 'The stage that it has reached. In order: prepare, text,
                  features, tokens, sovits, gpt, publish.'
                type: string
              voice:
                description: Once it has succeeded, what a VoiceProfile's spec.voice
                  takes.
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: choose a metadata.name of at most 40 lowercase letters, digits
            and hyphens that starts with a letter, since pods are named after it
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      status: {}
