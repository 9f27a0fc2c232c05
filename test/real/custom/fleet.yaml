# A CRD that uses every keyword that the server checks, and two objects that fit it.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: fleets.ship.example.com
spec:
  group: ship.example.com
  scope: Namespaced
  names: {kind: Fleet, listKind: FleetList, plural: fleets, singular: fleet, shortNames: [fl], categories: [ships]}
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {name: converter, namespace: ships, path: /convert, port: 443}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
        scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size, labelSelectorPath: .status.selector}
      selectableFields:
        - jsonPath: .spec.flag
      additionalPrinterColumns:
        - {name: Size, type: integer, format: int32, jsonPath: .spec.size}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          x-kubernetes-validations:
            - rule: self.metadata.name.startsWith(self.spec.flag) || self.spec.size < 4
              message: a large fleet is named after its flag
          properties:
            metadata:
              type: object
              properties:
                name: {type: string, maxLength: 20}
            status:
              type: object
              properties:
                size: {type: integer, minimum: 0}
                selector: {type: string}
            spec:
              type: object
              required: [flag, ships]
              x-kubernetes-validations:
                - rule: self.size <= self.ceiling
                  messageExpression: "'the ceiling is %d'.format([self.ceiling])"
                  fieldPath: .size
                  reason: FieldValueForbidden
                - rule: self.?radio.?band.orValue('vhf') != 'hf' || has(self.radio.__namespace__)
              properties:
                flag: {type: string, enum: [red, blue, green]}
                size: {type: integer, format: int32, minimum: 1, maximum: 100, default: 2}
                ceiling: {type: integer, default: 10}
                draught: {type: number, minimum: 0, exclusiveMinimum: true, multipleOf: 0.5}
                armed: {type: boolean}
                motto: {type: string, minLength: 2, maxLength: 12, nullable: true}
                callSign:
                  type: string
                  pattern: "(?i)^[[:alpha:]]{2}\\d+$"
                  x-kubernetes-validations:
                    - {rule: self == oldSelf, message: a call sign is for life}
                launched: {type: string, format: date-time}
                refit: {type: string, format: date}
                watch:
                  type: string
                  format: duration
                  x-kubernetes-validations:
                    - rule: self <= duration('6h')
                seal: {type: string, format: byte}
                chart: {type: string, format: uri}
                home: {type: string, format: hostname}
                registry: {type: string, format: uuid}
                network: {type: string, format: cidr}
                surge:
                  x-kubernetes-int-or-string: true
                  anyOf: [{type: integer}, {type: string}]
                  x-kubernetes-validations:
                    - rule: "type(self) == string ? self.endsWith('%') : self >= 0"
                ports:
                  type: array
                  maxItems: 3
                  x-kubernetes-list-type: set
                  items: {type: string, maxLength: 30}
                cargo:
                  type: object
                  maxProperties: 2
                  additionalProperties:
                    type: string
                    maxLength: 20
                    x-kubernetes-validations:
                      - rule: quantity(self).isLessThan(quantity('1Gi'))
                radio:
                  type: object
                  default: {band: vhf}
                  properties:
                    band: {type: string, enum: [vhf, hf]}
                    namespace: {type: string}
                    max-range: {type: integer}
                  x-kubernetes-validations:
                    - rule: "!has(self.max__dash__range) || self.max__dash__range % 10 == 0"
                ships:
                  type: array
                  minItems: 1
                  maxItems: 8
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name, class]
                  x-kubernetes-validations:
                    - rule: self.exists_one(ship, ship.leads)
                      message: one ship leads
                  items:
                    type: object
                    required: [name]
                    oneOf: [{required: [address]}, {required: [berth]}]
                    properties:
                      name: {type: string, maxLength: 40, not: {enum: [red]}}
                      class: {type: string, default: sloop}
                      leads: {type: boolean, default: false}
                      berth: {type: integer, allOf: [{minimum: 1}, {maximum: 50}]}
                      address:
                        type: string
                        anyOf: [{format: ipv4}, {format: ipv6}]
                notes:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    author:
                      type: object
                      properties:
                        name: {type: string}
                orders:
                  type: object
                  x-kubernetes-embedded-resource: true
                  x-kubernetes-preserve-unknown-fields: true
    - name: v1beta1
      served: false
      storage: false
      deprecated: true
      deprecationWarning: Use v1.
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: ship.example.com/v1
kind: Fleet
metadata:
  name: red-north
  labels: {sea: north}
spec:
  flag: red
  size: 5
  ceiling: 8
  draught: 2.5
  armed: false
  motto: Ever on
  callSign: ab12
  launched: "2024-05-01T10:00:00Z"
  refit: "2025-02-28"
  watch: 4h
  seal: c2VhbA==
  chart: https://charts.example.com/north
  home: quay.example.com
  registry: 123e4567-e89b-42d3-a456-426614174000
  network: 10.8.0.0/16
  surge: 25%
  ports: [bergen, leith]
  cargo: {grain: 500Mi, salt: 2k}
  radio: {band: hf, namespace: north, max-range: 200}
  ships:
    - {name: tern, leads: true, address: 192.0.2.7}
    - {name: tern, class: brig, berth: 4}
  notes: {weather: {wind: 4}, author: {name: purser}}
  orders:
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: orders, namespace: ships, labels: {sealed: "true"}}
    data: {course: west}
status:
  size: 5
---
apiVersion: ship.example.com/v1
kind: Fleet
metadata:
  name: small
spec:
  flag: blue
  surge: 1
  ships:
    - {name: gull, leads: true, address: "2001:db8::7"}
