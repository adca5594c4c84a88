//! The conversion between two neighbouring versions, with the annotation that makes it lossless.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::failure::ConversionError;
use super::field_path::member;
use super::kept::{Kept, Scope};
use super::reshape::reshape;
use super::step::{Side, Step};

/// The most bytes that the server allows in all of an object's annotations together.
pub(crate) const ANNOTATION_LIMIT: usize = 256 << 10;

/// The annotation that holds the values which an object's version cannot hold.
pub(crate) fn annotation_name(group: &str) -> String {
    format!("{group}/kept-values")
}

/// The annotation's content: what is kept, by the version that it belongs to.
type KeptByVersion = BTreeMap<String, Kept>;

#[derive(Clone)]
pub(crate) struct Link {
    /// The old version and the new version, without the group.
    pub versions: [String; 2],
    pub steps: Vec<Step>,
}

impl Link {
    pub(crate) fn version(&self, side: Side) -> &str {
        &self.versions[side as usize]
    }

    /// Converts an object's `body`, which is all but its `apiVersion`, `kind` and `metadata`.
    fn convert(
        &self,
        from: Side,
        body: Value,
        kept: &mut KeptByVersion,
    ) -> Result<Value, ConversionError> {
        let (steps, to) = (&self.steps[..], from.other());
        let mut converted = reshape(steps, from, body.clone())?;
        if let Some(earlier) = kept.remove(self.version(to)) {
            let restored = earlier.restore(Some(converted), &Scope::root(steps, to));
            converted = restored.unwrap_or_default();
        }
        let back = reshape(steps, to, converted.clone())?;
        let version = self.version(from).to_owned();
        match Kept::between(Some(&back), Some(&body), &Scope::root(steps, from)) {
            Some(lost) => kept.insert(version, lost),
            None => kept.remove(&version),
        };
        Ok(converted)
    }

    /// The values that `object`, which is in the version `side`, has at a step's path.
    #[cfg(feature = "cli")]
    pub(crate) fn values_of(step: &Step, side: Side, object: &Value) -> Vec<Value> {
        let path = step.path(side).unwrap_or_default();
        let taken = super::reshape::take(&mut object.clone(), path, &|_| true);
        let values = taken.into_iter().flatten().map(|(_, value)| value);
        values.filter(|value| !value.is_null()).collect()
    }
}

/// The links that lead from one version to another, each with the side at which it is entered.
pub(crate) fn route<'l>(links: &'l [Link], from: &str, to: &str) -> Option<Vec<(&'l Link, Side)>> {
    let mut routes = vec![(from, Vec::new())];
    let mut next = 0;
    while let Some((version, route)) = routes.get(next).cloned() {
        if version == to {
            return Some(route);
        }
        for link in links {
            for side in Side::BOTH {
                let neighbour = link.version(side.other());
                let is_new = routes.iter().all(|(seen, _)| *seen != neighbour);
                if link.version(side) == version && is_new {
                    routes.push((neighbour, [&route[..], &[(link, side)]].concat()));
                }
            }
        }
        next += 1;
    }
    None
}

/// Takes `object` along a route. The caller sets its `apiVersion`.
pub(super) fn follow(
    route: &[(&Link, Side)],
    group: &str,
    mut object: Map<String, Value>,
) -> Result<Map<String, Value>, ConversionError> {
    let name = annotation_name(group);
    let error = |message: String| {
        ConversionError::new(format!(".metadata.annotations{}", member(&name)), message)
    };
    let mut metadata = object.remove("metadata");
    object.remove("apiVersion");
    object.remove("kind");

    let annotation =
        (metadata.as_ref()).and_then(|metadata| metadata["annotations"][&name].as_str());
    let mut kept: KeptByVersion = serde_json::from_str(annotation.unwrap_or("{}")).map_err(|cause| {
        error(format!("the annotation is damaged ({cause}); restore it, or remove it to give up the values in it"))
    })?;
    let mut body = Value::Object(object);
    for (link, from) in route {
        body = link.convert(*from, body, &mut kept)?;
    }
    let Value::Object(mut object) = body else {
        return Err(error(
            "the annotation replaces the whole object; remove it".to_owned(),
        ));
    };

    let mut text = serde_json::to_value(&kept).map_err(|cause| error(cause.to_string()))?;
    // Any crate in a build can make serde_json keep the order of keys, and the text must not vary.
    text.sort_all_objects();
    let text = text.to_string();
    if name.len() + text.len() > ANNOTATION_LIMIT {
        return Err(error(format!(
            "the values that the other version cannot hold take {} bytes, and annotations are limited to {ANNOTATION_LIMIT}",
            text.len()
        )));
    }
    if kept.is_empty() {
        remove_annotation(metadata.as_mut(), &name);
    } else {
        let not_an_object =
            || ConversionError::new(".metadata", "expected an object of annotations");
        let metadata = as_object(metadata.get_or_insert_default()).ok_or_else(not_an_object)?;
        let annotations = metadata.entry("annotations").or_insert(Value::Null);
        (as_object(annotations).ok_or_else(not_an_object)?).insert(name, text.into());
    }
    object.remove("metadata");
    object.extend(metadata.map(|metadata| ("metadata".to_owned(), metadata)));
    Ok(object)
}

/// The members of an object. Null becomes an empty object.
fn as_object(value: &mut Value) -> Option<&mut Map<String, Value>> {
    if value.is_null() {
        *value = Value::Object(Map::new());
    }
    value.as_object_mut()
}

fn remove_annotation(metadata: Option<&mut Value>, name: &str) {
    if let Some(Value::Object(metadata)) = metadata
        && let Some(Value::Object(annotations)) = metadata.get_mut("annotations")
        && annotations.remove(name).is_some()
        && annotations.is_empty()
    {
        metadata.remove("annotations");
    }
}
