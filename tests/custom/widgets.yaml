# A CRD that uses each feature of a schema once.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget, plural: widgets}
  versions:
  - name: v1alpha1
    served: false
    storage: false
    schema: {openAPIV3Schema: {type: object}}
  - name: v1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        x-kubernetes-validations:
        - rule: size(self.metadata.name) <= 20
        properties:
          status:
            type: object
            properties: {ready: {type: boolean}}
          spec:
            type: object
            x-kubernetes-validations:
            - rule: "!has(self.least) || self.least <= self.replicas"
              fieldPath: .least
              messageExpression: "'least is above %d'.format([self.replicas])"
            - rule: "!has(self.note) || self.note != 'x'"
            properties:
              replicas: {type: integer, default: 1, minimum: 0, maximum: 10}
              least: {type: integer}
              small: {type: integer, format: int32}
              ratio:
                type: number
                minimum: 0
                exclusiveMinimum: true
                multipleOf: 0.1
              weight: {type: number, x-kubernetes-validations: [{rule: self * 2.0 < 10.0}]}
              mode: {type: string, enum: [Fast, Safe], pattern: '^[A-Z]'}
              word: {type: string, pattern: '^\pL+$', maxLength: 3}
              address:
                type: string
                maxLength: 50
                x-kubernetes-validations: [{rule: "isIP(self) || url(self).getScheme() == 'https'"}]
              digits: {type: string, pattern: '\d'}
              note: {type: string, nullable: true}
              port:
                x-kubernetes-int-or-string: true
                anyOf: [{type: integer}, {type: string}]
                x-kubernetes-validations: [{rule: "type(self) == int ? self > 0 : self != ''"}]
              formats:
                type: object
                properties:
                  byte: {type: string, format: byte, x-kubernetes-validations: [{rule: size(self) < 3}], maxLength: 9}
                  cidr: {type: string, format: cidr}
                  date: {type: string, format: date}
                  date-time: {type: string, format: date-time}
                  duration: {type: string, format: duration}
                  email: {type: string, format: email}
                  hexcolor: {type: string, format: hexcolor}
                  hostname: {type: string, format: hostname}
                  ipv4: {type: string, format: ipv4}
                  ipv6: {type: string, format: ipv6}
                  mac: {type: string, format: mac}
                  rgbcolor: {type: string, format: rgbcolor}
                  uri: {type: string, format: uri}
                  uuid: {type: string, format: uuid}
                  uuid4: {type: string, format: uuid4}
                  made-up: {type: string, format: made-up}
              zones:
                type: array
                maxItems: 3
                items: {type: string, maxLength: 9}
                x-kubernetes-list-type: set
                x-kubernetes-validations: [{rule: self == oldSelf}]
              ports:
                type: array
                maxItems: 9
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name, protocol]
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    protocol: {type: string, default: TCP}
                    number: {type: integer, x-kubernetes-validations: [{rule: self >= oldSelf}]}
              limits:
                type: object
                maxProperties: 2
                additionalProperties: {type: integer, x-kubernetes-validations: [{rule: self > oldSelf}]}
              source:
                type: object
                properties: {path: {type: string}, url: {type: string}}
                oneOf: [{required: [path]}, {required: [url]}]
              owner:
                type: object
                properties: {team: {type: string}, user: {type: string}}
                x-kubernetes-validations: [{rule: has(self.team) || has(self.user)}]
              strict:
                type: object
                properties: {count: {type: integer}}
                x-kubernetes-validations: [{rule: self.count > 0}]
              pair: {type: string, maxLength: 9, x-kubernetes-validations: [{rule: "1 / int(self.split(' ')[1]) > 0"}]}
              escaped:
                type: object
                properties: {namespace: {type: string}, max-size: {type: integer}, a.b/c__d: {type: integer}}
                x-kubernetes-validations:
                - rule: self.__namespace__ == self.namespace && self.max__dash__size == self.a__dot__b__slash__c__underscores__d
                  fieldPath: "['a.b/c__d']"
              window:
                type: object
                properties:
                  start: {type: string, format: date-time}
                  end: {type: string, format: date-time}
                  pauses: {type: array, maxItems: 3, items: {type: string, format: duration}}
                x-kubernetes-validations:
                - rule: self.start < self.end
                - rule: "!has(self.pauses) || self.pauses.all(p, p <= duration('1h'))"
              phase:
                type: string
                x-kubernetes-validations:
                - {rule: "oldSelf.hasValue() || self == 'New'", optionalOldSelf: true}
              free:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  closed: {type: object, properties: {known: {type: string}}}
              template: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
