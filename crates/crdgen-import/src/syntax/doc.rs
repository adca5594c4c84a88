//! Turns a CRD's description into a doc comment that rustdoc shows as the author meant it. No part
//! of the text may become a doctest, HTML or a link to a Rust item, and lists are indented as
//! clippy demands.

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};

const WIDTH: usize = 92;
const FENCE: &str = "```";

/// Puts `///` before each line. An empty text gives no lines.
pub(crate) fn comment(markdown: &str) -> String {
    let line = |line: &str| format!("/// {line}").trim_end().to_owned() + "\n";
    markdown.lines().map(line).collect()
}

/// The description as Markdown. If the result would still have HTML or a doctest, all of it goes
/// into a `text` block.
pub(crate) fn markdown(description: &str) -> String {
    let text = printable(description);
    let markdown = blocks(text.trim());
    let is_unsafe = |event| match event {
        Event::Start(Tag::CodeBlock(kind)) => kind != CodeBlockKind::Fenced("text".into()),
        Event::Html(_) | Event::InlineHtml(_) => true,
        _ => false,
    };
    if !Parser::new(&markdown).any(is_unsafe) {
        return markdown;
    }
    let longest = text
        .split(|letter| letter != '`')
        .map(str::len)
        .max()
        .unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{}\n{fence}", text.trim())
}

/// The first sentence of a description. A type gets only this, because the field has the whole
/// description.
pub(crate) fn summary(description: &str) -> String {
    let paragraph = description.trim().split("\n\n").next().unwrap_or_default();
    let is_end = |&(at, _): &(usize, &str)| {
        let rest = &paragraph[at + 1..];
        rest.starts_with(char::is_whitespace)
            && rest.trim_start().starts_with(char::is_uppercase)
            && !paragraph[..at].ends_with("e.g")
    };
    let end = paragraph
        .match_indices('.')
        .find(is_end)
        .map_or(paragraph.len(), |(at, _)| at + 1);
    markdown(&paragraph[..end])
}

/// Escapes control characters and invisible characters. rustc refuses a comment that has a lone
/// carriage return, or a character that changes the direction of text.
fn printable(text: &str) -> String {
    let shown = |letter: char| match letter {
        '\n' | '\r' => "\n".to_owned(),
        '\t' => "    ".to_owned(),
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{200b}' | '\u{2060}' | '\u{ad}' => {
            letter.escape_unicode().to_string()
        }
        _ if letter.is_control() => letter.escape_unicode().to_string(),
        _ if letter.is_whitespace() => " ".to_owned(),
        _ => letter.to_string(),
    };
    text.replace("\r\n", "\n").chars().map(shown).collect()
}

fn blocks(text: &str) -> String {
    let mut lines = text.lines().map(str::trim_end).peekable();
    let mut blocks = Vec::new();
    // A fence's line is not copied, so it may hold nothing but the name of a language.
    let is_fence = |line: &str| {
        let line = line.trim_start();
        let language = line.trim_start_matches(['`', '~']).trim_start();
        (line.starts_with(FENCE) || line.starts_with("~~~"))
            && language.chars().all(char::is_alphanumeric)
    };
    let is_code = |line: &str| line.starts_with("    ");
    while let Some(first) = lines.next() {
        let mut block = vec![first];
        if first.is_empty() {
            continue;
        } else if is_fence(first) {
            blocks.push(code(&Vec::from_iter(
                lines.by_ref().take_while(|line| !is_fence(line)),
            )));
        } else if is_code(first) && list_marker(first.trim_start()).is_none() {
            block.extend(std::iter::from_fn(|| {
                lines.next_if(|line| is_code(line) && !is_fence(line))
            }));
            blocks.push(code(&block));
        } else {
            block.extend(std::iter::from_fn(|| {
                lines.next_if(|line| !line.is_empty() && !is_fence(line))
            }));
            blocks.push(prose(&block));
        }
    }
    blocks.join("\n\n")
}

fn code(lines: &[&str]) -> String {
    format!("{FENCE}text\n{}\n{FENCE}", lines.join("\n"))
}

/// The list marker that starts the line, such as `- ` or `12. `.
fn list_marker(line: &str) -> Option<&str> {
    let (marker, _) = line.split_once(' ')?;
    let is_number = |digits: &str| {
        digits.len() <= 2 && digits.parse::<u8>().is_ok() && !digits.starts_with('+')
    };
    let is_marker =
        ["-", "*", "+"].contains(&marker) || marker.strip_suffix(['.', ')']).is_some_and(is_number);
    is_marker.then(|| &line[..=marker.len()])
}

