//! Finds the parts of a schema that one of k8s-openapi's types can stand for.

mod differences;
mod fit;
mod known;
mod newer_fields;
mod recognise;

use crdgen_engine::model::{Schema, nearest};

use crate::request::{Form, Request};
use differences::differences;
use fit::Fit;
use known::{KNOWN, KnownType, LeftOut};

pub(crate) use differences::Difference;
pub(crate) use fit::Misfit;
pub(crate) use newer_fields::NewerField;
pub(crate) use recognise::Holder;

/// A type from k8s-openapi that is used for a part of a CRD.
#[derive(Clone)]
pub(crate) struct Embedding {
    known: &'static KnownType,
    /// The additions that the CRD lacks inside the type.
    left_out: LeftOut,
    /// The schema that the type generates without those additions.
    pub schema: &'static Schema,
    pub fit: Fit,
}

/// Why the type that the configuration names cannot be used.
pub(crate) enum Unusable {
    /// No known type has the name. This holds the nearest name, if one is near.
    Unknown(Option<String>),
    Misfit(Misfit),
}

impl Embedding {
    /// Finds the type that the node is meant as, if the import can use that type.
    pub(crate) fn find(schema: &Schema, holder: Holder, request: &Request) -> Option<Self> {
        let (known, fit) = recognise::recognise(schema, holder)?;
        let is_too_new = (request.kubernetes).is_some_and(|target| {
            fit.newer_fields
                .iter()
                .any(|one| one.since > target.minor())
        });
        // An exact import would have to list, at every depth, the fields to keep.
        let is_inexact = request.form == Form::Exact && fit.has_more_fields;
        (!is_too_new && !is_inexact).then(|| Self::new(schema, known, fit))
    }

    /// Takes the type at `path`, such as `corev1::EnvVar`, for the node.
    pub(crate) fn named(schema: &Schema, path: &str) -> Result<Self, Unusable> {
        let Some(known) = KNOWN.iter().find(|known| known.path() == path) else {
            let paths = Vec::from_iter(KNOWN.iter().map(KnownType::path));
            let near = nearest(path, paths.iter().map(String::as_str));
            return Err(Unusable::Unknown(near.map(str::to_owned)));
        };
        let fit = Fit::of(schema, known.schema).map_err(Unusable::Misfit)?;
        Ok(Self::new(schema, known, fit))
    }

    fn new(schema: &Schema, known: &'static KnownType, fit: Fit) -> Self {
        let left_out = LeftOut::cheapest(|left_out| {
            let all = differences(schema, known.schema_without(left_out));
            all.iter()
                .map(|one| one.added.len() + one.replaced.len())
                .sum()
        });
        Self {
            known,
            left_out,
            schema: known.schema_without(left_out),
            fit,
        }
    }

    /// Where the type, without the additions in [`Self::left_out`], differs from `schema`.
    pub(crate) fn differences<'c>(&self, schema: &'c Schema) -> Vec<Difference<'c>> {
        differences(schema, self.schema)
    }

    /// The words for the marker `without(..)`.
    pub(crate) fn left_out(&self) -> Vec<&'static str> {
        self.left_out.additions().map(|(_, word)| word).collect()
    }

    pub(crate) fn type_name(&self) -> &'static str {
        self.known.rust_name()
    }

    /// The type's module in k8s-openapi, and that module's alias, such as `corev1`.
    pub(crate) fn module(&self) -> (String, String) {
        self.known.module()
    }

    /// Whether the type implements `Default`. `Condition` does not, because it has a required time.
    pub(crate) fn has_default(&self) -> bool {
        !self.is_condition()
    }

    pub(crate) fn is_condition(&self) -> bool {
        self.type_name() == "Condition"
    }
}
