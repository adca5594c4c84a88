apiVersion: apiextensions.k8s.io/v1beta1
kind: CustomResourceDefinition
metadata:
  name: barns.old.example.com
spec:
  group: old.example.com
  version: v1
  names: {kind: Barn, plural: barns}
  subresources: {status: {}}
  additionalPrinterColumns:
  - {name: Stalls, type: integer, JSONPath: .spec.stalls}
  validation:
    openAPIV3Schema:
      properties:
        spec:
          required: [stalls]
          properties:
            stalls: {type: integer, minimum: 1}
            door:
              anyOf: [{type: string}, {type: integer}]
            extra: {}
        status: {type: object}
