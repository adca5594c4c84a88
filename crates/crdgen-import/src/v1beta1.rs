//! Converts a CRD of `apiextensions.k8s.io/v1beta1`, which Kubernetes 1.22 removed, to `v1`.
//!
//! The fields move as the server moved them. But `v1beta1` needed no complete schema and kept unknown
//! fields, while `v1` prunes whatever the schema does not declare. So the schema is left open
//! wherever an old object may hold more than it declares.

use std::collections::BTreeSet;

use crdgen_engine::model::{Crd, Path, Step};
use serde_json::{Map, Value, json};

const OLD_API: &str = "apiextensions.k8s.io/v1beta1";
const KEEPS_UNKNOWN: &str = "x-kubernetes-preserve-unknown-fields";
const INT_OR_STRING: &str = "x-kubernetes-int-or-string";
const APPROVAL: &str = "api-approved.kubernetes.io";
const JUNCTORS: [&str; 4] = ["allOf", "anyOf", "oneOf", "not"];

type Members = Map<String, Value>;

/// Rewrites a `v1beta1` CRD in place, and gives a warning for each way in which the result says more
/// or less than the original. Any other manifest is left as it is.
pub fn convert_v1beta1(manifest: &mut Value) -> Vec<String> {
    if manifest["apiVersion"] != OLD_API || manifest["kind"] != Crd::KIND {
        return Vec::new();
    }
    manifest["apiVersion"] = Crd::API_VERSION.into();
    let mut converter = Converter::default();
    if let Some(Value::Object(spec)) = manifest.get_mut("spec") {
        converter.spec(spec);
    }
    let mut notes = vec![format!("converted from `{OLD_API}`")];
    notes.extend(converter.notes());
    if add_approval(manifest).is_some() {
        notes.push(format!(
            "v1 asks for the annotation `{APPROVAL}` in this group, so it is set to `unapproved`"
        ));
    }
    let name = manifest["metadata"]["name"].as_str().unwrap_or(Crd::KIND);
    notes.iter().map(|note| format!("{name}: {note}")).collect()
}

/// `None` if the CRD needs no annotation, or has it.
fn add_approval(manifest: &mut Value) -> Option<()> {
    let group = format!(".{}", manifest["spec"]["group"].as_str()?);
    let is_protected = group.ends_with(".k8s.io") || group.ends_with(".kubernetes.io");
    if !is_protected || !manifest["metadata"]["annotations"][APPROVAL].is_null() {
        return None;
    }
    let metadata = manifest.get_mut("metadata")?.as_object_mut()?;
    let annotations = fill(metadata, "annotations", json!({})).as_object_mut()?;
    annotations.insert(APPROVAL.to_owned(), "unapproved".into());
    Some(())
}

#[derive(Default)]
struct Converter {
    /// The CRD's `spec.preserveUnknownFields`.
    keeps_unknown: bool,
    /// The places that may hold anything, because their schemas say nothing of their content.
    open: BTreeSet<Path>,
    /// The places that had fields or items, but no `type`.
    typed: BTreeSet<Path>,
    /// The places that have lost a check which `v1` does not allow.
    unchecked: BTreeSet<Path>,
}

