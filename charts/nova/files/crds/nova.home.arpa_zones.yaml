---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: zones.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Zone
    listKind: ZoneList
    plural: zones
    singular: zone
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.parent
      name: Parent
      type: string
    - jsonPath: .status.devices
      name: Devices
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.excluded
      name: Excluded
      priority: 1
      type: boolean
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
          Zone is a room, a floor or any other named part of the home. Home Assistant's areas and floors
          are zones already: a Zone with the name of one (see nova discover) refines it, and any other name
          makes a new zone.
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
            description: What the zone is called and where it lies. An imported zone
              keeps what you leave out.
            properties:
              aliases:
                description: Other names that it answers to, beside those set in Home
                  Assistant.
                items:
                  maxLength: 255
                  minLength: 1
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              climate:
                description: Has Nova hold a temperature here. Off when absent.
                properties:
                  airConditioners:
                    description: |-
                      Air conditioners and heat pumps, such as climate.study. Nova rests their compressors for ten
                      minutes, and starts each at most three times an hour.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: set
                  band:
                    description: |-
                      How far the room may drift from the target before equipment starts again. When empty, 0.5 °C
                      or 0.9 °F.
                    maximum: 5
                    minimum: 0.2
                    type: number
                  heaters:
                    description: |-
                      Panel heaters, each a switch or a climate device. Beside an air conditioner that heats, they
                      join in only when the room is well below its target.
                    items:
                      maxLength: 253
                      minLength: 1
                      type: string
                    maxItems: 8
                    type: array
                    x-kubernetes-list-type: set
                  maxTarget:
                    description: The highest target that anyone may set. When empty,
                      30 °C or 86 °F.
                    maximum: 95
                    minimum: 5
                    type: number
                  minTarget:
                    description: The lowest target that anyone may set. When empty,
                      10 °C or 50 °F.
                    maximum: 95
                    minimum: 5
                    type: number
                  pollingSeconds:
                    description: |-
                      The longest that the equipment takes to report a change. Nova waits this long before it asks
                      again. When empty, 60.
                    format: int32
                    maximum: 600
                    minimum: 5
                    type: integer
                  sensor:
                    description: |-
                      The room's thermometer, such as sensor.study-temperature. When empty, Nova reads a unit's own,
                      which the unit itself warms and cools, so the room is held less well.
                    maxLength: 253
                    type: string
                  staleMinutes:
                    description: |-
                      How long the thermometer may be silent before Nova stops trusting it and switches heaters off.
                      When empty, 30. Raise it for one that reports only when the temperature changes.
                    format: int32
                    maximum: 240
                    minimum: 5
                    type: integer
                  suspendMinutes:
                    description: |-
                      How long Nova leaves the equipment alone after someone sets it themselves, at its remote or
                      through Nova. When empty, 120.
                    format: int32
                    maximum: 1440
                    minimum: 1
                    type: integer
                  target:
                    description: The temperature to hold until someone sets another.
                      When empty, 21 °C or 70 °F.
                    maximum: 95
                    minimum: 5
                    type: number
                type: object
                x-kubernetes-validations:
                - message: name at least one device under airConditioners or heaters
                  rule: has(self.airConditioners) && size(self.airConditioners) >
                    0 || has(self.heaters) && size(self.heaters) > 0
                - fieldPath: .maxTarget
                  message: set maxTarget above minTarget
                  rule: '!has(self.minTarget) || !has(self.maxTarget) || double(self.minTarget)
                    < double(self.maxTarget)'
              displayName:
                description: |-
                  What people call it, such as "Living room". When empty, Home Assistant's name for it, or else
                  metadata.name.
                maxLength: 255
                type: string
              excluded:
                description: |-
                  Leaves the zone out of broad commands to the zones around it: "turn off the lights upstairs"
                  then skips the nursery. Commands that name the zone still reach it.
                type: boolean
              lighting:
                description: Has lamps that are on follow the time of day. Off when
                  absent.
                properties:
                  dimming:
                    description: Dims lamps little by little through the evening.
                      Off when absent.
                    properties:
                      dimmestAt:
                        default: "22:00"
                        description: When they are at their dimmest.
                        maxLength: 5
                        type: string
                        x-kubernetes-validations:
                        - message: write a time on the 24-hour clock, such as 22:30
                          rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                      from:
                        default: "20:00"
                        description: When lamps begin to dim.
                        maxLength: 5
                        type: string
                        x-kubernetes-validations:
                        - message: write a time on the 24-hour clock, such as 22:30
                          rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                      nightPercent:
                        default: 60
                        description: Their brightness at night, in percent.
                        format: int32
                        maximum: 100
                        minimum: 1
                        type: integer
                      until:
                        default: "06:00"
                        description: When the night ends.
                        maxLength: 5
                        type: string
                        x-kubernetes-validations:
                        - message: write a time on the 24-hour clock, such as 22:30
                          rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                    type: object
                  except:
                    description: The metadata.names of lamps to leave alone.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                  only:
                    description: The metadata.names of the only lamps that follow.
                      Every lamp that broad commands reach, when empty.
                    items:
                      maxLength: 253
                      type: string
                    maxItems: 64
                    type: array
                    x-kubernetes-list-type: set
                  white:
                    description: Makes white lamps warmer as the sun goes down. Off
                      when absent.
                    properties:
                      dayKelvin:
                        default: 3000
                        description: The white while the sun is high, in kelvin.
                        format: int32
                        maximum: 6500
                        minimum: 1500
                        type: integer
                      nightKelvin:
                        default: 2000
                        description: The white after dusk, in kelvin.
                        format: int32
                        maximum: 6500
                        minimum: 1500
                        type: integer
                    type: object
                    x-kubernetes-validations:
                    - message: fewer kelvin are warmer; make nightKelvin the smaller
                        number
                      rule: self.nightKelvin <= self.dayKelvin
                type: object
              parent:
                description: |-
                  The metadata.name of the zone around this one. Zones nest up to 16 deep. When empty, an
                  imported area stays on its floor, and any other zone lies directly in the home.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: use the parent zone's metadata.name, such as floor-upstairs,
                    not what people call it
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
              presets:
                description: |-
                  Ways to set the zone with one touch. The zones inside it have them too, unless they have their
                  own of the same name. On, Bright and Soft are built in, and a preset of that name replaces one.
                items:
                  description: Preset is a named set of values for a zone's devices.
                  properties:
                    name:
                      description: What people call it, such as "Evening".
                      maxLength: 64
                      minLength: 1
                      type: string
                    settings:
                      description: What it sets. A setting for a device takes the
                        place of all those for its kind.
                      items:
                        description: PresetSetting sets one capability, of one device
                          or of every device of a kind.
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
                        required:
                        - capability
                        type: object
                        x-kubernetes-validations:
                        - message: set either device, such as light.desk-lamp, or
                            kind, such as light
                          rule: has(self.device) != has(self.kind)
                      maxItems: 64
                      minItems: 1
                      type: array
                      x-kubernetes-list-type: atomic
                  required:
                  - name
                  - settings
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              wakeless:
                description: |-
                  Lets satellites in this very zone take commands with no wake word: "act" carries them out, and
                  "shadow" only records what would have been done. Only an ordinary action counts, said by itself
                  with every word understood. A television can say one too, so try "shadow" first.
                enum:
                - act
                - shadow
                type: string
            type: object
          status:
            description: Ready means that the zone answers to its name.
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
                description: How many devices are in it.
                format: int32
                type: integer
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - fieldPath: .spec.parent
          message: a zone cannot be inside itself; name the zone around it, or remove
            parent
          rule: '!has(self.spec) || !has(self.spec.parent) || self.spec.parent !=
            self.metadata.name'
    served: true
    storage: true
    subresources:
      status: {}
