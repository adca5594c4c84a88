//! A finding about a registered type, in terms of that type.

use crdgen_engine::model::{Crd, Finding, LintRule, RuleId};

use crate::generate::stated::HasStated;

/// Names the Rust type and field, and gives the fix as an attribute.
pub(super) fn translate(crd: &Crd, finding: &mut Finding) {
    finding.rust = finding.rust.take().or_else(|| name(crd, finding));
    if let (Some(_), RuleId::Lint(rule)) = (&finding.rust, finding.rule)
        && let Some(help) = help(rule)
    {
        finding.help = Some(help.to_owned());
    }
}

/// Whether the finding is about a null that the Rust type never writes.
pub(super) fn cannot_happen(crd: &Crd, finding: &Finding) -> bool {
    let field = || {
        crd.version(finding.version()?)?
            .schema
            .as_ref()?
            .at(&finding.path)
    };
    finding.is(LintRule::NullableEnum) && field().is_some_and(|field| field.stated().skips_none)
}

/// The Rust name of what the finding is about: a field if the finding has a version, and otherwise
/// the whole kind.
fn name(crd: &Crd, finding: &Finding) -> Option<String> {
    match &finding.version {
        Some(name) => crd
            .version(name)?
            .schema
            .as_ref()?
            .rust_field(&finding.path),
        None => {
            let mut roots = crd.versions.iter().filter_map(|v| v.schema.as_ref());
            roots.next()?.origin.rust_name().map(str::to_owned)
        }
    }
}

/// The help in Rust, for the rules whose usual help is a line of YAML.
fn help(rule: LintRule) -> Option<&'static str> {
    Some(match rule {
        LintRule::ConditionsListType => r#"add `#[crd(list_map_keys("type"))]`"#,
        LintRule::InvalidDefault => {
            "give `#[crd(default = ..)]` a valid value, or loosen the constraint"
        }
        LintRule::MissingCa => {
            "add `.cert_manager(\"certificate\")` or `.ca_bundle(pem)` to the `Webhook`; if something else adds the CA later, allow this warning"
        }
        LintRule::MissingListType => {
            r#"add `#[crd(list_map_keys(".."))]`, `#[crd(list_type = "set")]` or `#[crd(list_type = "atomic")]`"#
        }
        LintRule::NullableEnum => {
            "add `#[serde(skip_serializing_if = \"Option::is_none\")]`, so that serde writes no null"
        }
        LintRule::PrunedObject => {
            "if it should hold anything, use `serde_json::Value` or `#[crd(preserve_unknown_fields)]`; if it is meant to be empty, allow this warning"
        }
        LintRule::RequiredStatus => "make the status an `Option`",
        LintRule::StatusWithoutSubresource => "declare it with `#[kube(status = \"..\")]`",
        LintRule::UnboundedList => {
            "add `#[crd(max_items = ..)]` now, since a bound cannot be added later without a break"
        }
        LintRule::UnboundedString => {
            "add `#[crd(max_length = ..)]` now, since a bound cannot be added later without a break"
        }
        _ => return None,
    })
}
