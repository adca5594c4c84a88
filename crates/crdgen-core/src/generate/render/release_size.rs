//! Estimates whether a chart fits into the Secret in which Helm keeps a release.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use miniz_oxide::deflate::compress_to_vec;
use serde_json::Value;

use super::job::{File, Holds};

const SECRET_LIMIT: usize = 1 << 20;
/// Of a larger chart, only this much is compressed, and the rest is taken to shrink as well.
const SAMPLE_BYTES: usize = 8 << 20;

/// The folder of each chart whose generated templates are too many for a release, with the
/// release's estimated size in bytes. The folder is empty or ends in `/`.
pub(crate) fn oversized_charts(files: &[File]) -> Vec<(&str, usize)> {
    let mut charts = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        if matches!(file.holds, Holds::CrdTemplates | Holds::OtherTemplates) {
            let folder = file
                .path
                .rsplit_once("templates/")
                .map_or("", |(folder, _)| folder);
            charts
                .entry(folder)
                .or_default()
                .push(file.content.as_str());
        }
    }
    let oversized =
        |(folder, templates): (_, Vec<&str>)| Some((folder, excessive_size(&templates)?));
    charts.into_iter().filter_map(oversized).collect()
}

/// Helm writes the templates in base64 and their output as a JSON string. It compresses both, and
/// stores the result in base64.
fn excessive_size(templates: &[&str]) -> Option<usize> {
    let total: usize = templates.iter().map(|text| text.len()).sum();
    let step = total.div_ceil(SAMPLE_BYTES).max(1);
    let templates = Vec::from_iter(templates.iter().copied().step_by(step));
    let sampled: usize = templates.iter().map(|text| text.len()).sum();
    let mut release = String::from_iter(templates.iter().map(|text| BASE64_STANDARD.encode(text)));
    release += &Value::from(templates.concat()).to_string();
    let scale = total as f64 / sampled.max(1) as f64;
    let stored = |bytes: usize| (bytes as f64 * scale) as usize / 3 * 4;
    if stored(release.len()) <= SECRET_LIMIT {
        return None;
    }
    let size = stored(compress_to_vec(release.as_bytes(), 9).len());
    (size > SECRET_LIMIT).then_some(size)
}
