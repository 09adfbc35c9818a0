---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: monitors.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Monitor
    listKind: MonitorList
    plural: monitors
    singular: monitor
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
      type: string
    - jsonPath: .spec.every
      name: Every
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
          Monitor reads a feed, a page or a search on a schedule, keeps what it finds as facts, and tells
          someone when that changes.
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
            description: What it reads, how often, and whom it tells.
            properties:
              containing:
                description: Heeds only the entries, results or parts of the page
                  that have one of these words or phrases.
                items:
                  maxLength: 100
                  minLength: 1
                  type: string
                maxItems: 16
                type: array
                x-kubernetes-list-type: set
              displayName:
                description: What people call it, such as School news.
                maxLength: 255
                type: string
              every:
                default: 1h
                description: How often it is read, such as 30m or 24h.
                maxLength: 16
                type: string
                x-kubernetes-validations:
                - message: read it every 5m at the most, to spare its server
                  rule: '!self.matches(''^([0-9]{1,5}[hms])+$'') || duration(self)
                    >= duration(''5m'')'
                - message: write a length of time above zero in hours, minutes and
                    seconds, such as 45s, 10m or 1h30m
                  rule: self.matches('^([0-9]{1,3}h)?([0-9]{1,4}m)?([0-9]{1,5}s)?$')
                    && self.matches('[1-9]')
              feed:
                description: An RSS, Atom or JSON feed. Nova tells of its new entries.
                properties:
                  url:
                    description: Its address.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://example.org/news.xml,
                        with no password in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')
                required:
                - url
                type: object
              page:
                description: A part of a web page. Nova tells when its text changes.
                properties:
                  selector:
                    description: A CSS selector for the part that matters, such as
                      .price or "#status", in quotes.
                    maxLength: 255
                    minLength: 1
                    type: string
                  url:
                    description: Its address.
                    maxLength: 2048
                    type: string
                    x-kubernetes-validations:
                    - message: use an address such as https://example.org/opening-hours,
                        with no password in it
                      rule: isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')
                required:
                - selector
                - url
                type: object
              person:
                description: |-
                  The name of the Person whose facts these are, which Nova then tells nobody else. The whole
                  household's when empty.
                maxLength: 253
                type: string
              query:
                description: A search of the web, at the Household's SearXNG. Nova
                  tells of results that it has not seen.
                properties:
                  text:
                    description: What to search for.
                    maxLength: 200
                    minLength: 1
                    type: string
                required:
                - text
                type: object
              tell:
                description: The names of the people to tell of a change. When empty,
                  its person, or else the owners.
                items:
                  maxLength: 253
                  type: string
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
            type: object
            x-kubernetes-validations:
            - message: set exactly one of feed, page and query
              rule: '[has(self.feed), has(self.page), has(self.query)].exists_one(given,
                given)'
          status:
            description: Ready means that it was last read without trouble.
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
