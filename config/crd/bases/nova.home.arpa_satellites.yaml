---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: satellites.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Satellite
    listKind: SatelliteList
    plural: satellites
    singular: satellite
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.zone
      name: Zone
      type: string
    - jsonPath: .spec.node.name
      name: Node
      type: string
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
        description: Satellite is a microphone and loudspeaker in a room.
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
            description: Where the satellite is and how it runs.
            properties:
              esphome:
                description: Calls an ESPHome voice device, such as Home Assistant
                  Voice PE, which listens for a wake word of its own.
                properties:
                  address:
                    description: Its host, such as 192.168.1.40, with a port if that
                      is not 6053.
                    maxLength: 260
                    type: string
                    x-kubernetes-validations:
                    - message: give a host with no scheme, such as 192.168.1.40 or
                        voice.lan:6053
                      rule: self.matches(r'^([A-Za-z0-9][-\w.]*|\[[0-9A-Fa-f:.]+\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')
                  encryptionKeySecretRef:
                    description: The Secret that holds the api.encryption.key of its
                      ESPHome configuration.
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
                  replyAddress:
                    description: |-
                      The host and port at which the device reaches Nova, to fetch replies. Set it only where that is
                      not the address of Nova's own host, as behind a load balancer or a container's published port.
                    maxLength: 260
                    type: string
                    x-kubernetes-validations:
                    - message: give a host and port with no scheme, such as 192.168.1.10:7480
                      rule: self.matches(r'^([A-Za-z0-9][-\w.]*|\[[0-9A-Fa-f:.]+\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))$')
                required:
                - address
                - encryptionKeySecretRef
                type: object
              node:
                description: Runs it as a pod on the cluster node that has the sound
                  devices.
                properties:
                  alsa:
                    description: |-
                      Uses the sound devices directly, which suits a node with no desktop. With neither alsa nor
                      pulse, ALSA's default devices are used.
                    properties:
                      input:
                        description: The microphone, as arecord -L lists it, such
                          as plughw:CARD=Speakerphone. The default when empty.
                        maxLength: 255
                        type: string
                      output:
                        description: The loudspeaker, as aplay -L lists it. The default
                          when empty.
                        maxLength: 255
                        type: string
                    type: object
                  name:
                    description: The node that has the sound devices.
                    maxLength: 253
                    minLength: 1
                    type: string
                    x-kubernetes-validations:
                    - message: use a node's name as kubectl get nodes prints it
                      rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
                  pulse:
                    description: Goes through PulseAudio or PipeWire, for a node where
                      one of them owns the sound devices.
                    properties:
                      input:
                        description: The microphone, as pactl list short sources names
                          it. The default when empty.
                        maxLength: 255
                        type: string
                      output:
                        description: The loudspeaker, as pactl list short sinks names
                          it. The default when empty.
                        maxLength: 255
                        type: string
                      socket:
                        description: The server's socket on the node, such as /run/user/1000/pulse/native.
                        maxLength: 107
                        type: string
                        x-kubernetes-validations:
                        - message: give the socket's full path on the node, such as
                            /run/user/1000/pulse/native
                          rule: self.matches('^(/[^/]+){2,}$') && !self.contains('/..')
                      userID:
                        default: 1000
                        description: The number of the user who owns the socket. The
                          pod runs as that user.
                        format: int32
                        minimum: 1
                        type: integer
                    required:
                    - socket
                    type: object
                  withholdMicrophone:
                    description: Gives the pod no capture device, which leaves a loudspeaker
                      that cannot hear. It needs ALSA.
                    type: boolean
                required:
                - name
                type: object
                x-kubernetes-validations:
                - message: set alsa or pulse, not both
                  rule: '!(has(self.alsa) && has(self.pulse))'
                - message: a sound server's socket also gives its microphones, so
                    withholdMicrophone needs alsa
                  rule: '!(has(self.withholdMicrophone) && self.withholdMicrophone
                    && has(self.pulse))'
              paired:
                description: |-
                  Expects a nova-satellite that you run yourself, with a certificate for this Satellite's name.
                  Write it as "paired: {}".
                type: object
              wled:
                description: A WLED strip that shows what Nova is doing in the satellite's
                  zone.
                properties:
                  address:
                    description: Its host, such as 192.168.1.50, with a port if that
                      is not 80.
                    maxLength: 260
                    type: string
                    x-kubernetes-validations:
                    - message: give a host with no scheme, such as 192.168.1.50 or
                        wled.lan:80
                      rule: self.matches(r'^([A-Za-z0-9][-\w.]*|\[[0-9A-Fa-f:.]+\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')
                  brightness:
                    default: 50
                    description: How bright it is at most, in percent.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                required:
                - address
                type: object
              wyoming:
                description: Calls a Wyoming satellite, with or without a wake word
                  of its own.
                properties:
                  address:
                    description: Its host, such as 192.168.1.40, with a port if that
                      is not 10700.
                    maxLength: 260
                    type: string
                    x-kubernetes-validations:
                    - message: give a host with no scheme, such as 192.168.1.40 or
                        pi.lan:10700
                      rule: self.matches(r'^([A-Za-z0-9][-\w.]*|\[[0-9A-Fa-f:.]+\])(:([1-9][0-9]{0,3}|[1-5][0-9]{4}|6[0-4][0-9]{3}|65[0-4][0-9]{2}|655[0-2][0-9]|6553[0-5]))?$')
                required:
                - address
                type: object
              zone:
                description: The metadata.name of the zone that it is in. "Turn on
                  the lights", said to it, means this zone.
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: use the zone's metadata.name, such as living-room, not
                    what people call it
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
            required:
            - zone
            type: object
            x-kubernetes-validations:
            - message: 'set exactly one of node, for a pod on a cluster node; ''paired:
                {}'', for a nova-satellite that you run yourself; and esphome or wyoming,
                for a device that Nova calls'
              rule: '[has(self.node), has(self.paired), has(self.esphome), has(self.wyoming)].exists_one(given,
                given)'
          status:
            description: Ready means that the satellite is connected and its sound
              devices work.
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
        x-kubernetes-validations:
        - message: choose a metadata.name of at most 40 lowercase letters, digits
            and hyphens that starts with a letter, since pods are named after it
          rule: self.metadata.name.matches('^[a-z]([-a-z0-9]{0,38}[a-z0-9])?$')
    served: true
    storage: true
    subresources:
      status: {}
