//! Lists, sets and tuples.

use crdgen_engine::model::{ListType, Type};

use super::draft::{Draft, Edit, ImpliedRule, Note, Null};
use super::expand::Expander;
use super::source::{View, list};
use super::tighten::Tighten;
use super::union;
use crate::marker::Addition;

const UNORDERED: &str = "each item may have the type of any position in the tuple";

impl<'s> Expander<'s> {
    pub(super) fn items(&mut self, view: View<'s>, schema: &mut Draft) {
        let keyword = if view.read["items"].is_array() {
            "items"
        } else {
            "prefixItems"
        };
        let positions = (0..list(view.read, keyword).len())
            .filter_map(|index| view.step(|json| json[keyword].get(index)));
        let rest = view.get("items").filter(|items| !items.read.is_array());
        let positions: Vec<_> = positions
            .chain(rest)
            .map(|item| self.expand(item, Null::Keep))
            .collect();
        if positions.is_empty() {
            return;
        }
        let mut list = Draft::default();
        if positions.iter().any(|position| *position != positions[0]) {
            match position_rule(&positions) {
                Some(rule) if self.settings.adds(Addition::ImpliedRules) => list.note(rule),
                Some(_) => {}
                None => list.warn_loose(UNORDERED, "use a struct with named fields"),
            }
        }
        let items = union::any_of(positions);
        let is_scalar = items
            .ty
            .is_some_and(|ty| ty != Type::Object && ty != Type::Array);
        // Only a set of scalars gets the list type `set`. Any other set stays a plain list, which
        // is safe because serde reads repeated items.
        if view.read["uniqueItems"] == true
            && is_scalar
            && !items.nullable
            && self.settings.adds(Addition::Sets)
        {
            list.list_type = Some(ListType::Set);
        }
        list.items = Some(Box::new(items));
        schema.tighten(list);
    }
}

/// A rule that keeps each position of a tuple to its type. In one list, CEL can tell only integers
/// and strings apart.
fn position_rule(positions: &[Draft]) -> Option<Note> {
    let name = |position: &Draft| {
        let is_like_others = positions
            .iter()
            .all(|other| other.ty != position.ty || other == position);
        match position.ty? {
            _ if !is_like_others || position.nullable => None,
            Type::Integer => Some("int"),
            Type::String => Some("string"),
            _ => None,
        }
    };
    let names: Vec<_> = positions.iter().map(name).collect::<Option<_>>()?;
    let tests = names
        .iter()
        .enumerate()
        .map(|(index, name)| format!("type(self[{index}]) == {name}"));
    Some(Note::Implied(ImpliedRule {
        rule: tests.collect::<Vec<_>>().join(" && "),
        message: format!("must be [{}]", names.join(", ")),
        otherwise: UNORDERED,
    }))
}
