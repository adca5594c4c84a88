//! A Rust type to a structural schema, as small named passes.
//!
//! [`expand`] builds the tree from schemars' output. What a pass cannot settle where it stands, it
//! leaves on the node as a [`Note`] for the passes that then run over the whole tree.

mod describe;
mod expand;
mod fit;
mod formats;
mod hints;
mod implied;
mod junctors;
mod keywords;
mod kubernetes;
mod lists;
mod members;
mod nulls;
mod residue;
mod rustdoc;
mod settle;
mod source;
mod tighten;
mod union;
mod widen;

use crate::marker::Descriptions;
use crate::model::{Finding, Note, Path, Schema};

pub(crate) use source::Source;

/// The settings that shape a schema.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Lowering {
    pub descriptions: Descriptions,
    pub nullable_options: bool,
    pub list_key_defaults: bool,
}

/// The schema of a whole resource, and what there is to say about the types behind it.
pub(crate) fn lower(
    source: &Source,
    has_status: bool,
    settings: Lowering,
) -> (Schema, Vec<Finding>) {
    let mut root = expand::root(source, settings);
    for_each_node(&mut root, &mut |schema| {
        settle::settle(schema);
        kubernetes::key_list(schema);
    });
    for_each_node(&mut root, &mut nulls::spell_out);
    if has_status {
        settle::drop_root_junctors(&mut root);
    }
    implied::add_affordable_rules(&mut root);
    describe::describe(&mut root, settings.descriptions);
    let findings = take_findings(&mut root);
    (root, findings)
}

/// Visits the nodes that give structure, parents first. Branches only validate.
fn for_each_node(schema: &mut Schema, visit: &mut impl FnMut(&mut Schema)) {
    visit(schema);
    for (edge, child) in schema.children_mut() {
        if !edge.is_junctor() {
            for_each_node(child, visit);
        }
    }
}

fn take_findings(root: &mut Schema) -> Vec<Finding> {
    let mut findings = Vec::new();
    root.walk(|node| {
        for note in &node.schema.origin.notes {
            // The author cannot change Kubernetes' own types.
            let is_foreign = || node.lineage().any(|up| up.schema.origin.is_kubernetes());
            if let Note::Finding(finding) = note
                && (finding.is_error() || !is_foreign())
            {
                let path = node.path();
                findings.push(Finding {
                    path,
                    ..(**finding).clone()
                });
            }
        }
    });
    root.walk_mut(&mut |schema| schema.origin.notes = Vec::new());
    findings
}

impl Schema {
    fn has(&self, note: &Note) -> bool {
        self.origin.notes.contains(note)
    }

    fn note(&mut self, note: Note) {
        if !self.has(&note) {
            self.origin.notes.push(note);
        }
    }

    fn report(&mut self, finding: Finding) {
        self.note(Note::Finding(Box::new(finding)));
    }

    fn fail(&mut self, rule: &'static str, message: impl Into<String>, help: impl Into<String>) {
        self.report(Finding::error(rule, Path::root(), message).with_help(help));
    }

    /// Warns that the server would store something here that the type cannot read.
    fn loosen(&mut self, what: &str, help: &str) {
        let message = format!("the schema is looser than the type: {what}");
        self.report(Finding::warning("loose-schema", Path::root(), message).with_help(help));
    }

    /// Whether it takes every JSON value, as `serde_json::Value` does.
    fn is_any(&self) -> bool {
        self.ty.is_none()
            && !self.int_or_string
            && !self.has(&Note::Mixed)
            && !self.has(&Note::Unit)
    }

    /// Adds a `not`, beside any that is there.
    fn forbid(&mut self, forbidden: Schema) {
        let not = Some(Box::new(forbidden));
        match self.not {
            None => self.not = not,
            Some(_) => self.all_of.push(Schema {
                not,
                ..Schema::default()
            }),
        }
    }

    /// Adds an `anyOf`, beside any that is there.
    fn require_any(&mut self, any_of: Vec<Schema>) {
        if self.any_of.is_empty() {
            self.any_of = any_of;
        } else if !any_of.is_empty() && self.any_of != any_of {
            self.all_of.push(Schema {
                any_of,
                ..Schema::default()
            });
        }
    }

    /// Adds a `oneOf`, beside any that is there.
    fn require_one(&mut self, one_of: Vec<Schema>) {
        if self.one_of.is_empty() {
            self.one_of = one_of;
        } else if !one_of.is_empty() && self.one_of != one_of {
            self.all_of.push(Schema {
                one_of,
                ..Schema::default()
            });
        }
    }

    /// A branch that holds when all these fields are present.
    fn requiring(names: &[&str]) -> Self {
        Self {
            required: names.iter().map(|&name| name.to_owned()).collect(),
            ..Self::default()
        }
    }
}
