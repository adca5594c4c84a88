//! Says what makes an expression costly, and what to type.

use std::collections::HashMap;
use std::ptr;

use super::charge::Charge;
use super::excerpt;
use super::fit::{self, Fit};
use crate::cel::{Bound, Bounds};
use crate::model::{Finding, Path, Schema, Step};

/// The most fields that one finding names.
const NAMED: usize = 12;

pub(super) struct Adviser<'s> {
    root: &'s Schema,
    /// The paths of the nodes that take a bound. The map is built on first use.
    paths: Option<HashMap<*const Schema, Path>>,
}

/// Whether the schema was made from Rust types.
pub(super) fn is_registered(root: &Schema) -> bool {
    root.origin.type_name.is_some()
}

fn joined(mut parts: Vec<String>) -> String {
    if parts.len() > NAMED {
        let others = parts.drain(NAMED..).len();
        parts.push(format!("{others} more"));
    }
    match parts.split_last() {
        Some((last, rest @ [_, ..])) => format!("{} and {last}", rest.join(", ")),
        _ => parts.concat(),
    }
}

impl<'s> Adviser<'s> {
    pub(super) fn new(root: &'s Schema) -> Self {
        Self { root, paths: None }
    }

    /// Adds the cause to `finding`, and as its help, what would bring `charges` down to `goal`.
    pub(super) fn advise(
        &mut self,
        mut finding: Finding,
        charges: &[&Charge<'s>],
        goal: u64,
    ) -> Finding {
        let (cause, help) = match fit::find(charges, goal) {
            Some(fit) => self.bounds(&fit),
            None => beyond_bounds(charges),
        };
        if let Some(cause) = cause {
            finding.message += &format!(": {cause}");
        }
        finding.with_help(help)
    }

    fn path(&mut self, node: &Schema) -> Path {
        let paths = self.paths.get_or_insert_with(|| {
            let mut paths = HashMap::new();
            self.root.walk(|node| {
                if Bound::of(node.schema).is_some() {
                    paths.insert(ptr::from_ref(node.schema), node.path());
                }
            });
            paths
        });
        paths.get(&ptr::from_ref(node)).cloned().unwrap_or_default()
    }

    fn bounds(&mut self, fit: &Fit) -> (Option<String>, String) {
        let (mut causes, mut fixes) = (Vec::new(), Vec::new());
        for (node, keyword) in fit
            .nodes
            .iter()
            .filter_map(|node| Some((node, Bound::of(node)?)))
        {
            let path = self.path(node);
            let (kind, unit) = match keyword {
                Bound::Items => ("list", "items"),
                Bound::Properties => ("map", "entries"),
                Bound::Length => ("string", "characters"),
            };
            causes.push(match fit::declared(node) {
                Some(declared) => format!("the {kind} `{path}` may have {declared} {unit}"),
                None => format!("the {kind} `{path}` is unbounded"),
            });
            fixes.push(self.fix(&path, keyword, fit.bound));
        }
        (
            Some(joined(causes)),
            format!("set {}; less is better", joined(fixes)),
        )
    }

    fn fix(&self, path: &Path, keyword: Bound, bound: u64) -> String {
        let is_foreign = self
            .root
            .along(path)
            .take(path.steps().len())
            .any(|node| node.origin.is_kubernetes());
        match self.root.rust_field(path) {
            Some(field) if is_registered(self.root) && !is_foreign => {
                format!("`#[crd({})]` on `{field}`", key(path, keyword, bound))
            }
            _ => format!("`{keyword}: {bound}` on `{path}`"),
        }
    }
}

/// The key of `#[crd(..)]` that bounds the node at `path`, from the last field on the way there.
fn key(path: &Path, keyword: Bound, bound: u64) -> String {
    let key = match keyword {
        Bound::Items => "max_items",
        Bound::Properties => "max_properties",
        Bound::Length => "max_length",
    };
    let below_field =
        (path.steps().iter().rev()).take_while(|step| !matches!(step, Step::Field(_)));
    below_field.fold(format!("{key} = {bound}"), |inner, step| match step {
        Step::Items => format!("items({inner})"),
        _ => format!("values({inner})"),
    })
}

/// The cause and the help, where no bound in the schema would do.
fn beyond_bounds(charges: &[&Charge]) -> (Option<String>, String) {
    for charge in charges {
        let estimate = charge.checked.estimate(&Bounds::default());
        if let Some(text) = estimate.sizeless.and_then(|span| charge.source.get(span)) {
            let cause = format!(
                "the server cannot tell the size of `{}`",
                excerpt(text, &(0..0))
            );
            return (Some(cause), sizeless_help(text).to_owned());
        }
        if estimate
            .sized
            .iter()
            .any(|view| view.schema().is_none() && view.is_string())
        {
            let cause = "a resource's `apiVersion`, `kind`, `metadata.name` and `metadata.generateName` are unbounded";
            let help = "declare all four as strings, since until then the server ignores a `maxLength` on any of them";
            return (Some(cause.to_owned()), help.to_owned());
        }
    }
    let help = "no bound in the schema is enough; simplify the expression, or write `a in [b]` in place of `a == b`";
    (None, help.to_owned())
}

fn sizeless_help(text: &str) -> &'static str {
    let last_word = text.rsplit('.').next().unwrap_or_default();
    if crate::model::cel_name::is_reserved(last_word) {
        "spell a field that is a reserved word with its escape, as in `self.__namespace__`, or the server does not find its bound"
    } else if text.starts_with("string(") {
        "build the text with `'%s'.format([value])` in place of `+` and `string()`; before Kubernetes 1.30, leave the value out"
    } else if text.contains(".?") || text.contains(".orValue(") || text.contains(".value()") {
        "a value taken from an optional has no size: test with `has(self.field)`, then use `self.field`"
    } else if ["quantity(", "ip(", "cidr(", "url(", "optional."]
        .iter()
        .any(|start| text.starts_with(start))
    {
        "write `a in [b]` in place of `a == b`, or compare quantities with `compareTo`"
    } else if text.contains(".map(") || text.contains(".filter(") {
        "run one macro over the field itself, as in `self.all(x, !keep(x) || test(x))`"
    } else {
        "no bound in the schema reaches it: use the field itself, as `self.field` or `self.map['key']`, or compare it with a value of known size"
    }
}
