//! The manual keeps up with the code.

use std::collections::BTreeSet;

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::{Consequence, Keyword, LintRule, Manual, ObjectRule};

use crate::common::manual::{blocks, pages, read};
use crate::common::{Sandbox, assert_current};

/// Holds the rows of the table whose head starts with `head` to `rows`.
fn assert_table<const COLUMNS: usize>(
    page: &str,
    head: &str,
    rows: impl Iterator<Item = (&'static str, [&'static str; COLUMNS])>,
) {
    let text = read(page);
    let (before, table) = text.split_once(head).unwrap();
    let (rest_of_head, table) = table.split_once("---|\n").unwrap();
    let lines = table.split_inclusive('\n');
    let after = String::from_iter(lines.skip_while(|line| line.starts_with('|')));
    let row = |(id, cells): (_, [_; COLUMNS])| {
        format!("| `{id}` | {} |\n", cells.join(" | ")).replace("  ", " ")
    };
    let rows: String = rows.map(row).collect();
    assert_current(
        page,
        &format!("{before}{head}{rest_of_head}---|\n{rows}{after}"),
        "make tables",
    );
}

/// Holds the line that starts with `label` to a list of the ids of these rules.
fn assert_ids(page: &str, label: &str, rules: impl Iterator<Item = (&'static str, Manual)>) {
    let text = read(page);
    let (before, list) = text.split_once(&format!("\n{label}: ")).unwrap();
    let (_, after) = list.split_once('\n').unwrap();
    let ids = Vec::from_iter(rules.map(|(id, _)| format!("`{id}`"))).join(", ");
    let current = format!("{before}\n{label}: {ids}.\n{after}");
    assert_current(page, &current, "make tables");
}

fn rules<R: Keyword>(
    manual: fn(R) -> Manual,
    which: Consequence,
) -> impl Iterator<Item = (&'static str, Manual)> {
    let rules = R::ALL
        .iter()
        .map(move |&rule| (rule.as_str(), manual(rule)));
    rules.filter(move |(_, manual)| manual.consequence == which)
}

#[test]
fn the_tables_of_rules_come_from_the_rules() {
    use Consequence::{Convention, Refusal, RegistryError, Warning};
    for (label, which) in [
        ("Refused by the server", Refusal),
        ("Mistakes in a registry", RegistryError),
        ("The conventions", Convention),
    ] {
        assert_ids("docs/rules.md", label, rules(LintRule::manual, which));
    }
    let warnings = rules(LintRule::manual, Warning).map(|(id, manual)| (id, [manual.problem]));
    assert_table("docs/rules.md", "| Rule | The trouble", warnings);
    for (label, which) in [("Errors", Refusal), ("Warnings", Warning)] {
        assert_ids("docs/validate.md", label, rules(ObjectRule::manual, which));
    }
    let kinds = ChangeKind::ALL
        .iter()
        .map(|kind| (kind.as_str(), kind.manual()));
    assert_table("docs/diff.md", "| Rule | Compatible", kinds);
}

/// The first group of each match of `pattern`.
fn found(pattern: &str, text: &str) -> BTreeSet<String> {
    let pattern = regex::Regex::new(pattern).unwrap();
    let matches = pattern.captures_iter(text);
    matches.map(|found| found[1].to_owned()).collect()
}

/// An empty `wanted` fails too, since it means that the search for it has gone wrong.
fn assert_all_in(wanted: &BTreeSet<String>, present: &BTreeSet<String>, place: &str) {
    assert!(
        !wanted.is_empty(),
        "there is nothing to look for in {place}"
    );
    let missing = Vec::from_iter(wanted.difference(present));
    assert!(missing.is_empty(), "{place} lacks {missing:?}");
}

/// The column of each table that shows crdgen's side, and not kubebuilder's.
fn rust_columns(page: &str) -> String {
    let mut cells = String::new();
    for table in page.split("\n\n").filter(|block| block.starts_with('|')) {
        let mut rows = table.lines().map(|row| Vec::from_iter(row.split('|')));
        let is_ours = |title: &&str| ["Rust", "Key", "crdgen"].contains(&title.trim());
        let column = rows.next().unwrap().iter().position(is_ours).unwrap();
        cells.extend(rows.map(|row| row[column]));
    }
    cells
}

#[test]
fn every_key_is_in_the_porting_table_and_has_a_test() {
    let keys = found(
        r#"(?m)^    "(\w+)" .* => "#,
        &read("crates/crdgen-macros/src/keys.rs"),
    );
    let documented = found(r"`([a-z_]+)", &rust_columns(&read("docs/markers.md")));
    assert_all_in(&keys, &documented, "the Rust column of docs/markers.md");
    let used = found(r"(?:\(|, )([a-z_]+)", &read("tests/suite/attribute/mod.rs"));
    assert_all_in(&keys, &used, "tests/suite/attribute");
}

#[test]
fn the_manual_stays_short() {
    let words = |page: String| read(&page).split_whitespace().count();
    let total: usize = pages().into_iter().map(words).sum();
    assert!(total < 15_600, "the manual has {total} words");
}

#[test]
fn the_readme_lists_every_page() {
    let listed = found(r"\]\((docs/[^)#]+)\)", &read("README.md"));
    let pages = pages().into_iter().filter(|page| page != "README.md");
    assert_all_in(&pages.collect(), &listed, "the README");
}

#[test]
fn every_link_in_the_manual_leads_to_a_file_and_a_heading() {
    let link = regex::Regex::new(r"\]\(([^):#]*)(?:#([^)]*))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches(['#', ' '])
            .to_lowercase()
            .replace(' ', "-");
        words.replace(|c: char| c != '-' && !c.is_alphanumeric(), "")
    };
    let mut count = 0;
    for page in pages().into_iter().chain(["CONTRIBUTING.md".to_owned()]) {
        for found in link.captures_iter(&read(&page)) {
            let target = match &found[1] {
                "" => page.clone().into(),
                path => std::path::Path::new(&page).with_file_name(path),
            };
            assert!(target.exists(), "{page}: {}", &found[0]);
            if let Some(wanted) = found.get(2) {
                let text = read(target.to_str().unwrap());
                let mut headings = text.lines().filter(|line| line.starts_with('#'));
                assert!(
                    headings.any(|heading| anchor(heading) == wanted.as_str()),
                    "{page}: {}",
                    &found[0]
                );
            }
            count += 1;
        }
    }
    assert!(count > 50, "{count}");
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    let add =
        |sandbox: Sandbox, name| sandbox.file(name, read(&format!("tests/data/manual/{name}")));
    let sandbox = ["old.yaml", "new.yaml"]
        .into_iter()
        .fold(Sandbox::new(), add);
    let blocks = blocks("README.md", "text");
    let sessions: Vec<_> = blocks
        .iter()
        .filter_map(|block| block.strip_prefix("$ crdgen ")?.split_once('\n'))
        .collect();
    assert_eq!(sessions.len(), 1);
    for (command, shown) in sessions {
        let run = sandbox.run(&Vec::from_iter(command.split(' '))).exits(1);
        assert_eq!(run.stdout + &run.stderr, shown);
    }
}

#[test]
fn the_synopsis_has_only_flags_that_the_commands_take() {
    let synopsis = blocks("docs/commands.md", "text").remove(0);
    let commands: Vec<_> = synopsis
        .split("\n\n")
        .next()
        .unwrap()
        .split("crdgen ")
        .skip(1)
        .collect();
    assert_eq!(commands.len(), 12);
    for usage in commands {
        let command = usage.split_whitespace().next().unwrap();
        let help = Sandbox::new().run(&[command, "--help"]).exits(0).stdout;
        // Only the list of options counts, since the examples in the help also show flags.
        let options = found(r"(?m)^ {2}(?:-\w, | {4})(--[a-z-]+)", &help);
        let mut flags = found("(--[a-z-]+)", usage);
        flags.insert("--help".to_owned());
        assert_all_in(&flags, &options, &format!("`crdgen {command} --help`"));
    }
}

/// They run in a repository that has released its CRDs, where `kubectl` answers from its files.
#[cfg(unix)]
#[test]
fn every_crdgen_command_in_the_manual_succeeds() {
    const SETUP: &str = r#"
        crdgen() { "$CRDGEN" "$@"; }
        cargo() { while [ "$1" != -- ]; do shift; done; shift; crdgen "$@"; }
        kubectl() { if [ "$2" = crd ]; then crdgen emit; else crdgen emit --format sample; fi; }
        mkdir -p deploy config/crd
        crdgen emit | tee deploy/crds.yaml >config/crd/all.yaml
        crdgen generate
        git init -q; git add -A; git -c user.name=test -c user.email=test@example.com commit -qm a; git tag v1.2.0
    "#;
    let blocks = pages().into_iter().flat_map(|page| blocks(&page, "sh"));
    let text: String = blocks.collect();
    let is_ours = |line: &&str| line.contains("crdgen ") || line.starts_with("cargo run");
    // `make test-operators` runs these two, in the guides.
    let starts = |line: &&str| line.starts_with("crdgen new") || line.starts_with("crdgen init");
    let commands = Vec::from_iter(text.lines().filter(is_ours).filter(|line| !starts(line)));
    let shown = found(r"(?:crdgen|--) ([a-z]+)", &commands.join("\n"));
    let expected = ["diff", "emit", "import"].map(str::to_owned);
    assert_all_in(&expected.into(), &shown, "the manual's shell blocks");
    let sandbox = Sandbox::new();
    let ran = std::process::Command::new("sh")
        .args(["-exc", &format!("{SETUP}\n{}", commands.join("\n"))])
        .env("CRDGEN", env!("CARGO_BIN_EXE_crdgen"))
        .current_dir(sandbox.path())
        .output()
        .unwrap();
    assert!(
        ran.status.success(),
        "{}",
        String::from_utf8_lossy(&ran.stderr)
    );
}
