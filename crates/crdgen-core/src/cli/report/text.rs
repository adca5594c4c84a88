//! Findings in the style of rustc.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use crdgen_engine::model::{Location, ceil_boundary, floor_boundary};
use crdgen_engine::threads;

use super::entry::{Entry, Level};
use super::printed::{one_line, printable};

/// How many bytes of a line are shown on either side of a place. A JSON file can be one line.
const BEFORE: usize = 80;
const AFTER: usize = 120;

pub(super) fn render(entries: Vec<Entry>) -> String {
    threads::map(&entries, |entry| rendered(group(entry)) + "\n\n").concat()
}

/// A place and its line, without a message.
pub(super) fn snippet(location: &Location) -> String {
    let group = Group::with_level(annotate_snippets::Level::NOTE);
    rendered(with_place(group, location, None))
}

fn rendered(group: Group) -> String {
    let renderer = Renderer::styled().term_width(BEFORE + AFTER + 40);
    // The renderer puts `:::` between a place and an excerpt, which in CI starts a command.
    let is_kept =
        |line: &&str| !line.contains(":::") || strip_str(line).to_string().trim() != ":::";
    let text = renderer.render(&[group]);
    String::from_iter(text.split_inclusive('\n').filter(is_kept))
}

fn group(entry: &Entry) -> Group<'_> {
    let level = match entry.level {
        Level::Error => annotate_snippets::Level::ERROR,
        Level::Warning => annotate_snippets::Level::WARNING,
        Level::Note => annotate_snippets::Level::NOTE,
    };
    let mut title = level.primary_title(one_line(&entry.message));
    if let Some(rule) = entry.rule {
        title = title.id(rule);
    }
    let mut group = Group::with_title(title);
    let subject = Some(one_line(&entry.subject)).filter(|subject| !subject.is_empty());
    match (&entry.location, subject) {
        (Some(location), subject) => group = with_place(group, location, subject),
        (None, Some(subject)) => group = group.element(Origin::path(subject)),
        (None, None) => {}
    }
    group.elements(entry.notes.iter().map(|(name, note)| {
        annotate_snippets::Level::HELP
            .with_name(*name)
            .message(one_line(note))
    }))
}

/// Adds the place, and its line if that may be shown. `subject` says what stands there.
fn with_place<'a>(group: Group<'a>, location: &Location, subject: Option<String>) -> Group<'a> {
    let file = one_line(location.file());
    let origin = Origin::path(file.clone())
        .line(location.line)
        .char_column(location.column);
    let Some((line, span, is_whole)) = excerpt(location) else {
        let about = |subject| {
            annotate_snippets::Level::NOTE
                .with_name("in")
                .message(subject)
        };
        return group.element(origin).elements(subject.map(about));
    };
    let snippet = Snippet::source(line)
        .line_start(location.line)
        .annotation(AnnotationKind::Primary.span(span).label(subject));
    if is_whole {
        group.element(snippet.path(file))
    } else {
        // A snippet would count the column from the start of the excerpt.
        group.element(origin).element(snippet)
    }
}

/// The part of a line around `location`, what to underline in it, and whether it starts where
/// the line does. `None` if the text there may not be shown.
fn excerpt(location: &Location) -> Option<(String, Range<usize>, bool)> {
    let (before, after) = location.split_quotable()?;
    let (all_before, all_after) = location.split_file();
    let window = &before[ceil_boundary(before, before.len().saturating_sub(BEFORE))..];
    let (lead, is_whole) = match window.rsplit_once('\n') {
        Some((_, lead)) => (lead, true),
        // The text of a `List`'s item may start in the middle of a line.
        None => (
            window,
            window.len() == all_before.len() && location.column <= window.len() + 1,
        ),
    };
    let window = &after[..floor_boundary(after, AFTER)];
    let (rest, ends) = match window.split_once('\n') {
        Some((rest, _)) => (rest, true),
        None => (window, window.len() == all_after.len()),
    };
    let (marked, tail) = rest.split_at(floor_boundary(rest, location.text().len()));
    let dots = |is_complete| if is_complete { "" } else { "..." };
    let lead = format!("{}{}", dots(is_whole), printable(lead));
    let marked = printable(marked);
    let line = format!("{lead}{marked}{}{}", printable(tail), dots(ends));
    Some((line, lead.len()..lead.len() + marked.len(), is_whole))
}
