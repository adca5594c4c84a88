//! The API server's verdict on an object, without a cluster: prune it, default it, check it.
//!
//! Make a [`Validator`] for a version of a CRD, and call [`Validator::create`] to get a [`Verdict`].
//! Only the crate root is a stable interface.

pub(crate) mod advice;
mod branches;
mod check;
mod conversion;
mod lists;
mod metadata;
mod numbers;
mod pending;
mod previous;
mod prune_and_default;
mod resource;
mod rules;
mod scale;
mod server_side_apply;
mod stages;
mod subject;
#[cfg(test)]
mod tests;
mod trail;
mod types;
mod unknown;
mod verdict;

use serde_json::Value;

use crate::Targets;
use crate::model::{
    Crd, Finding, ObjectRule, Path, Schema, Scope, Step, Strategy, Version, anything,
};
use check::Checker;
use prune_and_default::{Normalizer, Steps};
use stages::check_all;
use subject::{Settings, Subject};
use trail::Trail;

pub(crate) use lists::whole_numbers;
pub use numbers::fit_bounds;
pub(crate) use numbers::{INT64_END, bound_outside_format, cut};
pub use pending::{Merge, Pending};
pub(crate) use server_side_apply::managed_versions;
pub(crate) use types::takes_only_text;
pub use verdict::{Verdict, is_from_rule};

/// Judges objects of one version of a CRD. A validator is cheap to make, since patterns and rules are
/// compiled on first use and cached for the process.
#[derive(Clone, Copy)]
pub struct Validator<'a> {
    crd: &'a Crd,
    version: &'a Version,
    targets: Targets,
    pending: &'a Pending,
}

impl<'a> Validator<'a> {
    /// Makes a validator that gives the verdicts of one server, or of each in a range.
    pub fn new(crd: &'a Crd, version: &'a Version, targets: impl Into<Targets>) -> Self {
        Self {
            crd,
            version,
            targets: targets.into(),
            pending: Pending::NONE,
        }
    }

    /// Leaves out the checks that depend on these values.
    pub(crate) fn with_pending(self, pending: &'a Pending) -> Self {
        Self { pending, ..self }
    }

    /// The verdict on creating `object`. Its `apiVersion` and `kind` are taken to be right.
    pub fn create(&self, object: &Value) -> Verdict {
        self.judge(object.clone(), None)
    }

    /// The verdict on replacing the stored object `old`, which need not be valid, with `object`.
    pub(crate) fn update(&self, object: &Value, old: &Value) -> Verdict {
        self.judge(object.clone(), Some(old))
    }

    /// A create, or with `old` an update, that does not copy the object.
    pub(crate) fn judge(&self, object: Value, old: Option<&Value>) -> Verdict {
        self.write(object, old.map(|old| self.read(old)).as_ref())
    }

    /// The verdict on a write of `object` to the `/status` of `old`, which takes only its status.
    pub(crate) fn update_status(&self, mut object: Value, old: &Value) -> Verdict {
        let (schema, old) = (self.schema(), self.read(old));
        let mut normalizer = Normalizer::new(Steps::WRITE);
        normalizer.resource(&mut object, schema);
        let mut written = old.clone();
        copy_status(Some(&object), &mut written);

        let findings = &mut normalizer.findings;
        resource::check_root(&written, Some(&old), findings);
        resource::check_uid(&object, &old, findings);
        if let Some(scale) = &self.version.subresources.scale {
            scale::check_status(scale, &written, findings);
        }
        check_all(
            schema,
            &written,
            Some(&old),
            Subject::Status,
            self.pending,
            self.targets,
            findings,
        );
        self.verdict(written, normalizer)
    }

    /// Lists every error that a client gets if it reads the object and sends it back with its status.
    /// No error is excused.
    pub(crate) fn faults(&self, read: &Value) -> Vec<Finding> {
        let object = &self.with_defaults(read);
        let mut findings = Vec::new();
        if let Some(scale) = &self.version.subresources.scale {
            scale::check_spec(scale, object, &mut findings);
            scale::check_status(scale, object, &mut findings);
        }
        let (schema, old) = (self.schema(), Some(read));
        check_all(
            schema,
            object,
            old,
            Subject::Stored,
            self.pending,
            self.targets,
            &mut findings,
        );
        findings.retain(Finding::is_error);
        findings
    }

