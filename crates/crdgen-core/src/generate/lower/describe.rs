//! Doc comments to descriptions, as long as the settings allow.

#[cfg(test)]
mod tests;

use crdgen_engine::model::{Origin, floor_boundary};

use super::draft::{Draft, hints_of};
use super::rustdoc;
use crate::marker::{Descriptions, Hint};

const KUBE_PLACEHOLDER: &str = "Auto-generated derived type for ";

/// Replaces kube's "Auto-generated derived type" with the description of the spec. Gives false if
/// the type does not have that text.
pub(super) fn replace_kubes_placeholder(schema: &mut Draft) -> bool {
    let is_derived = is_kubes_placeholder(schema);
    if is_derived {
        schema.description = schema
            .properties
            .get("spec")
            .and_then(|spec| spec.description.clone());
    }
    is_derived
}

pub(super) fn describe(root: &mut Draft, setting: Descriptions) {
    replace_kubes_placeholder(root);
    root.origin.type_doc = root.description.clone();
    visit(root, setting, false);
}

/// Applies the description setting to kube's own schema. The text is only shortened, never
/// rewritten.
pub(super) fn shorten(root: &mut Draft, setting: Descriptions) {
    fn visit_kubes(schema: &mut Draft, setting: Descriptions, is_foreign: bool) {
        let setting = own_setting(schema).unwrap_or(setting);
        let is_kubernetes = is_foreign || schema.origin.is_kubernetes();
        let is_borrowed =
            is_foreign || is_kubernetes && schema.description == schema.origin.type_doc;
        let text = |text: String, is_foreign: bool| match setting {
            Descriptions::Brief if is_foreign => Some(brief(&text)),
            _ => limit(text, setting),
        };
        schema.description = (schema.description.take()).and_then(|doc| text(doc, is_borrowed));
        schema.origin.type_doc =
            (schema.origin.type_doc.take()).and_then(|doc| text(doc, is_kubernetes));
        for (_, child) in schema.children_mut() {
            visit_kubes(child, setting, is_kubernetes);
        }
    }
    visit_kubes(root, setting, false);
    root.origin.type_doc = match root.properties.get("spec") {
        Some(spec) if is_kubes_placeholder(root) => spec.description.clone(),
        _ => root.description.clone(),
    };
}

fn own_setting(schema: &Draft) -> Option<Descriptions> {
    let settings = hints_of(schema).filter_map(|hint| match hint {
        Hint::Descriptions(setting) => Some(*setting),
        _ => None,
    });
    settings.last()
}

fn is_kubes_placeholder(schema: &Draft) -> bool {
    (schema.description.as_deref())
        .is_some_and(|text| text.trim_start().starts_with(KUBE_PLACEHOLDER))
}

/// `is_foreign` is true for the fields of Kubernetes' own types.
fn visit(schema: &mut Draft, setting: Descriptions, is_foreign: bool) {
    let setting = own_setting(schema).unwrap_or(setting);
    let values = unlisted_values(schema);
    let is_kubernetes = is_foreign || schema.origin.is_kubernetes();
    let origin = &mut schema.origin;
    let is_borrowed = is_foreign || is_kubernetes && schema.description == origin.type_doc;
    let text = |text: String, is_foreign| match (is_foreign, setting) {
        (true, Descriptions::Brief) => brief(&text),
        (true, _) => rustdoc::without_notes(&text),
        (false, _) => rustdoc::to_plain(&text),
    };
    for variant in &mut origin.variants {
        variant.doc = rustdoc::to_plain(&variant.doc);
    }
    origin
        .variants
        .retain(|variant| !variant.doc.is_empty() && setting != Descriptions::None);
    origin.type_doc =
        (origin.type_doc.take()).and_then(|doc| limit(text(doc, is_kubernetes), setting));

    let mut description = (schema.description.take())
        .map(|doc| text(doc, is_borrowed))
        .unwrap_or_default();
    if let Some(values) = values {
        description = format!("{description}\n\n{values}").trim_start().to_owned();
    }
    if !origin.variants.is_empty() {
        description = format!("{description}\n\n{}", origin.variant_list())
            .trim_start()
            .to_owned();
    }
    schema.description = limit(description, setting);
    for (_, child) in schema.children_mut() {
        visit(child, setting, is_kubernetes);
    }
}

