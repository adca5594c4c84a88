//! A doc comment as the users of an API should read it.

use std::ops::Range;

use pulldown_cmark::{BrokenLink, Event, LinkType, Options, Parser, Tag};

/// Removes what is meant for Rust programmers: links to items, hidden doctest lines, and notes.
pub(super) fn to_plain(doc: &str) -> String {
    let text = without_notes(doc);
    if text.contains('[') {
        without_links(&text)
    } else {
        text
    }
}

/// Drops `TODO` lines, what follows `---`, and the lines of a doctest that rustdoc hides.
pub(super) fn without_notes(doc: &str) -> String {
    let mut kept = Vec::new();
    // This is `Some` inside a code block, and says whether the block is Rust.
    let mut block = None;
    for line in doc.lines() {
        let start = line.trim_start();
        let fence = start.strip_prefix("```").or(start.strip_prefix("~~~"));
        match (fence, block) {
            (Some(language), None) => block = Some(is_rust(language)),
            (Some(_), Some(_)) => block = None,
            (None, Some(true)) if start == "#" || start.starts_with("# ") => continue,
            (None, None) if start.starts_with("TODO") => continue,
            (None, None) if start.starts_with("---") => break,
            _ => {}
        }
        kept.push(line.trim_end());
    }
    kept.join("\n").trim().to_owned()
}

fn is_rust(language: &str) -> bool {
    let is_rustdocs = |word: &str| {
        [
            "",
            "rust",
            "ignore",
            "no_run",
            "should_panic",
            "compile_fail",
        ]
        .contains(&word)
            || word.starts_with("edition")
    };
    language
        .trim_start_matches(['`', '~'])
        .split([',', ' '])
        .all(is_rustdocs)
}

/// ``[`Port`]`` becomes `` `Port` ``, and `[text](https://..)` becomes `text (https://..)`.
fn without_links(text: &str) -> String {
    let resolve = |link: BrokenLink| is_item(&link.reference).then(|| ("".into(), "".into()));
    let parser = Parser::new_with_broken_link_callback(text, Options::empty(), Some(resolve));
    let definitions = parser.reference_definitions().iter();
    let mut edits: Vec<(Range<usize>, String)> = definitions
        .map(|(_, line)| (line.span.clone(), String::new()))
        .collect();
    for (event, mut span) in parser.into_offset_iter() {
        let Event::Start(Tag::Link {
            link_type,
            dest_url,
            ..
        }) = event
        else {
            continue;
        };
        // Brackets straight after a word, as in `ports[Name]`, are an index and no link.
        if !text[span.clone()].starts_with('[')
            || text[..span.start].ends_with(char::is_alphanumeric)
        {
            continue;
        }
        let label = label(&text[span.clone()]);
        if matches!(link_type, LinkType::Collapsed | LinkType::CollapsedUnknown)
            && text[span.end..].starts_with("[]")
        {
            span.end += 2;
        }
        let plain = if dest_url.contains("://") && *dest_url != *label {
            format!("{label} ({dest_url})")
        } else {
            without_disambiguator(label)
        };
        edits.push((span, plain));
    }
    edits.sort_by_key(|(span, _)| span.start);
    let (mut plain, mut done) = (String::new(), 0);
    for (span, replacement) in edits {
        if let Some(before) = text.get(done..span.start) {
            plain.extend([before, &replacement]);
            done = span.end;
        }
    }
    (plain + &text[done..]).trim().to_owned()
}

/// The text between a link's first pair of brackets.
fn label(link: &str) -> &str {
    let mut depth = 0;
    let closes = |c: char| {
        depth += i32::from(c == '[') - i32::from(c == ']');
        depth == 0
    };
    link.find(closes)
        .and_then(|end| link.get(1..end))
        .unwrap_or(link)
}

/// `struct@Port` names `Port`.
fn without_disambiguator(label: &str) -> String {
    let kinds = [
        "struct@", "enum@", "type@", "trait@", "fn@", "field@", "variant@", "const@", "mod@",
    ];
    let kind = kinds
        .iter()
        .find(|kind| label.trim_start_matches('`').starts_with(**kind));
    kind.map_or_else(|| label.to_owned(), |kind| label.replacen(kind, "", 1))
}

/// Whether rustdoc would look `[reference]` up. `[a-z]`, `[0]` and `[optional]` are plain text.
fn is_item(reference: &str) -> bool {
    let path = reference.trim_matches('`');
    let is_path = path
        .chars()
        .all(|c| c.is_alphanumeric() || "_:@()<>!".contains(c));
    let is_type = path.starts_with(char::is_uppercase) && path.contains(char::is_lowercase);
    is_path && !path.is_empty() && (path != reference || path.contains("::") || is_type)
}
