//! CEL rules: whether they compile, where they may stand, and what they cost.

mod advice;
mod budget;
mod charge;
mod fields;
mod fit;
mod older_servers;
mod unchanged;
mod unguarded;

use std::ops::Range;

use super::sink::FindingSink;
use crate::Targets;
use crate::cel::{self, Bound, Bounds, Checked, CompileFault, Ty, Variables, View};
use crate::model::{
    Edge, Finding, LintRule, ListType, Node, Path, Schema, ceil_boundary, floor_boundary,
};
use crate::server_version::Feature;
use charge::Charge;
use unguarded::UnguardedReads;

pub use budget::EXPRESSION_LIMIT;
pub use unchanged::Trap;

/// The most characters of an expression that a message quotes.
const QUOTED: usize = 60;

/// One entry of a node's `x-kubernetes-validations`.
#[derive(Clone)]
struct Site {
    path: Path,
    index: usize,
}

impl Site {
    fn report(&self, key: &str, finding: Finding, sink: &mut FindingSink) {
        let within = Path::of(["x-kubernetes-validations"])
            .index(self.index)
            .field(key);
        sink.within_schema(&within, finding);
    }

    fn error(
        &self,
        rule: LintRule,
        key: &str,
        message: impl Into<String>,
        help: impl Into<String>,
        sink: &mut FindingSink,
    ) {
        let finding = Finding::new(rule, self.path.clone(), message);
        self.report(key, finding.with_help(help), sink);
    }
}

/// The two expressions that a rule can have.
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

pub(super) fn check(root: &Schema, sink: &mut FindingSink) {
    let mut charges = Vec::new();
    let mut unguarded = UnguardedReads::default();
    root.walk_while(|node| {
        // The server refuses a rule in a branch outright, which is a matter of structure.
        if !node.in_junctor && !node.schema.rules.is_empty() {
            check_node(node, &mut charges, &mut unguarded, sink);
        }
        !node.in_junctor
    });
    budget::check(root, &charges, sink);
}

fn check_node<'s>(
    node: &Node<'s, '_>,
    charges: &mut Vec<Charge<'s>>,
    unguarded: &mut UnguardedReads,
    sink: &mut FindingSink,
) {
    let mut site = Site {
        path: node.path(),
        index: 0,
    };
    let view = View::of(node).inspect_err(|untyped| report_untyped(node, untyped, sink));
    for (index, rule) in node.schema.rules.iter().enumerate() {
        site.index = index;
        fields::check(rule, node.schema, &site, sink);
        let Ok(view) = view else { continue };
        older_servers::check(rule, &site, sink);
        let optional_old_self = if sink.target.has(Feature::OptionalOldSelf) {
            rule.optional_old_self
        } else {
            None
        };
        let variables = Variables {
            view,
            optional_old_self: optional_old_self == Some(true),
            target: sink.target,
        };
        let message = rule.message_expression.as_deref().unwrap_or_default();
        for (part, source) in [(Part::Rule, rule.rule.as_str()), (Part::Message, message)] {
            let Some(checked) = compile(part, source, variables, &site, sink) else {
                continue;
            };
            if part == Part::Rule {
                check_old_self(
                    optional_old_self,
                    checked.program.uses_old_self,
                    node,
                    &site,
                    sink,
                );
                unchanged::check(&checked.program, node, &site, sink);
                unguarded.check(&checked.program, node, &site, sink);
            }
            charges.push(Charge::new(part, source, checked, node, site.clone()));
        }
    }
}

fn report_untyped(node: &Node, untyped: &Schema, sink: &mut FindingSink) {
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
    let at = (node, "x-kubernetes-validations");
    sink.add(LintRule::CelUntyped, at, message, help);
}

fn compile<'s>(
    part: Part,
    source: &str,
    variables: Variables<'s>,
    site: &Site,
    sink: &mut FindingSink,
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
    let as_error = |id| Finding::new(id, site.path.clone(), &message);
    let finding = match error.fault {
        CompileFault::Syntax => as_error(LintRule::CelSyntax),
        CompileFault::UnknownField => as_error(LintRule::CelUnknownField),
        CompileFault::UnknownName => as_error(LintRule::CelUnknownName),
        CompileFault::Mismatch => as_error(LintRule::CelType),
        CompileFault::Result => as_error(LintRule::CelResult),
        CompileFault::Constant => as_error(LintRule::CelConstant),
        CompileFault::Undecided => {
            Finding::new(LintRule::CelUnchecked, site.path.clone(), &message)
                .with_help("ask a server: `kubectl apply --dry-run=server`")
        }
    };
    let help = error.help.or(finding.help.clone());
    site.report(part.key(), Finding { help, ..finding }, sink);
    None
}

/// Quotes as much of `source` around `span` as fits on one line of a message.
fn excerpt(source: &str, span: &Range<usize>) -> String {
    let room = QUOTED.saturating_sub(span.len());
    let start = span
        .start
        .saturating_sub(room / 2)
        .min(source.len().saturating_sub(QUOTED));
    let (start, end) = (
        floor_boundary(source, start),
        ceil_boundary(source, start + QUOTED),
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

fn check_old_self(
    optional_old_self: Option<bool>,
    uses_old_self: bool,
    node: &Node,
    site: &Site,
    sink: &mut FindingSink,
) {
    if !uses_old_self {
        if optional_old_self.is_some() {
            let message = "`optionalOldSelf` is set, but the rule does not use `oldSelf`";
            site.error(
                LintRule::CelOldSelf,
                "optionalOldSelf",
                message,
                "remove it",
                sink,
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
        let how = if advice::is_registered(node.lineage().last().unwrap_or(node).schema) {
            "`#[crd(list_map_keys(\"name\"))]`"
        } else {
            "`x-kubernetes-list-type: map` and `x-kubernetes-list-map-keys`"
        };
        let help = format!("put the rule on `{path}` itself, or give that list keys with {how}");
        site.error(LintRule::CelOldSelf, "rule", message, help, sink);
    }
}

/// The highest cost of `rule` on this node among `targets`, or `None` if a server refuses the rule.
pub fn rule_cost(rule: &str, node: &Node, targets: Targets) -> Option<u64> {
    let view = View::of(node).ok()?;
    let variables = Variables {
        view,
        optional_old_self: false,
        target: targets.oldest(),
    };
    // Every later server compiles what the oldest server compiles.
    let checked = cel::compile(rule, variables, &Ty::Bool).ok()?;
    let bounds = Bounds::default();
    let runs = bounds.runs(view, &Bound::containers(node));
    let costs = targets
        .iter()
        .map(|target| checked.estimate_on(target, &bounds).cost);
    Some(costs.max()?.saturating_mul(runs))
}
