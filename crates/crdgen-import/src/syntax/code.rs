//! Blocks, attributes and imports. They are indented, so that the code is readable without rustfmt.

pub(crate) fn indented(text: &str) -> String {
    let line = |line: &str| format!("    {line}").trim_end().to_owned() + "\n";
    text.lines().map(line).collect()
}

/// `head { body }`, without a line break at the end.
pub(crate) fn block(head: &str, body: &str) -> String {
    if body.is_empty() {
        return format!("{head} {{}}");
    }
    format!("{head} {{\n{}}}", indented(body))
}

/// `#[name(a, b)]`. An argument may be `None`, and without any there is no attribute.
pub(crate) fn attribute<A: Into<Option<String>>>(
    name: &str,
    arguments: impl IntoIterator<Item = A>,
) -> String {
    let arguments = Vec::from_iter(arguments.into_iter().filter_map(Into::into));
    if arguments.is_empty() {
        return String::new();
    }
    format!("#[{name}({})]\n", arguments.join(", "))
}

pub(crate) fn use_line(path: &str, names: &[String]) -> String {
    match names {
        [only] => format!("use {path}::{only};\n"),
        _ => format!("use {path}::{{{}}};\n", names.join(", ")),
    }
}

/// Joins the parts that are not empty, with a blank line between them.
pub(crate) fn paragraphs(parts: impl IntoIterator<Item = String>) -> String {
    let parts = parts.into_iter().filter(|part| !part.is_empty());
    Vec::from_iter(parts.map(|part| part.trim_end().to_owned() + "\n")).join("\n")
}
