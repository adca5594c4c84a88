//! Rules that read an optional field without `has()`, and so fail with "no such key".
//!
//! The rule's text gives the suspects. A suspect is reported only once the validator has refused a
//! value for that reason alone, because a tag, a branch or another rule may ensure the field.
//!
//! A rule such as `self.mode != 'TLS' || size(self.certificates) > 0` means to refuse an object
//! without the field, as it refuses an empty one. That is no mistake, and gets no warning.

use std::collections::HashSet;

use serde_json::Value;

use super::Site;
use crate::Target;
use crate::cel::Program;
use crate::cel::ast::{Expr, Kind, op};
use crate::cel::reads::reads;
use crate::lint::sink::FindingSink;
use crate::model::{
    Finding, LintRule, Node, ObjectRule, Path, RESOURCE_FIELDS, Schema, Step, Type, cel_name,
};
use crate::sample::search_from_field;
use crate::validate::{Verdict, check_value, check_value_update, is_from_rule};

/// These limits keep `lint` quick on a CRD with thousands of rules.
const LARGEST_RULE: usize = 2_000;
const SEARCHES_PER_SCHEMA: usize = 300;
const STEPS_PER_SEARCH: usize = 20_000;

/// Lacking the wanted error weighs more than a few other errors, so the search aims for that error
/// first.
const MISSED: usize = 3;

/// Remembers which fields of a schema have been searched, so that a field gets at most one warning.
#[derive(Default)]
pub(super) struct UnguardedReads {
    searched: HashSet<(Path, bool, bool)>,
    reported: HashSet<Path>,
}

impl UnguardedReads {
    pub(super) fn check(
        &mut self,
        program: &Program,
        node: &Node,
        site: &Site,
        sink: &mut FindingSink,
    ) {
        if program.nodes > LARGEST_RULE {
            return;
        }
        for Suspect {
            field: suspect,
            is_demand,
        } in suspects(program, node)
        {
            let path = site.path.join(&suspect.path);
            let is_failing = !self.reported.contains(&path)
                && self.searched.len() < SEARCHES_PER_SCHEMA
                && self
                    .searched
                    .insert((path.clone(), suspect.is_old, is_demand))
                && !is_read_by_outer_rule(node, &path)
                && fails_without(&suspect, is_demand, node.schema, sink.target);
            if !is_failing {
                continue;
            }
            let refused = if suspect.is_old {
                "an update of an object that lacks it"
            } else {
                "an object without it"
            };
            let text = &suspect.text;
            let message = format!(
                "the rule reads `{text}`, which is optional, so {refused} is refused with \"no such key\""
            );
            let help = format!(
                "test for it first, as in `!has({text}) || ..`, or make the field required"
            );
            site.error(LintRule::CelUnguardedField, "rule", message, help, sink);
            self.reported.insert(path);
        }
    }
}

/// An expression that only selects fields, starting from a variable.
#[derive(Clone, PartialEq)]
struct Selection {
    /// The field as the rule spells it, such as `self.tls.port`.
    text: String,
    /// The path from the node that has the rule to the field.
    path: Path,
    /// Whether the selection starts at `oldSelf`.
    is_old: bool,
}

struct Suspect {
    field: Selection,
    /// Whether the rule tests the field's own value, and only when other fields call for the field.
    is_demand: bool,
}

/// The optional fields that the rule selects where no `has()` has shown them to be there.
fn suspects(program: &Program, node: &Node) -> Vec<Suspect> {
    let variable = |name: &'static str, is_old| {
        let (text, path) = (name.to_owned(), Path::root());
        (name, Some(Selection { text, path, is_old }))
    };
    let mut walk = Walk {
        schema: node.schema,
        is_root: node.parent.is_none(),
        variables: vec![variable("self", false), variable("oldSelf", true)],
        tested: Vec::new(),
        conditions: Vec::new(),
        is_compared: false,
        suspects: Vec::new(),
    };
    walk.visit(&program.root);
    walk.suspects
}

