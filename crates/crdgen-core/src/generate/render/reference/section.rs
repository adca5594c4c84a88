//! One type in the reference: its fields, each with a link to its own type.

use std::collections::{BTreeSet, HashMap};

use crdgen_engine::model::{Origin, Schema, Type};
use serde::Serialize;

use super::facts::Facts;
use super::variants::{self, variants};
use crate::generate::render::api::{Api, Kind};
use crate::generate::render::catalog::{Catalog, Named};
use crate::generate::stated::{Guarded, HasStated};

const KUBERNETES_DOCS: &str =
    "https://kubernetes.io/docs/reference/generated/kubernetes-api/v1.34/";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(super) struct Link {
    name: String,
    /// `#anchor`, a web address, or none for a plain type.
    url: Option<String>,
}

#[derive(Clone, Serialize)]
pub(super) struct Section<'c> {
    pub name: String,
    anchor: String,
    description: &'c str,
    /// All the fields, including those of variants.
    fields: Vec<Field<'c>>,
    variants: Vec<Variant<'c>>,
    #[serde(flatten)]
    facts: Facts<'c>,
    pub used_by: BTreeSet<Link>,
}

#[derive(Clone, Serialize)]
struct Variant<'c> {
    /// The field that chooses the variant, and its value. An untagged variant has neither.
    tag: Option<&'c str>,
    value: Option<&'c str>,
    description: &'c str,
    /// The fields that not all variants have.
    fields: Vec<Field<'c>>,
}

#[derive(Clone, Serialize)]
struct Field<'c> {
    name: &'c str,
    /// `list` or `map` for each level around `type`, the outermost first.
    containers: Vec<&'static str>,
    #[serde(rename = "type")]
    ty: Link,
    required: bool,
    /// Whether the field is listed under the variants that have it.
    in_variants: bool,
    description: &'c str,
    #[serde(flatten)]
    facts: Facts<'c>,
    /// The node of a type that has a section on this page.
    #[serde(skip)]
    target: Option<&'c Schema>,
}

impl<'c> Section<'c> {
    pub(super) fn link(&self, name: String) -> Link {
        let url = Some(format!("#{}", self.anchor));
        Link { name, url }
    }

    pub(super) fn with_fields_of(self, other: &Self) -> Self {
        let (fields, variants) = (other.fields.clone(), other.variants.clone());
        Self {
            fields,
            variants,
            ..self
        }
    }

    /// The types that this section links to, each with a link back to this section.
    pub(super) fn uses(&self) -> Vec<(Link, &'c Schema)> {
        let back = self.link(self.name.clone());
        let targets = self.fields.iter().filter_map(|field| field.target);
        targets.map(|target| (back.clone(), target)).collect()
    }
}

pub(super) struct Sections<'a, 'c> {
    version: &'c str,
    catalog: &'a Catalog<'c>,
}

impl<'a, 'c> Sections<'a, 'c> {
    pub(super) fn new(api: &Api<'c>, catalog: &'a Catalog<'c>) -> Self {
        Self {
            version: api.version,
            catalog,
        }
    }