/// Rewrites lines that have no blank line between them: a paragraph, a list, or a paragraph
/// followed by a list.
fn prose(lines: &[&str]) -> String {
    // Each entry is an indented list marker and the item's text. A paragraph has an empty marker.
    let mut items = Vec::<(String, String)>::new();
    let mut outer = None;
    for line in lines {
        let text = line.trim_start();
        let indent = line.len() - text.len();
        // Only a bullet or a 1 can start a list in the middle of a paragraph or an item.
        let starts_list =
            |marker: &str| marker.len() == 2 || marker.len() == 3 && marker.starts_with('1');
        let is_sibling = outer.is_some_and(|(outer, _)| indent <= outer);
        let follows_number = items.last().is_some_and(|(start, _)| {
            start
                .trim_start()
                .starts_with(|first: char| first.is_ascii_digit())
        });
        let marker = list_marker(text).filter(|marker| {
            items.is_empty() || starts_list(marker) || is_sibling || follows_number
        });
        match (marker, items.last_mut()) {
            (Some(marker), _) => {
                let depth = match outer {
                    Some((outer, width)) if indent > outer => width,
                    _ => 0,
                };
                if depth == 0 {
                    outer = Some((indent, marker.len()));
                }
                items.push((
                    " ".repeat(depth) + marker,
                    text[marker.len()..].trim_start().to_owned(),
                ));
            }
            (None, Some((_, item))) => *item += &format!("\n{text}"),
            (None, None) => items.push((String::new(), text.to_owned())),
        }
    }
    let item = |(start, text): (String, String)| {
        let text = inline(&text);
        let lines = text
            .lines()
            .flat_map(|line| wrapped(line, WIDTH - start.len()))
            .map(without_block_mark);
        let separator = format!("\n{}", " ".repeat(start.len()));
        format!("{start}{}", Vec::from_iter(lines).join(&separator))
    };
    Vec::from_iter(items.into_iter().map(item)).join("\n")
}

/// Wraps a line at `width`. It breaks only before a letter, because a line that starts with `-` or
/// `#` would become a list or a heading.
fn wrapped(line: &str, width: usize) -> Vec<&str> {
    let (mut lines, mut start, mut last) = (Vec::new(), 0, None);
    let breaks = line
        .match_indices(' ')
        .map(|(at, _)| at)
        .filter(|at| line[at + 1..].starts_with(char::is_alphabetic));
    for at in breaks.chain([line.len()]) {
        if let Some(end) = last
            && at - start > width
        {
            lines.push(line[start..end].trim_end());
            start = end + 1;
        }
        last = Some(at);
    }
    lines.push(&line[start..]);
    lines
}

/// Escapes what would start a heading, a quote or a list.
fn without_block_mark(line: &str) -> String {
    match list_marker(&format!("{line} ")) {
        Some(marker) => format!(
            "{}\\{}",
            &line[..marker.len() - 2],
            &line[marker.len() - 2..]
        ),
        None if line.starts_with(['#', '>']) || line.starts_with("~~~") => format!("\\{line}"),
        None => line.to_owned(),
    }
}

/// Puts backticks around `<name>` and `[name]`, which rustdoc would take for HTML and for a link to
/// a Rust item. Turns web addresses into links.
fn inline(text: &str) -> String {
    let (mut done, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let through = |close: char| {
            let end = rest
                .find([close, '\n', '`'])
                .filter(|&end| rest[end..].starts_with(close))?;
            Some(&rest[..=end])
        };
        let (piece, length) = match first {
            '\\' => kept(&rest[..rest.chars().take(2).map(char::len_utf8).sum()]),
            '`' => {
                let ticks = &rest[..rest.len() - rest.trim_start_matches('`').len()];
                match rest[ticks.len()..].find(ticks) {
                    Some(end) => kept(&rest[..end + 2 * ticks.len()]),
                    None => ("\\`".to_owned(), 1),
                }
            }
            'h' if is_address(rest) && !done.ends_with(char::is_alphanumeric) => {
                let end =
                    rest.find(|letter: char| letter.is_whitespace() || "<>\"`)]".contains(letter));
                let address =
                    rest[..end.unwrap_or(rest.len())].trim_end_matches(['.', ',', ';', ':', '\'']);
                (format!("<{address}>"), address.len())
            }
            '<' if is_address(&rest[1..])
                && through('>').is_some_and(|link| !link.contains(' ')) =>
            {
                kept(through('>').unwrap_or(rest))
            }
            '[' if let Some(length) = web_link(rest) => kept(&rest[..length]),
            '<' if !rest[1..]
                .starts_with(|next: char| next.is_ascii_alphabetic() || "/!?".contains(next)) =>
            {
                kept("<")
            }
            '[' | '<' => match through(if first == '[' { ']' } else { '>' }) {
                Some(span) if !done.ends_with('`') && !rest[span.len()..].starts_with('`') => {
                    (format!("`{span}`"), span.len())
                }
                _ => (format!("\\{first}"), 1),
            },
            _ => kept(&rest[..first.len_utf8()]),
        };
        done += &piece;
        rest = &rest[length..];
    }
    done
}

fn kept(text: &str) -> (String, usize) {
    (text.to_owned(), text.len())
}

fn is_address(text: &str) -> bool {
    text.starts_with("https://") || text.starts_with("http://")
}

/// The length of the link, if the text starts with a link such as `[text](https://..)`.
fn web_link(text: &str) -> Option<usize> {
    let (label, rest) = text.split_once(']')?;
    let (address, _) = rest.strip_prefix('(')?.split_once(')')?;
    let is_plain = !label[1..].contains(['[', '<']) && !address.contains([' ', '\n', '(']);
    (is_plain && is_address(address)).then_some(label.len() + address.len() + 3)
}
