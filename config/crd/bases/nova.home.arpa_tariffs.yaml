---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: tariffs.nova.home.arpa
spec:
  group: nova.home.arpa
  names:
    categories:
    - nova
    kind: Tariff
    listKind: TariffList
    plural: tariffs
    singular: tariff
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.displayName
      name: Called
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
        description: Tariff is what electricity costs.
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
            description: Its prices.
            properties:
              changes:
                description: |-
                  New prices, each from a date. Add one when the retailer changes its prices, so that earlier
                  days keep theirs. Each is complete in itself, and takes nothing from the prices before it.
                items:
                  description: PriceChange replaces all of a tariff's prices from
                    a date.
                  properties:
                    dailyCharge:
                      description: What is charged for each day, whatever is used.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                    exportPrice:
                      description: What you are paid for a kWh that you export.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                    from:
                      description: The first day with these prices, such as 2027-04-01.
                      format: date
                      maxLength: 10
                      type: string
                    live:
                      description: A sensor that gives the price whenever no rate
                        applies.
                      properties:
                        factor:
                          description: 'Multiplies the sensor''s price: 1.25 adds
                            a tax of 25%.'
                          maximum: 1000000
                          minimum: -1000000
                          type: number
                        markup:
                          description: Is then added for each kWh, as for network
                            fees.
                          maximum: 1000000
                          minimum: -1000000
                          type: number
                        sensor:
                          description: The sensor, such as sensor.electricity_price.
                          maxLength: 255
                          minLength: 1
                          type: string
                        unit:
                          description: Its unit, such as p/kWh or EUR/MWh. The sensor's
                            own when empty.
                          maxLength: 31
                          type: string
                      required:
                      - sensor
                      type: object
                    liveExport:
                      description: A sensor that gives what you are paid for exports.
                        exportPrice stands in while it has none.
                      properties:
                        factor:
                          description: 'Multiplies the sensor''s price: 1.25 adds
                            a tax of 25%.'
                          maximum: 1000000
                          minimum: -1000000
                          type: number
                        markup:
                          description: Is then added for each kWh, as for network
                            fees.
                          maximum: 1000000
                          minimum: -1000000
                          type: number
                        sensor:
                          description: The sensor, such as sensor.electricity_price.
                          maxLength: 255
                          minLength: 1
                          type: string
                        unit:
                          description: Its unit, such as p/kWh or EUR/MWh. The sensor's
                            own when empty.
                          maxLength: 31
                          type: string
                      required:
                      - sensor
                      type: object
                    price:
                      description: |-
                        The price of a kWh whenever no rate applies, such as 0.2431. Beside a live price, it stands in
                        while the sensor has none.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                    rates:
                      description: Other prices for certain hours, weekdays or seasons.
                        The first that matches applies.
                      items:
                        description: Rate is a price for certain times.
                        properties:
                          days:
                            description: The days on which it starts. Every day when
                              empty.
                            items:
                              enum:
                              - monday
                              - tuesday
                              - wednesday
                              - thursday
                              - friday
                              - saturday
                              - sunday
                              type: string
                            maxItems: 7
                            type: array
                            x-kubernetes-list-type: set
                          exportPrice:
                            description: What you are paid for a kWh exported at these
                              times, if that differs.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                          from:
                            description: When it starts, on the local clock.
                            maxLength: 5
                            type: string
                            x-kubernetes-validations:
                            - message: write a time on the 24-hour clock, such as
                                22:30
                              rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                          name:
                            description: What the bill calls it, such as "Peak".
                            maxLength: 63
                            minLength: 1
                            type: string
                          price:
                            description: The price of a kWh.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                          season:
                            description: The part of each year in which it applies.
                              All year when empty.
                            properties:
                              first:
                                description: 'Its first day, as month and day: 11-01
                                  for the first of November.'
                                maxLength: 5
                                type: string
                                x-kubernetes-validations:
                                - message: write the month and then the day, such
                                    as 03-31
                                  rule: self.matches('^(0[1-9]|1[0-2])-[0-3][0-9]$')
                              last:
                                description: 'Its last day: 03-31 for the end of March.'
                                maxLength: 5
                                type: string
                                x-kubernetes-validations:
                                - message: write the month and then the day, such
                                    as 03-31
                                  rule: self.matches('^(0[1-9]|1[0-2])-[0-3][0-9]$')
                            required:
                            - first
                            - last
                            type: object
                          tiers:
                            description: Prices that take over from this rate's once
                              so much has been used, at whatever rate.
                            items:
                              description: Tier is the price of what is used beyond
                                an amount.
                              properties:
                                above:
                                  description: The kWh after which it applies.
                                  maximum: 1000000
                                  minimum: -1000000
                                  type: number
                                  x-kubernetes-validations:
                                  - message: set above to more than 0; price covers
                                      the first kWh
                                    rule: self > 0.0
                                price:
                                  description: The price of each further kWh.
                                  maximum: 1000000
                                  minimum: -1000000
                                  type: number
                              required:
                              - above
                              - price
                              type: object
                            maxItems: 8
                            type: array
                            x-kubernetes-list-type: atomic
                          until:
                            description: When it ends. A time that is no later than
                              from is on the next day.
                            maxLength: 5
                            type: string
                            x-kubernetes-validations:
                            - message: write a time on the 24-hour clock, such as
                                22:30
                              rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                        required:
                        - name
                        - price
                        type: object
                        x-kubernetes-validations:
                        - message: set both from and until, or neither for the whole
                            day
                          rule: has(self.from) == has(self.until)
                      maxItems: 24
                      type: array
                      x-kubernetes-list-type: atomic
                    tiers:
                      description: Prices that take over from price once so much has
                        been used.
                      items:
                        description: Tier is the price of what is used beyond an amount.
                        properties:
                          above:
                            description: The kWh after which it applies.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                            x-kubernetes-validations:
                            - message: set above to more than 0; price covers the
                                first kWh
                              rule: self > 0.0
                          price:
                            description: The price of each further kWh.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                        required:
                        - above
                        - price
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    tiersPer:
                      description: Whether tiers count the use of each day or of each
                        billing period. The period when empty.
                      enum:
                      - day
                      - period
                      type: string
                  required:
                  - from
                  type: object
                  x-kubernetes-validations:
                  - message: set price, the price of a kWh whenever no rate applies,
                      or name a live price's sensor
                    rule: has(self.price) || has(self.live)
                  - message: set tiers or live, not both
                    rule: '!has(self.live) || !has(self.tiers)'
                maxItems: 64
                type: array
                x-kubernetes-list-map-keys:
                - from
                x-kubernetes-list-type: map
              currency:
                description: The currency's three letters, such as EUR. Home Assistant's
                  when empty.
                maxLength: 3
                type: string
                x-kubernetes-validations:
                - message: use the currency's three capital letters, such as EUR
                  rule: self.matches('^[A-Z]{3}$')
              dailyCharge:
                description: What is charged for each day, whatever is used.
                maximum: 1000000
                minimum: -1000000
                type: number
              displayName:
                description: What people call it.
                maxLength: 255
                type: string
              exportPrice:
                description: What you are paid for a kWh that you export.
                maximum: 1000000
                minimum: -1000000
                type: number
              live:
                description: A sensor that gives the price whenever no rate applies.
                properties:
                  factor:
                    description: 'Multiplies the sensor''s price: 1.25 adds a tax
                      of 25%.'
                    maximum: 1000000
                    minimum: -1000000
                    type: number
                  markup:
                    description: Is then added for each kWh, as for network fees.
                    maximum: 1000000
                    minimum: -1000000
                    type: number
                  sensor:
                    description: The sensor, such as sensor.electricity_price.
                    maxLength: 255
                    minLength: 1
                    type: string
                  unit:
                    description: Its unit, such as p/kWh or EUR/MWh. The sensor's
                      own when empty.
                    maxLength: 31
                    type: string
                required:
                - sensor
                type: object
              liveExport:
                description: A sensor that gives what you are paid for exports. exportPrice
                  stands in while it has none.
                properties:
                  factor:
                    description: 'Multiplies the sensor''s price: 1.25 adds a tax
                      of 25%.'
                    maximum: 1000000
                    minimum: -1000000
                    type: number
                  markup:
                    description: Is then added for each kWh, as for network fees.
                    maximum: 1000000
                    minimum: -1000000
                    type: number
                  sensor:
                    description: The sensor, such as sensor.electricity_price.
                    maxLength: 255
                    minLength: 1
                    type: string
                  unit:
                    description: Its unit, such as p/kWh or EUR/MWh. The sensor's
                      own when empty.
                    maxLength: 31
                    type: string
                required:
                - sensor
                type: object
              price:
                description: |-
                  The price of a kWh whenever no rate applies, such as 0.2431. Beside a live price, it stands in
                  while the sensor has none.
                maximum: 1000000
                minimum: -1000000
                type: number
              rates:
                description: Other prices for certain hours, weekdays or seasons.
                  The first that matches applies.
                items:
                  description: Rate is a price for certain times.
                  properties:
                    days:
                      description: The days on which it starts. Every day when empty.
                      items:
                        enum:
                        - monday
                        - tuesday
                        - wednesday
                        - thursday
                        - friday
                        - saturday
                        - sunday
                        type: string
                      maxItems: 7
                      type: array
                      x-kubernetes-list-type: set
                    exportPrice:
                      description: What you are paid for a kWh exported at these times,
                        if that differs.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                    from:
                      description: When it starts, on the local clock.
                      maxLength: 5
                      type: string
                      x-kubernetes-validations:
                      - message: write a time on the 24-hour clock, such as 22:30
                        rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                    name:
                      description: What the bill calls it, such as "Peak".
                      maxLength: 63
                      minLength: 1
                      type: string
                    price:
                      description: The price of a kWh.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                    season:
                      description: The part of each year in which it applies. All
                        year when empty.
                      properties:
                        first:
                          description: 'Its first day, as month and day: 11-01 for
                            the first of November.'
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write the month and then the day, such as 03-31
                            rule: self.matches('^(0[1-9]|1[0-2])-[0-3][0-9]$')
                        last:
                          description: 'Its last day: 03-31 for the end of March.'
                          maxLength: 5
                          type: string
                          x-kubernetes-validations:
                          - message: write the month and then the day, such as 03-31
                            rule: self.matches('^(0[1-9]|1[0-2])-[0-3][0-9]$')
                      required:
                      - first
                      - last
                      type: object
                    tiers:
                      description: Prices that take over from this rate's once so
                        much has been used, at whatever rate.
                      items:
                        description: Tier is the price of what is used beyond an amount.
                        properties:
                          above:
                            description: The kWh after which it applies.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                            x-kubernetes-validations:
                            - message: set above to more than 0; price covers the
                                first kWh
                              rule: self > 0.0
                          price:
                            description: The price of each further kWh.
                            maximum: 1000000
                            minimum: -1000000
                            type: number
                        required:
                        - above
                        - price
                        type: object
                      maxItems: 8
                      type: array
                      x-kubernetes-list-type: atomic
                    until:
                      description: When it ends. A time that is no later than from
                        is on the next day.
                      maxLength: 5
                      type: string
                      x-kubernetes-validations:
                      - message: write a time on the 24-hour clock, such as 22:30
                        rule: self.matches('^([01]?[0-9]|2[0-3]):[0-5][0-9]$')
                  required:
                  - name
                  - price
                  type: object
                  x-kubernetes-validations:
                  - message: set both from and until, or neither for the whole day
                    rule: has(self.from) == has(self.until)
                maxItems: 24
                type: array
                x-kubernetes-list-type: atomic
              tiers:
                description: Prices that take over from price once so much has been
                  used.
                items:
                  description: Tier is the price of what is used beyond an amount.
                  properties:
                    above:
                      description: The kWh after which it applies.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                      x-kubernetes-validations:
                      - message: set above to more than 0; price covers the first
                          kWh
                        rule: self > 0.0
                    price:
                      description: The price of each further kWh.
                      maximum: 1000000
                      minimum: -1000000
                      type: number
                  required:
                  - above
                  - price
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-type: atomic
              tiersPer:
                description: Whether tiers count the use of each day or of each billing
                  period. The period when empty.
                enum:
                - day
                - period
                type: string
            type: object
            x-kubernetes-validations:
            - message: set price, the price of a kWh whenever no rate applies, or
                name a live price's sensor
              rule: has(self.price) || has(self.live)
            - message: set tiers or live, not both
              rule: '!has(self.live) || !has(self.tiers)'
          status:
            description: Ready means that every moment has a price.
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