    pub(super) fn of_kind(&self, kind: Kind<'c>) -> Section<'c> {
        let mut section =
            self.section(kind.name(), kind.schema, kind.schema.description.as_deref());
        section.facts.add_use(kind.schema);
        section
            .fields
            .retain(|field| field.name != "apiVersion" && field.name != "kind");
        let mut fields = section.fields.iter_mut();
        if let Some(metadata) = fields.find(|field| field.name == "metadata") {
            metadata.ty = kubernetes_link("io.k8s.apimachinery.pkg.apis.meta.v1.ObjectMeta");
            metadata.description = "The object's name, namespace, labels and annotations.";
            let schema = kind.schema.member("metadata");
            if let Some(name) = schema.and_then(|metadata| metadata.member("name")) {
                metadata.facts.add_inner("name", name);
            }
        }
        section
    }

    pub(super) fn of_type(&self, named: &Named<'c>) -> Section<'c> {
        self.section(&named.name, named.schema, named.description())
    }

    fn anchor(&self, name: &str) -> String {
        format!("{}-{name}", self.version).to_ascii_lowercase()
    }

    fn section(&self, name: &str, schema: &'c Schema, description: Option<&'c str>) -> Section<'c> {
        let mut facts = Facts::default();
        facts.add_type(schema);
        let mut fields = Vec::from_iter(
            (schema.properties.iter()).map(|(name, field)| self.field(name, field, schema)),
        );
        let order = schema.stated().field_order.iter().enumerate().rev();
        let ranks = HashMap::<_, _>::from_iter(order.map(|(rank, name)| (name.as_str(), rank)));
        fields.sort_by_key(|field| ranks.get(field.name).copied().unwrap_or(usize::MAX));
        let variants = split_by_variant(&mut fields, &variants(schema));
        Section {
            name: name.to_owned(),
            anchor: self.anchor(name),
            description: description.unwrap_or_default(),
            fields,
            variants,
            facts,
            used_by: BTreeSet::new(),
        }
    }

    fn field(&self, name: &'c str, schema: &'c Schema, owner: &Schema) -> Field<'c> {
        let mut facts = Facts::default();
        facts.add_use(schema);
        let is_this = |guarded: &Guarded| matches!(guarded, Guarded::Field(field) if field == name);
        if owner.stated().immutability_rules.values().any(is_this) {
            facts.add_immutable(schema);
        }
        let (mut inner, mut containers) = (schema, Vec::new());
        while self.catalog.get(inner).is_none() && !inner.origin.is_kubernetes() {
            match containers.last() {
                None => facts.add_type(inner),
                Some(&"list") => facts.add_inner("each item", inner),
                Some(_) => facts.add_inner("each value", inner),
            }
            let (container, next) = match (inner.items.as_deref(), inner.values()) {
                (Some(items), _) if inner.is(Type::Array) => ("list", items),
                (_, Some(values)) if inner.is(Type::Object) => ("map", values),
                _ => break,
            };
            containers.push(container);
            facts.add_gates(next);
            facts.add_rules(next);
            inner = next;
        }
        let is_kubernetes = inner.origin.is_kubernetes();
        let (named, kubernetes) = if is_kubernetes {
            (None, inner.origin.type_name.as_deref())
        } else {
            (self.catalog.get(inner), None)
        };
        let ty = match (named, kubernetes.map(kubernetes_link)) {
            (Some(named), _) => Link {
                name: named.name.clone(),
                url: Some(format!("#{}", self.anchor(&named.name))),
            },
            (_, Some(link)) if link.url.is_some() => link,
            _ => Link {
                name: plain_type(inner).to_owned(),
                url: None,
            },
        };
        let description = schema.description.as_deref().unwrap_or_default();
        Field {
            name,
            containers,
            ty,
            in_variants: false,
            required: owner.index().requires(name) && schema.default.is_none(),
            // The allowed values are shown in a table, so their list is cut from the description.
            description: description
                .strip_suffix(&schema.origin.variant_list())
                .unwrap_or(description)
                .trim_end()
                .trim_end_matches(&Origin::value_list(schema.allowed_values()))
                .trim_end(),
            facts,
            target: named.map(|_| inner),
        }
    }
}

/// Copies each field that only some variants have into those variants.
fn split_by_variant<'c>(
    fields: &mut [Field<'c>],
    all: &[variants::Variant<'c>],
) -> Vec<Variant<'c>> {
    for field in &mut *fields {
        let is_tag = all
            .iter()
            .any(|one| one.tag.is_some_and(|(tag, _)| tag == field.name));
        field.in_variants = !is_tag && all.iter().any(|one| !one.fields.contains(&field.name));
    }
    let part = |variant: &variants::Variant<'c>| {
        let is_own = |field: &&Field| field.in_variants && variant.fields.contains(&field.name);
        let own = |field: &Field<'c>| Field {
            required: variant.requires(field.name),
            ..field.clone()
        };
        let (tag, value) = variant.tag.unzip();
        Variant {
            tag,
            value,
            description: variant.description,
            fields: fields.iter().filter(is_own).map(own).collect(),
        }
    };
    all.iter().map(part).collect()
}

/// Links to Kubernetes' reference, such as `#podspec-v1-core` for `io.k8s.api.core.v1.PodSpec`.
fn kubernetes_link(type_name: &str) -> Link {
    let parts: Vec<_> = type_name.split('.').collect();
    let anchor = match parts[..] {
        [.., "resource", "Quantity"] => Some("quantity-resource-core".to_owned()),
        [_, _, "api", "rbac", version, name] => {
            Some(format!("{name}-{version}-rbac-authorization-k8s-io"))
        }
        [
            _,
            _,
            "api",
            group @ ("apps" | "autoscaling" | "batch" | "core" | "policy"),
            version,
            name,
        ]
        | [.., group @ "meta", version, name] => Some(format!("{name}-{version}-{group}")),
        [_, _, "api", group, version, name] => Some(format!("{name}-{version}-{group}-k8s-io")),
        _ => None,
    };
    Link {
        name: parts.last().copied().unwrap_or_default().to_owned(),
        url: anchor.map(|anchor| format!("{KUBERNETES_DOCS}#{}", anchor.to_ascii_lowercase())),
    }
}

fn plain_type(schema: &Schema) -> &'static str {
    match schema.ty {
        Some(ty) => crdgen_engine::model::Keyword::as_str(ty),
        None if schema.int_or_string => "integer or string",
        None if schema.any_of.is_empty() && schema.one_of.is_empty() => "any",
        None => "one of several types",
    }
}
