//! Runs a schema's CEL rules on a value.

use std::ops::ControlFlow::{self, Break, Continue};

use serde_json::Value;

use super::Settings;
use super::previous::Previous;
use super::trail::Trail;
use crate::cel::{
    self, CALL_LIMIT, CompileFault, Fault, Meter, OBJECT_LIMIT, Scope, Ty, Variables, View,
};
use crate::model::{Finding, ObjectRule, Path, Rule, Schema, Severity, cel_name};
use crate::server_version::Feature;

const LONGEST_MESSAGE: usize = 5 << 10;

pub(super) fn check(
    schema: &Schema,
    value: &Value,
    previous: Option<&Previous>,
    settings: Settings,
    findings: &mut Vec<Finding>,
) {
    let mut run = Run {
        settings,
        meter: Meter::default(),
        findings,
    };
    let view = View::typed(schema, settings.subject.is_whole_object());
    _ = run.visit(
        (schema, view),
        value,
        Old {
            here: previous,
            above: None,
        },
        &Trail::Top,
    );
}

struct Run<'f> {
    settings: Settings<'f>,
    meter: Meter,
    findings: &'f mut Vec<Finding>,
}

/// The old value at a path, or else at the nearest ancestor that has an old value.
#[derive(Clone, Copy)]
struct Old<'p, 'a> {
    here: Option<&'p Previous<'a>>,
    above: Option<&'p Previous<'a>>,
}

impl<'p, 'a> Old<'p, 'a> {
    fn nearest(self) -> Option<&'p Previous<'a>> {
        self.here.or(self.above)
    }

    fn below(self, here: Option<&'p Previous<'a>>) -> Self {
        Self {
            here,
            above: self.nearest(),
        }
    }
}

