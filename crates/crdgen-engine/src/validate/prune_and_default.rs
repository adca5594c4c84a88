//! What the server does to an object before it checks it: drop unknown fields and nulls, and fill
//! in defaults. One walk does all three.

use serde_json::{Map, Number, Value};

use super::metadata;
use super::trail::Trail;
use super::verdict::show;
use crate::model::{Finding, ObjectRule, Path, Schema};

/// Which changes a walk makes, besides pruning.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    drop_nulls: bool,
    default: bool,
    /// `1.0` becomes `1`, as it does when Go writes it.
    round_trip: bool,
}

impl Steps {
    pub(super) const PRUNE: Self = Self {
        drop_nulls: false,
        default: false,
        round_trip: false,
    };
    /// The steps for an object that changes version.
    pub(super) const CONVERT: Self = Self {
        drop_nulls: true,
        ..Self::PRUNE
    };
    /// The steps for an object in a request.
    pub(super) const WRITE: Self = Self {
        default: true,
        ..Self::CONVERT
    };
    /// The steps for an object that comes from storage.
    pub(super) const READ: Self = Self {
        round_trip: true,
        ..Self::WRITE
    };
}

/// What becomes of members that the schema does not name.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Unknown {
    Prune,
    /// Kept here and in the items of lists, but pruned again below a named member.
    Preserve,
    /// Kept at every depth: in metadata, which has a shape of its own.
    Keep,
    /// Kept at every depth, and nulls too: in a default that has just been filled in.
    Verbatim,
}

pub(super) struct Normalizer {
    steps: Steps,
    /// Metadata that the server cannot decode.
    pub findings: Vec<Finding>,
    pub pruned: Vec<Path>,
    pub dropped_nulls: Vec<Path>,
    /// Whether a trip through storage may change the value further.
    pub may_change_in_storage: bool,
}

impl Normalizer {
    pub(super) fn new(steps: Steps) -> Self {
        Self {
            steps,
            findings: Vec::new(),
            pruned: Vec::new(),
            dropped_nulls: Vec::new(),
            may_change_in_storage: false,
        }
    }

    /// Prunes and defaults a whole object.
    pub(super) fn resource(&mut self, object: &mut Value, schema: &Schema) {
        if let Value::Object(members) = object {
            let unknown = Unknown::Prune.under(Some(schema));
            self.members(members, schema, unknown, true, &Trail::Top);
        }
    }

    pub(super) fn value(&mut self, value: &mut Value, schema: &Schema) {
        self.visit(value, Some(schema), Unknown::Prune, &Trail::Top);
    }

    fn visit(&mut self, value: &mut Value, schema: Option<&Schema>, unknown: Unknown, at: &Trail) {
        let mut unknown = unknown.under(schema);
        if value.is_null()
            && self.steps.default
            && let Some(default) = schema
                .filter(|s| !s.nullable)
                .and_then(|s| s.default.as_ref())
        {
            *value = self.copy(default);
            unknown = Unknown::Verbatim;
        }
        match (value, schema) {
            (Value::Object(members), Some(schema)) => {
                self.members(members, schema, unknown, schema.embedded_resource, at);
            }
            (Value::Object(members), None) if unknown == Unknown::Prune => {
                (self.pruned).extend(members.keys().map(|name| at.field(name).path()));
                members.clear();
            }
            (Value::Object(members), None) => {
                for member in members.values_mut() {
                    self.visit(member, None, unknown, at);
                }
            }
            (Value::Array(items), _) => {
                let schema = schema.and_then(|schema| schema.items.as_deref());
                for (index, item) in items.iter_mut().enumerate() {
                    self.visit(item, schema, unknown, &at.index(index));
                }
            }
            (Value::Number(number), _) => self.number(number),
            _ => {}
        }
    }

    fn members(
        &mut self,
        members: &mut Map<String, Value>,
        schema: &Schema,
        unknown: Unknown,
        is_resource: bool,
        at: &Trail,
    ) {
        let drop_nulls = self.steps.drop_nulls && unknown != Unknown::Verbatim;
        members.retain(|name, member| {
            let at = at.field(name);
            let child = schema.member(name);
            let takes_no_null = |child: &Schema| !child.nullable && child.default.is_none();
            if member.is_null() && drop_nulls && child.is_some_and(takes_no_null) {
                self.dropped_nulls.push(at.path());
                return false;
            }
            let below = match unknown {
                Unknown::Keep | Unknown::Verbatim => unknown,
                _ if is_resource && matches!(name.as_str(), "apiVersion" | "kind" | "metadata") => {
                    self.resource_member(name, member, &at);
                    Unknown::Keep
                }
                _ if child.is_some() || schema.additional_properties.is_some() => Unknown::Prune,
                Unknown::Preserve => Unknown::Keep,
                Unknown::Prune => {
                    self.pruned.push(at.path());
                    return false;
                }
            };
            self.visit(member, child, below, &at);
            true
        });
        if !self.steps.default {
            return;
        }
        for (name, child) in schema.index().defaulted_fields() {
            if !members.contains_key(name)
                && let Some(member) = self.filled(child, &at.field(name))
            {
                members.insert(name.clone(), member);
            }
        }
    }

    /// The default of a field that is left out, with the defaults inside it.
    pub(super) fn filled(&mut self, schema: &Schema, at: &Trail) -> Option<Value> {
        let mut value = self.copy(schema.default.as_ref()?);
        self.visit(&mut value, Some(schema), Unknown::Verbatim, at);
        Some(value)
    }

    fn resource_member(&mut self, name: &str, member: &mut Value, at: &Trail) {
        if name == "metadata" {
            metadata::decode(member, at, &mut self.findings, &mut self.pruned);
        } else if !member.is_string() {
            let message = format!("expected a string, found {}", show(member));
            self.findings
                .push(Finding::new(ObjectRule::Type, at.path(), message));
        }
    }

    fn copy(&mut self, default: &Value) -> Value {
        self.may_change_in_storage |= default.as_object().is_some_and(|map| !map.is_empty())
            || default.as_array().is_some_and(|list| !list.is_empty());
        let mut copy = default.clone();
        // The CRD has been through storage itself.
        Self::new(Steps::READ).visit(&mut copy, None, Unknown::Verbatim, &Trail::Top);
        copy
    }

    fn number(&mut self, number: &mut Number) {
        let Some(float) = number.as_f64() else {
            return;
        };
        if number.is_i64() || float.fract() != 0.0 {
            return;
        }
        self.may_change_in_storage = true;
        // Adding zero turns -0 into 0.
        if self.steps.round_trip
            && let Ok(written) = (float + 0.0).to_string().parse()
        {
            *number = written;
        }
    }
}

impl Unknown {
    fn under(self, schema: Option<&Schema>) -> Self {
        match schema {
            Some(schema) if self == Self::Prune && schema.preserve_unknown_fields => Self::Preserve,
            _ => self,
        }
    }
}
