---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: apps.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: App
    listKind: AppList
    plural: apps
    singular: app
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.url
      name: URL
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
        description: App is another of the household's web apps, which Nova lists
          and can sign people in to.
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
            description: Where it is, and who may use it.
            properties:
              description:
                description: A few words under its name, such as "Family photos".
                maxLength: 255
                type: string
              displayName:
                description: What the launcher calls it.
                maxLength: 255
                type: string
              forwardAuth:
                description: |-
                  Lets the app's reverse proxy ask Nova who is there, so that Nova is its sign-in. Without
                  this, roles and people only decide who sees it in the launcher.
                type: boolean
              icon:
                description: Its picture in the launcher. Its initial when empty.
                enum:
                - photos
                - films
                - music
                - books
                - files
                - calendar
                - recipes
                - money
                - games
                - cameras
                - network
                - home
                type: string
              people:
                description: These people may use it too, each by the Person's metadata.name.
                items:
                  maxLength: 253
                  type: string
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              roles:
                description: |-
                  Everyone in these roles may use it. Owners always may, and adults do when neither roles nor
                  people are given.
                items:
                  description: Role is a person's place in the household.
                  enum:
                  - owner
                  - adult
                  - child
                  - guest
                  type: string
                maxItems: 4
                type: array
                x-kubernetes-list-type: set
              trustOnSameHost:
                description: |-
                  Allows forwardAuth for an app under Nova's own host name. Browsers do not keep such apps
                  apart, so its scripts could control the house as whoever has it open. A host name of its own
                  is safer.
                type: boolean
              url:
                description: The address at which a browser opens it, such as https://photos.example.net.
                maxLength: 2048
                type: string
                x-kubernetes-validations:
                - message: give an address such as https://photos.example.net or https://apps.example.net/photos,
                    with no query
                  rule: self.matches('^https?://([-.A-Za-z0-9]+|[[][:0-9A-Fa-f]+[]])(:[0-9]+)?(/[-._~/A-Za-z0-9]*)?$')
            required:
            - url
            type: object
          status:
            description: Ready means that everyone it names exists.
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
