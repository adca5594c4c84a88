# Names, text and structures that are hard to put into Rust.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: options.awkward.example.com
  labels: {team: "a"}
  annotations: {note: "say \"hi\"\n\"#); panic!(); //"}
spec:
  group: awkward.example.com
  names: {kind: Option, plural: options, singular: opt, listKind: Options, shortNames: [op]}
  scope: Cluster
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1, v1beta1]
      clientConfig: {service: {namespace: system, name: hooks, port: 8443}}
  versions:
  - name: v1
    served: true
    storage: true
    subresources:
      status: {}
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    additionalPrinterColumns:
    - {name: "A \"#quote", type: string, jsonPath: .spec.type, description: "é \\ \"##"}
    schema:
      openAPIV3Schema:
        description: "*/ \"] fn main() {}\r#[doc = 1] \u202e <script>alert(1)</script>"
        type: object
        x-kubernetes-validations: [{rule: "self.metadata.name != 'default'"}]
        properties:
          metadata: {type: object, properties: {name: {type: string, maxLength: 20}}}
          spec:
            type: object
            description: |
              Example:

                  compile_error!("indented");

              ```rust
              compile_error!("fenced");
              ```
              - an item
              that goes on, with [a link], [Vec], <name> and https://example.com/a_b.
                 - nested
              	with a tab
              1. >     compile_error!("quoted");
              # A heading
              ~~~
              compile_error!("never closed");
            properties:
              type: {type: string, enum: ["", "=", "!=", Self, self, 1h, "1H", a-b, a_b, "日本", Unrecognized], default: "!="}
              self: {type: string, default: "a \"quoted\" \\ text that is long enough to pass the width of one line of Rust code"}
              "1st": {type: boolean, default: true}
              a-b: {type: number, default: 3.14, minimum: 0, exclusiveMinimum: true, multipleOf: 0.01}
              a_b: {type: integer, maximum: 5000000000, enum: [1, 4000000000]}
              aB: {type: integer, format: uint16, minimum: 0, maximum: 9000, enum: [80, 443]}
              "a.b/c": {type: string, format: hostname, title: Host, example: a.example.com}
              "größe": {x-kubernetes-int-or-string: true, default: 50%}
              "$": {x-kubernetes-preserve-unknown-fields: true, default: {a: [1]}}
              podIPs: {type: array, default: [a, b], x-kubernetes-list-type: set, items: {type: string, maxLength: 9}}
              replicas: {type: integer, format: int32, default: 0, minLength: 1}
              since: {type: string, format: date-time, default: "2024-01-01T00:00:00Z"}
              mode: {type: string, nullable: true, enum: [a, b, null]}
              modes: {type: object, default: {x: [a]}, additionalProperties: {type: array, items: {type: string, nullable: true, enum: [a, b]}}}
              anything: {type: object, additionalProperties: true}
              nothing: {type: object}
              mixed: {x-kubernetes-preserve-unknown-fields: true, properties: {a: {type: string}}}
              template:
                type: object
                x-kubernetes-embedded-resource: true
                properties: {metadata: {type: object}, spec: {type: string}}
              open:
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties: {otherFields: {type: string}}
              source:
                type: object
                oneOf: [{required: [git]}, {required: [oci-image]}]
                properties:
                  git: {type: object, required: [url], properties: {url: {type: string}}}
                  oci-image: {type: string, minLength: 1}
              target:
                type: object
                oneOf: [{required: [a]}, {required: [b]}]
                x-kubernetes-validations:
                - {rule: "has(self.a) || self.weight > 0", reason: FieldValueForbidden, fieldPath: .weight, messageExpression: "'no'"}
                required: [weight]
                properties:
                  a: {type: array, maxItems: 2, items: {type: string}}
                  b: {type: boolean}
                  weight: {type: integer, default: 1}
              retry:
                type: object
                default: {}
                x-kubernetes-validations: [{rule: "self == oldSelf", optionalOldSelf: false}]
                properties: {times: {type: integer, default: 3}}
              selector:
                type: object
                x-kubernetes-map-type: atomic
                properties:
                  matchLabels: {type: object, additionalProperties: {type: string}}
                  matchExpressions:
                    type: array
                    items:
                      type: object
                      required: [key, operator]
                      properties: {key: {type: string}, operator: {type: string}, values: {type: array, items: {type: string}}}
          status:
            type: object
            default: {replicas: 0}
            properties: {replicas: {type: integer}}
  - name: type
    served: false
    storage: false
    deprecated: true
    deprecationWarning: Use "v1".
    subresources:
      scale: {specReplicasPath: .spec.replicas, statusReplicasPath: .status.replicas}
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: commons.awkward.example.com
spec:
  group: awkward.example.com
  names: {kind: Common, plural: commons}
  scope: Namespaced
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        required: [data, metadata]
        properties:
          apiVersion: {type: string}
          kind: {type: string, enum: [Common]}
          metadata: {type: object}
          data: {type: object, additionalProperties: {type: string, format: byte}}
          status: {type: object, properties: {phase: {type: string, enum: [Up, Down]}}}