impl Converter {
    fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.keeps_unknown {
            notes.push("v1beta1 kept unknown fields, so every object is left open and each struct has `other_fields`; if your objects have no such fields, set `spec.preserveUnknownFields: false` and import again".to_owned());
        }
        for (paths, what) in [
            (
                &self.open,
                "left open, because the schema does not say what they hold",
            ),
            (
                &self.typed,
                "taken for objects or lists, although they had no `type`",
            ),
            (
                &self.unchecked,
                "left without a check that v1 does not allow",
            ),
        ] {
            if !paths.is_empty() {
                let paths = Vec::from_iter(paths.iter().map(|path| format!("`{path}`")));
                notes.push(format!("{what}: {}", paths.join(", ")));
            }
        }
        notes
    }

    fn spec(&mut self, spec: &mut Members) {
        self.keeps_unknown = spec.remove("preserveUnknownFields") != Some(false.into());
        fill(spec, "scope", "Namespaced".into());
        if let Some(Value::Object(conversion)) = spec.get_mut("conversion") {
            nest_webhook(conversion);
        }
        let has_versions = (spec.get("versions")).is_some_and(|all| !is_unset(all));
        if let Some(name) = spec.remove("version")
            && !has_versions
        {
            let only = json!([{"name": name, "served": true, "storage": true}]);
            spec.insert("versions".to_owned(), only);
        }
        let shared = [
            ("validation", "schema"),
            ("subresources", "subresources"),
            ("additionalPrinterColumns", "additionalPrinterColumns"),
        ]
        .map(|(old, new)| (new, spec.remove(old)));
        let versions = spec.get_mut("versions").and_then(Value::as_array_mut);
        for version in versions
            .into_iter()
            .flatten()
            .filter_map(Value::as_object_mut)
        {
            for (key, value) in &shared {
                if let Some(value) = value {
                    fill(version, key, value.clone());
                }
            }
            self.version(version);
        }
    }

    fn version(&mut self, version: &mut Members) {
        let columns = version.get_mut("additionalPrinterColumns");
        let columns = columns.and_then(Value::as_array_mut).into_iter().flatten();
        for column in columns.filter_map(Value::as_object_mut) {
            if let Some(path) = column.remove("JSONPath") {
                column.insert("jsonPath".to_owned(), path);
            }
        }
        let Value::Object(schema) = fill(version, "schema", json!({})) else {
            return;
        };
        if let Value::Object(root) = fill(schema, "openAPIV3Schema", json!({})) {
            fill(root, "type", "object".into());
            self.node(root, &Path::root());
        }
    }

    /// Makes a schema structural.
    fn node(&mut self, schema: &mut Members, path: &Path) {
        self.complete_type(schema, path);
        let is_root = path.steps().is_empty();
        if let Some(Value::Object(fields)) = schema.get_mut("properties") {
            for (name, field) in fields {
                let (Value::Object(field), path) = (field, path.with(Step::Field(name.clone())))
                else {
                    continue;
                };
                match name.as_str() {
                    "apiVersion" | "kind" if is_root => _ = fill(field, "type", "string".into()),
                    "metadata" if is_root => self.root_metadata(field, &path),
                    _ => self.node(field, &path),
                }
            }
        }
        for (keyword, step) in [
            ("items", Step::Items),
            ("additionalProperties", Step::Values),
        ] {
            if let Some(Value::Object(inner)) = schema.get_mut(keyword) {
                self.node(inner, &path.with(step));
            }
        }
        if !schema.contains_key(INT_OR_STRING) {
            for junctor in JUNCTORS {
                let Some(mut branches) = schema.remove(junctor) else {
                    continue;
                };
                if only_checks(&mut branches, schema) {
                    schema.insert(junctor.to_owned(), branches);
                } else {
                    self.unchecked.insert(path.clone());
                }
            }
        }
        if has_type(schema, "object") && self.keeps_unknown {
            self.open_object(schema, path);
        }
    }

    fn complete_type(&mut self, schema: &mut Members, path: &Path) {
        if schema.get("type").is_none_or(is_unset) {
            schema.remove("type");
            let has = |keyword| schema.contains_key(keyword);
            if has("properties") || has("additionalProperties") || has("items") {
                let ty = if has("items") { "array" } else { "object" };
                schema.insert("type".to_owned(), ty.into());
                self.typed.insert(path.clone());
            } else if take_int_or_string(schema) {
                let either = json!([{"type": "integer"}, {"type": "string"}]);
                schema.insert("anyOf".to_owned(), either);
                schema.insert(INT_OR_STRING.to_owned(), true.into());
            } else if !schema.contains_key(INT_OR_STRING) && !schema.contains_key(KEEPS_UNKNOWN) {
                // A schema without a type lets null pass too.
                schema.extend([KEEPS_UNKNOWN, "nullable"].map(|key| (key.to_owned(), true.into())));
                self.open.insert(path.clone());
            }
        }
        if has_type(schema, "array") && !schema.get("items").is_some_and(Value::is_object) {
            schema.insert("items".to_owned(), json!({}));
        }
    }

    fn open_object(&mut self, schema: &mut Members, path: &Path) {
        if schema.get("additionalProperties") == Some(&true.into()) {
            schema.remove("additionalProperties");
        }
        if schema.contains_key("additionalProperties") {
            return;
        }
        let was_open = schema
            .insert(KEEPS_UNKNOWN.to_owned(), true.into())
            .is_some();
        if !was_open && schema.get("properties").is_none_or(is_unset) {
            self.open.insert(path.clone());
        }
    }

    /// In `v1`, the schema of the root's `metadata` may only restrict the name.
    fn root_metadata(&mut self, metadata: &mut Members, path: &Path) {
        let mut old = std::mem::take(metadata);
        metadata.insert("type".to_owned(), "object".into());
        if let Some(Value::Object(mut fields)) = old.remove("properties") {
            for name in ["name", "generateName"] {
                if let Some(Value::Object(mut field)) = fields.remove(name) {
                    fill(&mut field, "type", "string".into());
                    fill(metadata, "properties", json!({}))[name] = field.into();
                }
            }
            old.extend(fields);
        }
        if old.keys().any(|key| key != "type" && key != "description") {
            self.unchecked.insert(path.clone());
        }
    }
}