struct Walk<'e> {
    schema: &'e Schema,
    is_root: bool,
    /// The variables in scope. `None` stands for a computed value.
    variables: Vec<(&'e str, Option<Selection>)>,
    /// The fields that are known to be there when the current expression decides the result.
    tested: Vec<Selection>,
    /// The conditions under which the current expression decides the result.
    conditions: Vec<&'e Expr>,
    /// Whether the current expression is compared with another field.
    is_compared: bool,
    suspects: Vec<Suspect>,
}

impl<'e> Walk<'e> {
    fn visit(&mut self, expr: &'e Expr) {
        match (&expr.kind, &expr.children()[..]) {
            // Either side of `&&` and `||` hides an error in the other, whichever stands first.
            (Kind::Call { function, .. }, &[left, right])
                if function == op::AND || function == op::OR =>
            {
                for (expr, other) in [(left, right), (right, left)] {
                    let outer = self.conditions.len();
                    self.conditions
                        .extend((function == op::OR).then_some(other));
                    self.visit_assuming(expr, other, function == op::AND);
                    self.conditions.truncate(outer);
                }
            }
            (Kind::Call { function, .. }, &[condition, then, otherwise])
                if function == op::CONDITIONAL =>
            {
                self.visit(condition);
                self.conditions.push(condition);
                self.visit_assuming(then, condition, true);
                self.visit_assuming(otherwise, condition, false);
                self.conditions.pop();
            }
            (Kind::Comprehension(each), _) => {
                self.visit(&each.range);
                let outer = self.variables.len();
                let range = self.selection(&each.range);
                let last = each.second.as_ref().unwrap_or(&each.variable);
                let element = range.and_then(|range| {
                    let step = match self.schema.at(&range.path)?.ty? {
                        Type::Array => Step::Items,
                        _ if each.second.is_some() => Step::Values,
                        _ => return None,
                    };
                    let (text, path) = (last.clone(), range.path.with(step));
                    Some(Selection {
                        text,
                        path,
                        ..range
                    })
                });
                self.variables.push((&each.variable, None));
                self.variables.push((last, element));
                self.visit(&each.step);
                self.variables.truncate(outer);
            }
            (kind, operands) => {
                let was_compared = self.is_compared;
                self.is_compared |= operands
                    .iter()
                    .filter_map(|operand| self.selection(operand))
                    .count()
                    > 1;
                operands.iter().for_each(|operand| self.visit(operand));
                self.is_compared = was_compared;
                if matches!(kind, Kind::Select { test: false, .. })
                    && let Some(field) = self.selection(expr)
                    && self.is_optional(&field.path)
                    && !self.tested.contains(&field)
                {
                    let is_demand = !self.is_compared && self.depends_on_others(&field);
                    self.suspects.push(Suspect { field, is_demand });
                }
            }
        }
    }

    /// Whether a condition looks at anything but `field` and the objects around it.
    fn depends_on_others(&self, field: &Selection) -> bool {
        let parts = self
            .conditions
            .iter()
            .flat_map(|condition| condition.descendants());
        let mut selections = parts.filter_map(|part| self.selection(part));
        selections.any(|other| !field.path.starts_with(&other.path))
    }

    fn visit_assuming(&mut self, expr: &'e Expr, condition: &Expr, outcome: bool) {
        let outer = self.tested.len();
        self.assume(condition, outcome);
        self.visit(expr);
        self.tested.truncate(outer);
    }

    /// Notes the fields that are there if `condition` has this outcome.
    fn assume(&mut self, condition: &Expr, outcome: bool) {
        let both_sides = if outcome { op::AND } else { op::OR };
        match &condition.kind {
            Kind::Select { test: true, .. } if outcome => {
                self.tested.extend(self.selection(condition))
            }
            Kind::Call { function, args, .. } if function == op::NOT => {
                args.iter().for_each(|arg| self.assume(arg, !outcome))
            }
            Kind::Call { function, args, .. } if function == both_sides => {
                args.iter().for_each(|arg| self.assume(arg, outcome))
            }
            _ => {}
        }
    }

