//! `a && b && c` fails until all three hold, which tells a search nothing of its progress.

use crate::cel::ast::{Kind, op};
use crate::model::{Rule, Schema};

/// The schema with a rule for each operand of its own rules' `&&`, if there is any.
pub(super) fn split_rules(schema: &Schema) -> Option<Schema> {
    let rules: Vec<_> = schema
        .rules
        .iter()
        .flat_map(|rule| operands(&rule.rule))
        .collect();
    (rules.len() > schema.rules.len()).then(|| Schema {
        rules,
        ..schema.clone()
    })
}

fn operands(source: &str) -> Vec<Rule> {
    let Ok(program) = crate::cel::parse(source) else {
        return Vec::new();
    };
    let (mut pending, mut rules) = (vec![&program.root], Vec::new());
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            Kind::Call { function, args, .. } if function == op::AND => pending.extend(args),
            _ => rules.extend(source.get(expr.span.clone()).map(|text| Rule {
                rule: text.to_owned(),
                ..Rule::default()
            })),
        }
    }
    rules
}
