//! The code blocks of the README and of `docs/`.

use std::fs;
use std::path::Path;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each page's path from the project's root.
pub(crate) fn pages() -> Vec<String> {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let docs = docs.map(|page| format!("docs/{}", page.unwrap().file_name().display()));
    docs.chain(["README.md".to_owned()]).collect()
}

pub(crate) fn read(path: &str) -> String {
    fs::read_to_string(Path::new(ROOT).join(path)).unwrap()
}

pub(crate) fn blocks(page: &str, language: &str) -> Vec<String> {
    let (text, fence) = (read(page), format!("```{language}\n"));
    let block = |rest: &str| rest.split_once("```").unwrap().0.to_owned();
    text.split(&fence).skip(1).map(block).collect()
}
