//! A schema while it is built, with what one pass leaves on a node for a later one.

use crdgen_engine::model::{Finding, LintRule, Path, SchemaOf, Type};

use crate::marker::Hint;

pub(super) type Draft = SchemaOf<Vec<Note>>;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Note {
    /// serde refuses fields that the type does not name.
    Closed,
    /// The value has one of several JSON types.
    Mixed,
    /// One of the types of a mixed value.
    MixedWith(Type),
    /// The only value is null.
    Unit,
    /// A CEL rule of only some variants could not be moved to the enum, and so is not checked.
    DroppedRule,
    /// The channel lacks one of the enum's variants.
    HiddenVariant,
    /// The default function gives another value, or another order, on every run.
    VaryingDefault,
    Hint(Hint),
    Implied(ImpliedRule),
    /// A finding about this node. It gets its path when the tree is finished.
    Finding(Box<Finding>),
}

/// Whether the schema of an `Option` accepts null.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Null {
    Keep,
    /// serde leaves the field out for `None`, so the schema needs no null.
    Drop,
}

/// A CEL rule that makes the schema exact, if the server can afford it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ImpliedRule {
    pub rule: String,
    pub message: String,
    /// What the warning says is unchecked, if the rule is too costly to add.
    pub otherwise: &'static str,
}

/// The warning that the server would store something that the type cannot read.
pub(super) fn loose_schema(path: Path, what: &str, help: &str) -> Finding {
    let message = format!("the schema is looser than the type: {what}");
    Finding::new(LintRule::LooseSchema, path, message).with_help(help)
}

/// The JSON types of a node's values. Empty if they are not known, as for `serde_json::Value`.
pub(super) fn types_of(schema: &Draft) -> Vec<Type> {
    let mixed_with = |note: &Note| match note {
        Note::MixedWith(ty) => Some(*ty),
        _ => None,
    };
    match schema.ty {
        _ if schema.int_or_string => vec![Type::Integer, Type::String],
        Some(ty) => vec![ty],
        None => schema.notes.iter().filter_map(mixed_with).collect(),
    }
}

/// The hints that markers have left on a node.
pub(super) fn hints_of(schema: &Draft) -> impl Iterator<Item = &Hint> {
    schema.notes.iter().filter_map(|note| match note {
        Note::Hint(hint) => Some(hint),
        _ => None,
    })
}

/// Small edits to a [`Draft`].
pub(super) trait Edit {
    fn has(&self, note: &Note) -> bool;

    /// Whether it takes every JSON value, as `serde_json::Value` does.
    fn is_any(&self) -> bool;

    fn note(&mut self, note: Note);

    /// Adds a `not`, beside any that is there.
    fn forbid(&mut self, forbidden: Draft);

    /// Adds an `anyOf`, beside any that is there.
    fn require_any(&mut self, any_of: Vec<Draft>);

    /// Adds a `oneOf`, beside any that is there.
    fn require_one(&mut self, one_of: Vec<Draft>);

    fn report(&mut self, finding: Finding) {
        self.note(Note::Finding(Box::new(finding)));
    }

    fn fail(&mut self, rule: LintRule, message: impl Into<String>, help: impl Into<String>) {
        self.report(Finding::new(rule, Path::root(), message).with_help(help));
    }

    fn warn_loose(&mut self, what: &str, help: &str) {
        self.report(loose_schema(Path::root(), what, help));
    }
}

impl Edit for Draft {
    fn has(&self, note: &Note) -> bool {
        self.notes.contains(note)
    }

    fn is_any(&self) -> bool {
        self.ty.is_none()
            && !self.int_or_string
            && !self.has(&Note::Mixed)
            && !self.has(&Note::Unit)
    }

    fn note(&mut self, note: Note) {
        if !self.has(&note) {
            self.notes.push(note);
        }
    }

    fn forbid(&mut self, forbidden: Draft) {
        let not = Some(Box::new(forbidden));
        match self.not {
            None => self.not = not,
            Some(_) => self.all_of.push(Draft {
                not,
                ..Draft::default()
            }),
        }
    }

    fn require_any(&mut self, any_of: Vec<Draft>) {
        if self.any_of.is_empty() {
            self.any_of = any_of;
        } else if !any_of.is_empty() && self.any_of != any_of {
            self.all_of.push(Draft {
                any_of,
                ..Draft::default()
            });
        }
    }

    fn require_one(&mut self, one_of: Vec<Draft>) {
        if self.one_of.is_empty() {
            self.one_of = one_of;
        } else if !one_of.is_empty() && self.one_of != one_of {
            self.all_of.push(Draft {
                one_of,
                ..Draft::default()
            });
        }
    }
}

/// `()`, or a unit struct.
pub(super) fn unit() -> Draft {
    let mut schema = Draft {
        nullable: true,
        ..Draft::default()
    };
    schema.note(Note::Unit);
    schema
}

/// A branch that only values of this type pass. A branch may not name a `type`, but a bound applies
/// to one type only. For example, only a string fails `{minLength: 1, maxLength: 0}`.
pub(super) fn type_test(ty: Type) -> Draft {
    let (mut test, mut never) = (Draft::default(), Draft::default());
    match ty {
        Type::Boolean => {
            return Draft {
                enum_values: vec![true.into(), false.into()],
                ..test
            };
        }
        Type::String => (never.min_length, never.max_length) = (Some(1), Some(0)),
        Type::Array => (never.min_items, never.max_items) = (Some(1), Some(0)),
        Type::Object => (never.min_properties, never.max_properties) = (Some(1), Some(0)),
        Type::Integer | Type::Number => (never.minimum, never.maximum) = (Some(1.0), Some(0.0)),
    }
    test.forbid(never);
    test
}
