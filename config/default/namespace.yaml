apiVersion: v1
kind: Namespace
metadata:
  name: infill-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
