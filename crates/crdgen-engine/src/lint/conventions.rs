//! Kubernetes' API conventions. The server holds no CRD to them, so they are checked only on request.

use super::sink::{FindingSink, quoted};
use crate::Target;
use crate::model::{Crd, Edge, Finding, Keyword, LintRule, Node, Schema, Type, Version};

/// A string of these formats has a natural length.
const BOUNDED_FORMATS: [&str; 9] = [
    "cidr",
    "date",
    "date-time",
    "datetime",
    "duration",
    "ipv4",
    "ipv6",
    "mac",
    "uuid",
];
const CONDITION_FIELDS: [&str; 5] = ["type", "status", "reason", "message", "lastTransitionTime"];

pub(crate) fn check(crd: &Crd) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (index, version) in crd
        .versions
        .iter()
        .enumerate()
        .filter(|(_, version)| version.served)
    {
        let sink = &mut FindingSink::new(index, version, &mut findings, Target::default());
        check_age(version, sink);
        let Some(root) = &version.schema else {
            continue;
        };
        root.walk_while(|node| {
            if node.in_junctor || super::resources::meta_type(node).is_some() {
                return false;
            }
            for Breach {
                rule,
                message,
                help,
            } in breaches(node).into_iter().flatten()
            {
                let is_allowed = node.lineage().any(|up| {
                    up.schema
                        .origin
                        .allowed
                        .iter()
                        .any(|id| id == rule.as_str())
                });
                if !is_allowed {
                    sink.at_schema(Finding::new(rule, node.path(), message).with_help(help));
                }
            }
            // The author cannot change Kubernetes' own types.
            !node.schema.origin.is_kubernetes()
        });
    }
    for finding in &mut findings {
        finding.resource = Some(crd.name().to_owned());
        let root = finding
            .version
            .as_ref()
            .and_then(|name| crd.version(name)?.schema.as_ref());
        finding.rust = root
            .filter(|root| root.origin.type_name.is_some())
            .and_then(|root| root.rust_field(&finding.path));
    }
    findings
}

struct Breach {
    rule: LintRule,
    message: String,
    help: &'static str,
}

fn breach(is_broken: bool, rule: LintRule, message: &str, help: &'static str) -> Option<Breach> {
    is_broken.then(|| Breach {
        rule,
        message: message.to_owned(),
        help,
    })
}

fn breaches(node: &Node) -> [Option<Breach>; 8] {
    let schema = node.schema;
    let (name, owner) = match node.parent {
        Some((owner, Edge::Field(name))) => (Some(name), Some(owner.schema)),
        _ => (None, None),
    };
    let is_camel_case = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_lowercase())
            && name.chars().all(|c| c.is_ascii_alphanumeric())
    };
    let has_natural_length = !schema.allowed_values().is_empty()
        || BOUNDED_FORMATS.contains(&schema.format.as_deref().unwrap_or_default());
    [
        breach(
            name.is_some_and(|name| !is_camel_case(name)),
            LintRule::FieldName,
            "the field's name is not in camelCase",
            "start in lower case, and write `maxSize` for `max_size`",
        ),
        breach(
            schema.is(Type::Number),
            LintRule::FloatField,
            "a float does not come back the same from every client",
            "use an integer of a smaller unit, or a quantity",
        ),
        breach(
            schema.is(Type::Array) && schema.list_type.is_none(),
            LintRule::MissingListType,
            "the list does not say how server-side apply merges it",
            "make it a list-map or a set, or say that it is atomic",
        ),
        breach(
            schema.is(Type::Array) && schema.max_items.is_none(),
            LintRule::UnboundedList,
            "the list has no `maxItems`",
            "bound it now, since a bound cannot be added without a break",
        ),
        breach(
            schema.is(Type::String) && schema.max_length.is_none() && !has_natural_length,
            LintRule::UnboundedString,
            "the string has no `maxLength`",
            "bound it now, since a bound cannot be added without a break",
        ),
        breach(
            owner
                .zip(name)
                .is_some_and(|(owner, name)| owner.index().requires(name))
                && schema.default.is_some(),
            LintRule::RequiredWithDefault,
            "the field is required, although its default always fills it in",
            "make it optional, or remove the default",
        ),
        breach(
            name.is_some() && schema.description.is_none(),
            LintRule::MissingDescription,
            "the field has no description",
            "say what it is for: `kubectl explain` shows that",
        ),
        (name == Some("conditions")
            && owner.is_some()
            && node.path().to_string().starts_with(".status"))
        .then(|| conditions(schema))
        .flatten(),
    ]
}

fn conditions(list: &Schema) -> Option<Breach> {
    let item = list.items.as_deref();
    let missing = Vec::from_iter(
        CONDITION_FIELDS
            .into_iter()
            .filter(|name| item.is_none_or(|item| !item.index().requires(name))),
    );
    let message = match (missing.as_slice(), list.list_map_keys == ["type"]) {
        ([], true) => return None,
        ([], false) => "the conditions are not a list-map by `type`".to_owned(),
        _ => format!(
            "the conditions do not require {}, as Kubernetes' own do",
            quoted(missing)
        ),
    };
    breach(
        true,
        LintRule::ConditionShape,
        &message,
        "use a list-map of `metav1.Condition` by `type`, which `kubectl wait` and GitOps tools read",
    )
}

fn check_age(version: &Version, sink: &mut FindingSink) {
    let has_age = version
        .columns
        .iter()
        .any(|column| column.json_path == ".metadata.creationTimestamp" && column.priority == 0);
    if !version.columns.is_empty() && !has_age {
        let at = sink.version_path().field("additionalPrinterColumns");
        let message = "with columns of its own, `kubectl get` no longer shows AGE";
        let finding = Finding::new(LintRule::MissingAgeColumn, at, message);
        sink.in_manifest(
            finding
                .with_help("add a column `Age` of type `date` for `.metadata.creationTimestamp`"),
        );
    }
}