    /// The warnings about what server-side apply refuses, if `manifest` is applied to an object
    /// that reads as `stored`.
    pub(crate) fn server_side_apply(&self, manifest: &Value, stored: &Value) -> Vec<Finding> {
        let mut findings = server_side_apply::check(self.crd, self.schema(), manifest, stored);
        findings.retain(|finding| !self.pending.has(&finding.path));
        findings
    }

    pub(crate) fn with_defaults(&self, object: &Value) -> Value {
        let mut object = object.clone();
        Normalizer::new(Steps::READ).resource(&mut object, self.schema());
        object
    }

    /// Makes an error of a path in [`Verdict::pruned`].
    pub(crate) fn unknown_field(&self, path: Path) -> Finding {
        unknown::finding(self.schema(), path)
    }

    fn schema(&self) -> &'a Schema {
        schema_of(self.version)
    }

    /// A create, or an update of `old`, which is an object as this version serves it.
    pub(crate) fn write(&self, mut object: Value, old: Option<&Value>) -> Verdict {
        let schema = self.schema();
        let mut normalizer = Normalizer::new(Steps::WRITE);
        normalizer.resource(&mut object, schema);
        let findings = &mut normalizer.findings;
        if self.version.subresources.status {
            copy_status(old, &mut object);
        }

        let namespaced = self.crd.scope == Scope::Namespaced;
        let named_by_server = metadata::admit(&mut object, old, namespaced);
        resource::check_root(&object, old, findings);
        if let Some(scale) = &self.version.subresources.scale {
            scale::check_spec(scale, &object, findings);
            scale::check_status(scale, &object, findings);
        }
        check_all(
            schema,
            &object,
            old,
            Subject::Object,
            self.pending,
            self.targets,
            findings,
        );
        if named_by_server {
            metadata::forget_name(&mut object);
        }
        self.verdict(object, normalizer)
    }

    /// A stored object as this version serves it.
    pub(crate) fn read(&self, stored: &Value) -> Value {
        self.read_from(stored, self.crd.storage_version().unwrap_or(self.version))
    }

    /// Reads an object that was stored in the version `storage`. The object gets the defaults of the
    /// storage version, and not those of the validator's version.
    pub(crate) fn read_from(&self, stored: &Value, storage: &Version) -> Value {
        let mut object = stored.clone();
        if let Some(api_version) = object.get_mut("apiVersion") {
            *api_version = self.crd.api_version(self.version).into();
        }
        self.pass_through(storage, &mut object);
        object
    }

    /// What a webhook makes of an object is unknown, so it is taken to lose nothing.
    fn is_reshaped_by(&self, storage: &Version) -> bool {
        storage.name != self.version.name && self.crd.strategy() == Strategy::None
    }

    fn pass_through(&self, storage: &Version, object: &mut Value) {
        if self.is_reshaped_by(storage) {
            Normalizer::new(Steps::READ).resource(object, schema_of(storage));
            Normalizer::new(Steps::CONVERT).resource(object, self.schema());
        } else {
            Normalizer::new(Steps::READ).resource(object, self.schema());
        }
    }

    fn verdict(&self, mut object: Value, normalizer: Normalizer) -> Verdict {
        let status_default = || {
            self.schema()
                .member("status")
                .is_some_and(|s| s.default.is_some())
        };
        let may_change_in_storage = normalizer.may_change_in_storage
            || self.version.subresources.status && status_default();
        self.read_back(&mut object, may_change_in_storage);
        let mut findings = normalizer.findings;
        for finding in &mut findings {
            finding.version = Some(self.version.name.clone());
        }
        Verdict {
            findings,
            pruned: normalizer.pruned,
            dropped_nulls: normalizer.dropped_nulls,
            stored: object,
        }
    }

    /// Makes an accepted object what a client gets back, after its trip through storage.
    fn read_back(&self, object: &mut Value, may_change_in_storage: bool) {
        let storage = self.crd.storage_version().unwrap_or(self.version);
        if may_change_in_storage || self.is_reshaped_by(storage) {
            self.pass_through(storage, object);
        }
    }
}