/// A sentence that lists a nullable enum's values, because `kubectl explain` does not show them.
/// There is none if the documented variants already name every value.
fn unlisted_values(schema: &Draft) -> Option<String> {
    let values = schema.allowed_values();
    let is_listed = |value: &serde_json::Value| {
        schema
            .origin
            .variants
            .iter()
            .any(|variant| variant.value == *value)
    };
    let is_shown =
        !schema.nullable || !schema.enum_values.is_empty() || values.iter().all(is_listed);
    (!is_shown).then(|| Origin::value_list(values))
}

fn limit(text: String, setting: Descriptions) -> Option<String> {
    let text = match setting {
        Descriptions::None => return None,
        Descriptions::MaxLength(bytes) if text.len() > bytes => cut(&text, bytes),
        _ => text,
    };
    (!text.is_empty()).then_some(text)
}

/// The offsets just past each sentence.
fn sentence_ends(text: &str) -> impl Iterator<Item = usize> {
    let is_end = |&(at, mark): &(usize, &str)| {
        let word = text[..at]
            .rsplit([' ', '(', '\n'])
            .next()
            .unwrap_or_default();
        let is_abbreviation = ["e.g", "i.e", "ex", "vs", "a.k.a"]
            .iter()
            .any(|short| word.eq_ignore_ascii_case(short));
        !mark.is_ascii()
            || !is_abbreviation
                && text[at + 1..]
                    .chars()
                    .next()
                    .is_none_or(char::is_whitespace)
    };
    let marks = text.match_indices(['.', '!', '?', '。']);
    marks.filter(is_end).map(|(at, mark)| at + mark.len())
}

/// The first sentence, and any other sentence of the first paragraph that gives the allowed values
/// or the default.
fn brief(text: &str) -> String {
    const STARTS: [&str; 12] = [
        "Default",
        "One of ",
        "Possible values",
        "Valid values",
        "Valid options",
        "Valid operators",
        "Allowed values",
        "Must be one of",
        "Must be UDP",
        "The default ",
        "Supported values",
        "When specified, allowed values",
    ];
    let paragraph = text.trim().split("\n\n").next().unwrap_or_default();
    let ends = Vec::from_iter(
        [0].into_iter()
            .chain(sentence_ends(paragraph))
            .chain([paragraph.len()]),
    );
    let sentences = ends
        .windows(2)
        .map(|ends| paragraph[ends[0]..ends[1]].trim())
        .enumerate();
    let kept = sentences.filter(|(nth, sentence)| {
        *nth == 0 || STARTS.iter().any(|start| sentence.starts_with(start))
    });
    rustdoc::without_notes(&Vec::from_iter(kept.map(|(_, sentence)| sentence)).join(" "))
}

/// Cuts the text after the last sentence that fits. If none fits, cuts it after a word and adds
/// `...`.
fn cut(text: &str, bytes: usize) -> String {
    const MORE: &str = "...";
    if let Some(end) = sentence_ends(text).take_while(|&end| end <= bytes).last() {
        return text[..end].to_owned();
    }
    let end = floor_boundary(text, bytes.saturating_sub(MORE.len()));
    let kept = if text[end..].starts_with(char::is_whitespace) {
        &text[..end]
    } else {
        text[..end]
            .rsplit_once(char::is_whitespace)
            .map_or(&text[..end], |(words, _)| words)
    };
    match kept.trim_end() {
        "" => String::new(),
        kept => format!("{kept}{MORE}"),
    }
}
