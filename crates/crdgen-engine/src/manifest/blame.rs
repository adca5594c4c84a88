//! Tells a syntax error by its likely cause: a template, or text that was pasted from a page.

use std::path::Path as FilePath;

use super::{Cause, Document, Error};
use crate::model::{Location, Path};

pub(super) fn explain(error: Error, part: &Location) -> Error {
    blame_paste(blame_template(error, part), part)
}

/// Helm renders nothing in a chart's `crds/`, nor in that of a chart that it depends on.
pub(super) fn template(place: Location) -> Error {
    let mut folders = FilePath::new(place.path()).ancestors().skip(1);
    let is_in_crds = folders
        .any(|folder| folder.ends_with("crds") && folder.with_file_name("Chart.yaml").is_file());
    let is_rendered_from_crds = || {
        let source = place
            .split_file()
            .0
            .rsplit_once("# Source: ")
            .and_then(|(_, rest)| rest.lines().next());
        source.is_some_and(|path| path.contains("/crds/") && !path.contains("/templates/"))
    };
    if is_in_crds || is_rendered_from_crds() {
        Cause::TemplateInCrds.at(place)
    } else {
        Cause::Template.at(place)
    }
}

/// A syntax error in text that was pasted from a page is better told by what came along with it.
fn blame_paste(error: Error, part: &Location) -> Error {
    if !matches!(error.cause, Cause::Yaml(_) | Cause::Json(_)) {
        return error;
    }
    let text = part.text();
    let fence = text
        .starts_with("```")
        .then_some(0)
        .or_else(|| Some(text.find("\n```")? + 1));
    match (fence, text.find(":\u{a0}")) {
        (Some(at), _) => Cause::Fence.at(part.skip(at).take("```".len())),
        (_, Some(colon)) => Cause::NoBreakSpace.at(part.skip(colon + 1).take('\u{a0}'.len_utf8())),
        _ => error,
    }
}

/// A template can be valid YAML, but no real object has `{{` in its type or name.
pub(super) fn templated_identity(document: &Document) -> Option<Location> {
    let value = &document.value;
    let fields: [&[&str]; 4] = [
        &["apiVersion"],
        &["kind"],
        &["metadata", "name"],
        &["metadata", "namespace"],
    ];
    let field = fields.into_iter().find(|field| {
        let text = field
            .iter()
            .fold(value, |value, name| &value[name])
            .as_str();
        text.is_some_and(|text| text.contains("{{"))
    })?;
    Some(document.locate(&Path::of(field.iter().copied())).unquoted())
}

/// A syntax error at a template's `{{`, or just after a line of one, is the template's doing.
fn blame_template(error: Error, part: &Location) -> Error {
    let (Cause::Yaml(_) | Cause::Json(_), Some(place)) = (&error.cause, &error.location) else {
        return error;
    };
    let mut offset = 0;
    for (line, text) in (part.line..=place.line + 1).zip(part.text().split_inclusive('\n')) {
        let near =
            line == place.line || line + 1 >= place.line && text.trim_start().starts_with("{{");
        if let Some((start, length)) = near.then(|| template_action(text)).flatten() {
            return template(part.skip(offset + start).take(length));
        }
        offset += text.len();
    }
    error
}

/// The start and length of the first `{{ ... }}` in `line`.
fn template_action(line: &str) -> Option<(usize, usize)> {
    let start = line.find("{{")?;
    Some((start, line[start..].find("}}").map_or(2, |end| end + 2)))
}
