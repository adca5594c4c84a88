//! The rules about an object. The tables in `docs/validate.md` are written from this one.

use super::rule_manual::rules;

rules! {
    /// A rule that `validate` reports.
    ObjectRule:
    AdditionalProperties = "additional-properties", Refusal,
        "Has a field where `additionalProperties` is false",
        "Remove it";
    AnyOf = "any-of", Refusal,
        "Matches no branch of `anyOf`",
        "Meet one of those that the help lists";
    ConversionFailed = "conversion-failed", Refusal,
        "Cannot be converted to another version by the registry's conversion",
        "Correct the field that the message names";
    Duplicate = "duplicate", Refusal,
        "Repeats an item of a set, or a key of a list-map",
        "Remove one";
    EmbeddedResource = "embedded-resource", Refusal,
        "Embeds an object whose `apiVersion` or `kind` is malformed",
        "Correct it";
    Enum = "enum", Refusal,
        "Has a value that the `enum` does not list",
        "Use a listed one";
    Format = "format", Refusal,
        "Has a string that is not in its `format`",
        "Write it as the help shows";
    InvalidPatch = "invalid-patch", Refusal,
        "Gets a patch that is malformed, or that needs a field which it lacks",
        "Correct the patch, or add the parent first";
    MaxItems = "max-items", Refusal,
        "Has a list that is too long",
        "Remove items";
    MaxLength = "max-length", Refusal,
        "Has a string that is too long",
        "Shorten it";
    MaxProperties = "max-properties", Refusal,
        "Has an object with too many fields",
        "Remove some";
    Maximum = "maximum", Refusal,
        "Has a number above its bound",
        "Lower it";
    Metadata = "metadata", Refusal,
        "Has an invalid name, label, annotation, owner or finalizer",
        "Use the form that the message gives";
    MinItems = "min-items", Refusal,
        "Has a list that is too short",
        "Add items";
    MinLength = "min-length", Refusal,
        "Has a string that is too short",
        "Lengthen it";
    MinProperties = "min-properties", Refusal,
        "Has an object with too few fields",
        "Add some";
    Minimum = "minimum", Refusal,
        "Has a number below its bound",
        "Raise it";
    MultipleOf = "multiple-of", Refusal,
        "Has a number that is no multiple of `multipleOf`",
        "Round it";
    NoStatusToWrite = "no-status-to-write", Refusal,
        "Is written to `/status`, but has no such subresource or no old object",
        "Leave out `--subresource`, or add the old object";
    Not = "not", Refusal,
        "Matches the schema under `not`",
        "Remove what the message names";
    NumberFormat = "number-format", Refusal,
        "From 1.36: has a number outside `int32` or `float`, or where a bound is outside them",
        "Use a smaller number, or correct the CRD";
    OneOf = "one-of", Refusal,
        "Matches no branch of `oneOf`, or several",
        "Meet exactly one";
    Pattern = "pattern", Refusal,
        "Has a string that does not match its `pattern`",
        "Correct it";
    Required = "required", Refusal,
        "Lacks a required field",
        "Add it";
    Rule = "rule", Refusal,
        "Fails a CEL rule",
        "Follow the rule's message";
    RuleCost = "rule-cost", Refusal,
        "Takes a CEL rule past the cost limit",
        "Shorten the value, or simplify the rule";
    RuleError = "rule-error", Refusal,
        "Makes a CEL rule fail to evaluate",
        "Set the field that it reads, or guard it with `has()`";
    Scale = "scale", Refusal,
        "Has replicas or a selector that the scale subresource cannot use",
        "Use an int32 that is not negative, or a string";
    TooLarge = "too-large", Refusal,
        "Is larger than the 1.5 MiB that etcd stores by default",
        "Keep the bulk elsewhere, and refer to it";
    Type = "type", Refusal,
        "Has a value of the wrong JSON type",
        "Correct it; quote what YAML misreads";
    UnknownField = "unknown-field", Refusal,
        "Has a field that the server drops. A warning with `--unknown-fields warn`",
        "Respell or remove it";
    UnknownKind = "unknown-kind", Refusal,
        "Is of a kind that is not built in and has no CRD",
        "Correct it, give its CRD with `--crds`, or skip it with `--exclude`";
    UnknownVersion = "unknown-version", Refusal,
        "Has a version that is not served",
        "Use a served one";
    DeprecatedVersion = "deprecated-version", Warning,
        "The server warns of this version too",
        "Move to a newer one";
    FinalizerName = "finalizer-name", Warning,
        "A finalizer without a domain may clash with another's",
        "Put your domain before it";
    NextWrite = "next-write", Warning,
        "With `diff --objects`: the object stays valid, but the upgrade may harm a later write to it",
        "Review the change that hits it";
    NoOldObject = "no-old-object", Warning,
        "`--old` has no object of this name, so it was checked as new",
        "Add the old one, if there is one";
    NotEvaluated = "not-evaluated", Warning,
        "A rule or pattern could not be run, so the server may yet refuse the object",
        "`kubectl apply --dry-run=server`";
    NullField = "null-field", Warning,
        "A create drops this null, and server-side apply refuses it",
        "Remove the field, or give it a value";
    Ratcheted = "ratcheted", Warning,
        "The value is invalid, and the server excuses that only while the value is unchanged",
        "Correct the value before it is next edited";
    RulesSkipped = "rules-skipped", Warning,
        "The server runs no CEL after errors like the ones reported",
        "Fix those, and check again";
    ServerSideApply = "server-side-apply", Warning,
        "Server-side apply refuses the update for a repeated key, a wrong type, an unknown field, or a removed version in `managedFields`",
        "Correct the manifest; correct the stored object with a patch";
    StatusNotChecked = "status-not-checked", Warning,
        "The server drops the status of a create or an update, so it was not checked",
        "`--subresource status --old FILE`";
    ValueChanged = "value-changed", Warning,
        "With `diff --objects`: the object reads differently after the upgrade, as with a new default",
        "Set the value that you want first";
    ValueDropped = "value-dropped", Warning,
        "With `diff --objects`: the value is gone after the upgrade",
        "Move it elsewhere first";
}
