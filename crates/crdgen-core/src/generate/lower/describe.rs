//! Doc comments to descriptions, as long as the settings allow.

use crdgen_engine::model::{Origin, floor_boundary};

use super::draft::{Draft, hints_of};
use super::rustdoc;
use crate::marker::{Descriptions, Hint};

const KUBE_PLACEHOLDER: &str = "Auto-generated derived type for ";

/// Gives a type that kube derived the description of its spec. False for any other type.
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

/// As [`describe`], for kube's own schema, whose text stays as it is unless it is to be shortened.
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
    let spec = root
        .properties
        .get("spec")
        .filter(|_| is_kubes_placeholder(root));
    root.origin.type_doc = spec.unwrap_or(root).description.clone();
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

/// The values of a nullable enum, which `kubectl explain` does not show, unless the list of
/// documented variants has them all.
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

/// The first sentence, and the others of its paragraph that give the values or the default.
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

/// At the last sentence that fits, or else at the last word, with `...`.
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
