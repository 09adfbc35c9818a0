---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: inferenceengines.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: InferenceEngine
    listKind: InferenceEngineList
    plural: inferenceengines
    shortNames:
    - engine
    singular: inferenceengine
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.role
      name: Role
      type: string
    - jsonPath: .spec.hosted.runtime
      name: Runtime
      type: string
    - jsonPath: .status.placement.node
      name: Node
      type: string
    - jsonPath: .status.placement.accelerator
      name: Card
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.hosted.model
      name: Model
      priority: 1
      type: string
    - jsonPath: .status.declaredMiB
      name: Declared MiB
      priority: 1
      type: integer
    - jsonPath: .status.measuredMiB
      name: Measured MiB
      priority: 1
      type: integer
    - jsonPath: .spec.external.address
      name: Address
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
          InferenceEngine is a model that recognises speech, answers in language, tells voices apart or
          compares texts. The Household picks the one in use for each role.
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
            description: What the model is for, and who runs it.
            properties:
              external:
                description: A server that you run yourself.
                properties:
                  address:
                    description: |-
                      Where it listens: host:port for nova and wyoming, and a base URL such as http://attic:8080/v1
                      for openai. What is said to Nova is sent there.
                    maxLength: 2048
                    type: string
                  apiKeySecretRef:
                    description: The Secret that holds the server's API key, if it
                      wants one.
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
                  model:
                    description: The model to ask for, where the server has several.
                      For synthesis over wyoming, it is a voice.
                    maxLength: 255
                    type: string
                  protocol:
                    description: |-
                      What the server speaks: nova is Nova's own engine service, wyoming is that of Home Assistant's
                      speech services, and openai is OpenAI's chat or audio API, which many servers offer.
                    enum:
                    - nova
                    - openai
                    - wyoming
                    type: string
                required:
                - address
                - protocol
                type: object
                x-kubernetes-validations:
                - fieldPath: .address
                  message: give the server's base URL, such as http://attic:8080/v1,
                    with no key in it
                  rule: self.protocol != 'openai' || isURL(self.address) && self.address.matches('^https?://[^/@?#]+(/[^?#]*)?$')
                - fieldPath: .address
                  message: give a host and port with no scheme, such as attic:7443
                  rule: self.protocol == 'openai' || self.address.matches('^[^/@ ]+:[0-9]{1,5}$')
                - fieldPath: .apiKeySecretRef
                  message: 'remove apiKeySecretRef: the nova protocol uses the household''s
                    certificates, and wyoming has no keys'
                  rule: self.protocol == 'openai' || !has(self.apiKeySecretRef)
              hosted:
                description: 'A model that Nova downloads and runs: as a process on
                  one host, as a pod in a cluster.'
                properties:
                  accelerator:
                    description: Asks for a share of a GPU. Without it the engine
                      runs on the CPU.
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
                  contextSize:
                    description: How many tokens llama-server holds for a prompt and
                      its answer. More takes more memory.
                    format: int32
                    maximum: 1048576
                    minimum: 512
                    type: integer
                  cpuFallback:
                    description: |-
                      Keeps a stand-by warm on the CPU, which answers while no card can. Write "cpuFallback: {}" for
                      the same model, or name a smaller one. Without it the engine waits for a card.
                    properties:
                      memoryMiB:
                        description: The host memory that the stand-by needs, in MiB.
                          Nova's estimate for the runtime when unset.
                        format: int32
                        maximum: 1048576
                        minimum: 1
                        type: integer
                      model:
                        description: The stand-by's model. The engine's own when empty.
                        maxLength: 255
                        type: string
                        x-kubernetes-validations:
                        - message: give the model's name without spaces, such as en_US-ljspeech-medium
                          rule: self.matches('^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$')
                      precision:
                        description: The number format to compute in. When empty,
                          Nova picks one that the CPU runs well.
                        maxLength: 32
                        type: string
                        x-kubernetes-validations:
                        - message: name a number format, such as int8 or float32
                          rule: self.matches('^[A-Za-z0-9_]*$')
                      runtime:
                        description: The stand-by's runtime. The engine's own when
                          empty.
                        enum:
                        - whisper
                        - faster-whisper
                        - moonshine
                        - nemotron
                        - piper
                        - kokoro
                        - qwen3-tts
                        - dots-tts
                        - gpt-sovits
                        - llama-server
                        - sherpa-speaker
                        - resemblyzer
                        - onnx-embedding
                        type: string
                    type: object
                    x-kubernetes-validations:
                    - message: name a model for the stand-by's runtime
                      rule: '!has(self.runtime) || has(self.model)'
                  memoryMiB:
                    description: |-
                      The host memory that it needs, in MiB, which its pod requests. Nova's estimate for the runtime
                      when unset.
                    format: int32
                    maximum: 1048576
                    minimum: 1
                    type: integer
                  model:
                    description: |-
                      The model, by the name that its runtime knows it by, such as openai/whisper-base.en or
                      en_US-ljspeech-medium, or the full path of its folder. It is
                      downloaded once and kept on each host that runs it.
                    maxLength: 255
                    type: string
                    x-kubernetes-validations:
                    - message: give the model's name without spaces, such as en_US-ljspeech-medium
                      rule: self.matches('^[A-Za-z0-9/][-A-Za-z0-9_./:@+]*$')
                  precision:
                    description: |-
                      The number format to compute in, such as int8 or float16. When empty, Nova picks one that the
                      card or CPU runs well.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: name a number format, such as int8, int8_float32 or
                        float16
                      rule: self.matches('^[A-Za-z0-9_]*$')
                  runtime:
                    description: |-
                      The program that runs the model: whisper, faster-whisper, moonshine or nemotron for recognition,
                      piper, kokoro, qwen3-tts, dots-tts or gpt-sovits for synthesis, llama-server for language. Of these,
                      faster-whisper, qwen3-tts, dots-tts, gpt-sovits and llama-server can use a GPU.
                      The role speaker takes sherpa-speaker or resemblyzer, and the role embedding takes onnx-embedding.
                    enum:
                    - whisper
                    - faster-whisper
                    - moonshine
                    - nemotron
                    - piper
                    - kokoro
                    - qwen3-tts
                    - dots-tts
                    - gpt-sovits
                    - llama-server
                    - sherpa-speaker
                    - resemblyzer
                    - onnx-embedding
                    type: string
                required:
                - model
                - runtime
                type: object
                x-kubernetes-validations:
                - fieldPath: .cpuFallback
                  message: 'set accelerator too, or remove cpuFallback: an engine
                    without a card runs on the CPU already'
                  rule: '!has(self.cpuFallback) || has(self.accelerator)'
                - fieldPath: .contextSize
                  message: remove contextSize, which only llama-server takes
                  rule: '!has(self.contextSize) || self.runtime == ''llama-server'''
              role:
                description: |-
                  Its job: recognition turns speech into text, language gets what the parser cannot account for,
                  speaker tells voices apart, and embedding compares texts.
                enum:
                - recognition
                - language
                - speaker
                - embedding
                type: string
            required:
            - role
            type: object
            x-kubernetes-validations:
            - message: set exactly one of hosted, for a model that Nova runs, and
                external, for a server that you run
              rule: has(self.hosted) != has(self.external)
            - fieldPath: .hosted.runtime
              message: use the runtime whisper, faster-whisper, moonshine or nemotron
                for recognition
              rule: '!has(self.hosted) || self.role != ''recognition'' || self.hosted.runtime
                in [''whisper'', ''faster-whisper'', ''moonshine'', ''nemotron'']'
            - fieldPath: .hosted.runtime
              message: use the runtime llama-server for language
              rule: '!has(self.hosted) || self.role != ''language'' || self.hosted.runtime
                == ''llama-server'''
            - fieldPath: .hosted.runtime
              message: use the runtime sherpa-speaker or resemblyzer for speaker
              rule: '!has(self.hosted) || self.role != ''speaker'' || self.hosted.runtime
                in [''sherpa-speaker'', ''resemblyzer'']'
            - fieldPath: .hosted.accelerator
              message: 'remove accelerator: a speaker model runs on the CPU'
              rule: '!has(self.hosted) || self.role != ''speaker'' || !has(self.hosted.accelerator)'
            - fieldPath: .external.protocol
              message: use the protocol nova for speaker
              rule: '!has(self.external) || self.role != ''speaker'' || self.external.protocol
                == ''nova'''
            - fieldPath: .hosted.runtime
              message: use the runtime onnx-embedding for embedding
              rule: '!has(self.hosted) || self.role != ''embedding'' || self.hosted.runtime
                == ''onnx-embedding'''
            - fieldPath: .hosted.accelerator
              message: 'remove accelerator: an embedding model runs on the CPU'
              rule: '!has(self.hosted) || self.role != ''embedding'' || !has(self.hosted.accelerator)'
            - fieldPath: .external.protocol
              message: use the protocol openai or nova for embedding
              rule: '!has(self.external) || self.role != ''embedding'' || self.external.protocol
                != ''wyoming'''
            - fieldPath: .hosted.cpuFallback.runtime
              message: 'use a runtime for this role: whisper, faster-whisper, moonshine
                or nemotron for recognition, llama-server for language'
              rule: '!has(self.hosted) || !has(self.hosted.cpuFallback) || !has(self.hosted.cpuFallback.runtime)
                || self.hosted.cpuFallback.runtime in (self.role == ''language'' ?
                [''llama-server''] : [''whisper'', ''faster-whisper'', ''moonshine'',
                ''nemotron''])'
            - fieldPath: .external.protocol
              message: use the protocol openai for language
              rule: '!has(self.external) || self.role != ''language'' || self.external.protocol
                == ''openai'''
          status:
            description: Where the engine runs and how much memory it takes. Ready
              means that it has answered.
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
              declaredMiB:
                description: The GPU memory set aside for it, in MiB.
                format: int32
                type: integer
              homeCard:
                description: The UUID of the card that it returns to after that card
                  was lost or full.
                type: string
              measuredMiB:
                description: The GPU memory that it was last seen to use, in MiB,
                  rounded.
                format: int32
                type: integer
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
              placement:
                description: Where a hosted engine runs. It is absent while no place
                  fits, and Ready then says why.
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
              settings:
                description: The settings that this engine honours.
                items:
                  description: EngineSetting is a number between min and max, or else
                    one of the choices.
                  properties:
                    choices:
                      description: The values that it takes, when it is not a number.
                      items:
                        type: string
                      type: array
                      x-kubernetes-list-type: atomic
                    default:
                      description: Its value when no profile sets it.
                      type: string
                    description:
                      description: What it changes.
                      type: string
                    max:
                      description: The highest value of a number.
                      type: number
                    min:
                      description: The lowest value of a number.
                      type: number
                    name:
                      description: The key for a VoiceProfile's spec.settings.
                      type: string
                  required:
                  - name
                  type: object
                type: array
                x-kubernetes-list-type: atomic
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
