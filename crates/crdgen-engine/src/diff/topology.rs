//! Changes to list and map types, which decide how server-side apply merges and what may repeat.

use super::schema::Comparison;
use super::{Change, ChangeKind, Impact, Probe};
use crate::cel::reads::Read;
use crate::model::{ListType, MapType, Schema};

fn list_type(schema: &Schema) -> ListType {
    schema.list_type.unwrap_or(ListType::Atomic)
}

fn describe(list: &Schema) -> String {
    let mut keys = list.list_map_keys.clone();
    keys.sort();
    match list_type(list) {
        ListType::Map => format!("map by {}", keys.join(", ")),
        other => other.to_string(),
    }
}

/// Whether no old list has two items that the new list type treats as duplicates.
fn stays_distinct(old: &Schema, new: &Schema) -> bool {
    let keeps_keys = (old.list_map_keys.iter()).all(|key| new.list_map_keys.contains(key));
    match (list_type(old), list_type(new)) {
        (_, ListType::Atomic) | (ListType::Map, ListType::Set) => true,
        (ListType::Map, ListType::Map) if keeps_keys => true,
        _ => old.max_items.is_some_and(|most| most <= 1),
    }
}

impl<'s> Comparison<'s> {
    pub(super) fn list_type(&mut self, old: &Schema, new: &'s Schema) {
        let (before, after) = (describe(old), describe(new));
        if before == after {
            return;
        }
        let change = |severity, consequence| {
            let (kind, path) = (ChangeKind::ListTypeChanged, self.path.clone());
            Change::of(kind, severity, path, "the list type", (&before, &after))
                .with_consequence(consequence)
        };
        let is_merged = self.atomic_parents == 0;
        // The type also decides when two lists are equal, and which old item a rule sees.
        let is_seen_by_rules = || {
            let mut has_transition = false;
            new.walk(|node| {
                let mut rules = node.schema.rules.iter();
                has_transition |=
                    node.parent.is_some() && rules.any(|rule| rule.rule.contains("oldSelf"));
            });
            has_transition || self.is_read(Read::includes)
        };
        self.add(match list_type(new) {
            ListType::Atomic if is_merged => change(
                Impact::Breaking,
                "field managers that shared the list now conflict",
            )
            .into(),
            _ if is_merged => change(
                Impact::Review,
                "server-side apply now tells the items apart differently",
            )
            .probe(Probe::Repeats(new)),
            _ if !stays_distinct(old, new) => {
                change(Impact::Review, "items may no longer repeat").probe(Probe::Repeats(new))
            }
            _ if is_seen_by_rules() => {
                change(Impact::Review, "a rule now compares its items differently").into()
            }
            _ => return,
        });
    }

    pub(super) fn map_type(&mut self, old: &Schema, new: &Schema) {
        let [before, after] = [old, new].map(|schema| schema.map_type.unwrap_or(MapType::Granular));
        let change = |severity| {
            let (kind, path) = (ChangeKind::MapTypeChanged, self.path.clone());
            Change::of(kind, severity, path, "the map type", (before, after))
        };
        self.add(match after {
            _ if before == after || self.atomic_parents > 0 => return,
            MapType::Atomic => change(Impact::Breaking)
                .with_consequence("field managers that shared the object now conflict"),
            MapType::Granular => change(Impact::Review).with_consequence(
                "server-side apply now merges the object, and no longer replaces it",
            ),
        });
    }
}
