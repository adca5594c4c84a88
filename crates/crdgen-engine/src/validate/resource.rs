//! What every Kubernetes object must meet, at the root or embedded: names, labels, owners.

use serde_json::Value;

use super::trail::Trail;
use super::verdict::show;
use crate::go::names::{self, Checked};
use crate::model::{Finding, ObjectRule, lower_case};

const MAX_ANNOTATION_BYTES: usize = 256 << 10;
const BUILT_IN_FINALIZERS: [&str; 3] = ["orphan", "foregroundDeletion", "kubernetes"];

pub(super) fn check_root(object: &Value, old: Option<&Value>, findings: &mut Vec<Finding>) {
    let at = Trail::Top.field("metadata");
    let metadata = &object["metadata"];
    let mut check = Check { findings };
    if metadata["name"].is_null() {
        let message = "the object has no name";
        let finding = Finding::new(ObjectRule::Required, at.field("name").path(), message);
        let help = "set `metadata.name` or `metadata.generateName`";
        check.findings.push(finding.with_help(help));
    }
    if old.is_some() {
        check.names_in_path(metadata, &at);
    } else {
        check.member(metadata, "generateName", &at, |text| {
            names::prefix(text, names::dns_subdomain)
        });
        check.member(metadata, "name", &at, names::dns_subdomain);
    }
    check.common(metadata, &at);
    check.changes(metadata, old.map_or(&Value::Null, |o| &o["metadata"]), &at);
    if let Some(old) = old {
        check_uid(object, old, findings);
    }
}

/// Refuses an update whose `uid` differs from the old object's.
pub(super) fn check_uid(object: &Value, old: &Value, findings: &mut Vec<Finding>) {
    let (uid, old) = (&object["metadata"]["uid"], &old["metadata"]["uid"]);
    if !uid.is_null() && !old.is_null() && uid != old {
        let at = Trail::Top.field("metadata");
        Check { findings }.refuse(&at.field("uid"), "differs from the old object's `uid`");
    }
}

pub(super) fn check_embedded(object: &Value, at: &Trail, findings: &mut Vec<Finding>) {
    let mut check = Check { findings };
    for name in ["apiVersion", "kind"] {
        let at = at.field(name);
        let requirement = match object.get(name) {
            None => {
                let message = format!("an embedded resource needs `{name}`");
                (check.findings).push(Finding::new(ObjectRule::Required, at.path(), message));
                continue;
            }
            Some(Value::String(text)) if text.is_empty() => "must not be empty",
            Some(Value::String(text)) if name == "kind" => {
                match names::dns_1035_label(&lower_case(text)) {
                    Ok(()) => continue,
                    Err(_) => "must be at most 63 letters, digits and `-`, starting with a letter",
                }
            }
            Some(Value::String(text)) if text.matches('/').count() > 1 => {
                "must be `version` or `group/version`"
            }
            Some(_) => continue,
        };
        let message = format!("{} {requirement}", show(&object[name]));
        (check.findings).push(Finding::new(
            ObjectRule::EmbeddedResource,
            at.path(),
            message,
        ));
    }
    let (metadata, at) = (&object["metadata"], at.field("metadata"));
    check.names_in_path(metadata, &at);
    if metadata["generation"].as_f64().is_some_and(|n| n < 0.0) {
        check.refuse(&at.field("generation"), "must not be negative");
    }
    check.managers(metadata, &at);
    check.common(metadata, &at);
}

struct Check<'f> {
    findings: &'f mut Vec<Finding>,
}

