//! The marker `Keywords`, whose keywords replace whatever else a node has.

use crdgen_engine::model::{LintRule, Path, Schema, sorted};
use serde_json::{Map, Value};

use super::draft::{Draft, Edit};
use crate::generate::stated::HasStated;

/// Keeps the marker's keywords for [`apply`], and reports those that no CRD can have.
pub(super) fn state(json: &str, schema: &mut Draft) {
    match serde_json::from_str::<Map<String, Value>>(json) {
        Ok(keywords) => {
            for problem in Schema::decode(&keywords.clone().into()).problems {
                schema.report(problem.left_out().finding(Path::root()));
            }
            schema.stated_mut().keywords.extend(keywords);
        }
        Err(cause) => schema.fail(
            LintRule::MisplacedMarker,
            format!("`keywords` does not hold a JSON object: {cause}"),
            r##"write one such as `#[crd(keywords = r#"{"format": null}"#)]`"##,
        ),
    }
}

/// Writes the stated keywords on every node.
pub(crate) fn apply(root: &mut Schema) {
    root.walk_mut(&mut |schema| {
        let stated = schema.stated().keywords.clone();
        if stated.is_empty() {
            return;
        }
        let mut keywords = schema.own_keywords();
        keywords.extend(stated.clone());
        let mut replaced = Schema::decode(&sorted(keywords.into())).value;
        if !stated.contains_key("properties") {
            replaced.properties = std::mem::take(&mut schema.properties);
        }
        if !stated.contains_key("items") {
            replaced.items = schema.items.take();
        }
        if !stated.contains_key("additionalProperties") {
            replaced.additional_properties = schema.additional_properties.take();
        }
        replaced.origin = std::mem::take(&mut schema.origin);
        *schema = replaced;
    });
}
