//! GitHub Actions' workflow commands, which it shows beside the lines of a pull request.

use std::env;
use std::path::{Component, Path, PathBuf};

use super::entry::{Entry, Level};
use super::printed::printable;

pub(super) fn render(entry: &Entry) -> String {
    let command = match entry.level {
        Level::Error => "error",
        Level::Warning => "warning",
        Level::Note => "notice",
    };
    let (mut properties, mut message) = (Vec::new(), String::new());
    if let Some(location) = &entry.location {
        let path = location.path();
        let file = from_repository_root(path)
            .unwrap_or_else(|| path.strip_prefix("./").unwrap_or(path).to_owned());
        // GitHub shows ten annotations of each level. The rest are only in the log, which has no
        // properties.
        message = format!("{file}:{}:{}: ", location.line, location.column);
        properties.extend([
            format!("file={}", property(&file)),
            format!("line={}", location.line),
            format!("col={}", location.column),
        ]);
    }
    let title = property(entry.rule.unwrap_or("crdgen"));
    properties.push(format!("title={title}"));
    message += &match entry.subject.as_str() {
        "" => entry.message.clone(),
        subject => format!("{subject}: {}", entry.message),
    };
    for (name, note) in &entry.notes {
        message += &format!("\n{name}: {note}");
    }
    format!("::{command} {}::{}\n", properties.join(","), data(&message))
}

/// GitHub finds a file by its path from the repository's root, wherever the step ran. `None` if the
/// path is not that of a file in a repository.
fn from_repository_root(path: &str) -> Option<String> {
    let here = env::current_dir().ok()?;
    let workspace = env::var_os("GITHUB_WORKSPACE").map(PathBuf::from);
    let mut file = PathBuf::new();
    for part in here.join(path).components() {
        match part {
            Component::ParentDir => {
                file.pop();
            }
            part => file.push(part),
        }
    }
    // Without git on the runner, a checkout has no `.git`.
    let is_root =
        |folder: &&Path| folder.join(".git").exists() || workspace.as_deref() == Some(*folder);
    let root = file.ancestors().skip(1).find(is_root)?;
    let parts = file
        .strip_prefix(root)
        .ok()?
        .iter()
        .map(|part| part.to_string_lossy());
    Some(Vec::from_iter(parts).join("/"))
}

fn data(text: &str) -> String {
    printable(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