impl Check<'_> {
    fn refuse(&mut self, at: &Trail, message: impl Into<String>) {
        (self.findings).push(Finding::new(ObjectRule::Metadata, at.path(), message));
    }

    fn text(&mut self, what: &str, text: &str, at: &Trail, check: impl Fn(&str) -> Checked) {
        if let Err(requirement) = check(text) {
            self.refuse(at, format!("{what} {} {requirement}", show(&text.into())));
        }
    }

    fn member(&mut self, parent: &Value, name: &str, at: &Trail, check: fn(&str) -> Checked) {
        if let Some(text) = parent[name].as_str().filter(|text| !text.is_empty()) {
            self.text(name, text, &at.field(name), check);
        }
    }

    /// All that an update or an embedded resource needs of its names: that they fit in a URL's path.
    fn names_in_path(&mut self, metadata: &Value, at: &Trail) {
        self.member(metadata, "generateName", at, |text| {
            names::path_segment(&format!("{text}a"))
        });
        self.member(metadata, "name", at, names::path_segment);
    }

    fn common(&mut self, metadata: &Value, at: &Trail) {
        self.member(metadata, "namespace", at, names::dns_label);
        let labels = at.field("labels");
        for (key, value) in pairs(&metadata["labels"]) {
            self.text("label key", key, &labels.field(key), names::qualified_name);
            self.text("label value", value, &labels.field(key), names::label_value);
        }
        self.annotations(&metadata["annotations"], &at.field("annotations"));
        self.owners(&metadata["ownerReferences"], &at.field("ownerReferences"));

        let (finalizers, at) = (items(&metadata["finalizers"]), at.field("finalizers"));
        for (index, name) in finalizers.iter().filter_map(Value::as_str).enumerate() {
            self.text("finalizer", name, &at.index(index), names::qualified_name);
        }
        let has = |name: &str| finalizers.iter().any(|finalizer| finalizer == name);
        if has("orphan") && has("foregroundDeletion") {
            self.refuse(&at, "`orphan` and `foregroundDeletion` exclude each other");
        }
    }

    fn annotations(&mut self, annotations: &Value, at: &Trail) {
        let mut size = 0;
        for (key, value) in pairs(annotations) {
            self.text("annotation key", key, &at.field(key), |key| {
                names::qualified_name(&lower_case(key))
            });
            size += key.len() + value.len();
        }
        if size > MAX_ANNOTATION_BYTES {
            let message = format!("has {size} bytes, but at most {MAX_ANNOTATION_BYTES} may be");
            (self.findings).push(Finding::new(ObjectRule::MaxLength, at.path(), message));
        }
    }

    fn owners(&mut self, owners: &Value, at: &Trail) {
        let mut controllers = 0;
        for (index, owner) in items(owners).iter().enumerate() {
            let at = at.index(index);
            let text = |name| owner[name].as_str().unwrap_or_default();
            for name in ["kind", "name", "uid"] {
                if text(name).is_empty() {
                    self.refuse(&at.field(name), format!("an owner needs a `{name}`"));
                }
            }
            let api_version = text("apiVersion");
            let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
            if version.is_empty() || version.contains('/') {
                let message = "an owner needs an `apiVersion`, as `version` or `group/version`";
                self.refuse(&at.field("apiVersion"), message);
            }
            if (group, version, text("kind")) == ("", "v1", "Event") {
                self.refuse(&at, "an Event cannot be an owner");
            }
            controllers += usize::from(owner["controller"] == true);
            if owner["controller"] == true && controllers > 1 {
                let message = "only one owner can be the controller";
                self.refuse(&at.field("controller"), message);
            }
        }
    }

    /// At the root, the server replaces faulty `managedFields` instead.
    fn managers(&mut self, metadata: &Value, at: &Trail) {
        let at = at.field("managedFields");
        for (index, entry) in items(&metadata["managedFields"]).iter().enumerate() {
            let at = at.index(index);
            let text = |name| entry[name].as_str().unwrap_or_default();
            if !matches!(text("operation"), "Apply" | "Update") {
                self.refuse(&at.field("operation"), "must be `Apply` or `Update`");
            }
            if !matches!(text("fieldsType"), "" | "FieldsV1") {
                self.refuse(&at.field("fieldsType"), "must be `FieldsV1`");
            }
            if text("manager").len() > 128 || !text("manager").chars().all(names::is_printable) {
                let message = "must be at most 128 printable characters";
                self.refuse(&at.field("manager"), message);
            }
            if text("subresource").len() > 256 {
                self.refuse(&at.field("subresource"), "must be at most 256 characters");
            }
        }
    }

    /// `old` is null on create.
    fn changes(&mut self, metadata: &Value, old: &Value, at: &Trail) {
        let deleting = !old["deletionTimestamp"].is_null();
        if !deleting && !metadata["deletionTimestamp"].is_null() {
            self.refuse(&at.field("deletionTimestamp"), "only a delete can set this");
        }
        const GRACE: &str = "deletionGracePeriodSeconds";
        if metadata[GRACE].as_f64() != old[GRACE].as_f64() {
            self.refuse(&at.field(GRACE), "only a delete can set this");
        }
        let at = at.field("finalizers");
        for (index, finalizer) in items(&metadata["finalizers"]).iter().enumerate() {
            let name = finalizer.as_str().unwrap_or("/");
            let unqualified = !name.contains('/') && !BUILT_IN_FINALIZERS.contains(&name);
            if !(deleting || unqualified) || items(&old["finalizers"]).contains(finalizer) {
                continue;
            }
            if deleting {
                let message = "no finalizer can be added to an object that is being deleted";
                self.refuse(&at.index(index), message);
            } else if names::qualified_name(name).is_ok() {
                let message = format!("finalizer `{name}` may clash with another controller's");
                let finding =
                    Finding::new(ObjectRule::FinalizerName, at.index(index).path(), message);
                let help = format!("put your domain before it: `example.com/{name}`");
                self.findings.push(finding.with_help(help));
            }
        }
    }
}

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

fn pairs(map: &Value) -> impl Iterator<Item = (&str, &str)> {
    (map.as_object().into_iter().flatten())
        .map(|(key, value)| (key.as_str(), value.as_str().unwrap_or_default()))
}
