//! Walks two schemas together, and compares what gives each node its structure.

use serde_json::{Value, json};

use super::ChangeKind;
use super::implies::implies;
use super::{Change, Impact, Probe, UnprovenChange};
use crate::Target;
use crate::model::{ListType, MapType, Path, Schema, Step, Type, same_value};
use crate::sample::Hints;
use crate::validate::check_value;

pub(super) struct Comparison<'s> {
    pub target: Target,
    pub path: Path,
    /// The new side's nodes, from the root to the one being compared.
    pub above: Vec<&'s Schema>,
    /// How many of the nodes in `above` have lost their type.
    pub untyped: usize,
    pub found: Vec<UnprovenChange<'s>>,
}

pub(super) fn compare<'s>(
    old: &'s Schema,
    new: &'s Schema,
    target: Target,
) -> Vec<UnprovenChange<'s>> {
    let mut walk = Comparison {
        target,
        path: Path::root(),
        above: Vec::new(),
        untyped: 0,
        found: Vec::new(),
    };
    walk.node(old, new, false);
    walk.found
}

impl<'s> Comparison<'s> {
    /// `is_given` is true for a field that every old object has.
    pub(super) fn child(&mut self, step: Step, old: &'s Schema, new: &'s Schema, is_given: bool) {
        self.path.push(step);
        self.node(old, new, is_given);
        self.path.pop();
    }

    pub(super) fn change(
        &self,
        kind: ChangeKind,
        severity: Impact,
        message: impl Into<String>,
    ) -> Change {
        Change::new(kind, severity, self.path.clone(), message)
    }

    pub(super) fn add(&mut self, unproven: impl Into<UnprovenChange<'s>>) {
        self.found.push(unproven.into());
    }

    fn node(&mut self, old: &'s Schema, new: &'s Schema, is_given: bool) {
        if old == new {
            return;
        }
        let loses_type = usize::from(old.ty.is_some() && new.ty.is_none());
        self.untyped += loses_type;
        self.above.push(new);
        // What else differs under another type is part of that one change.
        if self.keeps_type(old, new) {
            self.docs(old, new);
            self.nullable(old, new);
            self.default(old, new, is_given);
            self.keywords(old, new);
            self.junctors(old, new);
            self.rules(old, new);
            self.list_type(old, new);
            self.map_type(old, new);
            self.members(old, new);
        }
        self.above.pop();
        self.untyped -= loses_type;
    }

    fn keeps_type(&mut self, old: &'s Schema, new: &'s Schema) -> bool {
        let (before, after) = (type_name(old), type_name(new));
        if before == after {
            return true;
        }
        let test = Schema {
            ty: new.ty,
            int_or_string: new.int_or_string,
            ..Schema::default()
        };
        let change = |severity| {
            Change::of(
                ChangeKind::TypeChanged,
                severity,
                self.path.clone(),
                "the type",
                (before, after),
            )
        };
        if implies(old, &test, self.target) {
            self.add(self.unless_read(change(Impact::Compatible)));
            return true;
        }
        let is_disjoint = old.ty.is_some() && new.ty.is_some() && !new.is(Type::Integer);
        let values = [
            json!("text"),
            json!(1),
            json!(1.5),
            json!(true),
            json!({}),
            json!([]),
        ];
        let change = change(if is_disjoint {
            Impact::Breaking
        } else {
            Impact::Review
        });
        let values = values.into_iter().filter(|_| old.ty.is_none()).collect();
        self.add(change.probe(Probe::Failing(Box::new(test), values)));
        false
    }

