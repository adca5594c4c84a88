//! The path from `self` to a value, by which the estimate finds its size in the schema.
//!
//! The server's paths have two bugs that change its verdicts, so these have them too:
//!
//! - The first step is taken to be `self`, whatever it is. An item of a computed list, whose path
//!   is one step, has the size of `self`.
//! - Paths share storage that doubles when it is full, and extending one overwrites any other that
//!   was extended from the same place. In `self.a.all(x, x.b.all(y, y != x.c))`, the inner loop is
//!   counted by the size of `x.c`. From 1.38 a loop is counted before its body can do that.

use crate::cel::View;
use crate::model::cel_name;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step<'p> {
    Field(&'p str),
    /// A list's item or a map's value.
    Element,
    Key,
    Index,
}

/// Empty for a value that was computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Path {
    start: usize,
    len: usize,
}

impl Path {
    pub(super) fn is_empty(self) -> bool {
        self.len == 0
    }
}

pub(super) enum PathEnd<'s> {
    Node(View<'s>),
    Key,
}

#[derive(Default)]
pub(super) struct Paths<'p>(Vec<Step<'p>>);

impl<'p> Paths<'p> {
    pub(super) fn extend(&mut self, path: Path, step: Step<'p>) -> Path {
        let Path { mut start, len } = path;
        if len == 0 || len.is_power_of_two() {
            start = self.0.len();
            self.0.extend_from_within(path.start..path.start + len);
            self.0.resize(start + (2 * len).max(1), step);
        }
        self.0[start + len] = step;
        Path {
            start,
            len: len + 1,
        }
    }

    pub(super) fn follow<'s>(&self, path: Path, own: View<'s>) -> Option<PathEnd<'s>> {
        let (_, steps) = self.0[path.start..path.start + path.len].split_first()?;
        steps
            .iter()
            .try_fold(PathEnd::Node(own), |place, step| match (place, step) {
                // A reserved word selects its field, but only the escaped name finds its size.
                (PathEnd::Node(view), Step::Field(field)) if !cel_name::is_reserved(field) => {
                    view.field(field).map(PathEnd::Node)
                }
                (PathEnd::Node(view), Step::Element) => view.element().map(PathEnd::Node),
                (PathEnd::Node(view), Step::Key) => view.is_map().then_some(PathEnd::Key),
                _ => None,
            })
    }
}
