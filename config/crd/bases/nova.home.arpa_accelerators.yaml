---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: accelerators.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Accelerator
    listKind: AcceleratorList
    plural: accelerators
    shortNames:
    - gpu
    singular: accelerator
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.node
      name: Node
      type: string
    - jsonPath: .status.product
      name: Product
      type: string
    - jsonPath: .status.memoryMiB
      name: Memory MiB
      type: integer
    - jsonPath: .status.usedMiB
      name: Used MiB
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Usable")].status
      name: Usable
      type: string
    - jsonPath: .status.conditions[?(@.type=="Usable")].message
      name: Placement
      type: string
    - jsonPath: .spec.budgetMiB
      name: Budget MiB
      priority: 1
      type: integer
    - jsonPath: .status.computeCapability
      name: Compute
      priority: 1
      type: string
    - jsonPath: .spec.uuid
      name: UUID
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
          Accelerator is one GPU. The node agent makes one for each card that it finds, and it goes with its
          Node. The only field meant for you is spec.budgetMiB.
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
            description: Which card this is, and how much of it Nova may use.
            properties:
              budgetMiB:
                description: |-
                  The most memory that Nova's engines may declare on this card, in MiB. With 0, Nova keeps off
                  the card. When unset, 7 GiB of an 8 GiB card, less what other programs use.
                format: int32
                maximum: 1048576
                minimum: 0
                type: integer
              node:
                description: The node that the card is in.
                maxLength: 253
                minLength: 1
                type: string
                x-kubernetes-validations:
                - message: use a node's name as kubectl get nodes prints it
                  rule: self.matches('^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$')
              uuid:
                description: The card's UUID, as nvidia-smi -L prints it. Pods are
                  pinned to the card by it.
                maxLength: 80
                type: string
                x-kubernetes-validations:
                - message: use the UUID that nvidia-smi -L prints, which starts with
                    GPU-
                  rule: self.matches('^GPU-[-A-Za-z0-9]+$')
            required:
            - node
            - uuid
            type: object
          status:
            description: |-
              What the card is and how full. Ready means that its driver answered when its node last
              reported, and Usable that engines may run on it now.
            properties:
              computeCapability:
                description: Its CUDA compute capability, such as 6.1.
                type: string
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
              driverVersion:
                description: The version of the node's NVIDIA driver.
                type: string
              index:
                description: The card's number on its node, as in nvidia-smi.
                format: int32
                type: integer
              memoryMiB:
                description: All of its memory, in MiB.
                format: int32
                type: integer
              observedGeneration:
                description: |-
                  The metadata.generation that this status describes. While it is behind, your last change has
                  not been judged yet.
                format: int64
                type: integer
              pods:
                description: The part of that memory that pods use. The rest is used
                  by programs outside Kubernetes.
                items:
                  description: PodUse is one pod's use of a card.
                  properties:
                    uid:
                      description: The pod's metadata.uid.
                      maxLength: 64
                      type: string
                    usedMiB:
                      description: The memory that its processes use, in MiB, rounded.
                      format: int32
                      type: integer
                  required:
                  - uid
                  - usedMiB
                  type: object
                maxItems: 128
                type: array
                x-kubernetes-list-map-keys:
                - uid
                x-kubernetes-list-type: map
              product:
                description: The card's model, such as NVIDIA GeForce GTX 1070.
                type: string
              usedMiB:
                description: The memory in use by all programs, in MiB, rounded.
                format: int32
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
