//! These values are checked while serde reads them, so that an error points to the value's own
//! line.

use std::fmt;
use std::str::FromStr;

use crdgen_engine::diff::ChangeKind;
use crdgen_engine::model::{Keyword, LintRule, ObjectRule, nearest};
use crdgen_engine::{Targets, lint};
use serde::{Deserializer, de};

use crate::project::tree::Exclusion;

pub(super) fn targets<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Targets>, D::Error> {
    from.deserialize_str(Text {
        expected: "a version such as `1.31`, or a range such as `1.30..1.34`",
        parse: |text| {
            Targets::from_str(text)
                .map(Some)
                .map_err(|error| error.to_string())
        },
    })
}

/// The id of a warning of `lint`, or of any rule of `validate`.
pub(super) fn allowable_rule<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    let of_validate = |id: &str| nearest(id, ObjectRule::ALL.iter().map(|rule| rule.as_str()));
    from.deserialize_str(Text {
        expected: "the id of a rule",
        parse: |id| match (lint::allowable(id), of_validate(id)) {
            (Ok(_), _) => Ok(id.to_owned()),
            (_, Some(near)) if near == id => Ok(id.to_owned()),
            (Err(refusal), Some(near)) if LintRule::parse(id).is_none() => {
                Err(format!("{refusal}; did you mean `{near}`?"))
            }
            (Err(refusal), _) => Err(format!("{refusal}; {}", refusal.help())),
        },
    })
}

pub(super) fn change_kind<'de, D: Deserializer<'de>>(from: D) -> Result<ChangeKind, D::Error> {
    let unknown = |id: &str| match nearest(id, ChangeKind::ALL.iter().map(|kind| kind.as_str())) {
        Some(near) => format!("there is no kind of change `{id}`; did you mean `{near}`?"),
        None => format!("there is no kind of change `{id}`; a change shows its id in brackets"),
    };
    from.deserialize_str(Text {
        expected: "the id of a kind of change",
        parse: |id| ChangeKind::parse(id).ok_or_else(|| unknown(id)),
    })
}

pub(super) fn path<'de, D: Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    from.deserialize_str(Text {
        expected: "a path such as `.spec.ports[].name`",
        parse: |path| {
            if path.starts_with('.') {
                Ok(Some(path.to_owned()))
            } else {
                Err(format!("a path starts with a dot: write `.{path}`"))
            }
        },
    })
}

pub(super) fn reason<'de, D: Deserializer<'de>>(from: D) -> Result<String, D::Error> {
    from.deserialize_str(Text {
        expected: "a reason",
        parse: parse_reason,
    })
}

/// Trims the reason for an accepted change, which must not be blank.
pub(crate) fn parse_reason(text: &str) -> Result<String, String> {
    match text.trim() {
        "" => Err("say why the change is acceptable".to_owned()),
        reason => Ok(reason.to_owned()),
    }
}

impl<'de> de::Deserialize<'de> for Exclusion {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_str(Text {
            expected: "a glob such as `charts/**`, or a kind",
            parse: str::parse,
        })
    }
}

/// Takes a scalar as it is written, since YAML would take `1.30` for the number 1.3.
pub(super) struct Text<T, F: FnOnce(&str) -> Result<T, String>> {
    pub expected: &'static str,
    pub parse: F,
}

impl<T, F: FnOnce(&str) -> Result<T, String>> de::Visitor<'_> for Text<T, F> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        (self.parse)(text).map_err(E::custom)
    }
}
