//! The manual keeps up with the code.

use std::collections::BTreeSet;
use std::fs;

use crate::assert_has;

fn read(path: &str) -> String {
    fs::read_to_string(format!("{}/{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The part of `text` from `start` up to `end`.
fn between<'a>(text: &'a str, start: &str, end: &str) -> &'a str {
    text.split_once(start).unwrap().1.split(end).next().unwrap()
}

#[test]
fn the_tables_of_rules_list_exactly_the_rules_that_exist() {
    let tables = [
        (
            "src/lint/rules.rs",
            "const RULES",
            "];",
            "docs/rules.md",
            "## Errors",
        ),
        (
            "src/diff/change.rs",
            "Kind {",
            "}",
            "docs/diff.md",
            "## Rules",
        ),
    ];
    for (source, start, end, page, heading) in tables {
        let (source, page) = (read(source), read(page));
        let in_code: BTreeSet<_> = between(&source, start, end)
            .split('"')
            .skip(1)
            .step_by(2)
            .collect();
        let rows = page
            .split_once(heading)
            .unwrap()
            .1
            .lines()
            .filter_map(|line| line.strip_prefix("| `")?.split('`').next());
        assert_eq!(rows.collect::<BTreeSet<_>>(), in_code);
    }
}

#[test]
fn every_marker_is_in_the_porting_table_and_has_a_test() {
    let module = read("src/marker/mod.rs");
    let exports = module.split("pub use").skip(1).flat_map(|list| {
        list.split(';')
            .next()
            .unwrap()
            .split(|c: char| !c.is_alphabetic())
    });
    let (table, tests) = (
        read("docs/markers.md"),
        read("tests/suite/markers.rs") + &read("tests/suite/descriptions.rs"),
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
