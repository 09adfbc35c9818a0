---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: devices.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Device
    listKind: DeviceList
    plural: devices
    singular: device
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
    - jsonPath: .status.entity
      name: Entity
      priority: 1
      type: string
    - jsonPath: .spec.risk
      name: Risk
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
          Device is one thing in the home. Home Assistant's entities are devices already: a Device with the
          name of one (light.desk-lamp for light.desk_lamp; see nova discover) refines it, and one of any
          other name needs spec.entity.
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
            description: |-
              What the device is called, where it is and what may be done to it. An imported device keeps
              what you leave out.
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
              displayName:
                description: What people call it, such as "Desk lamp". Home Assistant's
                  name for it when empty.
                maxLength: 255
                type: string
              entity:
                description: |-
                  Home Assistant's entity id, such as light.desk_lamp, or an adapter's, such as
                  adapter:garden/pump. It is not needed when metadata.name is that of an imported device.
                maxLength: 255
                type: string
                x-kubernetes-validations:
                - message: use the entity id as Home Assistant shows it, such as light.desk_lamp
                  rule: self.matches('^([a-z0-9_]+[.][a-z0-9_]+|adapter:[-a-z0-9]+/[-a-z0-9]+)$')
              excluded:
                description: Leaves it out of broad commands, such as "turn off the
                  lights". Its own name still reaches it.
                type: boolean
              inEverything:
                description: |-
                  Lets "turn everything off" reach this switch or plug. Lights, fans and media players are
                  reached anyway; switches are not, because one of them is the freezer.
                type: boolean
              limits:
                additionalProperties:
                  description: Limit narrows the range of one capability.
                  properties:
                    max:
                      description: The highest value allowed.
                      type: number
                    min:
                      description: The lowest value allowed.
                      type: number
                  type: object
                  x-kubernetes-validations:
                  - message: set min, max or both
                    rule: has(self.min) || has(self.max)
                  - message: set min no higher than max
                    rule: '!has(self.min) || !has(self.max) || self.min <= self.max'
                description: |-
                  Bounds that nobody may set it beyond, by capability: "volume: {max: 60}", or
                  "target_temperature: {min: 16, max: 23.5}". Levels are in percent, and temperatures in the
                  household's unit.
                maxProperties: 32
                type: object
                x-kubernetes-validations:
                - message: name each capability in lowercase with underscores, such
                    as volume or target_temperature
                  rule: self.all(name, name.matches('^[a-z][a-z0-9_]*$'))
              oneWayByVoice:
                description: |-
                  Words, spoken or typed, may only close, lock, arm or switch it off, and no approval changes
                  that. They cannot run a scene that holds it. Its controls work both ways.
                type: boolean
              power:
                description: What it draws, for the energy screen.
                properties:
                  ignored:
                    description: Leaves it off the energy screen, as for a solar inverter,
                      whose power is not a demand.
                    type: boolean
                  meter:
                    description: |-
                      A sensor in W or kW that measures it, such as sensor.dryer_power. The figures above stand in
                      while that cannot be read.
                    maxLength: 255
                    type: string
                  standbyWatts:
                    description: What it draws all the time.
                    maximum: 100000
                    minimum: 0
                    type: number
                  watts:
                    description: |-
                      What it draws when fully on, beyond its standby. A lamp's is scaled by its brightness, and a
                      fan's by its speed.
                    maximum: 100000
                    minimum: 0
                    type: number
                type: object
                x-kubernetes-validations:
                - message: set watts, standbyWatts, meter or ignored
                  rule: has(self.watts) || has(self.standbyWatts) || has(self.meter)
                    || has(self.ignored)
              risk:
                description: |-
                  Who may operate it: anyone in the home (ordinary), or only a signed-in adult (sensitive), since
                  a voice can be a recording. When unset, unlocking, disarming, opening a garage or gate, scripts
                  and buttons are sensitive, and the rest is ordinary.
                enum:
                - ordinary
                - sensitive
                type: string
              shown:
                description: |-
                  Whether panels draw it. When unset, primary entities are drawn, and hidden, diagnostic and
                  configuration ones are not.
                type: boolean
              spoken:
                description: |-
                  Whether speech may name and control it. When unset, it follows the entity's exposure to Assist
                  in Home Assistant.
                type: boolean
              zone:
                description: The metadata.name of the zone that it is in. Its area
                  in Home Assistant when empty.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: use the zone's metadata.name, such as living-room, not
                    what people call it
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
            type: object
          status:
            description: Ready means that the device is bound to a live entity. Its
              readings are never stored here.
            properties:
              capabilities:
                description: What it can do or tell. These are the names that spec.limits
                  takes.
                items:
                  type: string
                type: array
                x-kubernetes-list-type: atomic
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
              entity:
                description: The id of the entity that it is bound to. It follows
                  a rename in Home Assistant.
                type: string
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
