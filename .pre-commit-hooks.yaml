- id: usher-check
  name: usher check
  description: Judge Kubernetes manifests as usher's admission webhook would.
  language: python
  entry: usher check
  # Objects are judged together, so the hook reads whole folders, not only the files that changed. Set `args` to yours.
  args: [.]
  pass_filenames: false
  files: \.(ya?ml|json)$
