# The examples of `crdgen explain`, by command and id.
#
# An example edits a CRD of Widgets whose spec has an integer `size`. `spec` replaces the schema of
# the spec. `root`, `version`, `crd` and `object` are merged into those. Each is one value for both
# sides, or a list of the value before and the value after. Tests run all but `rust` and `text`.

lint:
  api-approval:
    crd:
    - {metadata: {name: widgets.demo.k8s.io}, spec: {group: demo.k8s.io}}
    - {metadata: {name: widgets.example.com}, spec: {group: example.com}}
  cel-constant:
    spec:
    - {type: string, x-kubernetes-validations: [{rule: "self.matches('(')"}]}
    - {type: string, x-kubernetes-validations: [{rule: "self.matches('[(]')"}]}
  cel-cost:
    spec:
    - {type: array, items: {type: integer}, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
    - {type: array, items: {type: integer}, maxItems: 100, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
  cel-field-path:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0", fieldPath: size}]}
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0", fieldPath: .size}]}
  cel-message:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0", message: " "}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0", message: must be positive}]}
  cel-old-self:
    spec:
    - {type: array, maxItems: 9, items: {type: integer, x-kubernetes-validations: [{rule: "self == oldSelf"}]}}
    - {type: array, items: {type: integer}, maxItems: 9, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  cel-result:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self + 1"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self + 1 > 0"}]}
  cel-syntax:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self = 1"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self == 1"}]}
  cel-total-cost:
    text:
    - 'Eleven rules that each cost 9,500,000.'
    - 'The same rules, with `maxItems` on the lists that they walk.'
  cel-type:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self == '1'"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self == 1"}]}
  cel-unknown-field:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.Size > 0"}]}
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0"}]}
  cel-unknown-name:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "size > 0"}]}
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0"}]}
  cel-untyped:
    spec:
    - {x-kubernetes-preserve-unknown-fields: true, x-kubernetes-validations: [{rule: "self > 0"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
  crd-metadata:
    crd:
    - {metadata: {labels: {team: a b}}}
    - {metadata: {labels: {team: a-b}}}
  crd-name:
    crd:
    - {metadata: {name: widget.example.com}}
    - {metadata: {name: widgets.example.com}}
  deprecation-warning:
    version:
    - {deprecationWarning: Use v2.}
    - {deprecated: true, deprecationWarning: Use v2.}
  duplicate-version:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v1, served: true, storage: false}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false}]}}
  embedded-resource:
    spec:
    - {type: object, x-kubernetes-embedded-resource: true}
    - {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  forbidden-default:
    root:
    - {properties: {kind: {type: string, default: Widget}}}
    - {properties: {kind: {type: string}}}
  forbidden-keyword:
    spec:
    - {type: array, items: {type: integer}, uniqueItems: true}
    - {type: array, items: {type: integer}, x-kubernetes-list-type: set}
  int-or-string:
    spec:
    - {x-kubernetes-int-or-string: true, x-kubernetes-preserve-unknown-fields: true}
    - {x-kubernetes-int-or-string: true}
  invalid-column:
    version:
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: spec.size}]}
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}
  invalid-conversion:
    crd:
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "http://example.com"}}}}}
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}}}}
  invalid-default:
    spec:
    - {type: integer, minimum: 1, default: 0}
    - {type: integer, minimum: 1, default: 1}
  invalid-name:
    crd:
    - {spec: {names: {shortNames: [W]}}}
    - {spec: {names: {shortNames: [w]}}}
  invalid-pattern:
    spec:
    - {type: string, pattern: "^(?!a)"}
    - {type: string, pattern: "^[^a]"}
  invalid-scale:
    version:
    - {subresources: {scale: {specReplicasPath: .size, statusReplicasPath: .status.size}}}
    - {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}
  invalid-selectable-field:
    version:
    - {selectableFields: [{jsonPath: .spec}]}
    - {selectableFields: [{jsonPath: .spec.size}]}
  list-map-keys:
    spec:
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, properties: {type: {type: string}}}}
    - {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, required: [type], properties: {type: {type: string}}}}
  list-type:
    spec:
    - {type: array, x-kubernetes-list-type: set, items: {type: object, properties: {size: {type: integer}}}}
    - {type: array, x-kubernetes-list-type: atomic, items: {type: object, properties: {size: {type: integer}}}}
  map-type:
    spec:
    - {type: array, items: {type: integer}, x-kubernetes-map-type: atomic}
    - {type: array, items: {type: integer}, x-kubernetes-list-type: atomic}
  missing-items:
    spec:
    - {type: array}
    - {type: array, items: {type: integer}}
  missing-schema:
    version:
    - {schema: null}
    - {schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  missing-type:
    spec:
    - {minimum: 1}
    - {type: integer, minimum: 1}
  preserve-unknown-fields:
    crd:
    - {spec: {preserveUnknownFields: true}}
    - {spec: {}}
    root: {x-kubernetes-preserve-unknown-fields: true}
  properties-and-map:
    spec:
    - {type: object, properties: {size: {type: integer}}, additionalProperties: {type: integer}}
    - {type: object, additionalProperties: {type: integer}}
  resource-field-type:
    root:
    - {properties: {kind: {type: integer}}}
    - {properties: {kind: {type: string}}}
  root-metadata:
    root:
    - {properties: {metadata: {type: object, properties: {namespace: {type: string}}}}}
    - {properties: {metadata: {type: object}}}
  root-schema:
    version: {subresources: {status: {}}}
    root:
    - {anyOf: [{required: [spec]}]}
    - {required: [spec]}
  storage-version:
    version:
    - {storage: false}
    - {storage: true}
  structure-in-branch:
    spec:
    - {type: integer, anyOf: [{type: integer, minimum: 1}]}
    - {type: integer, anyOf: [{minimum: 1}]}
  too-large-for-request:
    text:
    - 'A CRD of 4 MiB, with several pod templates in each version.'
    - 'The same with `Descriptions::None` on the templates.'
  undeclared-in-branch:
    root:
    - {anyOf: [{properties: {size: {minimum: 1}}}]}
    - {properties: {size: {type: integer}}, anyOf: [{properties: {size: {minimum: 1}}}]}
  unsupported-value:
    spec:
    - {type: int}
    - {type: integer}
  wrong-field-type:
    spec:
    - {type: integer, minimum: "1"}
    - {type: integer, minimum: 1}
  duplicate-kind:
    rust:
    - 'registry![Cache, Cache]'
    - 'registry![Cache]'
  empty-kubernetes-range:
    rust:
    - '.kubernetes(Target::V1_34..Target::V1_30)'
    - '.kubernetes(Target::V1_30..=Target::V1_34)'
  inconsistent-versions:
    rust:
    - "#[kube(version = \"v1\", namespaced)]\n#[kube(version = \"v2\")]"
    - "#[kube(version = \"v1\", namespaced)]\n#[kube(version = \"v2\", namespaced)]"
  invalid-channel:
    rust:
    - '.channel("experimental", &["Tls"]).channel("experimental", &["Quota"])'
    - '.channel("experimental", &["Tls", "Quota"])'
  incomplete-conversion:
    rust:
    - 'conversion!(v1alpha1::Cache => v1::Cache)'
    - 'conversion!(v1alpha1::Cache => v1::Cache).moved(".spec.size", ".spec.replicas")'
  invalid-role:
    rust:
    - 'Role::new("operator", "system")'
    - 'Role::new("operator", "system").reconciles(resource!(Cache))'
  invalid-webhook:
    rust:
    - 'webhook.timeout_seconds(60)'
    - 'webhook.timeout_seconds(30)'
  kube-panic:
    rust:
    - '#[kube(kind = "Cache")]'
    - '#[crdgen::api] #[derive(CustomResource, ..)] #[kube(kind = "Cache")]'
  accepts-nothing:
    rust:
    - "#[crd(min_length = 8, max_length = 4)]\nname: String,"
    - "#[crd(min_length = 4, max_length = 8)]\nname: String,"
  needed-field:
    rust:
    - "#[crd(gate = \"Tls\")]\ntls: bool,"
    - "#[crd(gate = \"Tls\")]\n#[serde(skip_serializing_if = \"Option::is_none\")]\ntls: Option<bool>,"
  misplaced-marker:
    rust:
    - "#[crd(max_length = 63)]\nhosts: Vec<String>,"
    - "#[crd(items(max_length = 63))]\nhosts: Vec<String>,"
  schema-too-large:
    rust:
    - 'steps: Vec<Pipeline>,'
    - "#[crd(schemaless)]\nsteps: Vec<Pipeline>,"
  unknown-gate:
    rust:
    - 'registry![Cache] // with #[crd(gate = "Tls")]'
    - 'registry![Cache].channel("experimental", &["Tls"])'
  unknown-marker-field:
    rust:
    - '#[crd(list_map_keys("container_port"))]'
    - '#[crd(list_map_keys("containerPort"))]'
  unknown-rule:
    rust:
    - '.allow("pruned-objects")'
    - '.allow("pruned-object")'
  unresolved-reference:
    rust:
    - 'json_schema!({"$ref": "#/$defs/Port"})'
    - 'generator.subschema_for::<Port>()'
  bound-outside-format:
    kubernetes: "1.36"
    spec:
    - {type: integer, format: int32, maximum: 4294967295}
    - {type: integer, format: int64, maximum: 4294967295}
  built-in-short-name:
    crd:
    - {spec: {names: {shortNames: [svc]}}}
    - {spec: {names: {shortNames: [wg]}}}
  cel-near-limit:
    spec:
    - {type: array, items: {type: integer}, maxItems: 1300, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
    - {type: array, items: {type: integer}, maxItems: 100, x-kubernetes-validations: [{rule: "self.all(a, self.exists_one(b, a == b))"}]}
  cel-unchecked:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "google.protobuf.BoolValue{value: true}"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
  cel-unequal-to-itself:
    spec:
    - {type: array, maxItems: 9, x-kubernetes-list-type: set, items: {type: number}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
    - {type: array, maxItems: 9, x-kubernetes-list-type: atomic, items: {type: number}, x-kubernetes-validations: [{rule: "self == oldSelf"}]}
  column-path:
    version:
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.szie}]}
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}
  column-type:
    version:
    - {additionalPrinterColumns: [{name: Size, type: boolean, jsonPath: .spec.size}]}
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}
  conditions-list-type:
    version: {subresources: {status: {}}}
    root:
    - {properties: {status: {type: object, properties: {conditions: {type: array, items: {type: object, required: [type], properties: {type: {type: string}}}}}}}}
    - {properties: {status: {type: object, properties: {conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, required: [type], properties: {type: {type: string}}}}}}}}
  deprecated-preferred-version:
    crd:
    - {spec: {versions: [{name: v1beta1, served: true, storage: true, deprecated: true}, {name: v2alpha1, served: true, storage: false}]}}
    - {spec: {versions: [{name: v1beta1, served: true, storage: true, deprecated: true}, {name: v2beta1, served: true, storage: false}]}}
  dropped-key:
    crd:
    - {spec: {preserveUnknownFields: false}}
    - {spec: {}}
  ignored-format:
    spec:
    - {type: string, format: url}
    - {type: string, format: uri}
  ignored-keyword:
    spec:
    - {type: string, maxLenght: 3}
    - {type: string, maxLength: 3}
  incompatible-channel:
    rust:
    - '#[crd(with_gate("Short", max_length = 8))]'
    - '#[crd(without_gate("Long", max_length = 8))]'
  loose-schema:
    rust:
    - 'listen: SocketAddr,'
    - "address: IpAddr,\nport: u16,"
  large-kept-values:
    rust:
    - "/// Only v1 has this field.\nnote: Option<String>,"
    - "/// Only v1 has this field.\n#[schemars(length(max = 1024))]\nnote: Option<String>,"
  lossy-conversion:
    rust:
    - 'conversion.mapped(".spec.seconds", ".spec.millis", |s: u32| u64::from(s / 60) * 60_000, to_seconds)'
    - 'conversion.mapped(".spec.seconds", ".spec.millis", |s: u32| u64::from(s) * 1000, to_seconds)'
  lossy-versions:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}
  lost-value:
    rust:
    - "#[serde(default)]\n#[schemars(skip)]\ncache: String,"
    - "#[serde(skip)]\ncache: String,"
  cel-unguarded-field:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0"}]}
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "!has(self.size) || self.size > 0"}]}
  clock-default:
    rust:
    - "#[crd(default = today())]\nsince: NaiveDate,"
    - "#[crd(default = today(), without(defaults))]\nsince: NaiveDate,"
  go-marker:
    rust:
    - "/// +kubebuilder:validation:Minimum=1\nsize: i64,"
    - "#[crd(minimum = 1)]\nsize: i64,"
  integer-overflow:
    rust:
    - 'size: i32,'
    - "#[crd(minimum = 0, maximum = 1000)]\nsize: i32,"
  match-condition-null:
    rust:
    - '.match_condition("a", "request.dryRun || oldObject.spec.size > 9")'
    - '.match_condition("a", "request.dryRun || oldObject == null || oldObject.spec.size > 9")'
  missing-ca:
    crd:
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: system, name: webhook}}}}}}
    - {metadata: {annotations: {cert-manager.io/inject-ca-from: system/tls}}, spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {service: {namespace: system, name: webhook}}}}}}
  no-accepted-object:
    rust:
    - "#[crd(max_length = 3, pattern = \"^cache-\")]\nname: String,"
    - "#[crd(max_length = 63, pattern = \"^cache-\")]\nname: String,"
  mishandled-bound:
    spec:
    - {type: integer, maximum: 9223372036854775807}
    - {type: integer}
  match-condition-field:
    rust:
    - '.match_condition("big", "object.spec.max_size > 9")'
    - '.match_condition("big", "object.spec.maxSize > 9")'
  name-clash:
    text:
    - 'The CRDs of Pen and Pond, in one group, both have `shortNames: [pn]`.'
    - 'Pond has `shortNames: [pd]`.'
  needs-newer-server:
    kubernetes: "1.29"
    version:
    - {selectableFields: [{jsonPath: .spec.size}]}
    - {}
  nullable-enum:
    spec:
    - {type: string, nullable: true, enum: [A]}
    - {type: string, nullable: true, anyOf: [{enum: [A]}]}
  placeholder-ca-bundle:
    crd:
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com", caBundle: Cg==}}}}}
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}}}}
  probe-incomplete:
    rust:
    - 'catalogue: Catalogue,'
    - "#[crd(no_probe)]\ncatalogue: Catalogue,"
  pruned-object:
    spec:
    - {type: object, properties: {values: {type: object}}}
    - {type: object, properties: {values: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  rbac-cluster-wide:
    rust:
    - 'role.namespaced().watches(resource!(Node))'
    - 'role.namespaced().watches(resource!(Pod))'
  rbac-escalation:
    rust:
    - 'role.grants(resource!(ClusterRole), &[Verb::Bind])'
    - 'role.grants(resource!(ClusterRole).named(&["view"]), &[Verb::Bind])'
  rbac-wildcard:
    rust:
    - 'role.grants(resource!(Pod), &[Verb::All])'
    - 'role.grants(resource!(Pod), &[Verb::Get, Verb::Delete])'
  required-status:
    version: {subresources: {status: {}}}
    root:
    - {required: [status], properties: {status: {type: object, properties: {size: {type: integer}}}}}
    - {properties: {status: {type: object, properties: {size: {type: integer}}}}}
  scale-path:
    root: {properties: {status: {type: object, properties: {size: {type: integer}}}}}
    version:
    - {subresources: {scale: {specReplicasPath: .spec.szie, statusReplicasPath: .status.size}}}
    - {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}
  scale-type:
    root: {properties: {status: {type: object, properties: {size: {type: integer}}}}}
    version: {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}
    spec:
    - {type: object, properties: {size: {type: string}}}
    - {type: object, properties: {size: {type: integer}}}
  serde-panic:
    rust:
    - 'Ok(String::deserialize(from)?.parse().unwrap())'
    - 'String::deserialize(from)?.parse().map_err(D::Error::custom)'
  status-without-subresource:
    root: {properties: {status: {type: object, properties: {size: {type: integer}}}}}
    version:
    - {}
    - {subresources: {status: {}}}
  suspicious-plural:
    crd:
    - {metadata: {name: settingses.example.com}, spec: {names: {kind: Settings, plural: settingses}}}
    - {metadata: {name: settings.example.com}, spec: {names: {kind: Settings, plural: settings}}}
  too-large-for-apply:
    text:
    - 'kubectl apply -f crd.yaml'
    - 'kubectl apply --server-side -f crd.yaml'
  too-large-for-etcd:
    rust:
    - 'registry![Cache].descriptions(Descriptions::All)'
    - 'registry![Cache].descriptions(Descriptions::Brief)'
  unchecked-default:
    spec:
    - {type: object, additionalProperties: {type: integer, minimum: 1, default: 0}}
    - {type: object, additionalProperties: {type: integer, minimum: 1, default: 1}}
  unreadable-output:
    rust:
    - "#[serde(skip_serializing_if = \"Vec::is_empty\")]\nhosts: Vec<String>,"
    - "#[serde(default, skip_serializing_if = \"Vec::is_empty\")]\nhosts: Vec<String>,"
  unsatisfiable:
    spec:
    - {type: integer, minimum: 2, maximum: 1}
    - {type: integer, minimum: 1, maximum: 2}
  webhook-operation:
    rust:
    - '.on(resource!(Pod), &[Create, Connect])'
    - '.on(resource!(Pod), &[Create]).on(resource!(Pod).subresource("exec"), &[Connect])'
  webhook-own-pod:
    rust:
    - 'webhook.on(resource!(Pod), &[Create])'
    - 'webhook.on(resource!(Pod), &[Create]).namespace_selector(Selector::new().none_of("kubernetes.io/metadata.name", &["system"]))'
  condition-shape:
    root:
    - {properties: {status: {type: object, properties: {conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, required: [type], properties: {type: {type: string}}}}}}}}
    - {properties: {status: {type: object, properties: {conditions: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [type], items: {type: object, required: [type, status, reason, message, lastTransitionTime], properties: {type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string}, lastTransitionTime: {type: string}}}}}}}}
  field-name:
    spec:
    - {type: object, properties: {max_size: {type: integer}}}
    - {type: object, properties: {maxSize: {type: integer}}}
  float-field:
    spec:
    - {type: object, properties: {ratio: {type: number}}}
    - {type: object, properties: {percent: {type: integer}}}
  missing-age-column:
    version:
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}, {name: Age, type: date, jsonPath: .metadata.creationTimestamp}]}
  missing-description:
    spec:
    - {type: integer}
    - {type: integer, description: How many servers to run.}
  missing-list-type:
    spec:
    - {type: array, items: {type: integer}}
    - {type: array, items: {type: integer}, x-kubernetes-list-type: set}
  required-with-default:
    spec:
    - {type: object, required: [size], properties: {size: {type: integer, default: 1}}}
    - {type: object, properties: {size: {type: integer, default: 1}}}
  unbounded-list:
    spec:
    - {type: array, items: {type: integer}}
    - {type: array, items: {type: integer}, maxItems: 64}
  unbounded-string:
    spec:
    - {type: string}
    - {type: string, maxLength: 253}

