//! What the two schemas say about a part of an old value, as the new CRD stores it.

use std::hash::{Hash, Hasher};

use serde_json::Value;

use crate::model::{Path, Schema, Step, Type};

/// Whether a rule stands on the whole object, where the server supplies and drops fields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::diff) enum Root {
    No,
    Plain,
    WithStatusSubresource,
}

/// A value that is there. A side is `None` where it does not describe the value.
#[derive(Clone)]
pub(super) struct Field<'s> {
    pub path: Path,
    old: Option<&'s Schema>,
    new: Option<&'s Schema>,
    root: Root,
}

pub(super) enum Presence<'s> {
    Never,
    Maybe(Field<'s>),
    Always(Field<'s>),
    /// No old object has the field, so the field always has its new default.
    Defaulted(&'s Schema),
    Unknown,
}

impl<'s> Field<'s> {
    pub(super) fn variable(name: &str, old: &'s Schema, new: &'s Schema, root: Root) -> Self {
        Self {
            path: Path::of([name]),
            old: Some(old),
            new: Some(new),
            root,
        }
    }

    fn sides(&self) -> impl Iterator<Item = &'s Schema> {
        self.old.into_iter().chain(self.new)
    }

    pub(super) fn is(&self, ty: Type) -> bool {
        self.sides().all(|side| side.is(ty))
    }

    /// Whether a rule can fail to read a value that the schema accepts.
    pub(super) fn may_be_unreadable(&self) -> bool {
        let is_formatted = |side: &Schema| side.is(Type::String) && side.format.is_some();
        self.sides()
            .any(|side| side.ty.is_none() || side.is(Type::Integer) || is_formatted(side))
    }

    /// Whether a rule sees the field as a plain string, integer or boolean.
    pub(super) fn is_plain(&self) -> bool {
        let is_text = self.is(Type::String) && self.sides().all(|side| side.format.is_none());
        is_text || self.is(Type::Integer) || self.is(Type::Boolean)
    }

    /// Every value that the field can have. The list is empty if the values are not known.
    pub(super) fn allowed_values(&self) -> &'s [Value] {
        static BOOLEANS: [Value; 2] = [Value::Bool(false), Value::Bool(true)];
        match self.old.map_or(&[][..], Schema::allowed_values) {
            [] if self.is(Type::Boolean) => &BOOLEANS,
            values => values,
        }
    }

    /// An arbitrary item of a list or value of a map, unless it can be null. `id` tells elements apart.
    pub(super) fn element(&self, id: usize) -> Option<Self> {
        let of = |side: &'s Schema| side.items.as_deref().or(side.values());
        let (old, new) = (of(self.old?)?, of(self.new?)?);
        let may_be_null = |side: &Schema| side.nullable || side.ty.is_none();
        (!may_be_null(old) && !may_be_null(new) && old.default == new.default).then(|| Self {
            path: self.path.with(Step::Index(id)),
            old: Some(old),
            new: Some(new),
            root: Root::No,
        })
    }

    pub(super) fn member(&self, name: &str) -> Presence<'s> {
        let is_resource = self.root != Root::No || self.sides().any(|side| side.embedded_resource);
        let is_supplied = is_resource && matches!(name, "apiVersion" | "kind" | "metadata");
        let is_struct = self.is(Type::Object) && self.sides().all(|side| side.values().is_none());
        let (Some(owner), true, false) = (self.old, is_struct, is_supplied) else {
            return Presence::Unknown;
        };
        let old = owner.properties.get(name);
        let new = self.new.and_then(|owner| owner.properties.get(name));
        let field = Self {
            path: self.path.field(name),
            old,
            new,
            root: Root::No,
        };
        let is_closed = !owner.preserve_unknown_fields && owner.additional_properties.is_none();
        let may_be_dropped = self.root == Root::WithStatusSubresource && name == "status";
        let default = |side: Option<&'s Schema>| side?.default.as_ref();
        match (old, new) {
            (None, Some(new)) if is_closed => match new.default {
                None => Presence::Never,
                Some(_) if may_be_dropped => Presence::Unknown,
                Some(_) => Presence::Defaulted(new),
            },
            (None, _) => Presence::Unknown,
            _ if default(old) != default(new)
                && !(owner.index().requires(name) && default(old).is_none()) =>
            {
                Presence::Unknown
            }
            // To a rule, a null field is absent.
            (Some(old), _) if old.nullable || may_be_dropped => Presence::Maybe(field),
            (Some(old), _) if owner.index().requires(name) || old.default.is_some() => {
                Presence::Always(field)
            }
            _ => Presence::Maybe(field),
        }
    }
}

impl PartialEq for Field<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.path == other.path
    }
}

impl Hash for Field<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.path.hash(state);
    }
}
