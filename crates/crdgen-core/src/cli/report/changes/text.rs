//! What `diff` found, for a terminal.

use anstyle::{AnsiColor, Style};
use crdgen_engine::diff::Fate;

use super::fold::{Folded, Section};
use super::overview::overview;
use super::{ChangeReport, FileDrift, outlook};
use crate::cli::report::{self, one_line, printable};
use crate::project::release::UpgradedObject;

impl ChangeReport {
    pub(crate) fn text(&self) -> String {
        let folded = self.folded();
        let shown = Vec::from_iter(folded.iter().filter(|one| self.shows(one.change)));
        let mut text = String::new();
        for counts in overview(&folded) {
            text += &format!("{}: {}\n", one_line(counts.crd), counts.text());
        }
        if !text.is_empty() {
            text.push('\n');
        }
        for group in shown
            .chunk_by(|a, b| (a.section, &a.change.resource) == (b.section, &b.change.resource))
        {
            let colour = match group[0].section {
                Section::Breaking => AnsiColor::Red,
                Section::Review => AnsiColor::Yellow,
                Section::Accepted => AnsiColor::Cyan,
                Section::Compatible => AnsiColor::Green,
            };
            text += &heading(group[0].section.word(), colour, &group[0].change.resource);
            text.extend(group.iter().map(|one| self.change_text(one)));
            text.push('\n');
        }
        text.extend(self.affected_objects().into_iter().map(object_text));
        text += &report::text(self.unmatched());
        text.extend(self.webhook_hint().map(|hint| format!("{hint}\n\n")));
        let summaries = [Some(self.summary(&folded)), self.objects_summary()];
        for summary in summaries.iter().flatten() {
            text += &(one_line(summary) + "\n");
        }
        text.extend(self.shown_files().map(file_text));
        if let Some(advice) = self.advice() {
            text += &format!("\n{}\n", one_line(&advice));
        }
        text
    }

    fn change_text(&self, one: &Folded) -> String {
        let (message, rule) = (one.message(), one.change.rule);
        let line = format!("{}: {message} [{rule}]", one.place());
        let mut text = format!("  {}\n", one_line(line.trim_start_matches(": ")));
        let snippet = one.location.map(report::text::snippet).unwrap_or_default();
        text.extend(snippet.lines().map(|line| format!("    {line}\n")));
        let (claim, yaml) = one.witness().unzip();
        let places = one.place_lines().into_iter();
        let notes = places
            .map(|line| line.write(str::to_owned, str::to_owned))
            .chain(one.reason.map(|reason| format!("Reason: {reason}")))
            .chain(self.hits(one))
            .chain(claim);
        text.extend(notes.map(|note| format!("    {}\n", one_line(&note))));
        for line in printable(&yaml.unwrap_or_default()).lines() {
            text += &format!("      {line}\n");
        }
        text
    }
}

fn object_text(object: &UpgradedObject) -> String {
    let colour = match object.fate {
        Fate::Unaffected | Fate::Changed => AnsiColor::Yellow,
        Fate::AtRisk | Fate::LosesData | Fate::Invalid | Fate::Unserved => AnsiColor::Red,
    };
    let findings = (object.findings.iter())
        .map(|finding| format!("{}: {} [{}]", finding.path, finding.message, finding.rule));
    let lines = findings.chain(outlook(object).map(|outlook| format!("Meanwhile, {outlook}")));
    let lines: String = lines
        .map(|line| format!("  {}\n", one_line(&line)))
        .collect();
    heading(&object.fate.to_string(), colour, &object.title()) + &lines + "\n"
}

fn heading(word: &str, of_word: AnsiColor, subject: &str) -> String {
    let (style, bold) = (colour(of_word).bold(), Style::new().bold());
    let subject = one_line(subject);
    format!("{style}{word}{style:#} {bold}{subject}{bold:#}\n")
}

fn colour(colour: AnsiColor) -> Style {
    Style::new().fg_color(Some(colour.into()))
}

fn file_text(file: &FileDrift) -> String {
    let Some(diff) = &file.diff else {
        return format!("\n{} {}\n", one_line(&file.path), file.complaint());
    };
    let line = |line: &str| {
        let style = match line.as_bytes() {
            [b'+', ..] => colour(AnsiColor::Green),
            [b'-', ..] => colour(AnsiColor::Red),
            [b'@', ..] => colour(AnsiColor::Cyan),
            _ => Style::new(),
        };
        format!("{style}{line}{style:#}\n")
    };
    let lines: String = printable(diff).lines().map(line).collect();
    format!("\n{lines}")
}
