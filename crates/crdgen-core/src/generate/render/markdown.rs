//! Template filters that keep users' text as text in Markdown.
//!
//! A description becomes paragraphs and list items of one line each, in which only `code spans`,
//! emphasis and web addresses keep a meaning, so it can open no other block and close no table.

use super::escape::lines;

/// A part of a description, with its text escaped.
enum Block {
    Paragraph(String),
    /// With the number of its first item, if it counts them.
    List(Option<u32>, Vec<String>),
}

/// Paragraphs and lists, to stand on their own.
pub(crate) fn text(text: &str) -> String {
    let block = |block| match block {
        Block::Paragraph(text) => without_block_mark(text),
        Block::List(first, items) => {
            let mark = |nth: u32| first.map_or("-".to_owned(), |first| format!("{}.", first + nth));
            Vec::from_iter(
                (0..)
                    .zip(items)
                    .map(|(nth, item)| format!("{} {}", mark(nth), without_block_mark(item))),
            )
            .join("\n")
        }
    };
    Vec::from_iter(blocks(text).into_iter().map(block)).join("\n\n")
}

/// One line, for a table's cell or the middle of a sentence.
pub(crate) fn cell(text: &str) -> String {
    let (mut line, mut follows_paragraph) = (String::new(), false);
    for block in blocks(text) {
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

fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let (mut is_fenced, mut is_open, mut follows_code) = (false, false, false);
    for line in lines(text).iter().map(|line| line.trim()) {
        let is_fence = line.starts_with("```");
        is_fenced ^= is_fence;
        let is_code = is_fenced || is_fence;
        // The author's line breaks are kept in code. Others only wrap the source.
        let joint = if is_code || follows_code { "\n" } else { " " };
        match (list_item(line).filter(|_| !is_code), blocks.last_mut()) {
            _ if line.is_empty() => {}
            (Some((number, item)), Some(Block::List(first, items)))
                if number.is_some() == first.is_some() =>
            {
                items.push(item.to_owned())
            }
            (Some((number, item)), _) => blocks.push(Block::List(number, vec![item.to_owned()])),
            (None, Some(Block::Paragraph(last))) if is_open => last.extend([joint, line]),
            (None, Some(Block::List(_, items))) if is_open => items
                .last_mut()
                .into_iter()
                .for_each(|last| last.extend([joint, line])),
            (None, _) => blocks.push(Block::Paragraph(line.to_owned())),
        }
        (is_open, follows_code) = (!line.is_empty(), is_code);
    }
    for block in &mut blocks {
        let texts = match block {
            Block::Paragraph(text) => std::slice::from_mut(text),
            Block::List(_, items) => items,
        };
        for text in texts {
            *text = Vec::from_iter(text.lines().map(inline)).join("<br>");
        }
    }
    blocks
}

/// The item's number, unless it has a bullet, and its text.
fn list_item(line: &str) -> Option<(Option<u32>, &str)> {
    let (mark, item) = line.split_once(' ')?;
    let number = match mark {
        "-" | "*" | "+" => None,
        _ => Some(
            mark.strip_suffix('.')
                .filter(|digits| digits.len() <= 2)?
                .parse()
                .ok()?,
        ),
    };
    Some((number, item.trim_start()))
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

/// An escape inside a web address would become part of the link.
fn prose(mut text: &str) -> String {
    let in_address = |c: char| c.is_ascii_alphanumeric() || "-._~:/?#@!$&+,;=%".contains(c);
    let mut out = String::new();
    while let Some(start) = text.find("http") {
        let (before, rest) = text.split_at(start);
        let address = rest.split(|c| !in_address(c)).next().unwrap_or_default();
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
    let is_apart = |after: &str| {
        after
            .chars()
            .next()
            .is_none_or(|next| " .,:;!?)".contains(next))
    };
    let is_whole = before
        .chars()
        .next_back()
        .is_none_or(|last| " (".contains(last))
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
