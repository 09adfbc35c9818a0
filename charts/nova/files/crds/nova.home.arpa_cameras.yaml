---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: cameras.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Camera
    listKind: CameraList
    plural: cameras
    singular: camera
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.zone
      name: Zone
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
        description: Camera is a camera that Nova shows, and may record.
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
            description: Where its picture comes from, who sees it, and what is kept.
            properties:
              displayName:
                description: What people call it.
                maxLength: 255
                type: string
              encoding:
                default: copy
                description: |-
                  How its video is prepared. Copy keeps the camera's own, and costs almost nothing. The others
                  convert it to H.264, which every browser plays: software on the processor, nvenc on an NVIDIA
                  card, and vaapi on Intel or AMD graphics.
                enum:
                - copy
                - software
                - nvenc
                - vaapi
                type: string
              entity:
                description: A camera in Home Assistant, such as camera.porch. It
                  gives a picture a second.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: give the id of a camera in Home Assistant, such as camera.porch
                  rule: self.matches('^camera[.][a-z0-9_]+$')
              recording:
                description: Keeps the last hours, without sound, to look back through.
                  Nothing is kept without this.
                properties:
                  megabytes:
                    default: 8000
                    description: The most disk space to use, in megabytes.
                    format: int32
                    maximum: 4000000
                    minimum: 1
                    type: integer
                  minutes:
                    default: 120
                    description: How many minutes to keep.
                    format: int32
                    maximum: 10080
                    minimum: 1
                    type: integer
                type: object
              rtsp:
                description: The camera's own video stream.
                properties:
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
                  url:
                    description: Its address, such as rtsp://192.168.1.20:554/stream1,
                      without a user name or password.
                    maxLength: 1024
                    type: string
                    x-kubernetes-validations:
                    - message: give an address such as rtsp://192.168.1.20:554/stream1;
                        a user name belongs in username, and a password in a Secret
                      rule: self.matches('^rtsps?://([A-Za-z0-9][-._A-Za-z0-9]*|[[][:0-9A-Fa-f]+[]])(:[0-9]{1,5})?([/?][-._~/?&=%+,;:A-Za-z0-9]*)?$')
                  username:
                    description: The user name that the camera asks for.
                    maxLength: 64
                    type: string
                required:
                - url
                type: object
                x-kubernetes-validations:
                - message: set the username that goes with the password
                  rule: '!has(self.passwordSecretRef) || has(self.username)'
              viewers:
                default: household
                description: |-
                  Who may see its live picture. The household is everyone but guests, and includes wall panels.
                  Recordings are for adults alone.
                enum:
                - adults
                - household
                - everyone
                type: string
              watchdog:
                default: {}
                description: What Nova does when the picture stops.
                properties:
                  restarts:
                    default: 8
                    description: After this many restarts in a row, try only every
                      quarter of an hour.
                    format: int32
                    maximum: 100
                    minimum: 1
                    type: integer
                  timeoutSeconds:
                    default: 20
                    description: |-
                      Restart the stream after this many seconds without video. It must be longer than the time
                      between the camera's key frames.
                    format: int32
                    maximum: 300
                    minimum: 5
                    type: integer
                type: object
              zone:
                description: The zone that it looks at.
                maxLength: 253
                type: string
            type: object
            x-kubernetes-validations:
            - message: set exactly one of entity and rtsp
              rule: has(self.entity) != has(self.rtsp)
          status:
            description: Ready means that its picture is arriving.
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
