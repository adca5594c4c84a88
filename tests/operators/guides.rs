//! Follows the manual's guides as a reader would, and holds each page to what its commands print.
//!
//! | Block | Is |
//! |---|---|
//! | `console` | Commands after `$ `, each with its output. `...` stands for any lines, and a failure ends in `[exit code N]` |
//! | `diff` | Edits, each below a line `@@ PATH @@` |
//! | `rust`, `yaml` | A whole file, whose first line is a comment with its path |
//!
//! `UPDATE_TABLES=1 make test-operators` writes the real output into the pages.

use std::process::{Child, Stdio};

use crate::common::assert_current;
use crate::common::manual::{blocks, read};
use crate::operator::Stack;
use crate::repository::Repository;

struct Reader {
    repository: Repository,
    background: Vec<Child>,
}

impl Drop for Reader {
    fn drop(&mut self) {
        for child in &mut self.background {
            _ = child.kill();
            _ = child.wait();
        }
    }
}

impl Reader {
    fn new(repository: Repository) -> Self {
        Self {
            repository,
            background: Vec::new(),
        }
    }

    fn follow(&mut self, page: &str) {
        let text = read(page);
        let mut parts = Vec::from_iter(text.split("```").map(str::to_owned));
        for block in parts.iter_mut().skip(1).step_by(2) {
            let (language, content) = block.split_once('\n').unwrap();
            match language {
                "console" => *block = format!("console\n{}", self.run_all(content)),
                "diff" => self.edit(content),
                _ => self.save(content),
            }
        }
        let remedy = "UPDATE_TABLES=1 make test-operators";
        assert_current(page, &parts.join("```"), remedy);
    }

    fn save(&self, block: &str) {
        let (comment, text) = block.split_once('\n').unwrap();
        let path = comment.trim_start_matches(['/', '#', ' ']);
        self.repository.write(path, text);
    }

    fn edit(&self, block: &str) {
        for hunk in format!("\n{block}").split("\n@@ ").skip(1) {
            let (path, lines) = hunk.split_once(" @@\n").unwrap();
            let without = |sign: char| {
                let kept = lines.lines().filter(|line| !line.starts_with(sign));
                String::from_iter(kept.map(|line| format!("{}\n", &line[1..])))
            };
            let (old, text) = (without('+'), self.repository.read(path));
            assert_eq!(text.matches(&old).count(), 1, "{old}\nin {path}:\n{text}");
            (self.repository).write(path, &text.replace(&old, &without('-')));
        }
    }

    /// Gives the block with what each command really prints.
    fn run_all(&mut self, block: &str) -> String {
        let mut session = String::new();
        for step in format!("\n{block}").split("\n$ ").skip(1) {
            let step = format!("{}\n", step.trim_end());
            let (command, shown) = step.split_once('\n').unwrap();
            let printed = self.run(command);
            let output = if is_excerpt(shown, &printed) {
                shown
            } else {
                eprintln!("$ {command}\n{printed}");
                &printed
            };
            session += &format!("$ {command}\n{output}");
        }
        session
    }

    fn run(&mut self, command: &str) -> String {
        if let Some(folder) = command.strip_prefix("cd ") {
            self.repository.folder.push(folder);
            return String::new();
        }
        if let Some(command) = command.strip_suffix(" &") {
            let mut shell = self.repository.command(&format!("exec {command}"));
            let child = shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn();
            self.background.push(child.unwrap());
            return String::new();
        }
        let mut shell = self.repository.command(&format!("exec 2>&1; {command}"));
        let output = shell.env("CARGO_TERM_QUIET", "true").output().unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        match output.status.code().unwrap() {
            0 => printed,
            code => format!("{printed}[exit code {code}]\n"),
        }
    }
}

/// Whether `shown` is `printed`, with some lines replaced by `...`. It cannot hide a failure.
fn is_excerpt(shown: &str, printed: &str) -> bool {
    let line = |line| match line {
        "..." => r"(?:.*\n)*".to_owned(),
        line => format!("{}\n", regex::escape(line)),
    };
    let pattern = format!("^{}$", String::from_iter(shown.lines().map(line)));
    regex::Regex::new(&pattern).unwrap().is_match(printed)
        && shown.contains("[exit code") == printed.contains("[exit code")
}

#[test]
fn a_first_operator_runs_and_then_changes_its_api() {
    let mut reader = Reader::new(Repository::empty(Stack::Newest, "first-operator"));
    reader.follow("docs/first-operator.md");
    reader.follow("docs/changing-an-api.md");
    let tested = reader.repository.shell("make test", 0);
    assert!(
        tested.contains("1 passed") && !tested.contains("warning"),
        "{tested}"
    );
}

#[test]
fn a_shipped_operator_adopts_crdgen_in_two_steps() {
    const PAGE: &str = "docs/adopting.md";
    const OLD_GENERATOR: &str = r#"fn main() {
        let crd = <cache_operator::Cache as kube::CustomResourceExt>::crd();
        print!("{}", serde_yaml::to_string(&crd).unwrap());
    }"#;
    let mut reader = Reader::new(Repository::new(Stack::Newest, "adopting"));
    // crdgen-core is a dependency from the start, so that this build has the features of all the others.
    let manifest = (Stack::Newest.manifest("cache-operator"))
        .replace("[dependencies]\n", "[dependencies]\nserde_yaml = \"0.9\"\n");
    reader.repository.write("Cargo.toml", &manifest);
    reader.repository.write("src/bin/crds.rs", OLD_GENERATOR);
    reader.save(&blocks(PAGE, "rust")[0]);
    let release = "mkdir deploy; cargo run --quiet > deploy/crds.yaml; commit; git tag v1.0.0";
    reader.repository.shell(release, 0);
    reader.follow(PAGE);
}
