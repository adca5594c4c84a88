//! The API reference of one group: what `reference.md.j2` receives.

mod facts;
mod section;
mod variants;

use std::collections::{BTreeMap, BTreeSet};

use crdgen_engine::model::{Column, Scale, Scope};
use crdgen_engine::{Targets, manifest};
use serde::Serialize;

use super::api::{Api, Group, Kind};
use super::catalog::Catalog;
use super::templates::Templates;
use super::{Error, sample};
use section::{Link, Section, Sections};

#[derive(Serialize)]
struct Page<'c> {
    group: &'c str,
    versions: Vec<VersionPart<'c>>,
}

#[derive(Serialize)]
struct VersionPart<'c> {
    name: &'c str,
    api_version: String,
    kinds: Vec<KindPart<'c>>,
    /// The types are sorted by name.
    types: Vec<Section<'c>>,
}

#[derive(Serialize)]
struct KindPart<'c> {
    #[serde(flatten)]
    section: Section<'c>,
    plural: &'c str,
    short_names: &'c [String],
    categories: &'c [String],
    scope: Scope,
    storage: bool,
    deprecated: bool,
    deprecation_warning: Option<&'c str>,
    status: bool,
    scale: Option<&'c Scale>,
    selectable_fields: Vec<&'c str>,
    columns: Vec<ColumnPart<'c>>,
    example: String,
    /// The kind in an earlier version on this page that has the same schema.
    same_as: Option<Link>,
    /// The types that no earlier kind uses, in the order in which the fields lead to them.
    types: Vec<Section<'c>>,
}

#[derive(Serialize)]
struct ColumnPart<'c> {
    name: &'c str,
    #[serde(rename = "type")]
    ty: String,
    path: &'c str,
    description: &'c str,
    wide: bool,
}

pub(super) fn page(
    group: &Group,
    targets: Targets,
    templates: &Templates,
) -> Result<String, Error> {
    let (mut versions, mut told) = (Vec::new(), Vec::new());
    for api in group.apis() {
        versions.push(version(&api, targets, &mut told)?);
    }
    let page = Page {
        group: group.name,
        versions,
    };
    let text = templates.render("reference.md.j2", &page)?;
    Ok(text.trim_end().to_owned() + "\n")
}

/// `told` has the kinds of the earlier versions. A kind whose schema is among them gets no types of its
/// own: its fields link to the types of the earlier version.
fn version<'c>(
    api: &Api<'c>,
    targets: Targets,
    told: &mut Vec<(Kind<'c>, Section<'c>)>,
) -> Result<VersionPart<'c>, Error> {
    let catalog = Catalog::new(api);
    let sections = Sections::new(api, &catalog);
    let mut kinds = Vec::new();
    let mut used_by = BTreeMap::<_, BTreeSet<Link>>::new();
    for &kind in &api.kinds {
        let section = sections.of_kind(kind);
        let is_same =
            |earlier: &Kind| earlier.name() == kind.name() && earlier.schema == kind.schema;
        if let Some((earlier, original)) = told.iter().find(|(earlier, _)| is_same(earlier)) {
            kinds.push(KindPart {
                same_as: Some(original.link(earlier.api_version())),
                ..self::kind(kind, section.with_fields_of(original), targets)?
            });
            continue;
        }
        // A type gets a section only if another section links to it. That leaves out the types inside
        // Kubernetes' own types.
        let (mut types, mut links) = (Vec::new(), Vec::from_iter(section.uses().into_iter().rev()));
        while let Some((user, schema)) = links.pop() {
            let Some(named) = catalog.get(schema) else {
                continue;
            };
            let users = used_by.entry(named.name.as_str()).or_default();
            if users.is_empty() && !api.kinds.iter().any(|kind| kind.name() == named.name) {
                let section = sections.of_type(named);
                links.extend(section.uses().into_iter().rev());
                types.push(section);
            }
            users.insert(user);
        }
        told.push((kind, section.clone()));
        kinds.push(KindPart {
            types,
            ..self::kind(kind, section, targets)?
        });
    }
    let mut types = Vec::new();
    for section in kinds.iter_mut().flat_map(|kind| &mut kind.types) {
        section.used_by = used_by.remove(section.name.as_str()).unwrap_or_default();
        types.push(section.clone());
    }
    types.sort_by_cached_key(|section| section.name.to_ascii_lowercase());
    Ok(VersionPart {
        name: api.version,
        api_version: format!("{}/{}", api.group, api.version),
        kinds,
        types,
    })
}

fn kind<'c>(kind: Kind<'c>, section: Section<'c>, targets: Targets) -> Result<KindPart<'c>, Error> {
    let names = &kind.crd.names;
    let version = kind.version;
    let column = |column: &'c Column| ColumnPart {
        name: &column.name,
        ty: column.ty.to_string(),
        path: &column.json_path,
        description: column.description.as_deref().unwrap_or_default(),
        wide: column.priority > 0,
    };
    Ok(KindPart {
        section,
        plural: &names.plural,
        short_names: &names.short_names,
        categories: &names.categories,
        scope: kind.crd.scope,
        storage: version.storage,
        deprecated: version.deprecated,
        deprecation_warning: version.deprecation_warning.as_deref(),
        status: version.subresources.status,
        scale: version.subresources.scale.as_ref(),
        selectable_fields: (version.selectable_fields.iter())
            .map(|field| field.json_path.as_str())
            .collect(),
        columns: version.columns.iter().map(column).collect(),
        example: manifest::to_yaml(&sample::object(kind, targets)),
        same_as: None,
        types: Vec::new(),
    })
}
