---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: webhooks.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Webhook
    listKind: WebhookList
    plural: webhooks
    singular: webhook
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.events
      name: Events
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
          Webhook posts the household's events to a receiver, signed and in order. It sends them out of Nova,
          so it is declared in a manifest file or with kubectl, and never through Nova.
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
            description: Where events go, and which.
            properties:
              events:
                description: The types of event to send, such as action.finished,
                  or families such as approval.*.
                items:
                  maxLength: 64
                  type: string
                maxItems: 64
                minItems: 1
                type: array
                x-kubernetes-list-type: set
              retryMinutes:
                default: 1440
                description: Minutes for which a failed delivery is tried again, before
                  the Webhook is parked. With 0, the first failure parks it.
                format: int32
                maximum: 10080
                minimum: 0
                type: integer
              signingSecretRef:
                description: The Secret that holds the key which signs each event.
                  nova webhook secret makes one.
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
                description: The receiver's address. One on the internet needs https://.
                  Every adult can read it here.
                maxLength: 2048
                type: string
                x-kubernetes-validations:
                - message: use an address such as https://example.org/nova; one with
                    a password in it belongs in urlSecretRef
                  rule: isURL(self) && self.matches('^https?://[^/@?#]+([/?].*)?$')
              urlSecretRef:
                description: The Secret that holds the receiver's address, for one
                  that has a password or a key in it.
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
            required:
            - events
            - signingSecretRef
            type: object
            x-kubernetes-validations:
            - message: set exactly one of url and urlSecretRef
              rule: has(self.url) != has(self.urlSecretRef)
          status:
            description: Ready means that no delivery is failing.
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
