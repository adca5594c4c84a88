//! What serde made of one object.

use std::cell::OnceCell;

use crdgen_engine::model::Path;
use serde_json::Value;

use super::place::{Place, value_at};

/// What serde made of the value at one place.
pub(super) enum Answer {
    Written(Output),
    Refused(Refusal),
    /// serde failed somewhere else in the object, so the trial says nothing against this value.
    Blocked,
}

/// The whole object as it was written again. Many trials never look at it, so it is parsed late.
pub(super) struct Output {
    pub text: String,
    pub parsed: OnceCell<Value>,
}

impl Output {
    pub(super) fn whole(&self) -> &Value {
        self.parsed
            .get_or_init(|| self.text.parse().unwrap_or_default())
    }

    pub(super) fn at(&self, place: &Place) -> Option<&Value> {
        value_at(self.whole(), &place.in_object)
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Refusal {
    /// Where serde failed. Inside a flattened field or a tagged enum serde reads from a copy, and
    /// then this is the place of the whole copy.
    pub at: Path,
    pub message: String,
    pub stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Reading,
    Writing,
    Panic,
}

impl Answer {
    /// The value that serde wrote at `place`.
    pub(super) fn written_at(&self, place: &Place) -> Option<&Value> {
        match self {
            Self::Written(output) => output.at(place),
            _ => None,
        }
    }

    pub(super) fn refusal(&self) -> Option<&Refusal> {
        match self {
            Self::Refused(refusal) => Some(refusal),
            _ => None,
        }
    }
}

impl Refusal {
    /// The name in serde's "missing field `name`", say, for `what` "missing field".
    pub(super) fn name_after(&self, what: &str) -> Option<&str> {
        self.message
            .strip_prefix(what)?
            .strip_prefix(" `")?
            .split('`')
            .next()
    }

    /// The names in serde's "unknown variant `x`, expected one of `a`, `b`".
    pub(super) fn expected_variants(&self) -> Option<Vec<String>> {
        self.name_after("unknown variant")?;
        let (_, names) = self.message.rsplit_once("`, expected ")?;
        Some(
            names
                .split('`')
                .skip(1)
                .step_by(2)
                .map(str::to_owned)
                .collect(),
        )
    }
}
