---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: deviceadapters.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: DeviceAdapter
    listKind: DeviceAdapterList
    plural: deviceadapters
    singular: deviceadapter
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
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
          DeviceAdapter brings in devices that Home Assistant does not have. Each is named
          adapter.NAME.DEVICE, and a Device of that name refines it.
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
            description: What serves the devices, and how they join the house.
            properties:
              external:
                description: An adapter that you run yourself, with the certificate
                  that Nova issues for it.
                properties:
                  address:
                    description: Where it listens, as host:port.
                    maxLength: 261
                    type: string
                    x-kubernetes-validations:
                    - message: give a host and port with no scheme, such as 192.168.1.30:1883
                      rule: self.matches('^([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])$')
                required:
                - address
                type: object
              mqtt:
                description: Nova's own adapter, for devices on an MQTT broker.
                properties:
                  authoritySecretRef:
                    description: |-
                      The Secret that holds, as PEM, the authority that signed the broker's certificate. The
                      system's authorities count when unset.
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
                  broker:
                    description: The broker's host:port, such as 192.168.1.30:1883.
                    maxLength: 261
                    type: string
                    x-kubernetes-validations:
                    - message: give a host and port with no scheme, such as 192.168.1.30:1883
                      rule: self.matches('^([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])$')
                  devices:
                    description: The devices on the broker.
                    items:
                      description: MQTTDevice is one device on a broker.
                      properties:
                        aliases:
                          description: Other names that it answers to.
                          items:
                            maxLength: 100
                            minLength: 1
                            type: string
                          maxItems: 16
                          type: array
                          x-kubernetes-list-type: set
                        availability:
                          description: Where it says whether it is online. Without
                            this it counts as reachable while the broker is.
                          properties:
                            online:
                              default: online
                              description: The value that means online, in any letter
                                case. Any other means that it is not.
                              maxLength: 255
                              type: string
                            path:
                              description: |-
                                The keys that lead to the value in a JSON message, joined by dots, such as tank.level. The
                                whole message is the value when this is empty.
                              maxLength: 255
                              type: string
                            topic:
                              description: The topic, with no wildcard.
                              maxLength: 255
                              type: string
                              x-kubernetes-validations:
                              - message: 'give one whole topic, with no + or #'
                                rule: self.matches('^[^#+]+$')
                          required:
                          - topic
                          type: object
                        capabilities:
                          description: What it can do or tell, the most used first.
                          items:
                            description: MQTTCapability is one thing that a device
                              can do or tell.
                            properties:
                              aliases:
                                description: Other words for it.
                                items:
                                  maxLength: 100
                                  minLength: 1
                                  type: string
                                maxItems: 16
                                type: array
                                x-kubernetes-list-type: set
                              choice:
                                description: It is one of several options.
                                properties:
                                  options:
                                    description: The options, as they are shown and
                                      said.
                                    items:
                                      maxLength: 100
                                      minLength: 1
                                      type: string
                                    maxItems: 64
                                    minItems: 1
                                    type: array
                                    x-kubernetes-list-type: set
                                  payloads:
                                    additionalProperties:
                                      type: string
                                    description: What the device calls an option,
                                      where that is something else.
                                    maxProperties: 64
                                    type: object
                                required:
                                - options
                                type: object
                              command:
                                description: Where the device is told a new value.
                                properties:
                                  path:
                                    description: |-
                                      The keys that lead to the value in a JSON message, joined by dots, such as tank.level. The
                                      whole message is the value when this is empty.
                                    maxLength: 255
                                    type: string
                                  topic:
                                    description: The topic, with no wildcard.
                                    maxLength: 255
                                    type: string
                                    x-kubernetes-validations:
                                    - message: 'give one whole topic, with no + or
                                        #'
                                      rule: self.matches('^[^#+]+$')
                                required:
                                - topic
                                type: object
                              name:
                                description: Its name, which is shown and said with
                                  spaces, such as mist_level. Nova need not have heard
                                  of it.
                                maxLength: 63
                                type: string
                                x-kubernetes-validations:
                                - message: use lowercase with underscores, such as
                                    mist_level
                                  rule: self.matches('^[a-z][a-z0-9_]*$')
                              range:
                                description: It is a number that can be set.
                                properties:
                                  fullScale:
                                    description: 'The device''s own whole number for
                                      max, where it counts otherwise: 254 for many
                                      lamps.'
                                    format: int32
                                    minimum: 1
                                    type: integer
                                  max:
                                    description: The highest value.
                                    type: number
                                  min:
                                    description: The lowest value.
                                    type: number
                                  step:
                                    description: The smallest change. It is 1 when
                                      unset.
                                    minimum: 0
                                    type: number
                                required:
                                - max
                                - min
                                type: object
                                x-kubernetes-validations:
                                - message: set min below max
                                  rule: self.min < self.max
                              reading:
                                description: 'It can only be read. Write "reading:
                                  {}" for a number or a text.'
                                properties:
                                  onPayload:
                                    description: Makes it a yes or no, which is yes
                                      for this value alone.
                                    maxLength: 255
                                    type: string
                                type: object
                              sensitive:
                                description: Setting it needs a signed-in adult's
                                  tap.
                                type: boolean
                              state:
                                description: Where the device reports it. An action
                                  is verified by this alone.
                                properties:
                                  path:
                                    description: |-
                                      The keys that lead to the value in a JSON message, joined by dots, such as tank.level. The
                                      whole message is the value when this is empty.
                                    maxLength: 255
                                    type: string
                                  topic:
                                    description: The topic, with no wildcard.
                                    maxLength: 255
                                    type: string
                                    x-kubernetes-validations:
                                    - message: 'give one whole topic, with no + or
                                        #'
                                      rule: self.matches('^[^#+]+$')
                                required:
                                - topic
                                type: object
                              toggle:
                                description: 'It is on or off. Write "toggle: {}"
                                  for a device that says ON and OFF.'
                                properties:
                                  offPayload:
                                    default: "OFF"
                                    description: What stands for off.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                  onPayload:
                                    default: "ON"
                                    description: What stands for on.
                                    maxLength: 255
                                    minLength: 1
                                    type: string
                                type: object
                                x-kubernetes-validations:
                                - message: give on and off different payloads
                                  rule: self.onPayload != self.offPayload
                              unit:
                                description: The unit of a range or a reading, such
                                  as % or rpm.
                                maxLength: 16
                                type: string
                            required:
                            - name
                            - state
                            type: object
                            x-kubernetes-validations:
                            - message: set exactly one of toggle, range, choice and
                                reading
                              rule: '[has(self.toggle), has(self.range), has(self.choice),
                                has(self.reading)].exists_one(set, set)'
                            - message: give a toggle, a range or a choice its command,
                                and a reading none
                              rule: has(self.command) != has(self.reading)
                            - message: give command another topic than state, or Nova
                                would take its own message for the device's
                              rule: '!has(self.command) || self.command.topic != self.state.topic'
                          maxItems: 32
                          minItems: 1
                          type: array
                          x-kubernetes-list-map-keys:
                          - name
                          x-kubernetes-list-type: map
                        class:
                          description: 'Narrows the kind, as in Home Assistant: garage,
                            blind, moisture.'
                          maxLength: 63
                          type: string
                        displayName:
                          description: What people call it. Its name, with spaces
                            for hyphens, when empty.
                          maxLength: 100
                          type: string
                        kind:
                          description: What sort of thing it is, so that "the lights"
                            finds a light. Leave it out for anything else.
                          enum:
                          - light
                          - switch
                          - fan
                          - cover
                          - valve
                          - lock
                          - humidifier
                          - sensor
                          - binary_sensor
                          type: string
                        name:
                          description: The last part of its name in the house, such
                            as fogger.
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: use lowercase letters, digits and hyphens, such
                              as pond-pump
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                        zone:
                          description: The metadata.name of the zone that it is in.
                          maxLength: 253
                          type: string
                      required:
                      - capabilities
                      - name
                      type: object
                    maxItems: 128
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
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
                  tls:
                    description: Connects over TLS, which brokers usually offer on
                      port 8883.
                    type: boolean
                  username:
                    description: The user name that the broker asks for.
                    maxLength: 255
                    type: string
                required:
                - broker
                type: object
                x-kubernetes-validations:
                - message: set the username that goes with the password
                  rule: '!has(self.passwordSecretRef) || has(self.username)'
                - message: set tls to true, or remove authoritySecretRef
                  rule: '!has(self.authoritySecretRef) || has(self.tls) && self.tls'
              program:
                description: 'An adapter of yours that Nova runs: as a process on
                  one host, as a pod in a cluster.'
                properties:
                  command:
                    description: |-
                      On one host: the program's full path, and then its arguments. No shell reads them. It runs as
                      Nova's own user.
                    items:
                      maxLength: 4096
                      type: string
                    maxItems: 64
                    minItems: 1
                    type: array
                    x-kubernetes-list-type: atomic
                    x-kubernetes-validations:
                    - message: begin with the program's full path, such as /opt/pond/pond
                      rule: self.size() == 0 || self[0].startsWith('/')
                  config:
                    additionalProperties:
                      type: string
                    description: Settings, which it reads as a JSON object. Keep passwords
                      in secrets.
                    maxProperties: 256
                    type: object
                  image:
                    description: 'In a cluster: the image whose entry point is the
                      adapter.'
                    maxLength: 512
                    minLength: 1
                    type: string
                  memoryMiB:
                    description: 'In a cluster: the most memory that it may take,
                      in MiB. It is 256 when unset.'
                    format: int32
                    maximum: 16384
                    minimum: 32
                    type: integer
                  reaches:
                    description: 'In a cluster: each host:port that it may call over
                      TCP. It can reach nothing else but DNS.'
                    items:
                      description: HostPort is an address with no scheme.
                      maxLength: 261
                      type: string
                      x-kubernetes-validations:
                      - message: give a host and port with no scheme, such as 192.168.1.30:1883
                        rule: self.matches('^([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]]):([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5])$')
                    maxItems: 32
                    type: array
                    x-kubernetes-list-type: set
                  secrets:
                    description: The Secrets that it reads.
                    items:
                      description: |-
                        SecretKeyRef points to one value of a Secret in the same namespace. On one host it is the file
                        secrets/NAME/KEY in Nova's data directory.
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
                    maxItems: 16
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
                x-kubernetes-validations:
                - message: set command for one host, image for a cluster, or both
                  rule: has(self.command) || has(self.image)
              spoken:
                description: |-
                  Lets speech name and control its devices, those that it adds later too. Without this, speech
                  reaches only those that a Device marks as spoken.
                type: boolean
              zone:
                description: The zone of those of its devices that name none.
                maxLength: 253
                type: string
            type: object
            x-kubernetes-validations:
            - message: set exactly one of mqtt, program and external
              rule: '[has(self.mqtt), has(self.program), has(self.external)].exists_one(set,
                set)'
          status:
            description: Ready means that it answers, has no problem, and reports
              nothing that Nova must leave out.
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
              devices:
                description: How many devices it has brought into the house. See nova
                  discover for their names.
                format: int32
                type: integer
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
        x-kubernetes-validations:
        - message: choose a metadata.name of at most 40 lowercase letters, digits
            and hyphens that starts with a letter, since pods are named after it
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      status: {}
