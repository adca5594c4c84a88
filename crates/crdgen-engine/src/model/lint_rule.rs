//! The rules about a CRD. The tables in `docs/rules.md` are written from this one.

use super::rule_manual::rules;

rules! {
    /// A rule that `lint` reports.
    LintRule:
    ApiApproval = "api-approval", Refusal,
        "A `k8s.io` or `kubernetes.io` group needs `api-approved.kubernetes.io`",
        "Add the annotation, or use your own group";
    CelConstant = "cel-constant", Refusal,
        "A constant fails as the rule compiles: a regex, a duration, a conversion",
        "Correct the literal";
    CelCost = "cel-cost", Refusal,
        "An expression's estimated cost is over the limit",
        "Add the bound that the help computes";
    CelFieldPath = "cel-field-path", Refusal,
        "`fieldPath` is malformed, or names no field",
        "Write `.field` from the rule's own place";
    CelMessage = "cel-message", Refusal,
        "A message is blank or has a line break, or a rule of several lines has none",
        "Write one line";
    CelOldSelf = "cel-old-self", Refusal,
        "`oldSelf` stands below a list without keys, or `optionalOldSelf` is set without it",
        "Key the list, or move the rule up";
    CelResult = "cel-result", Refusal,
        "A rule is not a boolean, or a message expression not a string",
        "Compare or convert the value";
    CelSyntax = "cel-syntax", Refusal,
        "The expression does not parse",
        "Correct it where the message points";
    CelTotalCost = "cel-total-cost", Refusal,
        "A schema's expressions together are over the limit",
        "Bound what the most costly ones read";
    CelType = "cel-type", Refusal,
        "No overload takes these types",
        "Convert an operand";
    CelUnknownField = "cel-unknown-field", Refusal,
        "The schema has no such field",
        "Use its name on the wire, with CEL's escapes";
    CelUnknownName = "cel-unknown-name", Refusal,
        "There is no such variable or function, on this version of Kubernetes",
        "Start from `self`; check the spelling";
    CelUntyped = "cel-untyped", Refusal,
        "A rule stands on a value without a type",
        "Give it a type";
    CrdMetadata = "crd-metadata", Refusal,
        "The CRD's labels, annotations or other metadata are invalid",
        "Correct the entry";
    CrdName = "crd-name", Refusal,
        "The name is not `<plural>.<group>`",
        "Rename it";
    DeprecationWarning = "deprecation-warning", Refusal,
        "The warning is unprintable, too long, or on a version that is not deprecated",
        "Shorten it, or deprecate the version";
    DuplicateVersion = "duplicate-version", Refusal,
        "Two versions have one name",
        "Rename or remove one";
    EmbeddedResource = "embedded-resource", Refusal,
        "An embedded resource is not an object with fields or preserved content",
        "Make it one";
    ForbiddenDefault = "forbidden-default", Refusal,
        "A default stands where none is allowed, as in root metadata",
        "Remove it";
    ForbiddenKeyword = "forbidden-keyword", Refusal,
        "CRDs do not allow this keyword: `$ref`, `uniqueItems` and others",
        "Use what the help names";
    IntOrString = "int-or-string", Refusal,
        "Int-or-string is combined with a keyword that contradicts it",
        "Remove one";
    InvalidColumn = "invalid-column", Refusal,
        "A printer column has a bad name, type, format or path",
        "Correct it";
    InvalidConversion = "invalid-conversion", Refusal,
        "The conversion strategy or its webhook is incomplete or malformed",
        "Correct the setting named";
    InvalidDefault = "invalid-default", Refusal,
        "A default fails its own schema, or has unknown fields",
        "Change the default or the constraint";
    InvalidName = "invalid-name", Refusal,
        "A group, version, kind, plural, short name or category is malformed",
        "Use the form that the message gives";
    InvalidPattern = "invalid-pattern", Refusal,
        "Go's regex engine cannot compile it; it has no look-around or back-references",
        "Rewrite it, or use a CEL rule";
    InvalidScale = "invalid-scale", Refusal,
        "A scale path is missing, or outside `.spec` or `.status`",
        "Correct the path";
    InvalidSelectableField = "invalid-selectable-field", Refusal,
        "It is not a declared string, integer or boolean, is repeated, or is one too many",
        "Name another field";
    ListMapKeys = "list-map-keys", Refusal,
        "A key is missing, repeated, not a scalar, nullable or optional",
        "Make it required, or give it a default";
    ListType = "list-type", Refusal,
        "The list type does not fit the value or its items",
        "Use `atomic`, or change the items";
    MapType = "map-type", Refusal,
        "A map type stands on something that is no object",
        "Remove it";
    MissingItems = "missing-items", Refusal,
        "A list has no `items`",
        "Describe them";
    MissingSchema = "missing-schema", Refusal,
        "A version has no schema",
        "Add one";
    MissingType = "missing-type", Refusal,
        "A field has no `type`",
        "Add one, or preserve unknown fields";
    PreserveUnknownFields = "preserve-unknown-fields", Refusal,
        "`spec.preserveUnknownFields` is true",
        "Use `x-kubernetes-preserve-unknown-fields` in the schema";
    PropertiesAndMap = "properties-and-map", Refusal,
        "An object has both `properties` and `additionalProperties`",
        "Move the map into a field";
    ResourceFieldType = "resource-field-type", Refusal,
        "`apiVersion`, `kind` or `metadata` has the wrong type",
        "Make them strings and an object";
    RootMetadata = "root-metadata", Refusal,
        "Root metadata constrains more than `name` and `generateName`",
        "Remove the rest";
    RootSchema = "root-schema", Refusal,
        "The root is no object, or has a keyword that a root cannot",
        "Move it under `spec`";
    StorageVersion = "storage-version", Refusal,
        "Not exactly one version is stored",
        "Choose one";
    StructureInBranch = "structure-in-branch", Refusal,
        "A branch of `anyOf`, `oneOf`, `allOf` or `not` has a type, default, description or extension",
        "Move it outside the branch";
    TooLargeForRequest = "too-large-for-request", Refusal,
        "The CRD is over 3 MiB",
        "Cut descriptions, or the heaviest fields";
    UndeclaredInBranch = "undeclared-in-branch", Refusal,
        "A branch names a field that is not declared outside it",
        "Declare it";
    UnsupportedValue = "unsupported-value", Refusal,
        "A field is not one of its fixed words",
        "Use one that the help lists";
    WrongFieldType = "wrong-field-type", Refusal,
        "A field of the manifest has the wrong JSON type",
        "Correct it; quote what YAML misreads";
    AcceptsNothing = "accepts-nothing", RegistryError,
        "The constraints contradict each other, so the server would refuse every object",
        "Loosen them";
    DuplicateKind = "duplicate-kind", RegistryError,
        "A version is registered twice, or two kinds of a group share a name",
        "Remove or rename one";
    EmptyKubernetesRange = "empty-kubernetes-range", RegistryError,
        "The registry's range of Kubernetes versions holds none",
        "Put the oldest first";
    IncompleteConversion = "incomplete-conversion", RegistryError,
        "No step of a conversion covers a difference between two versions, a step is wrong, or there is no webhook",
        "Add the step that the help shows";
    InconsistentVersions = "inconsistent-versions", RegistryError,
        "Versions of a kind differ in names, scope, metadata or webhook",
        "Make them agree";
    InvalidChannel = "invalid-channel", RegistryError,
        "A channel's name is not a DNS label, is declared twice, or is the default and not declared",
        "Declare each once with `Registry::channel`";
    InvalidRole = "invalid-role", RegistryError,
        "The server would refuse the operator's role, or a rule of it can match nothing",
        "The message names the part";
    InvalidWebhook = "invalid-webhook", RegistryError,
        "The server would refuse an admission webhook, or it matches nothing",
        "The message names the part";
    KubePanic = "kube-panic", RegistryError,
        "kube's `crd()`, or a hand-written schema function, panics",
        "Put `#[crdgen::api]` on the spec, and do without `like_kube`";
    NeededField = "needed-field", RegistryError,
        "A gate or a marker leaves out a field that serde cannot do without",
        "Make it an `Option`, or keep it";
    MisplacedMarker = "misplaced-marker", RegistryError,
        "A marker does not fit its type",
        "Move it, perhaps into `items(..)` or `values(..)`";
    SchemaTooLarge = "schema-too-large", RegistryError,
        "With its types written out, the schema passes 100,000 nodes",
        "`#[crd(schemaless)]` on what repeats";
    UnknownGate = "unknown-gate", RegistryError,
        "No channel has this gate",
        "Add it to one with `Registry::channel`";
    UnknownMarkerField = "unknown-marker-field", RegistryError,
        "A marker names a field that does not exist",
        "Use its name on the wire";
    UnknownRule = "unknown-rule", RegistryError,
        "An allowed id is not that of a warning",
        "Correct the id";
    UnresolvedReference = "unresolved-reference", RegistryError,
        "A hand-written `$ref` leads nowhere",
        "Use `generator.subschema_for`";
    BoundOutsideFormat = "bound-outside-format", Warning,
        "From 1.36, a bound that the type or format cannot hold refuses every value. An error in a registered kind",
        "Use a whole bound, or a wider format";
    BuiltInShortName = "built-in-short-name", Warning,
        "kubectl takes the short name for a built-in kind, such as `svc` for Service",
        "Choose another";
    CelNearLimit = "cel-near-limit", Warning,
        "A cost is over half its limit, so a small edit will break it",
        "Add the bound that the help computes";
    CelUnchecked = "cel-unchecked", Warning,
        "crdgen cannot tell whether the server compiles the expression",
        "`kubectl apply --dry-run=server`";
    CelUnequalToItself = "cel-unequal-to-itself", Warning,
        "A comparison with `oldSelf` fails for an unchanged value, and blocks every update",
        "Compare the items one by one";
    CelUnguardedField = "cel-unguarded-field", Warning,
        "A rule reads an optional field, so an object without that field is refused",
        "Test for it with `has()`";
    ClockDefault = "clock-default", Warning,
        "A default is today's date. If it comes from the clock, the CRD changes every day",
        "`#[crd(without(defaults))]`, or allow this for a constant";
    ColumnPath = "column-path", Warning,
        "A printer column reaches no field, and stays empty",
        "Correct the path";
    ColumnType = "column-type", Warning,
        "A printer column's field has another type, and it stays empty",
        "Correct the type";
    ConditionsListType = "conditions-list-type", Warning,
        "Controllers overwrite each other's conditions under server-side apply",
        "Make it a list-map by `type`";
    DeprecatedPreferredVersion = "deprecated-preferred-version", Warning,
        "kubectl uses a deprecated version by default, because its name ranks highest",
        "Serve a version that ranks higher, or stop serving this one";
    DroppedKey = "dropped-key", Warning,
        "The server drops a key that is false, zero or empty, which GitOps tools see as drift",
        "Remove it";
    GoMarker = "go-marker", Warning,
        "A `+kubebuilder:` marker in a doc comment enforces nothing",
        "Write the Rust form that the help shows";
    IgnoredFormat = "ignored-format", Warning,
        "The server does not check this format",
        "Use a known one, or a pattern";
    IgnoredKeyword = "ignored-keyword", Warning,
        "The server lacks the keyword, so `kubectl apply` fails; or it does nothing on this type",
        "Remove or respell it";
    IncompatibleChannel = "incompatible-channel", Warning,
        "Moving from the default channel to another is not proved compatible",
        "Gate only what adds or loosens";
    IntegerOverflow = "integer-overflow", Warning,
        "Under `like_kube`, the server stores numbers that an `i32` or a `u32` cannot read",
        "Bound the fields, or use `i64`";
    LargeKeptValues = "large-kept-values", Warning,
        "The values that a conversion keeps in its annotation could pass the limit of 256 KiB",
        "Bound the fields, or allow this";
    LooseSchema = "loose-schema", Warning,
        "The server can store something here that the Rust type cannot read",
        "Follow the help, or check it in the operator and allow this";
    LossyConversion = "lossy-conversion", Warning,
        "A conversion fails on an object, makes it invalid, or loses a value. It is an error unless it is allowed",
        "Correct the conversion, or the schemas";
    LossyVersions = "lossy-versions", Warning,
        "Served versions differ and nothing converts them, so data is lost. In a registry, it is an error unless it is allowed",
        "Add a conversion, or give the versions the same schema";
    LostValue = "lost-value", Warning,
        "serde reads or writes something here that the server refuses or drops",
        "Follow the help, or allow this";
    MishandledBound = "mishandled-bound", Warning,
        "The server casts the bound to int64, and so refuses or admits the wrong values",
        "Use a whole bound inside int64";
    MatchConditionField = "match-condition-field", Warning,
        "A webhook's match condition reads a field that its kinds lack, so it never holds, or fails",
        "Spell the field as it is on the wire";
    MatchConditionNull = "match-condition-null", Warning,
        "A webhook's match condition may read a variable that is null for one of its operations",
        "Test `request.operation` first";
    MissingCa = "missing-ca", Warning,
        "Nothing gives the server a CA for the conversion webhook's Service, so every conversion fails",
        "Add a `caBundle`, or a CA injector's annotation";
    NameClash = "name-clash", Warning,
        "Two CRDs of a group share a name. The server stores both, and does not serve the later one",
        "Rename one";
    NeedsNewerServer = "needs-newer-server", Warning,
        "The server accepts it, but drops it or gets it wrong; a newer one does not",
        "Do without it, or support only newer servers";
    NoAcceptedObject = "no-accepted-object", Warning,
        "crdgen found no object that a registered version accepts",
        "Look for constraints that contradict each other";
    NullableEnum = "nullable-enum", Warning,
        "The server refuses null beside `enum`, despite `nullable`",
        "Write `anyOf: [{enum}]`";
    PlaceholderCaBundle = "placeholder-ca-bundle", Warning,
        "With a `caBundle` that is no certificate, the kind is never served",
        "Remove it";
    ProbeIncomplete = "probe-incomplete", Warning,
        "The type is so large that not all of it was put through serde",
        "`#[crd(no_probe)]` on its largest parts";
    PrunedObject = "pruned-object", Warning,
        "An object that seems meant to hold something has no properties, and loses all that is put in it",
        "Declare fields, or preserve them";
    RbacClusterWide = "rbac-cluster-wide", Warning,
        "A namespaced role has a right that only a ClusterRole can grant",
        "Do without the right, or allow this warning";
    RbacEscalation = "rbac-escalation", Warning,
        "The operator's role lets it raise its own rights",
        "Name the resources, or allow this warning";
    RbacWildcard = "rbac-wildcard", Warning,
        "The operator's role has a wildcard, which also grants whatever is added later",
        "List what it needs";
    RequiredStatus = "required-status", Warning,
        "Every create fails, or must invent a status",
        "Make it optional";
    ScalePath = "scale-path", Warning,
        "A scale path reaches no field",
        "Correct the path";
    ScaleType = "scale-type", Warning,
        "A scale path's field has the wrong type",
        "Use an integer; a string for the selector";
    SerdePanic = "serde-panic", Warning,
        "The type's `Deserialize` or `Serialize` panics on a value that the server would store",
        "Return an error, and keep the value out with a marker";
    StatusWithoutSubresource = "status-without-subresource", Warning,
        "Whoever edits the spec can overwrite the status",
        "Add the subresource";
    SuspiciousPlural = "suspicious-plural", Warning,
        "The plural looks wrong, and cannot change once objects exist",
        "Set it";
    TooLargeForApply = "too-large-for-apply", Warning,
        "Client-side `kubectl apply` stops at 256 KiB",
        "Apply server-side, or cut descriptions";
    TooLargeForEtcd = "too-large-for-etcd", Warning,
        "etcd stores at most 1.5 MiB by default",
        "Cut descriptions, or the heaviest fields";
    UncheckedDefault = "unchecked-default", Warning,
        "The default fails its schema; below a map the server overlooks that until an object gets it",
        "Change the default";
    UnreadableOutput = "unreadable-output", Warning,
        "serde can write something here that it cannot read back",
        "Add `#[serde(default)]` or an `alias`";
    Unsatisfiable = "unsatisfiable", Warning,
        "No value can meet these keywords",
        "Loosen one";
    WebhookOperation = "webhook-operation", Warning,
        "A webhook lists an operation that its resource never has",
        "Remove the operation, or name the subresource that has it";
    WebhookOwnPod = "webhook-own-pod", Warning,
        "While the webhook is down, it blocks the creation of its own pod",
        "Leave its namespace out with a selector";
    ConditionShape = "condition-shape", Convention,
        "`status.conditions` is not a list-map of Kubernetes' own `Condition`",
        "Use that type";
    FieldName = "field-name", Convention,
        "A field's name is not in camelCase",
        "Rename it";
    FloatField = "float-field", Convention,
        "A float does not come back the same from every client",
        "Use an integer or a quantity";
    MissingAgeColumn = "missing-age-column", Convention,
        "Printer columns hide AGE",
        "Add a column for `.metadata.creationTimestamp`";
    MissingDescription = "missing-description", Convention,
        "A field has no description",
        "Write one";
    MissingListType = "missing-list-type", Convention,
        "A list does not say how server-side apply merges it",
        "Give it a list type";
    RequiredWithDefault = "required-with-default", Convention,
        "A required field has a default",
        "Make it optional";
    UnboundedList = "unbounded-list", Convention,
        "A list has no `maxItems`",
        "Bound it";
    UnboundedString = "unbounded-string", Convention,
        "A string has no `maxLength`",
        "Bound it";
}
