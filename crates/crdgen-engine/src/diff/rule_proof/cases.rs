//! The answers that make up one case of a proof, and the way to the next case.

use serde_json::Value;

use crate::model::Path;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Question {
    IsPresent(Path),
    /// Whether rules can read the value: `1.0` is an integer to a schema, but not to a rule.
    IsReadable(Path),
    Equals(Path, Value),
    /// Whether the expression with this hash fails, and if not, whether it is true.
    Fails(u64),
    Holds(u64),
}

#[derive(Default)]
pub(super) struct Answers(Vec<(Question, bool)>);

impl Answers {
    /// A new question is answered `false` first, and `true` in a later case.
    pub(super) fn ask(&mut self, question: Question) -> bool {
        self.given(&question).unwrap_or_else(|| {
            self.0.push((question, false));
            false
        })
    }

    pub(super) fn given(&self, question: &Question) -> Option<bool> {
        let found = self.0.iter().find(|(asked, _)| asked == question);
        found.map(|(_, answer)| *answer)
    }

    /// What the value at `path` has been said to equal.
    pub(super) fn value_at(&self, path: &Path) -> Option<&Value> {
        self.0.iter().find_map(|answer| match answer {
            (Question::Equals(at, value), true) if at == path => Some(value),
            _ => None,
        })
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn truncate(&mut self, kept: usize) {
        self.0.truncate(kept);
    }

    /// Moves to the next case that keeps the first `kept` answers. False if there is none.
    pub(super) fn next_case(&mut self, kept: usize) -> bool {
        let Some(last) = self.0[kept..].iter().rposition(|(_, answer)| !answer) else {
            return false;
        };
        self.0.truncate(kept + last + 1);
        self.0[kept + last].1 = true;
        true
    }
}
