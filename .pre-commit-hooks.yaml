- id: crdgen-lint
  name: crdgen lint
  description: Finds what the API server would refuse in the CRDs of a `crd` or `crds` folder
  entry: crdgen lint --allow-empty
  language: rust
  files: (^|/)crds?/.*\.(ya?ml|json)$
  exclude: (^|/)(kustomiz[a-z]*\.ya?ml$|patches/|templates/)
  require_serial: true

- id: crdgen-diff
  name: crdgen diff
  description: Refuses a breaking change to the CRDs in the folder that `args` names
  entry: crdgen diff --fail-on breaking git:HEAD
  args: [crds]
  language: rust
  files: \.(ya?ml|json)$
  pass_filenames: false

- id: crdgen-validate
  name: crdgen validate
  description: Checks the repository's custom resources, as `.crdgen.yaml` says
  entry: crdgen validate
  args: [., --ignore-missing]
  language: rust
  files: \.(ya?ml|json)$
  pass_filenames: false
