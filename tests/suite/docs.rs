//! The manual keeps up with the code.

use std::fs;

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::{Consequence, Keyword, LintRule, Manual, ObjectRule};

use crate::assert_has;
use crate::common::assert_current;

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// Holds the rows of the table whose head starts with `head` to `rows`.
fn assert_table(
    page: &str,
    head: &str,
    rows: impl Iterator<Item = (&'static str, [&'static str; 2])>,
) {
    let text = read(page);
    let (before, table) = text.split_once(head).unwrap();
    let (rest_of_head, table) = table.split_once("---|\n").unwrap();
    let after = table.find("\n\n").map_or("", |end| &table[end + 1..]);
    let row = |(id, [first, second]): (_, [_; 2])| {
        format!("| `{id}` | {first} | {second} |\n").replace("  ", " ")
    };
    let rows: String = rows.map(row).collect();
    assert_current(
        page,
        &format!("{before}{head}{rest_of_head}---|\n{rows}{after}"),
        "make tables",
    );
}

fn assert_rules<R: Keyword>(page: &str, head: &str, manual: fn(R) -> Manual, which: Consequence) {
    let rules = R::ALL.iter().map(|&rule| (rule.as_str(), manual(rule)));
    let rules = rules.filter(|(_, manual)| manual.consequence == which);
    assert_table(
        page,
        head,
        rules.map(|(id, manual)| (id, [manual.problem, manual.fix])),
    );
}

#[test]
fn the_tables_of_rules_come_from_the_rules() {
    use Consequence::{Convention, Refusal, RegistryError, Warning};
    for (head, which) in [
        ("| Rule | Why the server refuses it", Refusal),
        ("| Rule | What is wrong", RegistryError),
        ("| Rule | Why users regret it", Warning),
        ("| Rule | The convention", Convention),
    ] {
        assert_rules("docs/rules.md", head, LintRule::manual, which);
    }
    for (head, which) in [("| Error |", Refusal), ("| Warning |", Warning)] {
        assert_rules("docs/validate.md", head, ObjectRule::manual, which);
    }
    let kinds = ChangeKind::ALL
        .iter()
        .map(|kind| (kind.as_str(), kind.manual()));
    assert_table("docs/diff.md", "| Rule | Compatible", kinds);
}

#[test]
fn every_marker_is_in_the_porting_table_and_has_a_test() {
    let module = read("crates/crdgen-core/src/marker/mod.rs");
    let exports = module.split("pub use").skip(1).flat_map(|list| {
        list.split(';')
            .next()
            .unwrap()
            .split(|c: char| !c.is_alphabetic())
    });
    let (table, tests) = (
        read("docs/markers.md"),
        [
            "markers",
            "descriptions",
            "adoption",
            "probe",
            "channels",
            "embedded",
        ]
        .map(|name| read(&format!("tests/suite/{name}.rs")))
        .concat(),
    );
    for marker in exports.filter(|word| word.starts_with(char::is_uppercase) && *word != "Number") {
        assert_has(&table, &[marker]);
        assert_has(&tests, &[marker]);
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = read("README.md");
    for page in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap() {
        assert_has(
            &readme,
            &[&format!("(docs/{})", page.unwrap().file_name().display())],
        );
    }
}
