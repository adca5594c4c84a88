//! Decodes a CRD's manifest, around its schemas.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{Decode, Decoded, Decoder, Members};
use crate::model::{
    ClientConfig, Column, Conversion, Crd, Metadata, Names, Scale, SelectableField, Service,
    Subresources, Version, Webhook, lower_case,
};

impl Crd {
    /// Decodes a CRD from its manifest, and collects the parts that do not fit the model.
    pub fn decode(manifest: &Value) -> Decoded<Self> {
        Decoder::run(manifest)
    }
}

impl Decode for Crd {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| {
            members.raw("apiVersion");
            members.raw("kind");
            let metadata = members.object("metadata", metadata).unwrap_or_default();
            let stored_versions = members
                .object("status", stored_versions)
                .unwrap_or_default();
            let spec = members.object("spec", spec).unwrap_or_default();
            Crd {
                metadata,
                stored_versions,
                ..spec
            }
        })
    }
}

fn metadata(members: &mut Members) -> Metadata {
    Metadata {
        name: members.get("name"),
        labels: members.get("labels"),
        annotations: members.get("annotations"),
        rest: members.rest(),
    }
}

/// The server replaces a new CRD's status, but decodes it first.
fn stored_versions(status: &mut Members) -> Vec<String> {
    status.object("acceptedNames", names);
    status.get::<Vec<BTreeMap<String, Value>>>("conditions");
    let versions = status.get("storedVersions");
    status.rest();
    versions
}

fn spec(members: &mut Members) -> Crd {
    Crd {
        group: members.get("group"),
        names: members.object("names", names).unwrap_or_default(),
        scope: members.required_word("scope"),
        versions: members.get("versions"),
        conversion: members.object("conversion", conversion),
        preserve_unknown_fields: members.get("preserveUnknownFields"),
        ..Crd::default()
    }
}

fn names(members: &mut Members) -> Names {
    let kind: String = members.get("kind");
    let list_kind = (!kind.is_empty()).then(|| format!("{kind}List"));
    Names {
        plural: members.get("plural"),
        singular: members
            .text("singular")
            .unwrap_or_else(|| lower_case(&kind)),
        list_kind: members.text("listKind").or(list_kind).unwrap_or_default(),
        short_names: members.get("shortNames"),
        categories: members.get("categories"),
        kind,
    }
}

fn conversion(members: &mut Members) -> Conversion {
    Conversion {
        strategy: members.required_word("strategy"),
        webhook: members.object("webhook", |webhook| Webhook {
            client_config: webhook.object("clientConfig", client_config),
            conversion_review_versions: webhook.get("conversionReviewVersions"),
        }),
    }
}

fn client_config(members: &mut Members) -> ClientConfig {
    ClientConfig {
        url: members.optional("url"),
        ca_bundle: members.text("caBundle"),
        service: members.object("service", |service| Service {
            name: service.get("name"),
            namespace: service.get("namespace"),
            path: service.optional("path"),
            port: service.optional("port"),
        }),
    }
}

fn subresources(members: &mut Members) -> Subresources {
    Subresources {
        status: members.object("status", |_| ()).is_some(),
        scale: members.object("scale", |scale| Scale {
            spec_replicas_path: scale.get("specReplicasPath"),
            status_replicas_path: scale.get("statusReplicasPath"),
            label_selector_path: scale.text("labelSelectorPath"),
        }),
    }
}

impl Decode for Version {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| Version {
            name: members.get("name"),
            served: members.get("served"),
            storage: members.get("storage"),
            deprecated: members.get("deprecated"),
            deprecation_warning: members.optional("deprecationWarning"),
            schema: members
                .object("schema", |schema| schema.optional("openAPIV3Schema"))
                .flatten(),
            subresources: members
                .object("subresources", subresources)
                .unwrap_or_default(),
            columns: members.get("additionalPrinterColumns"),
            selectable_fields: members.get("selectableFields"),
        })
    }
}

impl Decode for Column {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| Column {
            name: members.get("name"),
            ty: members.required_word("type"),
            json_path: members.get("jsonPath"),
            format: members.text("format"),
            description: members.text("description"),
            priority: members.get("priority"),
        })
    }
}

impl Decode for SelectableField {
    fn decode(value: &Value, decoder: &mut Decoder) -> Option<Self> {
        decoder.object(value, |members| SelectableField {
            json_path: members.get("jsonPath"),
        })
    }
}
