apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: queues.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: queues, singular: queue, kind: Queue, listKind: QueueList, shortNames: [qu], categories: [shop]}
  conversion: {strategy: None}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      additionalPrinterColumns: [{name: Mode, type: string, jsonPath: .spec.mode}]
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            status: {type: object, required: [phase], properties: {phase: {type: string}}}
            spec:
              description: What the queue is to be like.
              type: object
              required: [mode, owner]
              x-kubernetes-validations: [{rule: self.least <= self.most, message: least may not exceed most}]
              properties:
                mode: {type: string, enum: [fifo, lifo], default: fifo}
                owner: {type: string, pattern: "^[a-z]+$", maxLength: 20}
                description: {type: string}
                least: {type: integer, minimum: 1, default: 1}
                most: {type: integer, maximum: 100, default: 10}
                share: {type: number}
                until: {type: string, format: date-time}
                port: {x-kubernetes-int-or-string: true}
                extra: {type: object, x-kubernetes-preserve-unknown-fields: true}
                tags: {type: object, additionalProperties: {type: string}}
                readers:
                  type: array
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [name]
                  items: {type: object, required: [name], properties: {name: {type: string}, paused: {type: boolean}}}
---
apiVersion: example.com/v1
kind: Queue
metadata: {name: orders, labels: {app: web}}
spec:
  owner: shop
  description: Orders to ship.
  least: 2
  most: 2
  share: 0.5
  until: "2030-01-01T00:00:00Z"
  port: http
  extra: {anything: [1]}
  tags: {example.com/team: shop}
  readers: [{name: web, paused: false}]
status: {}
