//! The parts of a rule that need no compiling: its message and its field path.

use super::Site;
use crate::cel;
use crate::lint::sink::{FindingSink, suggest};
use crate::model::{LintRule, Path, Rule, Schema, Step};

const LINE_BREAKS: [char; 2] = ['\n', '\r'];

fn is_only_space(text: &str) -> bool {
    !text.is_empty() && text.trim().is_empty()
}

pub(super) fn check(rule: &Rule, schema: &Schema, site: &Site, sink: &mut FindingSink) {
    let message = rule.message.as_deref().unwrap_or_default();
    if rule.rule.trim().is_empty() {
        site.error(
            LintRule::CelSyntax,
            "rule",
            "the rule is empty",
            "write an expression, or remove the entry",
            sink,
        );
    } else if is_only_space(message) {
        site.error(
            LintRule::CelMessage,
            "message",
            "the message is blank",
            "write one, or remove it",
            sink,
        );
    } else if message.trim().contains(LINE_BREAKS) {
        site.error(
            LintRule::CelMessage,
            "message",
            "the message has a line break",
            "write it on one line",
            sink,
        );
    } else if message.is_empty() && rule.rule.trim().contains(LINE_BREAKS) {
        let help = "add a `message`, even beside a `messageExpression`";
        site.error(
            LintRule::CelMessage,
            "rule",
            "a rule of several lines has no message",
            help,
            sink,
        );
    }
    if rule
        .message_expression
        .as_deref()
        .is_some_and(is_only_space)
    {
        let message = "the message expression is blank";
        site.error(
            LintRule::CelMessage,
            "messageExpression",
            message,
            "write one, or remove it",
            sink,
        );
    }
    let text = rule.field_path.as_deref().unwrap_or_default();
    if let Err((complaint, help)) = follow(text, schema) {
        let message = format!(
            "the fieldPath `{}` {complaint}",
            text.escape_debug().to_string().replace("\\'", "'")
        );
        site.error(LintRule::CelFieldPath, "fieldPath", message, help, sink);
    }
}

fn follow(text: &str, schema: &Schema) -> Result<(), (String, String)> {
    let (Some(path), false) = (cel::field_path(text), text.contains(LINE_BREAKS)) else {
        let help = "write `.field.field` or `.map['key']`, from the rule's own place; a list has no index here";
        return Err(("is malformed".to_owned(), help.to_owned()));
    };
    let mut here = Some(schema);
    for (depth, step) in path.steps().iter().enumerate() {
        let Step::Field(name) = step else { continue };
        here = match here {
            Some(owner) if !owner.properties.is_empty() => {
                Some(owner.properties.get(name).ok_or_else(|| {
                    let names = owner.properties.keys().map(String::as_str);
                    let help = suggest(
                        name,
                        names,
                        "name a declared field as the schema does, without CEL's escapes",
                    );
                    (format!("names no field: there is no `{name}`"), help)
                })?)
            }
            Some(map) if map.additional_properties.is_some() => map.values(),
            _ => {
                let above: Path = path.steps()[..depth].iter().cloned().collect();
                let help = match depth {
                    0 => "remove it".to_owned(),
                    _ => format!("end it at `{above}`"),
                };
                return Err((
                    format!("looks for `{name}` in a value that declares no fields"),
                    help,
                ));
            }
        };
    }
    Ok(())
}
