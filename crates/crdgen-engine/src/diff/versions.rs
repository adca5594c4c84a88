//! Changes to the list of versions, and to each version around its schema.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::ChangeKind;
use super::cause::{Cause, Types};
use super::change::{missing, some_of};
use super::{
    Change, Impact, Probe, UnprovenChange, compared_defaults, definition, scale, schema, storage,
};
use crate::Target;
use crate::model::{Crd, Path, Strategy, Version};

pub(super) fn compare<'s>(old: &'s Crd, new: &'s Crd, target: Target) -> Vec<UnprovenChange<'s>> {
    let mut found = Vec::new();
    let place = |name: &str| new.versions.iter().position(|version| version.name == name);
    let mut add = |version: &Version, unproven_changes: Vec<UnprovenChange<'s>>| {
        found.extend(unproven_changes.into_iter().map(|mut unproven| {
            let change = &mut unproven.change;
            change.version = Some(version.name.clone());
            change.source = Some(match place(&version.name) {
                Some(index) if !change.path.steps().is_empty() => change.path.in_manifest(index),
                Some(index) => Path::of(["spec", "versions"]).index(index),
                None => Path::of(["spec", "versions"]),
            });
            unproven
        }));
    };
    for before in &old.versions {
        let Some(after) = new.version(&before.name) else {
            add(before, vec![removed(old, before)]);
            continue;
        };
        let mut own = if before == after {
            Vec::new()
        } else {
            changed(before, after, target)
        };
        let is_loss = |change: &&Change| {
            change.rule == ChangeKind::FieldRemoved && change.severity > Impact::Compatible
        };
        let removed = own.iter().map(|unproven| &unproven.change).filter(is_loss);
        let mut told = HashSet::<_>::from_iter(removed.map(|change| change.path.clone()));
        let losses = lost_in_storage((old, new), (before, after)).into_iter();
        own.extend(losses.filter(|loss| told.insert(loss.change.path.clone())));
        add(before, own);
    }
    for after in new
        .versions
        .iter()
        .filter(|after| old.version(&after.name).is_none())
    {
        add(
            after,
            vec![
                about(
                    ChangeKind::VersionAdded,
                    Impact::Compatible,
                    "the version is new",
                )
                .into(),
            ],
        );
    }
    for after in new.served_versions() {
        if !old.version(&after.name).is_some_and(|before| before.served) {
            add(after, stricter_than_old_versions((old, new), after, target));
        }
        add(after, compared_defaults::compare((old, new), after, target));
    }
    if let (Some(before), Some(after)) = (old.storage_version(), new.storage_version())
        && before.name != after.name
    {
        let change = Change::of(
            ChangeKind::StorageChanged,
            Impact::Compatible,
            Path::root(),
            "the storage version",
            (&before.name, &after.name),
        );
        add(after, vec![change.into()]);
    }
    found
}

/// Finds where a newly served version is stricter than the old versions, if no webhook converts
/// between them. These changes have no witness, since the old CRD lacks the version.
fn stricter_than_old_versions<'s>(
    (old, new): (&Crd, &Crd),
    added: &Version,
    target: Target,
) -> Vec<UnprovenChange<'s>> {
    if new.strategy() != Strategy::None {
        return Vec::new();
    }
    let (mut found, mut told) = (Vec::new(), HashSet::new());
    for before in old.served_versions() {
        let Some(roots) = before.schema.as_ref().zip(added.schema.as_ref()) else {
            continue;
        };
        let has_status = before.subresources.status || added.subresources.status;
        for UnprovenChange { change, .. } in schema::compare(roots, has_status, target) {
            let subject = format!("{} {}", change.rule, change.subject);
            let identity = json!([change.path, change.old, change.new, subject]);
            if change.severity > Impact::Compatible && told.insert(identity) {
                let event = format!(
                    "it may allow less than {}, and nothing converts them",
                    before.name
                );
                let effect = change.message;
                let message = format!("{event}: {effect}");
                let kind = ChangeKind::StricterVersion;
                let stricter = Change {
                    new_schema: change.new_schema,
                    cause: Cause::OtherVersion { event, effect },
                    ..Change::new(kind, Impact::Review, change.path, message)
                };
                found.push(
                    stricter
                        .between(change.old, change.new)
                        .about(subject)
                        .into(),
                );
            }
        }
    }
    found
}