    /// A change that refuses no value by itself, but alters what the rules around it see.
    pub(super) fn unless_read(&self, change: Change) -> UnprovenChange<'s> {
        if !self.is_read(&change.path) {
            return change.into();
        }
        let change = Change {
            severity: Impact::Review,
            ..change
        }
        .with_consequence("a rule reads this field");
        change.probe(Probe::Present)
    }

    /// Whether a rule on the way to `path` may depend on the field there.
    fn is_read(&self, path: &Path) -> bool {
        let Some((depth, name)) = last_field(path) else {
            return false;
        };
        let (owners, own) = self.above.split_at(self.above.len().min(depth + 1));
        own.iter().any(|schema| !schema.rules.is_empty())
            || owners
                .iter()
                .any(|owner| Hints::of_rules(owner).names(name))
    }

    /// The innermost node whose keywords notice whether anything stands at `path`, and its path.
    pub(super) fn watcher(&self, path: &Path) -> Option<(Path, &'s Schema)> {
        let steps = path.steps();
        let notices = |&(depth, owner): &(usize, &&Schema)| {
            let is_parent = depth + 1 == steps.len();
            !owner.enum_values.is_empty()
                || owner.list_type == Some(ListType::Set)
                || is_parent && owner.max_properties.is_some()
                || is_parent && owner.values().is_some() && !owner.rules.is_empty()
                || last_field(path).is_some_and(|(_, name)| Hints::of_junctors(owner).names(name))
        };
        let (depth, owner) = self
            .above
            .iter()
            .enumerate()
            .take(steps.len())
            .rfind(notices)?;
        Some((steps[..depth].iter().cloned().collect(), owner))
    }

    fn docs(&mut self, old: &Schema, new: &Schema) {
        let docs = |schema: &Schema| json!({"description": schema.description, "title": schema.title, "example": schema.example, "externalDocs": schema.external_docs});
        let (mut before, mut after) = (docs(old), docs(new));
        let changed = ["description", "title", "example", "externalDocs"]
            .into_iter()
            .find(|key| !same_value(&before[key], &after[key]));
        if let Some(key) = changed {
            let change = self.change(
                ChangeKind::DescriptionChanged,
                Impact::Compatible,
                format!("the {key} changed"),
            );
            self.add(change.between(before[key].take(), after[key].take()));
        }
    }

    fn nullable(&mut self, old: &Schema, new: &Schema) {
        let (here, null) = (self.path.clone(), vec![Some(Value::Null)]);
        let change = |severity, message| {
            self.change(ChangeKind::NullableChanged, severity, message)
                .between(old.nullable, new.nullable)
        };
        self.add(match (old.nullable, new.nullable) {
            (true, false) if old.enum_values.is_empty() => {
                change(Impact::Breaking, "null is no longer kept").probe(Probe::Holding(here, null))
            }
            (true, false) => change(
                Impact::Compatible,
                "no longer nullable; its `enum` refused null already",
            )
            .into(),
            (false, true) if old.default.is_some() => change(
                Impact::Breaking,
                "null is now kept, and no longer replaced by the default",
            )
            .probe(Probe::Holding(here, null)),
            (false, true)
                if self.path.steps().last() != Some(&Step::Items)
                    && self.watcher(&here).is_some() =>
            {
                change(
                    Impact::Review,
                    "now nullable, and a null that was dropped now counts for a check around it",
                )
                .probe(Probe::RefusedValue(here, null))
            }
            (false, true) => {
                change(Impact::Compatible, "now nullable").probe(Probe::RefusedValue(here, null))
            }
            _ => return,
        });
    }

    fn default(&mut self, old: &Schema, new: &Schema, is_given: bool) {
        let (before, after) = (&old.default, &new.default);
        let filled = |schema, default| check_value(schema, default, self.target).stored;
        let severity = match (before, after) {
            (None, None) => return,
            (Some(before), Some(after)) if same_value(before, after) => return,
            (Some(before), Some(after))
                if same_value(&filled(old, before), &filled(new, after)) =>
            {
                Impact::Compatible
            }
            (None, Some(_)) if is_given => Impact::Compatible,
            _ => Impact::Review,
        };
        let change = Change::of(
            ChangeKind::DefaultChanged,
            severity,
            self.path.clone(),
            "the default",
            (before, after),
        );
        let is_field = matches!(self.path.steps().last(), Some(Step::Field(_)));
        self.add(match severity {
            Impact::Compatible => change.into(),
            _ => change.probe(Probe::Holding(
                self.path.clone(),
                vec![(!is_field).then_some(Value::Null)],
            )),
        });
    }

    fn list_type(&mut self, old: &Schema, new: &'s Schema) {
        let topology = |schema: &Schema| {
            let mut keys = schema.list_map_keys.clone();
            keys.sort();
            match schema.list_type.unwrap_or(ListType::Atomic) {
                ListType::Map => format!("map by {}", keys.join(", ")),
                other => other.to_string(),
            }
        };
        let (before, after) = (topology(old), topology(new));
        let change = |severity| {
            Change::of(
                ChangeKind::ListTypeChanged,
                severity,
                self.path.clone(),
                "the list type",
                (&before, &after),
            )
        };
        self.add(match new.list_type {
            _ if before == after => return,
            None | Some(ListType::Atomic) => change(Impact::Breaking)
                .with_consequence("field managers that shared the list now conflict")
                .into(),
            Some(_) => change(Impact::Review)
                .with_consequence("server-side apply now tells the items apart differently")
                .probe(Probe::Repeats(new)),
        });
    }

    fn map_type(&mut self, old: &Schema, new: &Schema) {
        let [before, after] = [old, new].map(|schema| schema.map_type.unwrap_or(MapType::Granular));
        let change = |severity| {
            Change::of(
                ChangeKind::MapTypeChanged,
                severity,
                self.path.clone(),
                "the map type",
                (before, after),
            )
        };
        self.add(match after {
            _ if before == after => return,
            MapType::Atomic => change(Impact::Breaking)
                .with_consequence("field managers that shared the object now conflict"),
            MapType::Granular => change(Impact::Review).with_consequence(
                "server-side apply now merges the object, and no longer replaces it",
            ),
        });
    }
}

fn type_name(schema: &Schema) -> &'static str {
    match schema.ty {
        _ if schema.int_or_string => "int-or-string",
        Some(ty) => crate::model::Keyword::as_str(ty),
        None => "any",
    }
}

/// The innermost field on a path, and the number of steps before it.
fn last_field(path: &Path) -> Option<(usize, &str)> {
    path.steps()
        .iter()
        .enumerate()
        .rev()
        .find_map(|(depth, step)| match step {
            Step::Field(name) => Some((depth, name.as_str())),
            _ => None,
        })
}
