//! Template filters that keep users' text as text in Markdown.
//!
//! A description becomes paragraphs and list items of one line each, in which only `code spans`,
//! emphasis and links to the web keep a meaning, so it can open no other block and close no table.

use pulldown_cmark::{Event, Parser, Tag};

use super::escape::lines;

/// A part of a description, with its text escaped.
enum Block {
    Paragraph(String),
    /// A numbered list has the number of its first item.
    List(Option<u64>, Vec<String>),
}

impl Block {
    fn texts(&mut self) -> &mut [String] {
        match self {
            Self::Paragraph(text) => std::slice::from_mut(text),
            Self::List(_, items) => items,
        }
    }
}

/// Writes a description as paragraphs and lists.
pub(crate) fn text(text: &str) -> String {
    let block = |block| match block {
        Block::Paragraph(text) => without_block_mark(text),
        Block::List(first, items) => {
            let mark = |nth: u64| first.map_or("-".to_owned(), |first| format!("{}.", first + nth));
            let line = |(nth, item)| format!("{} {}", mark(nth), without_block_mark(item));
            Vec::from_iter((0..).zip(items).map(line)).join("\n")
        }
    };
    Vec::from_iter(blocks(text, with_links).into_iter().map(block)).join("\n\n")
}

/// Writes a description on a single line, for a table's cell or the middle of a sentence.
pub(crate) fn description_cell(text: &str) -> String {
    on_one_line(blocks(text, with_links))
}

/// As [`description_cell`], for a message. A value that the message quotes never becomes a link
/// under another name.
pub(crate) fn cell(text: &str) -> String {
    on_one_line(blocks(text, inline))
}

fn on_one_line(blocks: Vec<Block>) -> String {
    let (mut line, mut follows_paragraph) = (String::new(), false);
    for block in blocks {
        let is_paragraph = matches!(block, Block::Paragraph(_));
        line += &match block {
            Block::Paragraph(text) if follows_paragraph => format!("<br><br>{text}"),
            Block::Paragraph(text) => text,
            Block::List(None, items) => format!("<ul><li>{}</li></ul>", items.join("</li><li>")),
            Block::List(Some(first), items) => format!(
                "<ol start=\"{first}\"><li>{}</li></ol>",
                items.join("</li><li>")
            ),
        };
        follows_paragraph = is_paragraph;
    }
    line
}

/// Escapes what would start a list, a heading or a rule.
fn without_block_mark(text: String) -> String {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    match text.strip_suffix(rest).unwrap_or_default() {
        "" if rest.starts_with(['-', '+', '#', '=']) => format!("\\{rest}"),
        number if !number.is_empty() && rest.starts_with(['.', ')']) => format!("{number}\\{rest}"),
        _ => text,
    }
}

/// A code span, on one line.
pub(crate) fn code(text: &str) -> String {
    let lines = lines(text);
    let text = lines.iter().map(|line| line.trim()).collect::<Vec<_>>();
    let text = text.join(" ");
    if text.is_empty() || text.contains(['`', '|', '<']) || text.split('{').skip(1).any(is_liquid) {
        format!("<code>{}</code>", literal(&text))
    } else {
        format!("`{text}`")
    }
}

