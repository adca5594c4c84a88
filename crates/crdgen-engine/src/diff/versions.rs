//! Changes to the list of versions, and to each version around its schema.

use serde_json::{Value, json};

use super::ChangeKind;
use super::change::{missing, some_of};
use super::implies::implies;
use super::{Change, Impact, Probe, UnprovenChange, definition, schema};
use crate::Target;
use crate::model::{Crd, Path, Scale, Schema, Strategy, Type, Version};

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
        match new.version(&before.name) {
            Some(after) if before == after => {}
            Some(after) => add(before, changed(before, after, target)),
            None => add(before, vec![removed(old, before)]),
        }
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
    if let (Some(before), Some(after)) = (old.storage_version(), new.storage_version()) {
        if before.name != after.name {
            let change = Change::of(
                ChangeKind::StorageChanged,
                Impact::Compatible,
                Path::root(),
                "the storage version",
                (&before.name, &after.name),
            );
            add(after, vec![change.into()]);
        }
        // A served version's own changes say what it loses.
        let is_covered = before.name == after.name && before.served && after.served;
        if !is_covered && old.strategy() == Strategy::None && new.strategy() == Strategy::None {
            for served in old
                .served_versions()
                .filter(|served| new.version(&served.name).is_some_and(|v| v.served))
            {
                add(served, lost_in_storage(before, after, target));
            }
        }
    }
    found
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
            Impact::Compatible,
            "a version that was neither served nor stored was removed",
        )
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
    if let (Some(old), Some(new)) = (&old.schema, &new.schema) {
        found = schema::compare(old, new, target);
    }
    found.extend(deprecation(old, new).map(UnprovenChange::from));
    found.extend(status(old, new));
    found.extend(scale(old, new, target));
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
        found = found
            .into_iter()
            .filter(|unproven| unproven.is_reported_without_witness)
            .map(harmless)
            .collect();
    }
    found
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

fn scale<'s>(old: &Version, new: &Version, target: Target) -> Vec<UnprovenChange<'s>> {
    let (before, after) = (&old.subresources.scale, &new.subresources.scale);
    let change = |severity, message| {
        about(ChangeKind::ScaleChanged, severity, message).between(before, after)
    };
    let replicas = |scale: &Scale| {
        (
            scale.spec_replicas_path.clone(),
            scale.status_replicas_path.clone(),
        )
    };
    match (before, after) {
        _ if before == after => Vec::new(),
        (Some(_), None) => vec![
            change(
                Impact::Breaking,
                "the scale subresource was removed; autoscalers and `kubectl scale` fail",
            )
            .into(),
        ],
        (Some(old), Some(new))
            if replicas(old) == replicas(new) && old.label_selector_path.is_none() =>
        {
            vec![
                change(
                    Impact::Compatible,
                    "the scale subresource now has a label selector",
                )
                .into(),
            ]
        }
        (Some(_), Some(_)) => vec![
            change(
                Impact::Breaking,
                "the scale subresource's paths changed; autoscalers now use other fields",
            )
            .into(),
        ],
        (None, scale) => {
            let mut found =
                vec![change(Impact::Compatible, "the scale subresource was added").into()];
            let paths = scale
                .iter()
                .flat_map(|scale| [&scale.spec_replicas_path, &scale.status_replicas_path]);
            // Only the operator writes a status that has a subresource, and it counts real replicas.
            let paths =
                paths.filter(|path| !(old.subresources.status && path.starts_with(".status.")));
            found.extend(paths.filter_map(|path| unfit_for_scale(old, path, target)));
            found
        }
    }
}

/// With a scale subresource, the server holds the replicas to an int32 that is not negative.
fn unfit_for_scale<'s>(old: &Version, path: &str, target: Target) -> Option<UnprovenChange<'s>> {
    let path = Path::of(path.split('.').skip(1));
    let fit = Schema {
        minimum: Some(0.0),
        maximum: Some(i32::MAX.into()),
        ..Schema::of(Type::Integer)
    };
    if old
        .schema
        .as_ref()?
        .at(&path)
        .is_some_and(|field| implies(field, &fit, target))
    {
        return None;
    }
    let message = "the new scale subresource takes only an int32 that is not negative here";
    let values = [json!(-1), json!(1_u64 << 31), json!("many"), json!(1.5)].map(Some);
    let unproven = Change::new(
        ChangeKind::ScaleChanged,
        Impact::Review,
        path.clone(),
        message,
    )
    .probe(Probe::RefusedValue(path, values.into()));
    Some(UnprovenChange {
        is_reported_without_witness: false,
        ..unproven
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

/// Without a webhook, every object is pruned and defaulted by the storage version's schema too.
fn lost_in_storage<'s>(
    old: &'s Version,
    new: &'s Version,
    target: Target,
) -> Vec<UnprovenChange<'s>> {
    let (Some(before), Some(after)) = (&old.schema, &new.schema) else {
        return Vec::new();
    };
    let alters = |kind| {
        matches!(
            kind,
            ChangeKind::FieldRemoved
                | ChangeKind::UnknownFieldsChanged
                | ChangeKind::DefaultChanged
                | ChangeKind::NullableChanged
                | ChangeKind::TypeChanged
        )
    };
    let unproven_changes = schema::compare(before, after, target)
        .into_iter()
        .filter(|unproven| alters(unproven.change.rule));
    let in_storage = |UnprovenChange { change, probe, .. }| UnprovenChange {
        change: Change {
            rule: ChangeKind::StorageLosesData,
            message: format!(
                "objects are now stored by the schema of {}, where {}",
                new.name, change.message
            ),
            ..change
        },
        probe,
        is_reported_without_witness: false,
    };
    unproven_changes.map(in_storage).collect()
}