fn copy_status(from: Option<&Value>, object: &mut Value) {
    if let Value::Object(members) = object {
        match from.and_then(|from| from.get("status")) {
            Some(status) => members.insert("status".to_owned(), status.clone()),
            None => members.remove("status"),
        };
    }
}

/// The verdict on `value` as a field that has `schema`, in an object being created.
pub fn check_value(schema: &Schema, value: &Value, targets: impl Into<Targets>) -> Verdict {
    check_value_update(schema, value, None, targets)
}

/// Checks a value like [`check_value`], but in an update of an object whose field holds `old`.
pub(crate) fn check_value_update(
    schema: &Schema,
    value: &Value,
    old: Option<&Value>,
    targets: impl Into<Targets>,
) -> Verdict {
    let targets = targets.into();
    let mut stored = value.clone();
    let mut normalizer = Normalizer::new(Steps::WRITE);
    normalizer.value(&mut stored, schema);
    let mut findings = normalizer.findings;
    check_all(
        schema,
        &stored,
        old,
        Subject::Field,
        Pending::NONE,
        targets,
        &mut findings,
    );
    Verdict {
        findings,
        pruned: normalizer.pruned,
        dropped_nulls: normalizer.dropped_nulls,
        stored,
    }
}

/// Whether `value`, as it stands, meets the schema's keywords. Its rules are not run.
pub fn meets(schema: &Schema, value: &Value, targets: impl Into<Targets>) -> bool {
    let is_met = |target| {
        let mut checker = Checker::new(Subject::Field, target);
        checker.check(schema, value, None, &Trail::Top);
        let all = [checker.findings, checker.repeats, checker.resources];
        !all.iter().flatten().any(Finding::is_error)
    };
    targets.into().runs(is_met).all(|(_, is_met)| is_met)
}

/// The verdict on `value` as the `default` of `schema`, in a CRD being installed. No defaults are
/// applied inside it, no nulls dropped, and list types are not checked. The server also refuses a
/// default from which anything is pruned.
pub fn check_default(schema: &Schema, value: &Value, targets: impl Into<Targets>) -> Verdict {
    let (mut stored, targets) = (value.clone(), targets.into());
    let mut normalizer = Normalizer::new(Steps::PRUNE);
    normalizer.value(&mut stored, schema);
    // The server lets the unknown fields of an embedded resource's metadata pass.
    normalizer
        .pruned
        .retain(|path| !is_in_metadata(schema, path));
    let mut findings = normalizer.findings;
    // Transition rules must hold both when the default is new and when it is left as it is.
    for old in [Some(value), None] {
        if !findings.iter().any(Finding::is_error) {
            findings.clear();
            check_all(
                schema,
                value,
                old,
                Subject::Default,
                Pending::NONE,
                targets,
                &mut findings,
            );
        }
    }
    Verdict {
        findings,
        pruned: normalizer.pruned,
        dropped_nulls: normalizer.dropped_nulls,
        stored,
    }
}

/// Fills in this field's default and any nested defaults, and gives the first error in the result.
/// A rule that cannot be evaluated also counts.
pub(crate) fn check_filled_default(
    schema: &Schema,
    targets: impl Into<Targets>,
) -> Option<Finding> {
    let targets = targets.into();
    let mut normalizer = Normalizer::new(Steps::WRITE);
    let value = normalizer.filled(schema, &Trail::Top)?;
    let mut findings = normalizer.findings;
    for old in [None, Some(&value)] {
        check_all(
            schema,
            &value,
            old,
            Subject::Field,
            Pending::NONE,
            targets,
            &mut findings,
        );
    }
    (findings.into_iter()).find(|one| one.is_error() || one.is(ObjectRule::NotEvaluated))
}

fn is_in_metadata(schema: &Schema, path: &Path) -> bool {
    let mut owners = schema.along(path).zip(path.steps());
    owners.any(|(owner, step)| {
        owner.embedded_resource && matches!(step, Step::Field(name) if name == "metadata")
    })
}

/// A version without a schema, which no server would serve, is taken to keep everything.
fn schema_of(version: &Version) -> &Schema {
    version.schema.as_ref().unwrap_or(anything())
}
