//! The manual keeps up with the code.

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::{Consequence, Keyword, LintRule, Manual, ObjectRule};

use crate::assert_has;
use crate::common::manual::{blocks, pages, read};
use crate::common::{Sandbox, assert_current};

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
    for page in pages().iter().filter(|page| *page != "README.md") {
        assert_has(&readme, &[&format!("({page})")]);
    }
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
    for page in pages() {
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
    let sandbox = ["crd.yaml", "old.yaml", "new.yaml"]
        .into_iter()
        .fold(Sandbox::new(), add);
    let blocks = blocks("README.md", "text");
    let sessions: Vec<_> = blocks
        .iter()
        .filter_map(|block| block.strip_prefix("$ crdgen ")?.split_once('\n'))
        .collect();
    assert_eq!(sessions.len(), 2);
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
    assert_eq!(commands.len(), 9);
    let flag = regex::Regex::new("--[a-z-]+").unwrap();
    for usage in commands {
        let command = usage.split_whitespace().next().unwrap();
        let help = Sandbox::new().run(&[command, "--help"]).exits(0).stdout;
        assert_has(
            &help,
            &Vec::from_iter(flag.find_iter(usage).map(|flag| flag.as_str())),
        );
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
    let commands: Vec<_> = text.lines().filter(is_ours).collect();
    assert!(commands.len() >= 10, "{commands:?}");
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
