---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: observationpages.infill.dev
spec:
  group: infill.dev
  names:
    kind: ObservationPage
    listKind: ObservationPageList
    plural: observationpages
    singular: observationpage
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          ObservationPage holds observations that have moved out of a Study's status to keep it small.
          The Study lists its pages in status.pages. A page is never changed, and its name ends in a
          digest of what it holds.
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
          observations:
            description: Finished trials, in the order in which they were recorded.
            items:
              description: Observation is a finished trial.
              properties:
                checkpoints:
                  additionalProperties:
                    items:
                      type: number
                    type: array
                  description: With early stopping, each objective's best value after
                    1, 2, 3, 4, 6, 8, 12, 16, 24... reports.
                  type: object
                cost:
                  description: What it costs.
                  type: number
                device:
                  description: The device that proposed it, if a model did.
                  type: string
                fidelity:
                  description: The name of the fidelity. It is absent where the study
                    has none.
                  type: string
                message:
                  description: The reason in full; for a failure, with the last lines
                    of its output.
                  type: string
                metrics:
                  additionalProperties:
                    type: number
                  description: What it reported. For a stopped trial, the interim
                    values.
                  type: object
                parameters:
                  additionalProperties:
                    description: Value is a number or a text.
                    x-kubernetes-preserve-unknown-fields: true
                  description: The parameters that are switched on.
                  type: object
                reason:
                  description: Why it failed or was stopped, or what is in doubt about
                    its result, in one word.
                  type: string
                reruns:
                  description: How often it was disrupted and run again.
                  format: int32
                  type: integer
                seconds:
                  description: How long its program ran.
                  type: number
                startTime:
                  description: When its program started.
                  format: date-time
                  type: string
                state:
                  description: Succeeded, Failed, Stopped (early) or Imported.
                  type: string
                trial:
                  description: The trial's number, from 1.
                  format: int32
                  type: integer
                why:
                  description: Why this point was chosen, or where it was imported
                    from.
                  type: string
              required:
              - parameters
              - state
              - trial
              type: object
            type: array
            x-kubernetes-list-type: atomic
        required:
        - observations
        type: object
    served: true
    storage: true
