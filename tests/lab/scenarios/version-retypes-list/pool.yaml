apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: { name: pools.example.com }
spec:
  group: example.com
  scope: Namespaced
  names: { kind: Pool, plural: pools }
  versions:
    - name: v1beta1
      served: true
      storage: false
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: { type: integer }
                budgets:
                  type: array
                  default: [{ nodes: "1" }]
                  items:
                    type: object
                    properties:
                      nodes: { type: string }
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                size: { type: integer }
                budgets:
                  type: array
                  default: [{ nodes: "1" }]
                  items:
                    type: object
                    properties:
                      nodes: { type: string }
                      reason: { type: string }
