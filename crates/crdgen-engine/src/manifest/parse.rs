//! Parses one part of a file, or one item of a large `List`, into documents.

use super::document::ItemType;
use super::limits::MAX_DOCUMENTS;
use super::meter::Meter;
use super::{Cause, Document, Error, Manifests, json, template, yaml};
use crate::model::Location;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Syntax {
    Yaml,
    /// The text starts like JSON.
    Json,
}

/// Gives the part's documents, with the items of a `List` in place of the list.
pub(super) fn part(part: &Location, syntax: Syntax, meter: &mut Meter) -> Manifests {
    let (mut parsed, mut manifests) = (Manifests::default(), Manifests::default());
    let result = documents(part, syntax, meter, &mut parsed);
    for document in parsed.documents {
        match template::in_identity(&document) {
            Some(place) => manifests.errors.push(Cause::Template.at(place)),
            None => document.unwrap_into(&mut manifests.documents),
        }
    }
    if let Err(error) = result {
        let error = match template::near_error(&error, part) {
            Some(place) => Cause::Template.at(place),
            None => error.naming_character(),
        };
        manifests.errors.push(error);
    }
    Manifests {
        ignored: parsed.ignored,
        ..manifests
    }
}

/// Gives the documents in the text of an item. In YAML, that text includes the item's dash.
pub(super) fn item(
    item: &Location,
    item_type: &ItemType,
    syntax: Syntax,
    meter: &mut Meter,
) -> Result<Vec<Document>, Error> {
    let (document, mut documents) = (only_document(item, syntax, meter)?, Vec::new());
    match syntax {
        Syntax::Yaml => document.unwrap_items_into(item_type, &mut documents),
        Syntax::Json => document.unwrap_item_into(item_type, &mut documents),
    }
    Ok(documents)
}

/// Parses a text that must hold exactly one document.
pub(super) fn only_document(
    text: &Location,
    syntax: Syntax,
    meter: &mut Meter,
) -> Result<Document, Error> {
    let mut parsed = Manifests::default();
    documents(text, syntax, meter, &mut parsed).map_err(Error::naming_character)?;
    match (parsed.documents.pop(), parsed.ignored.pop()) {
        (_, Some(leftover)) => Err(leftover),
        (Some(only), None) if parsed.documents.is_empty() => Ok(only),
        _ => Err(Cause::Json("expected one value here".to_owned()).at(text.take(0))),
    }
}

fn documents(
    text: &Location,
    syntax: Syntax,
    meter: &mut Meter,
    parsed: &mut Manifests,
) -> Result<(), Error> {
    meter.report().map_err(|cause| cause.at(text.take(0)))?;
    let result = match syntax {
        Syntax::Json => read_json_or_yaml(text, meter, parsed),
        Syntax::Yaml => read_yaml(text, meter, parsed),
    };
    // Past the limit, the next part says so.
    let _ = meter.report();
    result
}

/// Reads a text that starts like JSON, and falls back on YAML, whose flow style starts the same
/// way.
fn read_json_or_yaml(
    part: &Location,
    meter: &mut Meter,
    parsed: &mut Manifests,
) -> Result<(), Error> {
    let mut rest = part.clone();
    while let Some(start) = rest.text().find(|c: char| !c.is_ascii_whitespace()) {
        rest = rest.skip(start);
        if parsed.documents.len() >= MAX_DOCUMENTS {
            parsed.documents.clear();
            return Err(Cause::TooManyDocuments.at(rest.take(1)));
        }
        let (value, length) = match json::parse(&rest, meter) {
            Err(error) if matches!(error.cause, Cause::Json(_)) && parsed.documents.len() < 2 => {
                let as_yaml = read_yaml(
                    if parsed.documents.is_empty() {
                        part
                    } else {
                        &rest
                    },
                    meter,
                    parsed,
                );
                return as_yaml.map_err(|second| {
                    if matches!(second.cause, Cause::Yaml(_)) {
                        error
                    } else {
                        second
                    }
                });
            }
            other => other?,
        };
        parsed
            .documents
            .push(Document::new(value, rest.take(length), rest.take(1)));
        rest = rest.skip(length);
    }
    Ok(())
}

fn read_yaml(part: &Location, meter: &mut Meter, parsed: &mut Manifests) -> Result<(), Error> {
    let yaml::Parsed {
        value,
        start,
        leftover,
    } = yaml::parse(part, meter)?;
    parsed
        .documents
        .push(Document::new(value, part.clone(), start));
    parsed
        .ignored
        .extend(leftover.map(|place| Cause::Ignored.at(place)));
    Ok(())
}