validate:
  additional-properties:
    spec: {type: object, additionalProperties: false}
    object:
    - {spec: {a: 1}}
    - {spec: {}}
  any-of:
    spec: {type: object, properties: {a: {type: integer}, b: {type: integer}}, anyOf: [{required: [a]}, {required: [b]}]}
    object:
    - {spec: {}}
    - {spec: {a: 1}}
  duplicate:
    spec: {type: array, items: {type: integer}, x-kubernetes-list-type: set}
    object:
    - {spec: [1, 1]}
    - {spec: [1]}
  embedded-resource:
    spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
    object:
    - {spec: {apiVersion: a/b/v1, kind: Pod}}
    - {spec: {apiVersion: v1, kind: Pod}}
  enum:
    spec: {type: string, enum: [Fast, Slow]}
    object:
    - {spec: fast}
    - {spec: Fast}
  format:
    spec: {type: string, format: date}
    object:
    - {spec: 1.2.2030}
    - {spec: "2030-02-01"}
  max-items:
    spec: {type: array, items: {type: integer}, maxItems: 1}
    object:
    - {spec: [1, 2]}
    - {spec: [1]}
  max-length:
    spec: {type: string, maxLength: 2}
    object:
    - {spec: abc}
    - {spec: ab}
  max-properties:
    spec: {type: object, additionalProperties: {type: integer}, maxProperties: 1}
    object:
    - {spec: {a: 1, b: 2}}
    - {spec: {a: 1}}
  maximum:
    spec: {type: integer, maximum: 9}
    object:
    - {spec: 10}
    - {spec: 9}
  metadata:
    object:
    - {metadata: {name: My_Cache}}
    - {metadata: {name: my-cache}}
  min-items:
    spec: {type: array, items: {type: integer}, minItems: 1}
    object:
    - {spec: []}
    - {spec: [1]}
  min-length:
    spec: {type: string, minLength: 1}
    object:
    - {spec: ""}
    - {spec: a}
  min-properties:
    spec: {type: object, additionalProperties: {type: integer}, minProperties: 1}
    object:
    - {spec: {}}
    - {spec: {a: 1}}
  minimum:
    spec: {type: integer, minimum: 1}
    object:
    - {spec: 0}
    - {spec: 1}
  multiple-of:
    spec: {type: integer, multipleOf: 5}
    object:
    - {spec: 7}
    - {spec: 5}
  no-status-to-write:
    text:
    - 'crdgen validate new.yaml --old other.yaml --subresource status'
    - 'crdgen validate new.yaml --old stored.yaml --subresource status'
  not:
    spec: {type: object, properties: {a: {type: integer}, b: {type: integer}}, not: {required: [a, b]}}
    object:
    - {spec: {a: 1, b: 2}}
    - {spec: {a: 1}}
  number-format:
    kubernetes: "1.36"
    spec: {type: integer, format: int32}
    object:
    - {spec: 4294967295}
    - {spec: 2147483647}
  one-of:
    spec: {type: object, properties: {a: {type: integer}, b: {type: integer}}, oneOf: [{required: [a]}, {required: [b]}]}
    object:
    - {spec: {a: 1, b: 2}}
    - {spec: {a: 1}}
  pattern:
    spec: {type: string, pattern: "^[a-z]+$"}
    object:
    - {spec: A}
    - {spec: a}
  required:
    spec: {type: object, properties: {size: {type: integer}}, required: [size]}
    object:
    - {spec: {}}
    - {spec: {size: 1}}
  rule:
    spec: {type: object, properties: {a: {type: integer}, b: {type: integer}}, x-kubernetes-validations: [{rule: "self.a <= self.b"}]}
    object:
    - {spec: {a: 2, b: 1}}
    - {spec: {a: 1, b: 2}}
  rule-cost:
    text:
    - 'A list of 1,000 items under `self.all(a, self.exists_one(b, a == b))`.'
    - 'The same list without the rule, as `x-kubernetes-list-type: set`.'
  rule-error:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "self.size > 0"}]}
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: "!has(self.size) || self.size > 0"}]}
    object:
    - {spec: {}}
    - {spec: {}}
  scale:
    version: {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}
    object:
    - {spec: {size: -1}}
    - {spec: {size: 0}}
  too-large:
    text:
    - '`spec.bundle` holds 2 MiB of base64.'
    - '`spec.bundleURL` says where to fetch it.'
  type:
    spec: {type: string}
    object:
    - {spec: 1.10}
    - {spec: "1.10"}
  unknown-field:
    object:
    - {spec: {szie: 1}}
    - {spec: {size: 1}}
  unknown-kind:
    object:
    - {kind: Widgit}
    - {kind: Widget}
  unknown-version:
    object:
    - {apiVersion: example.com/v2}
    - {apiVersion: example.com/v1}
  deprecated-version:
    crd: {spec: {versions: [{name: v1, served: true, storage: true}, {name: v1beta1, served: true, storage: false, deprecated: true}]}}
    object:
    - {apiVersion: example.com/v1beta1}
    - {apiVersion: example.com/v1}
  finalizer-name:
    object:
    - {metadata: {finalizers: [cleanup]}}
    - {metadata: {finalizers: [example.com/cleanup]}}
  conversion-failed:
    text:
    - 'The annotation `example.com/kept-values` of an object was edited, and is no longer JSON.'
    - 'The annotation is restored, or removed.'
  invalid-patch:
    rust:
    - 'Patch::Json(json!([{"op": "add", "path": "/status/ready", "value": true}])) // with no status yet'
    - 'Patch::Merge(json!({"status": {"ready": true}}))'
  next-write:
    text:
    - 'An object has `policy: WhenIdle`, which the new version v1 does not list.'
    - 'v1 lists the value too, or a webhook converts it.'
  no-old-object:
    text:
    - 'crdgen validate new.yaml --old other.yaml'
    - 'crdgen validate new.yaml --old stored.yaml'
  not-evaluated:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self.unheardOf()"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
    object:
    - {spec: 1}
    - {spec: 1}
  null-field:
    text:
    - "spec:\n  size:"
    - 'spec: {}'
  ratcheted:
    text:
    - 'The stored object has `size: 20`, the CRD now has `maximum: 10`, and an update keeps the 20.'
    - 'The update sets `size: 10`.'
  rules-skipped:
    spec: {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
    object:
    - {spec: one}
    - {spec: 1}
  server-side-apply:
    text:
    - 'The stored object has `size: "3"`, and `size` is now an integer.'
    - 'A merge patch has set `size: 3` in the stored object.'
  status-not-checked:
    root: {properties: {status: {type: object, properties: {size: {type: integer}}}}}
    version: {subresources: {status: {}}}
    object:
    - {spec: {}, status: {size: 1}}
    - {spec: {}}
  value-changed:
    text:
    - 'An object has no `size`, and the default goes from 1 to 3.'
    - 'The object sets `size: 1` before the upgrade.'
  value-dropped:
    text:
    - 'An object has `legacy`, which the new CRD lacks.'
    - 'Its value has moved to the new field before the upgrade.'

diff:
  bound-changed:
    spec:
    - {type: integer, maximum: 9}
    - {type: integer, maximum: 5}
  categories-changed:
    crd:
    - {spec: {names: {categories: [all]}}}
    - {spec: {names: {}}}
  columns-changed:
    version:
    - {}
    - {additionalPrinterColumns: [{name: Size, type: integer, jsonPath: .spec.size}]}
  conversion-changed:
    crd:
    - {spec: {}}
    - {spec: {conversion: {strategy: Webhook, webhook: {conversionReviewVersions: [v1], clientConfig: {url: "https://example.com"}}}}}
  crd-added:
    text:
    - 'caches.example.com'
    - 'caches.example.com and backups.example.com'
  crd-refused:
    spec:
    - {type: integer}
    - {type: integer, default: one}
  crd-removed:
    text:
    - 'caches.example.com and backups.example.com'
    - 'caches.example.com'
  crd-too-large:
    text:
    - 'The CRD takes 200 KiB as JSON.'
    - 'It embeds a pod template, and takes 550 KiB.'
  default-changed:
    spec:
    - {type: integer, default: 1}
    - {type: integer, default: 3}
  default-trips-rule:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-validations: [{rule: self == oldSelf}]}
    - {type: object, properties: {size: {type: integer}, weights: {type: array, items: {type: number}, x-kubernetes-list-type: set, default: [1]}}, x-kubernetes-validations: [{rule: self == oldSelf}]}
  deprecation-changed:
    version:
    - {}
    - {deprecated: true}
  description-changed:
    spec:
    - {type: integer}
    - {type: integer, description: How many servers to run.}
  embedded-resource-changed:
    spec:
    - {type: object, x-kubernetes-preserve-unknown-fields: true}
    - {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  enum-changed:
    spec:
    - {type: string, enum: [Fast, Slow]}
    - {type: string, enum: [Fast]}
  field-added:
    spec:
    - {type: object}
    - {type: object, properties: {size: {type: integer}}}
  field-removed:
    spec:
    - {type: object, properties: {size: {type: integer}}}
    - {type: object}
  format-changed:
    spec:
    - {type: string}
    - {type: string, format: date}
  junctor-changed:
    spec:
    - {type: object, properties: {a: {type: integer}, b: {type: integer}}}
    - {type: object, properties: {a: {type: integer}, b: {type: integer}}, anyOf: [{required: [a]}, {required: [b]}]}
  list-type-changed:
    spec:
    - {type: array, items: {type: integer}}
    - {type: array, items: {type: integer}, x-kubernetes-list-type: set}
  map-type-changed:
    spec:
    - {type: object, additionalProperties: {type: integer}}
    - {type: object, additionalProperties: {type: integer}, x-kubernetes-map-type: atomic}
  metadata-changed:
    crd:
    - {metadata: {}}
    - {metadata: {labels: {team: storage}}}
  name-changed:
    crd:
    - {spec: {names: {singular: widget}}}
    - {spec: {names: {singular: gizmo}}}
  name-clash:
    crd:
    - {spec: {names: {shortNames: []}}}
    - {spec: {names: {shortNames: [widget]}}}
  nullable-changed:
    spec:
    - {type: integer, nullable: true}
    - {type: integer}
  pattern-changed:
    spec:
    - {type: string, pattern: "^[a-z0-9]+$"}
    - {type: string, pattern: "^[a-z]+$"}
  required-added:
    spec:
    - {type: object, properties: {size: {type: integer}}}
    - {type: object, properties: {size: {type: integer}}, required: [size]}
  required-removed:
    spec:
    - {type: object, properties: {size: {type: integer}}, required: [size]}
    - {type: object, properties: {size: {type: integer}}}
  rule-added:
    spec:
    - {type: integer}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
  rule-changed:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 1"}]}
  rule-message-changed:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0", message: must be positive}]}
  rule-removed:
    spec:
    - {type: integer, x-kubernetes-validations: [{rule: "self > 0"}]}
    - {type: integer}
  scale-changed:
    version:
    - {subresources: {scale: {specReplicasPath: .spec.size, statusReplicasPath: .status.size}}}
    - {}
  scope-changed:
    crd:
    - {spec: {scope: Namespaced}}
    - {spec: {scope: Cluster}}
  selectable-fields-changed:
    version:
    - {selectableFields: [{jsonPath: .spec.size}]}
    - {}
  short-names-changed:
    crd:
    - {spec: {names: {shortNames: [w]}}}
    - {spec: {names: {}}}
  status-subresource-changed:
    root: {properties: {status: {type: object, properties: {size: {type: integer}}}}}
    version:
    - {subresources: {status: {}}}
    - {}
  storage-changed:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false}]}}
    - {spec: {versions: [{name: v1, served: true, storage: false}, {name: v2, served: true, storage: true}]}}
  storage-loses-data:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}
    - {spec: {versions: [{name: v1, served: true, storage: false}, {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
  stricter-version:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}]}}
  type-changed:
    spec:
    - {type: integer}
    - {type: string}
  unclassified:
    crd:
    - {spec: {}}
    - {spec: {preserveUnknownFields: true}}
  unknown-fields-changed:
    spec:
    - {type: object, properties: {size: {type: integer}}, x-kubernetes-preserve-unknown-fields: true}
    - {type: object, properties: {size: {type: integer}}}
  version-added:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false}]}}
  version-removed:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}]}}
  version-served-changed:
    crd:
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: true, storage: false}]}}
    - {spec: {versions: [{name: v1, served: true, storage: true}, {name: v2, served: false, storage: false}]}}
