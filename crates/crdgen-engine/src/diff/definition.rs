//! Changes outside the versions: names, scope, conversion, labels and annotations.

use super::ChangeKind;
use super::change::{missing, some_of};
use super::{Change, Impact, Probe, UnprovenChange, metadata};
use crate::model::{Crd, Path, Strategy, Webhook};

pub(super) fn compare<'s>(old: &Crd, new: &Crd) -> Vec<UnprovenChange<'s>> {
    let mut found: Vec<UnprovenChange> = Vec::new();
    if old.scope != new.scope {
        let change = Change::of(
            ChangeKind::ScopeChanged,
            Impact::Breaking,
            Path::of(["spec", "scope"]),
            "the scope",
            (old.scope, new.scope),
        );
        found.push(change.refused_by_server().into());
    }
    names(old, new, &mut found);
    found.extend(conversion(old, new).map(UnprovenChange::from));
    let metadata = metadata::compare(&old.metadata, &new.metadata);
    found.extend(metadata.into_iter().map(UnprovenChange::from));
    let rest = [
        ("group", old.group.clone(), new.group.clone()),
        (
            "preserveUnknownFields",
            old.preserve_unknown_fields.to_string(),
            new.preserve_unknown_fields.to_string(),
        ),
    ];
    for (field, old, new) in rest.into_iter().filter(|(_, old, new)| old != new) {
        found.push(
            Change::of(
                ChangeKind::Unclassified,
                Impact::Review,
                Path::of(["spec", field]),
                field,
                (old, new),
            )
            .into(),
        );
    }
    found
}

fn names(old: &Crd, new: &Crd, found: &mut Vec<UnprovenChange>) {
    let (old, new) = (&old.names, &new.names);
    let at = |field| Path::of(["spec", "names", field]);
    let renamed = |field, old, new| {
        Change::of(
            ChangeKind::NameChanged,
            Impact::Breaking,
            at(field),
            &format!("the {field} name"),
            (old, new),
        )
    };
    if old.kind != new.kind {
        // The singular and the list kind follow from the kind.
        let change = Change::of(
            ChangeKind::NameChanged,
            Impact::Breaking,
            at("kind"),
            "the kind",
            (&old.kind, &new.kind),
        );
        found.push(change.refused_by_server().probe(Probe::AnyObject));
    } else {
        let others = [
            (
                "singular",
                &old.singular,
                &new.singular,
                "commands that use the old one fail",
            ),
            (
                "listKind",
                &old.list_kind,
                &new.list_kind,
                "clients get lists of another kind",
            ),
            ("plural", &old.plural, &new.plural, "every URL changes"),
        ];
        let changed = others.into_iter().filter(|(_, old, new, _)| old != new);
        found.extend(changed.map(|(field, old, new, effect)| {
            renamed(field, old, new).with_consequence(effect).into()
        }));
    }
    let short = (&old.short_names[..], &new.short_names[..]);
    let categories = (&old.categories[..], &new.categories[..]);
    found.extend(list(
        ChangeKind::ShortNamesChanged,
        at("shortNames"),
        "short names",
        short,
        "commands that use them fail",
    ));
    found.extend(list(
        ChangeKind::CategoriesChanged,
        at("categories"),
        "categories",
        categories,
        "`kubectl get` on them no longer lists this kind",
    ));
}

/// Compares a set of words that clients use. Removing a word breaks those clients.
pub(super) fn list<'s>(
    kind: ChangeKind,
    path: Path,
    what: &str,
    (old, new): (&[String], &[String]),
    loss: &str,
) -> Option<UnprovenChange<'s>> {
    let change = match (missing(old, new), missing(new, old)) {
        (gone, _) if !gone.is_empty() => Change::new(
            kind,
            Impact::Breaking,
            path,
            format!("{what} removed: {}", some_of(gone)),
        )
        .with_consequence(loss),
        (_, added) if !added.is_empty() => Change::new(
            kind,
            Impact::Compatible,
            path,
            format!("{what} added: {}", some_of(added)),
        ),
        _ => return None,
    };
    Some(change.between(old, new).into())
}

fn conversion(old: &Crd, new: &Crd) -> Option<Change> {
    let path = Path::of(["spec", "conversion"]);
    if old.strategy() != new.strategy() {
        let change = Change::of(
            ChangeKind::ConversionChanged,
            Impact::Review,
            path,
            "the conversion strategy",
            (old.strategy(), new.strategy()),
        );
        return Some(change.with_consequence(match new.strategy() {
            Strategy::None => "objects now change only their `apiVersion` between versions",
            Strategy::Webhook => "the webhook must be running before this is applied",
        }));
    }
    if old.has_patched_webhook || new.has_patched_webhook {
        return None;
    }
    let (old, new) = (webhook(old), webhook(new));
    let message = "the conversion webhook changed; it must answer there before this is applied";
    (old != new).then(|| {
        Change::new(ChangeKind::ConversionChanged, Impact::Review, path, message).between(old, new)
    })
}

/// Without what a cluster fills in: the port, and the CA that is injected.
fn webhook(crd: &Crd) -> Option<Webhook> {
    let mut webhook = crd.conversion.as_ref()?.webhook.clone()?;
    if let Some(config) = &mut webhook.client_config {
        config.ca_bundle = None;
        if let Some(service) = &mut config.service {
            service.port.get_or_insert(443);
        }
    }
    Some(webhook)
}