/// Moves `webhookClientConfig` and `conversionReviewVersions` into `webhook`.
fn nest_webhook(conversion: &mut Members) {
    let versions = conversion.remove("conversionReviewVersions");
    let Some(client) = conversion.remove("webhookClientConfig") else {
        return;
    };
    let versions = versions.filter(|versions| !is_unset(versions));
    let webhook = json!({
        "clientConfig": client,
        "conversionReviewVersions": versions.unwrap_or(json!(["v1beta1"])),
    });
    conversion.insert("webhook".to_owned(), webhook);
}

/// Removes the choice between an integer and a string, if the schema has it. Older generators wrote
/// an int-or-string that way.
fn take_int_or_string(schema: &mut Members) -> bool {
    let (integer, string) = (json!({"type": "integer"}), json!({"type": "string"}));
    let orders = [json!([integer, string]), json!([string, integer])];
    let is_choice = |junctor: &&str| schema.get(*junctor).is_some_and(|all| orders.contains(all));
    let junctor = ["anyOf", "oneOf"].into_iter().find(is_choice);
    junctor.and_then(|junctor| schema.remove(junctor)).is_some()
}

/// Whether a branch, or each of a list of branches, only checks what `declared` declares, as `v1`
/// demands. Descriptions and repeated types say nothing more, and are removed.
fn only_checks(branch: &mut Value, declared: &Members) -> bool {
    let branch = match branch {
        Value::Array(all) => return all.iter_mut().all(|one| only_checks(one, declared)),
        Value::Object(branch) => branch,
        _ => return false,
    };
    branch.retain(|keyword, value| match keyword.as_str() {
        "description" | "title" => false,
        "type" => declared.get("type") != Some(&*value),
        _ => true,
    });
    let checks_part = |part: &mut Value, declared: Option<&Value>| {
        (declared.and_then(Value::as_object)).is_some_and(|declared| only_checks(part, declared))
    };
    branch
        .iter_mut()
        .all(|(keyword, value)| match (keyword.as_str(), value) {
            ("type" | "additionalProperties" | "default" | "nullable", _) => false,
            ("properties", Value::Object(fields)) => fields.iter_mut().all(|(name, field)| {
                let own = declared.get("properties").and_then(|all| all.get(name));
                name != "metadata" && checks_part(field, own)
            }),
            ("items", items) => checks_part(items, declared.get("items")),
            (junctor, branches) if JUNCTORS.contains(&junctor) => only_checks(branches, declared),
            (keyword, _) => !keyword.starts_with("x-kubernetes-"),
        })
}

fn has_type(schema: &Members, ty: &str) -> bool {
    schema.get("type").is_some_and(|own| own == ty)
}

/// Whether Go reads the value as if it were left out.
fn is_unset(value: &Value) -> bool {
    value.is_null() || [json!(""), json!([]), json!({})].contains(value)
}

/// Sets the member, unless it is set already.
fn fill<'m>(members: &'m mut Members, key: &str, value: Value) -> &'m mut Value {
    let member = members.entry(key).or_insert(Value::Null);
    if is_unset(member) {
        *member = value;
    }
    member
}
