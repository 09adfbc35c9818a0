---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: toolservers.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: ToolServer
    listKind: ToolServerList
    plural: toolservers
    singular: toolserver
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .spec.url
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
        description: ToolServer is an MCP server whose tools background tasks may
          use.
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
            description: Where it is, and which of its tools may be used.
            properties:
              tokenSecretRef:
                description: The Secret that holds its bearer token, if it wants one.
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
              tools:
                description: The tools that may be used. No other is, whatever the
                  server offers.
                items:
                  description: DeclaredTool is one tool, and what it takes to call
                    it.
                  properties:
                    name:
                      description: Its name on the server.
                      maxLength: 128
                      minLength: 1
                      type: string
                    risk:
                      description: |-
                        An ordinary tool is called unasked, so choose that only for one that changes nothing and may be
                        sent whatever a task has read. Each call of a sensitive one waits for an adult's tap.
                      enum:
                      - ordinary
                      - sensitive
                      type: string
                  required:
                  - name
                  - risk
                  type: object
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              url:
                description: |-
                  Its Streamable HTTP endpoint, such as https://tools.example.org/mcp. A private address must be
                  in the Household's outside.allowedAddresses.
                maxLength: 2048
                type: string
                x-kubernetes-validations:
                - message: use an address such as https://tools.example.org/mcp, with
                    no password in it
                  rule: isURL(self) && self.matches('^https?://[^/@?#]+(/[^#]*)?$')
            required:
            - url
            type: object
          status:
            description: Ready means that it answers, and has every tool that is declared.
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
