//! Where a walk over an object stands.

use crate::model::{Path, Step};

/// A trail lives on the stack and borrows its names, so a [`Path`] is built only for a finding.
#[derive(Clone, Copy)]
pub(super) enum Trail<'a> {
    Top,
    Field(&'a Trail<'a>, &'a str),
    Index(&'a Trail<'a>, usize),
}

impl<'a> Trail<'a> {
    pub(super) fn field(&'a self, name: &'a str) -> Self {
        Self::Field(self, name)
    }

    pub(super) fn index(&'a self, index: usize) -> Self {
        Self::Index(self, index)
    }

    pub(super) fn path(&self) -> Path {
        let (parent, step) = match *self {
            Self::Top => return Path::root(),
            Self::Field(parent, name) => (parent, Step::Field(name.to_owned())),
            Self::Index(parent, index) => (parent, Step::Index(index)),
        };
        let mut path = parent.path();
        path.push(step);
        path
    }
}
