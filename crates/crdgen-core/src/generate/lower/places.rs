//! Finds the marker or the field that a path leads to, in schemars' output with places recorded.

use crdgen_engine::model::{Junctor, Keyword, Path, Step};
use heck::ToSnakeCase;
use serde::Deserialize;
use serde_json::Value;

use super::source::SchemarsOutput;
use crate::marker::{Here, Hint};

/// A place in the author's source, as the compiler names it. Lines and columns count from 1.
#[derive(Clone, Debug, Deserialize)]
pub(crate) struct RustPlace {
    pub file: String,
    pub line: usize,
    pub column: usize,
}

/// What tells the marker that is at fault from the others on its node.
pub(crate) enum Clue<'a> {
    /// The marker writes this keyword, such as `maxLength`.
    Keyword(&'a str),
    /// The marker writes the CEL rule with this expression.
    Rule(&'a str),
    /// This message quotes the marker's key, or one of its arguments.
    Message(&'a str),
    None,
}

/// A hint on the way to a path.
struct Found {
    /// How many steps of the path are left at the hint's node.
    steps_left: usize,
    hint: Hint,
    place: RustPlace,
    /// It stands on a field itself, and not on the field's type or in another marker.
    is_on_field: bool,
}

impl SchemarsOutput {
    /// The marker at `path` that the clue points to. Otherwise the nearest field on the way to `path`
    /// that has a place, or the kind.
    pub(crate) fn place(&self, path: &Path, clue: &Clue) -> Option<RustPlace> {
        let found = self.hints_along(path);
        // `at` is reported where its path ends, which is below the node that has the marker.
        let suspects = (found.iter()).filter(|one| {
            one.steps_left == 0 || matches!((&one.hint, clue), (Hint::At(..), Clue::Message(_)))
        });
        let culprit = (suspects.rev().filter(|one| suspicion(&one.hint, clue) > 0))
            .max_by_key(|one| (suspicion(&one.hint, clue), one.is_on_field));
        if culprit.is_none()
            && let Some(gate) = self.gate_on_quoted_field(path, clue)
        {
            return Some(gate);
        }
        // Without the attribute, a field has no place of its own, but its marker is just above it.
        let field = || {
            let on_fields = found.iter().filter(|one| one.is_on_field);
            on_fields.min_by_key(|one| (one.steps_left, one.hint != Hint::Here(Here::Field)))
        };
        match culprit.or_else(field) {
            Some(one) => Some(one.place.clone()),
            None => self.place_of_kind(),
        }
    }

    /// A finding about a field that a gate hides is on the field's owner, and quotes both names.
    fn gate_on_quoted_field(&self, owner: &Path, clue: &Clue) -> Option<RustPlace> {
        let Clue::Message(message) = clue else {
            return None;
        };
        let hints_of = |name: &str| self.hints_along(&owner.with(Step::Field(name.to_owned())));
        let gate = quoted(message).flat_map(hints_of).find(|one| {
            one.steps_left == 0
                && matches!(one.hint, Hint::Gate(_))
                && suspicion(&one.hint, clue) > 0
        });
        gate.map(|one| one.place)
    }

    /// The name of the kind's spec type.
    pub(crate) fn place_of_kind(&self) -> Option<RustPlace> {
        let mut found = self.hints_along(&Path::of(["spec"])).into_iter();
        let kind = found.find(|one| one.hint == Hint::Here(Here::Kind))?;
        Some(kind.place)
    }

    fn hints_along(&self, path: &Path) -> Vec<Found> {
        let is_structural = |step: &&Step| !matches!(step, Step::Branch(..) | Step::Not);
        let steps = Vec::from_iter(path.steps().iter().filter(is_structural).cloned());
        let mut search = Search {
            output: self,
            found: Vec::new(),
        };
        let root = self.root();
        // Only the second has the fields that serde writes and does not read.
        for schema in [Some(root.read), root.write].into_iter().flatten() {
            search.visit(schema, &steps, false, &[]);
        }
        search.found
    }
}

struct Search<'o> {
    output: &'o SchemarsOutput,
    found: Vec<Found>,
}

impl Search<'_> {
    /// `open` names the types that have been entered since the last step, as one may contain itself.
    fn visit(&mut self, schema: &Value, steps: &[Step], is_on_field: bool, open: &[&str]) {
        for (key, place) in schema.as_object().into_iter().flatten() {
            let Some(hint) = Hint::from_key(key) else {
                continue;
            };
            if let Some((inner, rest)) = inner_markers(&hint, steps) {
                self.visit(inner, rest, false, &[]);
            }
            if let Ok(place) = RustPlace::deserialize(place) {
                self.found.push(Found {
                    steps_left: steps.len(),
                    hint,
                    place,
                    is_on_field,
                });
            }
        }
        if let Some((name, definition)) = self.output.resolve(schema)
            && !open.contains(&name)
        {
            self.visit(definition, steps, false, &[open, &[name]].concat());
        }
        for junctor in Junctor::ALL {
            for branch in schema[junctor.as_str()].as_array().into_iter().flatten() {
                self.visit(branch, steps, false, open);
            }
        }
        if let [step, rest @ ..] = steps {
            for child in children(schema, step) {
                self.visit(child, rest, matches!(step, Step::Field(_)), &[]);
            }
        }
    }
}

