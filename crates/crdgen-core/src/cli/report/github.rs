//! GitHub Actions' workflow commands, which it shows beside the lines of a pull request.

use super::entry::{Entry, Level};
use super::printed::printable;

pub(super) fn render(entry: &Entry) -> String {
    let command = match entry.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let mut properties = Vec::new();
    if let Some(location) = &entry.location {
        let file = location.path();
        properties.extend([
            format!("file={}", property(file.strip_prefix("./").unwrap_or(file))),
            format!("line={}", location.line),
            format!("col={}", location.column),
        ]);
    }
    let title = property(entry.rule.unwrap_or("crdgen"));
    properties.push(format!("title={title}"));
    let mut message = match entry.subject.as_str() {
        "" => entry.message.clone(),
        subject => format!("{subject}: {}", entry.message),
    };
    for (name, note) in &entry.notes {
        message += &format!("\n{name}: {note}");
    }
    format!("::{command} {}::{}\n", properties.join(","), data(&message))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
