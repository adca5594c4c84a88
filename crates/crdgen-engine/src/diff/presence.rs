//! Changes to what becomes of a value that is left out, or null.

use serde_json::Value;

use super::schema::{Comparison, Slot};
use super::watchers::Gain;
use super::{Change, ChangeKind, Impact, Probe};
use crate::model::{Schema, Step, same_value};
use crate::validate::{check_value, meets};

/// What the server does with a null.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Null {
    Refused,
    Dropped,
    Defaulted,
    Kept,
}

impl Comparison<'_> {
    fn null(&self, schema: &Schema) -> Null {
        match schema.nullable {
            false if schema.default.is_some() => Null::Defaulted,
            false if self.path.steps().last() != Some(&Step::Items) => Null::Dropped,
            _ if meets(schema, &Value::Null, self.target) => Null::Kept,
            _ => Null::Refused,
        }
    }

    pub(super) fn nullable(&mut self, old: &Schema, new: &Schema, slot: Slot) {
        let (here, null) = (self.path.clone(), vec![Some(Value::Null)]);
        let change = |severity, message| {
            self.change(ChangeKind::NullableChanged, severity, message)
                .between(old.nullable, new.nullable)
        };
        let before = match self.null(old) {
            Null::Dropped if slot.is_given => Null::Refused,
            before => before,
        };
        let breaking = |message| {
            change(Impact::Breaking, message).probe(Probe::Holding(here.clone(), null.clone()))
        };
        let after = self.null(new);
        let watchers = match (before, after) {
            (Null::Dropped, Null::Kept) => self.watchers(&here, Gain::Null),
            _ => Vec::new(),
        };
        self.add(match (before, after) {
            (Null::Kept | Null::Dropped | Null::Defaulted, Null::Refused) if new.nullable => {
                breaking("a plain `enum` refuses null, even where it is nullable")
            }
            (Null::Kept, Null::Refused | Null::Dropped | Null::Defaulted) => {
                breaking("null is no longer kept")
            }
            (Null::Defaulted, Null::Kept) => {
                breaking("null is now kept, and no longer replaced by the default")
            }
            (Null::Dropped, Null::Kept) if !watchers.is_empty() => {
                let message =
                    "now nullable, and a null that was dropped now counts for a check around it";
                change(Impact::Review, message).probe(Probe::NullSeenBy(watchers))
            }
            _ if old.nullable == new.nullable => return,
            _ if new.nullable => change(Impact::Compatible, "now nullable").into(),
            _ => change(
                Impact::Compatible,
                "no longer nullable; no old object has a null here",
            )
            .into(),
        });
    }

    pub(super) fn default(&mut self, old: &Schema, new: &Schema, slot: Slot) {
        let (mut before, mut after) = (old.default.as_ref(), new.default.as_ref());
        match slot.is_declared {
            [true, false] if before.is_some() => after = None,
            [false, true] if after.is_some() => before = None,
            _ => {}
        }
        let filled = |schema, default| check_value(schema, default, self.target).stored;
        let severity = match (before, after) {
            (None, None) => return,
            (Some(before), Some(after)) if same_value(before, after) => return,
            (Some(before), Some(after))
                if same_value(&filled(old, before), &filled(new, after)) =>
            {
                Impact::Compatible
            }
            (None, Some(_)) if slot.is_given && old.default.is_none() => Impact::Compatible,
            _ => Impact::Review,
        };
        let (kind, path) = (ChangeKind::DefaultChanged, self.path.clone());
        let change = Change::of(kind, severity, path.clone(), "the default", (before, after));
        let values = match path.steps().last() {
            Some(Step::Field(_)) => vec![None, Some(Value::Null)],
            _ => vec![Some(Value::Null)],
        };
        self.add(change.probe(Probe::Holding(path, values)));
    }
}
