//! Lines as rustfmt lays them out, so that the output is the same with or without one installed.

/// rustfmt's defaults.
pub(crate) const MAX_WIDTH: usize = 100;
const ATTRIBUTE_WIDTH: usize = 70;
const CALL_WIDTH: usize = 60;
const STRUCT_WIDTH: usize = 18;

pub(crate) const INDENT: &str = "    ";
pub(crate) const SKIP: &str = "#[rustfmt::skip]\n";

/// Indents each line that is not empty.
pub(crate) fn indented(text: &str) -> String {
    let line = |line: &str| {
        if line.is_empty() {
            "\n".to_owned()
        } else {
            format!("{INDENT}{line}\n")
        }
    };
    text.lines().map(line).collect()
}

/// `#[name(a, b)]`, for a place that is indented `depth` times. `name` may be nested: `kube(scale`.
pub(crate) fn attribute(name: &str, arguments: &[String], depth: usize) -> String {
    if arguments.is_empty() {
        return String::new();
    }
    let (joined, close) = (arguments.join(", "), ")".repeat(name.split('(').count()));
    let line = format!("#[{name}({joined}{close}]\n");
    let is_short = arguments.len() == 1 || joined.len() <= ATTRIBUTE_WIDTH;
    match is_short && depth * INDENT.len() + line.len() <= MAX_WIDTH + 1 {
        true => line,
        false => format!("#[{name}(\n{}{close}]\n", indented(&arguments.join(",\n"))),
    }
}

/// `use path::{A, B};`, where `start` is all before the braces.
pub(crate) fn import(start: &str, mut names: Vec<String>) -> String {
    names.sort_by_cached_key(|name| version_order(name));
    let line = match names.as_slice() {
        [] => return String::new(),
        [only] => return format!("{start}::{only};\n"),
        _ => format!("{start}::{{{}}};\n", names.join(", ")),
    };
    if line.len() < MAX_WIDTH {
        return line;
    }
    let mut lines = Vec::<String>::new();
    for (at, name) in names.iter().enumerate() {
        let comma = usize::from(at + 1 < names.len() || lines.len() > 1);
        match lines
            .last_mut()
            .filter(|line| INDENT.len() + line.len() + 1 + name.len() + comma < MAX_WIDTH)
        {
            Some(line) => *line += &format!(" {name},"),
            None => lines.push(format!("{name},")),
        }
    }
    format!("{start}::{{\n{}}};\n", indented(&lines.join("\n")))
}

/// rustfmt's order, in which `V2` stands before `V10`, and `_` before any letter.
pub(crate) fn version_order(name: &str) -> Vec<u8> {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => [vec![b'0'; 20_usize.saturating_sub(run.len())], run.to_vec()].concat(),
        false => run
            .iter()
            .map(|&letter| {
                if letter == b'_' {
                    b'!'
                } else if letter == b':' {
                    0
                } else {
                    letter
                }
            })
            .collect(),
    };
    runs.flat_map(key).collect()
}

/// An expression that builds a value.
pub(crate) enum Expression {
    Atom(String),
    /// `Some(..)` or `vec![..]`, with what opens and closes it.
    List(String, Vec<Expression>, &'static str),
    /// A struct, its fields, and whether the others have their defaults.
    Struct(String, Vec<(String, Expression)>, bool),
}

impl Expression {
    pub(crate) fn call(function: &str, argument: Self) -> Self {
        Self::List(format!("{function}("), vec![argument], ")")
    }

    fn on_one_line(&self) -> Option<String> {
        let (open, parts, close, most) = match self {
            Self::Atom(text) => return Some(text.clone()),
            Self::Struct(name, fields, false) if fields.is_empty() => {
                return Some(format!("{name} {{}}"));
            }
            Self::Struct(.., true) => return None,
            Self::List(open, items, close) => {
                let items = items.iter().map(Self::on_one_line);
                (
                    open.clone(),
                    items.collect::<Option<Vec<_>>>()?,
                    *close,
                    CALL_WIDTH,
                )
            }
            Self::Struct(name, fields, _) => {
                let fields = fields
                    .iter()
                    .map(|(name, value)| Some(format!("{name}: {}", value.on_one_line()?)));
                (
                    format!("{name} {{ "),
                    fields.collect::<Option<_>>()?,
                    " }",
                    STRUCT_WIDTH,
                )
            }
        };
        Some(parts.join(", "))
            .filter(|inner| inner.len() <= most)
            .map(|inner| format!("{open}{inner}{close}"))
    }

    pub(crate) fn lines(&self) -> String {
        self.on_one_line().unwrap_or_else(|| match self {
            Self::Atom(text) => text.clone(),
            Self::List(open, items, close) => match items.as_slice() {
                [only] if !matches!(only, Self::Atom(_)) => {
                    format!("{open}{}{close}", only.lines())
                }
                _ => format!(
                    "{open}\n{}{close}",
                    indented(&String::from_iter(
                        items.iter().map(|item| item.lines() + ",\n")
                    ))
                ),
            },
            Self::Struct(name, fields, has_others) => {
                let fields = String::from_iter(
                    fields
                        .iter()
                        .map(|(name, value)| format!("{name}: {},\n", value.lines())),
                );
                let others = if *has_others {
                    "..Default::default()"
                } else {
                    ""
                };
                format!("{name} {{\n{}}}", indented(&(fields + others)))
            }
        })
    }

    /// Whether rustfmt is known to lay it out as [`Self::lines`] does. It has many rules for long
    /// atoms, for lists of short ones, and for nested calls that pass a line.
    pub(crate) fn is_plain(&self) -> bool {
        match self {
            Self::Atom(text) => text.len() <= CALL_WIDTH && text.is_ascii(),
            Self::Struct(_, fields, _) => fields.iter().all(|(_, value)| value.is_plain()),
            Self::List(_, items, _) => {
                let are_structs = items.iter().all(|item| matches!(item, Self::Struct(..)));
                (are_structs || self.on_one_line().is_some()) && items.iter().all(Self::is_plain)
            }
        }
    }
}