    fn selection(&self, expr: &Expr) -> Option<Selection> {
        match &expr.kind {
            Kind::Ident(name) => {
                let (_, value) = self.variables.iter().rfind(|(bound, _)| bound == name)?;
                value.clone()
            }
            Kind::Select { operand, field, .. } => {
                let owner = self.selection(operand)?;
                Some(Selection {
                    text: format!("{}.{field}", owner.text),
                    path: owner.path.field(&cel_name::unescape(field)?),
                    ..owner
                })
            }
            _ => None,
        }
    }

    fn is_optional(&self, field: &Path) -> bool {
        let mut above = field.clone();
        let (Some(Step::Field(name)), Some(owner)) = (above.pop(), self.schema.at(&above)) else {
            return false;
        };
        let is_resource_field = |step: &Step| matches!(step, Step::Field(name) if RESOURCE_FIELDS.contains(&name.as_str()));
        // The server fills in a resource's `apiVersion`, `kind` and name.
        let mut owners = self.schema.along(field).zip(field.steps()).enumerate();
        let is_supplied = owners.any(|(depth, (owner, step))| {
            (owner.embedded_resource || depth == 0 && self.is_root) && is_resource_field(step)
        });
        let has_no_default = |field: &Schema| field.default.is_none();
        !is_supplied
            && !owner.index().requires(&name)
            && owner.properties.get(&name).is_some_and(has_no_default)
    }
}

/// The search sees only the rule's own node, so it would overlook a guard further up.
fn is_read_by_outer_rule(node: &Node, field: &Path) -> bool {
    node.lineage().skip(1).any(|outer| {
        let below = &field.steps()[outer.lineage().count() - 1..];
        let mut all_reads = outer.schema.rules.iter().flat_map(reads);
        all_reads.any(|read| read.passes(below))
    })
}

/// Whether some value is refused only because a rule finds no such field in it. For a demand, the
/// rules must also accept that value once the field is there and empty.
fn fails_without(suspect: &Selection, is_demand: bool, schema: &Schema, target: Target) -> bool {
    let steps = suspect.path.steps();
    let key = suspect.text.rsplit('.').next().unwrap_or_default();
    let other_errors = |verdict: &Verdict| {
        let errors = verdict.errors();
        errors.filter(|error| missing_key(error).is_none()).count()
    };
    let cost = |with: &Value| {
        let mut without = with.clone();
        set(&mut without, steps, None);
        let new = if suspect.is_old { with } else { &without };
        let old = check_value(schema, &without, target);
        let update = check_value_update(schema, new, Some(&old.stored), target);
        let is_met = update.errors().any(|error| missing_key(error) == Some(key));
        let is_meant = is_demand && is_met && {
            let mut emptied = with.clone();
            set(
                &mut emptied,
                steps,
                schema
                    .at(&suspect.path)
                    .and_then(|field| field.ty)
                    .map(Type::empty_value)
                    .as_ref(),
            );
            check_value(schema, &emptied, target)
                .errors()
                .any(is_from_rule)
        };
        usize::from(is_meant)
            + other_errors(&old)
            + other_errors(&update)
            + if is_met { 0 } else { MISSED }
    };
    search_from_field(schema, steps, STEPS_PER_SEARCH, target.into(), &cost).is_some()
}

fn missing_key(error: &Finding) -> Option<&str> {
    let (_, key) = error.message.rsplit_once("no such key: ")?;
    error.is(ObjectRule::RuleError).then_some(key)
}

/// Sets or removes the field at `path`, in every item and value on the way there.
fn set(value: &mut Value, path: &[Step], new: Option<&Value>) {
    match (path, value) {
        ([Step::Field(name)], Value::Object(members)) => match new {
            Some(new) => _ = members.insert(name.clone(), new.clone()),
            None => _ = members.remove(name),
        },
        ([Step::Field(name), below @ ..], Value::Object(members)) => {
            if let Some(member) = members.get_mut(name) {
                set(member, below, new);
            }
        }
        ([Step::Values, below @ ..], Value::Object(members)) => members
            .values_mut()
            .for_each(|value| set(value, below, new)),
        ([Step::Items, below @ ..], Value::Array(items)) => {
            items.iter_mut().for_each(|item| set(item, below, new))
        }
        _ => {}
    }
}
