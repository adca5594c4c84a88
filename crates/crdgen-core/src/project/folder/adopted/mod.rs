//! CRD files that were written before crdgen came. Such a file stays as it is while it means the
//! same as the generated one, and otherwise only the lines that must change do.

mod merge;
mod rewrite;
mod spans;
#[cfg(test)]
mod tests;

use crdgen_engine::crds::Loaded;
use crdgen_engine::manifest;
use crdgen_engine::model::{Crd, FileName};
use serde_json::{Value, json};

use crate::generate::render::stream::{self, Syntax};
use crate::generate::render::{Holds, without_actions};

/// Stands for the result of an action inside a line of a Helm template.
const ACTION: &str = "result-of-a-helm-action";

/// The CRDs of a file as crdgen would write them, or `None` if the file holds anything else.
fn crds_in(text: &str, holds: Holds) -> Option<Vec<Value>> {
    if matches!(holds, Holds::Other | Holds::OtherTemplates) && !text.contains(Crd::KIND) {
        return None;
    }
    let manifests = manifest::read_bytes(FileName::new(""), plain(text, holds).into_bytes());
    let count = manifests.documents.len();
    let loaded = Loaded::from(manifests);
    let is_whole = loaded.errors.is_empty()
        && loaded.definitions.len() == count
        && loaded.definitions.iter().all(|one| one.problems.is_empty());
    let crds = loaded.definitions.into_iter();
    (is_whole && count > 0).then(|| crds.map(|one| merge::meaning(one.crd)).collect())
}

fn plain(text: &str, holds: Holds) -> String {
    if is_template(holds) {
        without_actions(text, ACTION)
    } else {
        text.to_owned()
    }
}

fn is_template(holds: Holds) -> bool {
    matches!(holds, Holds::CrdTemplates | Holds::OtherTemplates)
}

/// A text that is the same for all files that mean the same. `None` if the file holds anything but
/// CRDs.
pub(super) fn meaning(text: &str, holds: Holds) -> Option<String> {
    Some(sorted_text(crds_in(text, holds)?))
}

fn sorted_text(mut crds: Vec<Value>) -> String {
    crds.sort_by(|a, b| merge::name(a).cmp(&merge::name(b)));
    crds.iter_mut().for_each(merge::sort_unordered_lists);
    manifest::to_json(&json!(crds))
}

/// The text that `found` should have so that it means the same as `rendered`. `None` if `found` is
/// no file of these CRDs, or is a template that cannot be edited.
pub(super) fn updated(found: &str, rendered: &str, holds: Holds) -> Option<String> {
    let (new, old) = (crds_in(rendered, holds)?, crds_in(found, holds)?);
    let wanted = sorted_text(new.clone());
    if sorted_text(old.clone()) == wanted {
        return Some(found.to_owned());
    }
    let is_wanted = |old: &Value| new.iter().any(|new| merge::name(new) == merge::name(old));
    if !old.iter().any(is_wanted) {
        return None;
    }
    // The edit knows only the usual layouts, so its result is read back before it is trusted.
    let is_right =
        |text: &String| meaning(text, holds).as_ref() == Some(&wanted) && !text.contains(ACTION);
    if let Some(edited) = edited(found, &new, holds).filter(is_right) {
        return Some(edited);
    }
    if is_template(holds) {
        return None;
    }
    let (comments, body) = found.split_at(leading_comments(found).len());
    Some(comments.to_owned() + &stream::objects(&new, syntax_of(body)).ok()?)
}

/// Edits each document of the file, drops those whose CRD is gone, and appends the new CRDs.
fn edited(found: &str, new: &[Value], holds: Holds) -> Option<String> {
    let (mut text, mut missing) = (String::new(), Vec::from_iter(new));
    let mut syntax = Syntax::Yaml;
    for document in documents(found) {
        let (comments, body) = document.split_at(leading_comments(document).len());
        let content = plain(body, holds);
        if leading_comments(&content).len() == content.len() {
            text += document;
            continue;
        }
        syntax = syntax_of(&content);
        let old: Value = match syntax {
            Syntax::Json => serde_json::from_str(&content).ok()?,
            Syntax::Yaml => serde_yaml::from_str(&content).ok()?,
        };
        let mut take = |old: &Value| {
            let position = (missing.iter()).position(|new| merge::name(new) == merge::name(old))?;
            Some(merge::crd(old, missing.remove(position)))
        };
        let merged = if let Some(items) = old["items"].as_array() {
            let mut items = Vec::from_iter(items.iter().filter_map(take));
            items.extend(missing.drain(..).cloned());
            let mut list = old.clone();
            list["items"] = items.into();
            Some(list)
        } else {
            take(&old)
        };
        match merged {
            Some(merged) => {
                text += comments;
                text += &rewrite::document(body, syntax, &old, &merged)?;
            }
            // The comments at the top of a file are about the whole file.
            None if text.is_empty() => text += comments,
            None => {}
        }
    }
    for crd in missing {
        if syntax == Syntax::Json || is_template(holds) {
            return None;
        }
        let line_end = if text.ends_with('\n') { "" } else { "\n" };
        text += &format!("{line_end}---\n{}", manifest::to_yaml(crd));
    }
    Some(text)
}

/// Cuts the text before each `---`.
fn documents(text: &str) -> Vec<&str> {
    let starts = text.match_indices("\n---").map(|(at, _)| at + 1);
    let cuts = Vec::from_iter([0].into_iter().chain(starts).chain([text.len()]));
    cuts.windows(2).map(|cut| &text[cut[0]..cut[1]]).collect()
}

/// The comments, blank lines and `---` before the first value.
pub(super) fn leading_comments(text: &str) -> &str {
    let is_comment = |line: &&str| {
        line.trim().is_empty() || line.trim_start().starts_with('#') || line.starts_with("---")
    };
    let lines = text.split_inclusive('\n').take_while(is_comment);
    &text[..lines.map(str::len).sum()]
}

fn syntax_of(body: &str) -> Syntax {
    if body.trim_start().starts_with('{') {
        Syntax::Json
    } else {
        Syntax::Yaml
    }
}

/// Gives `text` the line ends and the byte-order mark that the file had.
pub(super) fn encoded_like(old: &[u8], text: &str) -> String {
    const MARK: &str = "\u{feff}";
    let mark = if old.starts_with(MARK.as_bytes()) {
        MARK
    } else {
        ""
    };
    let has_crlf = old.windows(2).any(|pair| pair == b"\r\n");
    mark.to_owned() + &text.replace('\n', if has_crlf { "\r\n" } else { "\n" })
}