impl Run<'_> {
    /// Breaks once a limit is reached. `view` is the schema's type in CEL, if it has one.
    fn visit(
        &mut self,
        (schema, view): (&Schema, Option<View>),
        value: &Value,
        old: Old,
        at: &Trail,
    ) -> ControlFlow<()> {
        for rule in &schema.rules {
            if value.is_null() || self.settings.pending.hides(value, at) {
                break;
            }
            let scope = Scope {
                schema,
                is_root: self.settings.subject.is_whole_object() && matches!(at, Trail::Top),
                value,
                old: old.here.map(|here| here.old).filter(|old| !old.is_null()),
                optional_old: rule.optional_old_self == Some(true)
                    && self.settings.target.has(Feature::OptionalOldSelf),
                target: self.settings.target,
            };
            match view.and_then(|view| fault_in_metadata(rule, view, scope)) {
                Some(fault) => self.fault(&fault, rule, at)?,
                None => self.rule(rule, scope, old, at)?,
            }
        }
        let element = || view.and_then(View::element);
        match (value, &schema.items) {
            (Value::Array(items), Some(schema)) if schema.index().holds_rules() => {
                for (index, item) in items.iter().enumerate() {
                    let here = old.here.and_then(|list| list.item(index));
                    self.visit(
                        (schema, element()),
                        item,
                        old.below(here.as_ref()),
                        &at.index(index),
                    )?;
                }
            }
            (Value::Object(members), _) => {
                for (name, member) in members {
                    let Some(child) = schema.member(name).filter(|s| s.index().holds_rules())
                    else {
                        continue;
                    };
                    let child_view = match schema.values() {
                        Some(_) => element(),
                        None if !cel_name::is_reachable(name) => View::typed(child, false),
                        None => view.and_then(|view| view.property(name)),
                    };
                    // The server runs no rule at or below a field that has no type in CEL.
                    if child_view.is_some() || schema.values().is_some() {
                        let here = old.here.and_then(|object| object.member(name));
                        self.visit(
                            (child, child_view),
                            member,
                            old.below(here.as_ref()),
                            &at.field(name),
                        )?;
                    }
                }
            }
            _ => {}
        }
        Continue(())
    }

    fn rule(&mut self, rule: &Rule, scope: Scope, old: Old, at: &Trail) -> ControlFlow<()> {
        let program = match cel::parse(&rule.rule) {
            Ok(program) => program,
            Err(error) => return self.fault(&Fault::Unsupported(error.to_string()), rule, at),
        };
        let lacks_old = scope.old.is_none() && !scope.optional_old;
        if program.uses_old_self && (lacks_old || self.settings.pending.hides_transitions()) {
            return Continue(());
        }
        match scope.test(&program, &self.meter) {
            Ok(true) => return Continue(()),
            Ok(false) => {}
            Err(Fault::Unknown) if !self.settings.pending.is_empty() => return Continue(()),
            Err(fault) => return self.fault(&fault, rule, at),
        }
        let computed = self.computed_message(rule, scope);
        let message = computed.clone().ok().flatten().or_else(|| message_of(rule));
        let mut finding = match message {
            Some(message) => Finding::new(ObjectRule::Rule, path_of(rule, at), message)
                .with_help(format!("the rule is `{}`", one_line(&rule.rule))),
            None => {
                let message = format!("failed rule: {}", one_line(&rule.rule));
                Finding::new(ObjectRule::Rule, path_of(rule, at), message)
            }
        };
        let may_be_excused =
            self.settings.subject.is_ratcheted(self.settings.target) && !program.uses_old_self;
        if may_be_excused && old.nearest().is_some_and(Previous::is_unchanged) {
            finding = finding.with_help("the server allows this only while the value is unchanged");
            (finding.rule, finding.severity) = (ObjectRule::Ratcheted.into(), Severity::Warning);
        }
        self.findings.push(finding);
        computed.map_or(Break(()), |_| Continue(()))
    }

    /// Evaluates `messageExpression`. Gives `None` if the server would use the plain message, and
    /// `Err` if a cost limit is exceeded.
    fn computed_message(&self, rule: &Rule, scope: Scope) -> Result<Option<String>, Fault> {
        let Some(Ok(program)) = rule.message_expression.as_deref().map(cel::parse) else {
            return Ok(None);
        };
        // The server never gives a message expression the optional form of `oldSelf`.
        let scope = Scope {
            optional_old: false,
            ..scope
        };
        let is_fit =
            |text: &String| (1..=LONGEST_MESSAGE).contains(&text.len()) && !text.contains('\n');
        match scope.text(&program, &self.meter) {
            Ok(text) => Ok(Some(text.trim().to_owned()).filter(is_fit)),
            Err(fault @ (Fault::CallLimit | Fault::ObjectLimit)) => Err(fault),
            Err(_) => Ok(None),
        }
    }

    fn fault(&mut self, fault: &Fault, rule: &Rule, at: &Trail) -> ControlFlow<()> {
        let (text, path) = (one_line(&rule.rule), at.path());
        let too_costly = |path, limit| {
            let message = format!("the rule `{text}` was stopped: {fault}, {limit}");
            Finding::new(ObjectRule::RuleCost, path, message)
                .with_help("no further rules were run; shorten the value, or simplify the rule")
        };
        self.findings.push(match fault {
            Fault::Error(cause) => {
                let message = format!("the rule `{text}` could not decide: {cause}");
                let finding = Finding::new(ObjectRule::RuleError, path, message);
                match (cause.strip_prefix("no such key: "), message_of(rule)) {
                    (Some(key), _) => finding.with_help(format!(
                        "set `{key}`, or make the rule test for it with `has()`"
                    )),
                    (None, Some(message)) => finding.with_help(message),
                    (None, None) => finding,
                }
            }
            Fault::CallLimit => too_costly(path, CALL_LIMIT),
            Fault::ObjectLimit => too_costly(path, OBJECT_LIMIT),
            Fault::Unsupported(_) | Fault::Unknown => {
                let message = format!("the rule `{text}` was not evaluated: {fault}");
                Finding::new(ObjectRule::NotEvaluated, path, message)
                    .with_help("`crdgen lint` tells whether the server accepts this rule")
            }
            Fault::WorkLimit => {
                let message =
                    format!("the rule `{text}` and all after it were not evaluated: {fault}");
                Finding::new(ObjectRule::NotEvaluated, path, message)
            }
        });
        if fault.is_final() {
            Break(())
        } else {
            Continue(())
        }
    }
}

/// The server admits a rule on an embedded resource's `metadata` by the declared fields. For objects,
/// it compiles the rule again with only the fields that it supplies itself.
fn fault_in_metadata(rule: &Rule, view: View, scope: Scope) -> Option<Fault> {
    let variables = Variables {
        view,
        optional_old_self: scope.optional_old,
        target: scope.target,
    };
    let is_supplied = view.schema().is_none();
    let error = is_supplied
        .then(|| cel::compile(&rule.rule, variables, &Ty::Bool))?
        .err()?;
    let cause =
        || format!("{error}; rules see only `name` and `generateName` of a resource's metadata");
    (error.fault == CompileFault::UnknownField).then(|| Fault::Error(cause()))
}

fn message_of(rule: &Rule) -> Option<String> {
    let message = rule.message.as_deref()?.trim();
    (!message.is_empty()).then(|| message.to_owned())
}

fn path_of(rule: &Rule, at: &Trail) -> Path {
    let below = rule.field_path.as_deref().and_then(cel::field_path);
    at.path().join(&below.unwrap_or_default())
}

/// Puts a rule on one line, to quote it in a message.
fn one_line(rule: &str) -> String {
    const LONGEST: usize = 300;
    let line = rule.lines().map(str::trim).collect::<Vec<_>>().join(" ");
    let more = if line.chars().count() > LONGEST {
        "..."
    } else {
        ""
    };
    format!("{:.LONGEST$}{more}", line.trim())
}
