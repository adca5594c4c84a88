//! Keywords as they are to stand in the CRD.

use schemars::Schema;
use schemars::transform::Transform;

use super::hint::Hint;

/// Writes the members of a JSON object into the CRD as they are, in place of what the type gives.
/// `null` removes a keyword.
///
/// It is for a CRD that must stay exactly as it has shipped, where no other marker can say so.
/// `lint` and the probe still check the result.
///
/// ```
/// # use crdgen_core as crdgen;
/// #[crdgen::api]
/// #[derive(schemars::JsonSchema)]
/// #[crd(keywords = r#"{"anyOf": [{"required": ["a"]}, {"required": ["b"]}]}"#)]
/// struct Limits {
///     #[crd(keywords = r#"{"format": null}"#)]
///     a: Option<i64>,
///     b: Option<String>,
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Keywords<'a>(pub &'a str);

impl Transform for Keywords<'_> {
    #[track_caller]
    fn transform(&mut self, schema: &mut Schema) {
        Hint::Verbatim(self.0.to_owned()).leave(schema);
    }
}
