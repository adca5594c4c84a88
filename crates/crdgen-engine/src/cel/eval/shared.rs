//! The contents of a list, map or optional that an expression builds.

use std::mem;
use std::ops::Deref;
use std::rc::Rc;

use crate::cel::stack;

/// An `Rc` that is safe to drop at any depth: chained macros can nest values thousands deep.
#[derive(Clone, Default)]
pub(crate) struct Shared<T: Default>(Rc<T>);

impl<T: Clone + Default> Shared<T> {
    pub(super) fn new(contents: T) -> Self {
        Self(Rc::new(contents))
    }

    /// Moves the contents out, unless they have another owner.
    pub(super) fn take_if_unique(&mut self) -> Option<T> {
        Rc::get_mut(&mut self.0).map(mem::take)
    }

    /// Copies the contents first if they have another owner.
    pub(super) fn make_mut(&mut self) -> &mut T {
        Rc::make_mut(&mut self.0)
    }
}

impl<T: Default> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Default> Drop for Shared<T> {
    fn drop(&mut self) {
        if let Some(contents) = Rc::get_mut(&mut self.0) {
            stack::grow(|| drop(mem::take(contents)));
        }
    }
}
