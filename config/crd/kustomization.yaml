apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- bases/infill.dev_observationpages.yaml
- bases/infill.dev_studies.yaml