/// What objects of one version lose to the schemas that store them.
fn lost_in_storage<'s>(
    (old, new): (&'s Crd, &'s Crd),
    (before, after): (&'s Version, &'s Version),
) -> Vec<UnprovenChange<'s>> {
    let Some(was_storage) = old.storage_version() else {
        return Vec::new();
    };
    let is_converted = old.strategy() != Strategy::None || new.strategy() != Strategy::None;
    let storing = match is_converted {
        // What a webhook stores is unknown, so it may use all of a version that no client sees.
        true if before.storage && !before.served => vec![after],
        // What is stored already is still read by the version that it was stored in.
        false if before.served && after.served => {
            let storing = [new.storage_version(), new.version(&was_storage.name)];
            // What the version's own schema loses is already reported among that version's changes.
            let is_other = |storage: &&Version| !(before.storage && storage.name == before.name);
            storing.into_iter().flatten().filter(is_other).collect()
        }
        _ => Vec::new(),
    };
    let losses = |storage| storage::losses([before, was_storage, storage]);
    storing.into_iter().flat_map(losses).collect()
}

fn about(kind: ChangeKind, severity: Impact, message: impl Into<String>) -> Change {
    Change::new(kind, severity, Path::root(), message)
}

fn removed<'s>(old: &Crd, version: &Version) -> UnprovenChange<'s> {
    const MIGRATE: &str = "the server refuses the CRD until the objects are migrated and the version has left `status.storedVersions`";
    let change = |severity, message| {
        about(ChangeKind::VersionRemoved, severity, message).between(&version.name, Value::Null)
    };
    let change = if version.storage || old.stored_versions.contains(&version.name) {
        change(Impact::Breaking, "the stored version was removed").with_consequence(MIGRATE)
    } else if version.served {
        change(Impact::Breaking, "a served version was removed").with_consequence(&format!(
            "its clients fail, and if it was ever the stored version, {MIGRATE}"
        ))
    } else if old.stored_versions.is_empty() {
        change(Impact::Review, "a version that was not served was removed")
            .with_consequence(&format!("if it was ever the stored version, {MIGRATE}"))
    } else {
        change(
            Impact::Review,
            "a version that was neither served nor stored was removed",
        )
    };
    let change = change
        .with_consequence("server-side apply fails on every object whose `managedFields` name it");
    let change = Change {
        blocks_upgrade: version.storage || old.stored_versions.contains(&version.name),
        ..change
    };
    change.probe(if version.served {
        Probe::AnyObject
    } else {
        Probe::None
    })
}

