//! What `diff` found, as a comment for a pull request.

use crdgen_engine::diff::Impact;

use super::changes::{ChangeReport, Folded};
use crate::render::markdown::{cell, code, fence};

pub(crate) fn render(report: &ChangeReport) -> String {
    let mut blocks = vec![format!("## CRD changes\n\n{}", cell(&report.summary()))];
    for group in report
        .folded()
        .chunk_by(|a, b| a.change.severity == b.change.severity)
    {
        let items: Vec<_> = group.iter().map(item).collect();
        let items = items.join("\n");
        blocks.push(match group[0].change.severity {
            Impact::Breaking => format!("### Breaking\n\n{items}"),
            Impact::Review => format!("### To review\n\n{items}"),
            Impact::Compatible => details("Compatible", &items),
        });
    }
    for file in report.shown_files() {
        let diff = file
            .diff
            .as_ref()
            .map(|diff| details("Diff", &fence(diff, "diff")));
        blocks.extend(
            [format!("{} {}.", code(&file.path), file.complaint())]
                .into_iter()
                .chain(diff),
        );
    }
    blocks.extend(report.advice().map(|advice| cell(&advice)));
    blocks.join("\n\n") + "\n"
}

fn item(one: &Folded) -> String {
    let subject = format!("{} {}", one.change.resource, one.place());
    let mut text = format!(
        "- {}: {} (`{}`)",
        code(subject.trim_end()),
        cell(&one.change.message),
        one.change.rule
    );
    if let Some((claim, yaml)) = one.witness() {
        let block = details(
            "Witness",
            &format!("{}\n\n{}", cell(&claim), fence(&yaml, "yaml")),
        );
        text.extend(
            block
                .lines()
                .map(|line| format!("\n  {line}").trim_end_matches(' ').to_owned()),
        );
    }
    text
}

fn details(summary: &str, body: &str) -> String {
    format!("<details><summary>{summary}</summary>\n\n{body}\n\n</details>")
}