fn children<'s>(schema: &'s Value, step: &Step) -> Vec<&'s Value> {
    match step {
        Step::Field(name) => Vec::from_iter(schema["properties"].get(name)),
        Step::Values => {
            let by_pattern = schema["patternProperties"]
                .as_object()
                .into_iter()
                .flatten();
            let others = [
                &schema["additionalProperties"],
                &schema["unevaluatedProperties"],
            ];
            by_pattern.map(|(_, values)| values).chain(others).collect()
        }
        _ => {
            let positions = schema["prefixItems"].as_array().into_iter().flatten();
            positions.chain([&schema["items"]]).collect()
        }
    }
}

/// The markers inside a hint, if their node is on the way, and the steps that are left at that node.
fn inner_markers<'h, 'p>(hint: &'h Hint, steps: &'p [Step]) -> Option<(&'h Value, &'p [Step])> {
    match (hint, steps) {
        (Hint::Items(inner), [Step::Items | Step::Index(_), rest @ ..])
        | (Hint::Values(inner), [Step::Values, rest @ ..]) => Some((inner, rest)),
        (Hint::At(path, inner), mut rest) => {
            for step in Path::parse(path)?.steps() {
                // The marker's path may leave out the `[]` before a field.
                while let (Step::Field(_), [Step::Items, after @ ..]) = (step, rest) {
                    rest = after;
                }
                rest = rest.strip_prefix(std::slice::from_ref(step))?;
            }
            Some((inner, rest))
        }
        _ => None,
    }
}

/// How well the hint fits the clue. Zero rules it out.
fn suspicion(hint: &Hint, clue: &Clue) -> usize {
    match (clue, hint) {
        (Clue::Keyword(keyword), _) => usize::from(writes(hint, &key_for(keyword))),
        // A variant's rule gets a guard around it.
        (Clue::Rule(expression), Hint::Rule(rule)) => match rule["rule"].as_str() {
            Some(own) if own == *expression => 3,
            Some(own) if expression.ends_with(&format!("({own})")) => 2,
            _ => 0,
        },
        (Clue::Rule(expression), Hint::Immutable { .. }) => {
            usize::from(expression.contains("oldSelf"))
        }
        (Clue::Rule(expression), Hint::Group(_, fields)) => {
            usize::from(fields.iter().all(|field| expression.contains(field)))
        }
        (Clue::Rule(_), _) => usize::from(writes(hint, "validations")),
        (Clue::Message(message), _) => quoted(message)
            .filter(|word| writes(hint, word) || has_argument(hint, word))
            .count(),
        (Clue::None, _) => 0,
    }
}

/// What stands between backticks.
fn quoted(message: &str) -> impl Iterator<Item = &str> {
    message.split('`').skip(1).step_by(2)
}

/// The key of `#[crd(..)]` that writes a keyword: `list_type`, for `x-kubernetes-list-type`.
fn key_for(keyword: &str) -> String {
    keyword.trim_start_matches("x-kubernetes-").to_snake_case()
}

/// Whether the hint comes from this key, or sets the keyword that the key is named after.
fn writes(hint: &Hint, key: &str) -> bool {
    let sets = |keywords: &Value| {
        let mut names = keywords.as_object().into_iter().flatten();
        names.any(|(keyword, _)| key_for(keyword) == key)
    };
    let own = match hint {
        Hint::Keywords(keywords) => return sets(keywords),
        Hint::Verbatim(json) if serde_json::from_str(json).is_ok_and(|json| sets(&json)) => {
            return true;
        }
        Hint::Verbatim(_) => "keywords",
        Hint::At(..) => "at",
        Hint::ConditionLimits => "condition_limits",
        Hint::Fields(edit, _) => edit.key(),
        Hint::Format(_) => "format",
        Hint::Gate(_) => "gate",
        Hint::Group(quota, _) => quota.key(),
        Hint::Here(Here::Default) => "default",
        Hint::Immutable { .. } => "immutable",
        Hint::Items(_) => "items",
        Hint::PodOverride => "pod_override",
        Hint::Required => "required",
        Hint::Values(_) => "values",
        _ => return false,
    };
    own == key
}

fn has_argument(hint: &Hint, word: &str) -> bool {
    match hint {
        Hint::Allow(name) | Hint::Gate(name) | Hint::GatedMarker(name) => name == word,
        Hint::At(path, _) => {
            path == word || path.split(['.', '[', '{', '"']).any(|part| part == word)
        }
        Hint::Fields(_, names) | Hint::Group(_, names) => names.iter().any(|name| name == word),
        Hint::Keywords(keywords) => {
            let mut keys = keywords["x-kubernetes-list-map-keys"]
                .as_array()
                .into_iter()
                .flatten();
            keys.any(|key| key == word)
        }
        _ => false,
    }
}
