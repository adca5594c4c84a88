apiVersion: awkward.example.com/v1
kind: Option
metadata: {name: full}
spec:
  type: 日本
  self: a
  1st: false
  a-b: 0.5
  a_b: 4000000000
  aB: 443
  a.b/c: example.com
  größe: 5
  $: [1, {a: null}]
  podIPs: []
  mode: b
  modes: {k: [b]}
  anything: {a: 1}
  nothing: {}
  mixed: {a: x, b: 1}
  template: {apiVersion: v1, kind: Secret, metadata: {labels: {a: b}}, spec: x}
  open: {otherFields: a, more: {b: 1}}
  source: {oci-image: a}
  target: {a: [x], weight: 2}
  selector: {matchExpressions: [{key: a, operator: In, values: [b]}]}
---
apiVersion: awkward.example.com/v1
kind: Option
metadata: {name: bare}
---
apiVersion: awkward.example.com/v1
kind: Common
metadata: {name: a}
data: {a: YQ==}
status: {phase: Up}
