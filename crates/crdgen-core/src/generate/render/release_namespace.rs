//! In a chart, the operator's namespace is replaced with the namespace of the Helm release.

use serde_json::Value;

use crate::generate::registry::CA_FROM;

const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// A word that stands for the release's namespace until every `{{` in a manifest is escaped.
pub(super) struct StandIn(pub String);

impl StandIn {
    pub(super) fn absent_from(manifest: &str) -> Self {
        let mut word = "crdgen-release-namespace".to_owned();
        while manifest.contains(&word) {
            word.push('x');
        }
        Self(word)
    }

    /// Puts the word wherever a role, a binding or a webhook's configuration names `namespace`.
    pub(super) fn replace_in(&self, value: &mut Value, namespace: &str) {
        let is_by_name = value["key"] == NAME_LABEL;
        let replace = |name: &mut Value| {
            if name == namespace {
                *name = self.0.as_str().into();
            }
        };
        for (key, member) in value.as_object_mut().into_iter().flatten() {
            match (key.as_str(), member) {
                ("namespace" | NAME_LABEL, name) => replace(name),
                (CA_FROM, Value::String(source)) => self.move_certificate(source, namespace),
                ("values", Value::Array(names)) if is_by_name => names.iter_mut().for_each(replace),
                (_, Value::Array(items)) => items
                    .iter_mut()
                    .for_each(|item| self.replace_in(item, namespace)),
                (_, member) => self.replace_in(member, namespace),
            }
        }
    }

    /// Appends the word to the name of an object that is outside the release's namespace, so that a
    /// second release has an object of its own. Call this after [`StandIn::replace_in`].
    pub(super) fn rename_if_shared(&self, object: &mut Value) {
        // A Deployment names its ServiceAccount, and a binding's subjects do too.
        if object["metadata"]["namespace"] == self.0.as_str() || object["kind"] == "ServiceAccount"
        {
            return;
        }
        for pointer in ["/metadata/name", "/roleRef/name"] {
            if let Some(Value::String(name)) = object.pointer_mut(pointer) {
                *name = format!("{name}-{}", self.0);
            }
        }
    }

    /// If `source`, written `namespace/name`, is in `namespace`, moves it to the release's
    /// namespace.
    pub(super) fn move_certificate(&self, source: &mut String, namespace: &str) {
        if let Some((_, name)) = source.split_once('/').filter(|(own, _)| *own == namespace) {
            *source = format!("{}/{name}", self.0);
        }
    }

    pub(super) fn into_actions(self, template: &str) -> String {
        // A whole value is quoted, because YAML would read a namespace such as `123` as a number.
        let text = template.replace(
            &format!(" {}\n", self.0),
            " {{ .Release.Namespace | quote }}\n",
        );
        text.replace(&self.0, "{{ .Release.Namespace }}")
    }
}
