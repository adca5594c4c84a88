//! Changes to the scale subresource, which also holds the fields that it reads to their types.

use serde_json::{Value, json};

use super::implies::Prover;
use super::members::others;
use super::{Change, ChangeKind, Impact, Probe, UnprovenChange};
use crate::Target;
use crate::model::{Path, Scale, Schema, Step, Type, Version};
use crate::validate::{check_value, meets};

pub(super) fn compare<'s>(old: &Version, new: &Version, target: Target) -> Vec<UnprovenChange<'s>> {
    let (before, after) = (&old.subresources.scale, &new.subresources.scale);
    let change = |severity, message| {
        Change::new(ChangeKind::ScaleChanged, severity, Path::root(), message)
            .between(before, after)
    };
    let only_gains_selector = |old: &Scale, new: &Scale| {
        *old == Scale {
            label_selector_path: None,
            ..new.clone()
        }
    };
    let own = match (before, after) {
        _ if before == after => None,
        (None, _) => Some(change(
            Impact::Compatible,
            "the scale subresource was added",
        )),
        (Some(old), Some(new)) if only_gains_selector(old, new) => Some(change(
            Impact::Compatible,
            "the scale subresource now has a label selector",
        )),
        (_, Some(_)) => Some(change(
            Impact::Breaking,
            "the scale subresource's paths changed; autoscalers now use other fields",
        )),
        (_, None) => Some(change(
            Impact::Breaking,
            "the scale subresource was removed; autoscalers and `kubectl scale` fail",
        )),
    };
    let was_read = |path: &str| {
        before
            .iter()
            .flat_map(fields)
            .any(|(other, _)| other == path)
    };
    let unfit = after.iter().flat_map(fields).filter_map(|(dotted, fit)| {
        let read = ScaleField {
            path: Path::of(dotted.split('.').skip(1)),
            fit,
            was_read: was_read(dotted),
            target,
        };
        read.unfit(old, new)
    });
    own.map(Into::into).into_iter().chain(unfit).collect()
}

/// The paths that the scale subresource reads, each with the schema that its value must meet.
fn fields(scale: &Scale) -> impl Iterator<Item = (&str, Schema)> {
    let count = Schema {
        minimum: Some(0.0),
        maximum: Some(i32::MAX.into()),
        ..Schema::of(Type::Integer)
    };
    let replicas = [&scale.spec_replicas_path, &scale.status_replicas_path];
    let selector = scale.label_selector_path.as_deref();
    (replicas
        .into_iter()
        .map(move |path| (path.as_str(), count.clone())))
    .chain(selector.map(|path| (path, Schema::of(Type::String))))
}

struct ScaleField {
    path: Path,
    fit: Schema,
    /// Whether the old CRD made the same demand of this path.
    was_read: bool,
    target: Target,
}

impl ScaleField {
    fn unfit<'s>(self, old: &Version, new: &Version) -> Option<UnprovenChange<'s>> {
        let roots = (old.schema.as_ref()?, new.schema.as_ref()?);
        if self.fits(roots, self.path.steps()) {
            return None;
        }
        let message = match self.fit.ty {
            Some(Type::String) => "the scale subresource takes only a string here",
            _ => "the scale subresource takes only an int32 that is not negative here",
        };
        let step = roots.0.at(&self.path).and_then(|field| field.multiple_of);
        let negative = json!(-(step.unwrap_or(1.0) as i64));
        let values = [
            negative,
            json!(1_u64 << 31),
            json!("many"),
            json!(1.5),
            Value::Null,
        ];
        let values = values.into_iter().map(Some).chain([None]).collect();
        let change = Change::new(
            ChangeKind::ScaleChanged,
            Impact::Review,
            self.path.clone(),
            message,
        );
        Some(change.probe(Probe::RefusedValue(self.path, values)))
    }

    /// Whether every old object has, under the new schema, nothing unfit at `steps`.
    fn fits(&self, (old, new): (&Schema, &Schema), steps: &[Step]) -> bool {
        let [Step::Field(name), rest @ ..] = steps else {
            let is_fit = Prover::new(self.target).implies(old, &self.fit);
            let is_null_new = new.nullable && !(self.was_read && old.nullable);
            return (self.was_read || is_fit) && !is_null_new;
        };
        let kept = |owner| Schema::member(owner, name).or(others(owner));
        match (kept(old), kept(new)) {
            _ if !old.is(Type::Object) && !self.was_read && steps != self.path.steps() => false,
            (Some(old), Some(new)) => self.fits((old, new), rest),
            (None, Some(new)) => new.default.as_ref().is_none_or(|default| {
                self.holds_fit(&check_value(new, default, self.target).stored, rest)
            }),
            (_, None) => true,
        }
    }

    fn holds_fit(&self, value: &Value, steps: &[Step]) -> bool {
        match (steps, value) {
            ([Step::Field(name), rest @ ..], Value::Object(members)) => members
                .get(name)
                .is_none_or(|member| self.holds_fit(member, rest)),
            _ => steps.is_empty() && meets(&self.fit, value, self.target),
        }
    }
}