/// A fenced block, with more backticks than any run inside it.
pub(crate) fn fence(text: &str, language: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(3.max(longest + 1));
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

/// Whether what follows a `{` makes it a tag for site generators such as Jekyll.
fn is_liquid(after_brace: &str) -> bool {
    after_brace.is_empty() || after_brace.starts_with(['{', '%'])
}

/// Splits a description into blocks. The text of each block is cut from the source, so none is lost.
fn blocks(text: &str, escape: fn(&str) -> String) -> Vec<Block> {
    // Go comments indent freely, so indentation must not start code or a nested list.
    let source = Vec::from_iter(lines(text).iter().map(|line| line.trim())).join("\n");
    // Headings, quotes, HTML and link definitions stay plain text, so the parser must not see them.
    let masked = source.replace(['#', '=', '>', '<', '[', '~', ')'], "x");
    let (mut blocks, mut first_number, mut end) = (Vec::new(), None, 0);
    for (event, range) in Parser::new(&masked).into_offset_iter() {
        if range.start < end {
            continue;
        }
        let part = source[range.clone()].trim_end();
        let is_adjacent = !source[..range.start].ends_with("\n\n");
        match (event, part.split_once(' ')) {
            (Event::Start(Tag::List(first)), _) => {
                first_number = first;
                continue;
            }
            (Event::Start(Tag::Item), Some((_mark, item))) => {
                let item = item.trim_start().replace('\n', " ");
                match blocks.last_mut() {
                    Some(Block::List(first, items))
                        if first.is_some() == first_number.is_some() =>
                    {
                        items.push(item)
                    }
                    _ => blocks.push(Block::List(first_number, vec![item])),
                }
            }
            // Line breaks are kept in code. Elsewhere they only wrap the source.
            (Event::Start(Tag::CodeBlock(_)), _) => {
                for (nth, code) in part.split("\n\n").enumerate() {
                    add_text(&mut blocks, code.trim(), nth == 0 && is_adjacent);
                }
            }
            _ => add_text(&mut blocks, &part.replace('\n', " "), is_adjacent),
        }
        end = range.end;
    }
    for text in blocks.iter_mut().flat_map(Block::texts) {
        *text = Vec::from_iter(text.lines().map(escape)).join("<br>");
    }
    blocks
}

/// Text that follows a block without a blank line continues that block.
fn add_text(blocks: &mut Vec<Block>, text: &str, is_adjacent: bool) {
    match blocks.last_mut().and_then(|last| last.texts().last_mut()) {
        _ if text.is_empty() => {}
        Some(last) if is_adjacent => {
            let is_at_fence = last.ends_with("```") || text.starts_with("```");
            last.extend([if is_at_fence { "\n" } else { " " }, text]);
        }
        _ => blocks.push(Block::Paragraph(text.to_owned())),
    }
}

/// As [`inline`], and keeps each `[text](https://address)` that is outside a code span.
fn with_links(line: &str) -> String {
    let (mut out, mut done) = (String::new(), 0);
    for (start, _) in line.match_indices('[') {
        if start >= done
            && line[done..start].matches('`').count().is_multiple_of(2)
            && let Some((text, address)) = link_at(&line[start..])
        {
            // With a `!` before it, the link would be an image that every reader's browser fetches.
            let before = inline(&line[done..start]);
            out += &before
                .strip_suffix('!')
                .map_or(before.clone(), |rest| format!("{rest}&#33;"));
            let label = if text.contains("://") {
                literal(text)
            } else {
                inline(text)
            };
            out += &format!("[{label}]({address})");
            done = start + "[]()".len() + text.len() + address.len();
        }
    }
    out + &inline(&line[done..])
}

/// The text and the address of the link that `line` starts with.
fn link_at(line: &str) -> Option<(&str, &str)> {
    let inside = line.strip_prefix('[')?;
    let (text, rest) = inside.split_at(inside.find(['[', ']'])?);
    let rest = rest.strip_prefix("](")?;
    let (address, after) = rest.split_at(rest.find(|c| !is_in_address(c))?);
    let is_on_web = address.starts_with("https://") || address.starts_with("http://");
    (is_on_web && after.starts_with(')') && !text.trim().is_empty()).then_some((text, address))
}

fn is_in_address(c: char) -> bool {
    c.is_ascii_alphanumeric() || "-._~:/?#@!$&+,;=%".contains(c)
}

/// Keeps code spans if the line's backticks pair up. Otherwise they are plain characters.
fn inline(line: &str) -> String {
    let parts: Vec<_> = line.split('`').collect();
    if parts.len() % 2 == 0 || line.contains("``") {
        return prose(line);
    }
    let part = |(index, part): (usize, &&str)| match index % 2 {
        0 => prose(part),
        _ => code(part),
    };
    parts.iter().enumerate().map(part).collect()
}

/// Escapes text, but leaves web addresses alone, because an escape would become part of the link.
fn prose(mut text: &str) -> String {
    let mut out = String::new();
    while let Some(start) = text.find("http") {
        let (before, rest) = text.split_at(start);
        let address = rest.split(|c| !is_in_address(c)).next().unwrap_or_default();
        let address = address.trim_end_matches(['.', ',', ';', ':', '?', '!']);
        let after_scheme = address
            .strip_prefix("https://")
            .or(address.strip_prefix("http://"));
        out += &emphasised(before);
        let (word, rest) = rest.split_at(address.len());
        out += &match after_scheme {
            Some(host) if !host.is_empty() => format!("<{word}>"),
            _ => literal(word),
        };
        text = rest;
    }
    out + &emphasised(text)
}

/// Keeps `*these*`, `**these**` and `_these_` around whole words. Other marks are plain characters.
fn emphasised(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((start, mark, words)) = text
        .match_indices(['*', '_'])
        .find_map(|(at, _)| emphasis_at(text, at))
    {
        out.extend([&literal(&text[..start]), mark, &literal(words), mark]);
        text = &text[start + words.len() + 2 * mark.len()..];
    }
    out + &literal(text)
}

fn emphasis_at(text: &str, start: usize) -> Option<(usize, &str, &str)> {
    let (before, rest) = text.split_at(start);
    let mark = ["**", "*", "_"]
        .into_iter()
        .find(|mark| rest.starts_with(mark))?;
    let rest = &rest[mark.len()..];
    let (words, after) = rest.split_at(rest.find(['*', '_'])?);
    let is_apart = |after: &str| after.is_empty() || after.starts_with(|c| " .,:;!?)".contains(c));
    let is_whole = (before.is_empty() || before.ends_with([' ', '(']))
        && words.starts_with(char::is_alphanumeric)
        && words.ends_with(|last: char| last.is_alphanumeric() || ".:!?".contains(last))
        && after.strip_prefix(mark).is_some_and(is_apart);
    is_whole.then_some((start, mark, words))
}

fn literal(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut before = ' ';
    let mut rest = text.chars();
    while let Some(c) = rest.next() {
        let after = rest.as_str();
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            // A zero-width space keeps GitHub from notifying the user or team of this name.
            '@' if !before.is_ascii_alphanumeric() && after.starts_with(char::is_alphanumeric) => {
                out += "@&#8203;";
            }
            '|' => out += "&#124;",
            '{' if is_liquid(after) => out += "&#123;",
            '_' if before.is_alphanumeric() && after.starts_with(char::is_alphanumeric) => {
                out.push(c);
            }
            '\\' | '`' | '*' | '_' | '[' | ']' | '~' | '$' => out.extend(['\\', c]),
            _ => out.push(c),
        }
        before = c;
    }
    out
}
