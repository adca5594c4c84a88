//! CEL rules: whether they compile, where they may stand, and what they cost.

mod advice;
mod budget;
mod fields;
mod fit;

use std::ops::Range;

use super::found::Found;
use crate::cel::{self, Checked, CompileFault, Ty, Variables, View};
use crate::model::{Edge, Finding, ListType, Node, Path, Rule, Schema};
use budget::Charge;

/// The most characters of an expression that a message quotes.
const QUOTED: usize = 60;

/// One entry of a node's `x-kubernetes-validations`.
#[derive(Clone)]
struct Site {
    path: Path,
    index: usize,
}

impl Site {
    fn report(&self, key: &str, finding: Finding, found: &mut Found) {
        let within = Path::of(["x-kubernetes-validations"])
            .index(self.index)
            .field(key);
        found.within_schema(&within, finding);
    }

    fn error(
        &self,
        id: &'static str,
        key: &str,
        message: impl Into<String>,
        help: impl Into<String>,
        found: &mut Found,
    ) {
        let finding = Finding::error(id, self.path.clone(), message);
        self.report(key, finding.with_help(help), found);
    }
}

/// Which of a rule's two expressions.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Rule,
    Message,
}

impl Part {
    fn key(self) -> &'static str {
        match self {
            Self::Rule => "rule",
            Self::Message => "messageExpression",
        }
    }
}

pub(super) fn check(root: &Schema, found: &mut Found) {
    let mut charges = Vec::new();
    root.walk_while(|node| {
        // The server refuses a rule in a branch outright, which is a matter of structure.
        if !node.in_junctor && !node.schema.rules.is_empty() {
            check_node(node, &mut charges, found);
        }
        !node.in_junctor
    });
    budget::check(root, &charges, found);
}

fn check_node<'s>(node: &Node<'s, '_>, charges: &mut Vec<Charge<'s>>, found: &mut Found) {
    let mut site = Site {
        path: node.path(),
        index: 0,
    };
    let view = View::of(node).inspect_err(|untyped| report_untyped(node, untyped, found));
    for (index, rule) in node.schema.rules.iter().enumerate() {
        site.index = index;
        fields::check(rule, node.schema, &site, found);
        let Ok(view) = view else { continue };
        let variables = Variables {
            view,
            optional_old_self: rule.optional_old_self == Some(true),
        };
        let message = rule.message_expression.as_deref().unwrap_or_default();
        for (part, source) in [(Part::Rule, rule.rule.as_str()), (Part::Message, message)] {
            let Some(checked) = compile(part, source, variables, &site, found) else {
                continue;
            };
            if part == Part::Rule {
                check_old_self(rule, checked.program.uses_old_self, node, &site, found);
            }
            charges.push(Charge::new(part, source, checked, node, site.clone()));
        }
    }
}

fn report_untyped(node: &Node, untyped: &Schema, found: &mut Found) {
    let place = node
        .lineage()
        .find(|above| std::ptr::eq(above.schema, untyped))
        .unwrap_or(node)
        .path();
    let message = match untyped.ty {
        None => format!("rules cannot run here, since `{place}` has no type"),
        Some(_) => format!("rules cannot run here, since what `{place}` holds has no type"),
    };
    let help = "give it a type; `type: object` can still preserve unknown fields";
    found.error(
        "cel-untyped",
        (node, "x-kubernetes-validations"),
        message,
        help,
    );
}

fn compile<'s>(
    part: Part,
    source: &str,
    variables: Variables<'s>,
    site: &Site,
    found: &mut Found,
) -> Option<Checked<'s>> {
    let wanted = match part {
        _ if source.trim().is_empty() => return None,
        Part::Rule => Ty::Bool,
        Part::Message => Ty::String,
    };
    let error = match cel::compile(source, variables, &wanted) {
        Ok(checked) => return Some(checked),
        Err(error) => error,
    };
    let message = format!(
        "{error}, in the {} `{}`",
        part.key(),
        excerpt(source, &error.span)
    );
    let as_error = |id| Finding::error(id, site.path.clone(), &message);
    let finding = match error.fault {
        CompileFault::Syntax => as_error("cel-syntax"),
        CompileFault::UnknownField => as_error("cel-unknown-field"),
        CompileFault::UnknownName => as_error("cel-unknown-name"),
        CompileFault::Mismatch => as_error("cel-type"),
        CompileFault::Result => as_error("cel-result"),
        CompileFault::Constant => as_error("cel-constant"),
        CompileFault::Undecided => Finding::warning("cel-unchecked", site.path.clone(), &message)
            .with_help("ask a server: `kubectl apply --dry-run=server`"),
    };
    let help = error.help.or(finding.help.clone());
    site.report(part.key(), Finding { help, ..finding }, found);
    None
}

/// As much of `source` around `span` as a message has room for, on one line.
fn excerpt(source: &str, span: &Range<usize>) -> String {
    let room = QUOTED.saturating_sub(span.len());
    let start = span
        .start
        .saturating_sub(room / 2)
        .min(source.len().saturating_sub(QUOTED));
    let (start, end) = (
        source.floor_char_boundary(start),
        source.ceil_char_boundary(start + QUOTED),
    );
    let words: Vec<_> = source[start..end].split_whitespace().collect();
    let dots = |cut: bool| if cut { "..." } else { "" };
    format!(
        "{}{}{}",
        dots(start > 0),
        words.join(" "),
        dots(end < source.len())
    )
}

fn check_old_self(rule: &Rule, uses_old_self: bool, node: &Node, site: &Site, found: &mut Found) {
    if !uses_old_self {
        if rule.optional_old_self.is_some() {
            let message = "`optionalOldSelf` is set, but the rule does not use `oldSelf`";
            site.error(
                "cel-old-self",
                "optionalOldSelf",
                message,
                "remove it",
                found,
            );
        }
        return;
    }
    let parents = node.lineage().filter_map(|node| node.parent);
    let unkeyed = parents.filter(|(list, edge)| {
        *edge == Edge::Items && list.schema.list_type != Some(ListType::Map)
    });
    if let Some((list, _)) = unkeyed.last() {
        let path = list.path();
        let message = format!(
            "`oldSelf` has no value here, since the items of `{path}` have no keys to match old with new"
        );
        let how = match advice::is_registered(node.lineage().last().unwrap_or(node).schema) {
            true => "`#[schemars(transform = marker::ListMapKeys(&[\"name\"]))]`",
            false => "`x-kubernetes-list-type: map` and `x-kubernetes-list-map-keys`",
        };
        let help = format!("put the rule on `{path}` itself, or give that list keys with {how}");
        site.error("cel-old-self", "rule", message, help, found);
    }
}
