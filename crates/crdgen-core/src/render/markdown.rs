//! Template filters that keep users' text as text in Markdown.
//!
//! A description becomes paragraphs of one line each, in which only `code spans` and web
//! addresses keep a meaning, so it can open no block and close no table.

use super::escape::lines;

/// Paragraphs, to stand on their own.
pub(crate) fn text(text: &str) -> String {
    let paragraphs = paragraphs(text).into_iter().map(|paragraph| {
        // These would start a list, a heading or a rule.
        let rest = paragraph.trim_start_matches(|c: char| c.is_ascii_digit());
        let number = paragraph.strip_suffix(rest).unwrap_or_default();
        match number {
            "" if rest.starts_with(['-', '+', '#', '=']) => format!("\\{rest}"),
            "" => paragraph,
            _ if rest.starts_with(['.', ')']) => format!("{number}\\{rest}"),
            _ => paragraph,
        }
    });
    paragraphs.collect::<Vec<_>>().join("\n\n")
}

/// One line, for a table's cell or the middle of a sentence.
pub(crate) fn cell(text: &str) -> String {
    paragraphs(text).join("<br><br>")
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

fn paragraphs(text: &str) -> Vec<String> {
    let lines = lines(text);
    let mut paragraphs = Vec::new();
    let mut fenced = false;
    for paragraph in lines.split(|line| line.trim().is_empty()) {
        // The author's line breaks are kept in lists and code. Others only wrap the source.
        let mut kept: Vec<String> = Vec::new();
        let mut after_code = false;
        for line in paragraph {
            let is_fence = line.trim_start().starts_with("```");
            fenced ^= is_fence;
            let is_code = fenced || is_fence;
            let line = line.trim();
            match kept.last_mut() {
                Some(last) if !is_code && !after_code && !is_list_item(line) => {
                    last.push(' ');
                    last.push_str(line);
                }
                _ => kept.push(line.to_owned()),
            }
            after_code = is_code;
        }
        if !kept.is_empty() {
            let kept: Vec<_> = kept.iter().map(|line| inline(line)).collect();
            paragraphs.push(kept.join("<br>"));
        }
    }
    paragraphs
}

fn is_list_item(line: &str) -> bool {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ "].iter().any(|mark| line.starts_with(mark))
        || after_number.len() < line.len() && after_number.starts_with(". ")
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
        out += &literal(before);
        let (word, rest) = rest.split_at(address.len());
        out += &match after_scheme {
            Some(host) if !host.is_empty() => format!("<{word}>"),
            _ => literal(word),
        };
        text = rest;
    }
    out + &literal(text)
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
