//! The API reference of one group: what `reference.md.j2` receives.

mod facts;
mod section;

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
    let (mut kinds, mut links) = (Vec::new(), Vec::new());
    for &kind in &api.kinds {
        let section = sections.of_kind(kind);
        let is_same =
            |earlier: &Kind| earlier.name() == kind.name() && earlier.schema == kind.schema;
        if let Some((earlier, original)) = told.iter().find(|(earlier, _)| is_same(earlier)) {
            kinds.push(KindPart {
                same_as: Some(original.link(earlier.api_version())),
                ..self::kind(kind, section.with_fields_of(original), targets)?
            });
        } else {
            links.extend(section.uses());
            told.push((kind, section.clone()));
            kinds.push(self::kind(kind, section, targets)?);
        }
    }
    // A type gets a section only if another section links to it. That leaves out the types inside
    // Kubernetes' own types.
    let mut types = BTreeMap::new();
    let mut used_by = BTreeMap::<_, BTreeSet<Link>>::new();
    while let Some((user, schema)) = links.pop() {
        let Some(named) = catalog.get(schema) else {
            continue;
        };
        let key = named.name.to_ascii_lowercase();
        used_by.entry(key.clone()).or_default().insert(user);
        if !api.kinds.iter().any(|kind| kind.name() == named.name) {
            types.entry(key).or_insert_with(|| {
                let section = sections.of_type(named);
                links.extend(section.uses());
                section
            });
        }
    }
    for (key, section) in &mut types {
        section.used_by = used_by.remove(key).unwrap_or_default();
    }
    Ok(VersionPart {
        name: api.version,
        api_version: format!("{}/{}", api.group, api.version),
        kinds,
        types: types.into_values().collect(),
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
    })
}
