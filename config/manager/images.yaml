# Makes an overlay's `images` apply to the surrogate's image too.
images:
- kind: Deployment
  path: spec/template/spec/containers[]/env[]/value