fn changed<'s>(old: &'s Version, new: &'s Version, target: Target) -> Vec<UnprovenChange<'s>> {
    let served = |severity, message| {
        about(ChangeKind::VersionServedChanged, severity, message).between(old.served, new.served)
    };
    match (old.served, new.served) {
        (true, false) => {
            return vec![
                served(Impact::Breaking, "the version is no longer served").probe(Probe::AnyObject),
            ];
        }
        (false, true) => {
            return vec![served(Impact::Compatible, "the version is now served").into()];
        }
        _ => {}
    }
    let mut found = Vec::new();
    if let Some(roots) = old.schema.as_ref().zip(new.schema.as_ref()) {
        let has_status = old.subresources.status || new.subresources.status;
        found = schema::compare(roots, has_status, target);
        let mut types = Types::new(roots.0, roots.1);
        for UnprovenChange { change, .. } in &mut found {
            change.cause = types.around(&change.path, !is_about_the_field(change));
        }
    }
    found.extend(deprecation(old, new).map(UnprovenChange::from));
    found.extend(status(old, new));
    found.extend(scale::compare(old, new, target));
    found.extend(columns(old, new).map(UnprovenChange::from));
    let paths = |version: &Version| {
        version
            .selectable_fields
            .iter()
            .map(|field| field.json_path.clone())
            .collect::<Vec<_>>()
    };
    let loss = "lists and watches that select on them are refused";
    found.extend(definition::list(
        ChangeKind::SelectableFieldsChanged,
        Path::root(),
        "selectable fields",
        (&paths(old), &paths(new)),
        loss,
    ));
    if !old.served {
        let harmless = |unproven: UnprovenChange| {
            Change {
                severity: Impact::Compatible,
                ..unproven.change
            }
            .with_consequence("the version is not served")
            .into()
        };
        found = found.into_iter().map(harmless).collect();
    }
    found
}

/// Whether the change concerns one field, and says nothing about other fields of the same type.
fn is_about_the_field(change: &Change) -> bool {
    use ChangeKind as Kind;
    let is_immutability = change.new == "self == oldSelf" || change.old == "self == oldSelf";
    is_immutability
        || matches!(
            change.rule,
            Kind::FieldAdded
                | Kind::FieldRemoved
                | Kind::RequiredAdded
                | Kind::RequiredRemoved
                | Kind::DefaultChanged
                | Kind::NullableChanged
                | Kind::TypeChanged
        )
}

fn deprecation(old: &Version, new: &Version) -> Option<Change> {
    let message = match (old.deprecated, new.deprecated) {
        (false, true) => "the version is now deprecated",
        (true, false) => "the version is no longer deprecated",
        _ if old.deprecation_warning != new.deprecation_warning => {
            "the deprecation warning changed"
        }
        _ => return None,
    };
    let state = |version: &Version| json!({"deprecated": version.deprecated, "deprecationWarning": version.deprecation_warning});
    Some(
        about(ChangeKind::DeprecationChanged, Impact::Compatible, message)
            .between(state(old), state(new)),
    )
}

fn status<'s>(old: &Version, new: &Version) -> Option<UnprovenChange<'s>> {
    let holds_status = old
        .schema
        .as_ref()
        .is_some_and(|root| root.member("status").is_some() || root.preserve_unknown_fields);
    let (before, after) = (old.subresources.status, new.subresources.status);
    let change = |severity, message| {
        Change::new(
            ChangeKind::StatusChanged,
            severity,
            Path::of(["status"]),
            message,
        )
        .between(before, after)
    };
    Some(match (before, after) {
        (true, false) => change(
            Impact::Breaking,
            "the status subresource was removed; writes to `/status` fail",
        )
        .into(),
        (false, true) if holds_status => change(
            Impact::Breaking,
            "the status subresource was added; a create or an update now drops the status",
        )
        .probe(Probe::Present),
        (false, true) => change(Impact::Compatible, "the status subresource was added").into(),
        _ => return None,
    })
}

fn columns(old: &Version, new: &Version) -> Option<Change> {
    let names = |version: &Version| {
        version
            .columns
            .iter()
            .map(|column| column.name.clone())
            .collect::<Vec<_>>()
    };
    let (before, after) = (names(old), names(new));
    let message = match (missing(&before, &after), missing(&after, &before)) {
        _ if old.columns == new.columns => return None,
        (gone, _) if !gone.is_empty() => format!("printer columns removed: {}", some_of(gone)),
        (_, added) if !added.is_empty() => format!("printer columns added: {}", some_of(added)),
        _ => "the printer columns changed".to_owned(),
    };
    Some(
        about(ChangeKind::ColumnsChanged, Impact::Compatible, message)
            .between(&old.columns, &new.columns),
    )
}
