//! Decides whether two types fit, and infers type variables on the way.

use crate::cel::types::{Generic, Ty};

/// A few macros can double a type's size at each step, so the work is limited.
const MAX_STEPS: usize = 2_000_000;
const MAX_DEPTH: usize = 300;

#[derive(Default)]
pub(super) struct Unifier<'s> {
    bindings: Vec<Option<Ty<'s>>>,
    /// What the current attempt has overwritten.
    undo: Vec<(usize, Option<Ty<'s>>)>,
    steps: usize,
    depth: usize,
}

/// The less specific of two types that fit each other: `list<dyn>` rather than `list<int>`.
pub(super) fn more_general<'t, 's>(a: &'t Ty<'s>, b: &'t Ty<'s>) -> &'t Ty<'s> {
    if covers(a, b) { a } else { b }
}

fn covers(a: &Ty, b: &Ty) -> bool {
    match (a, b) {
        (Ty::Dyn | Ty::Variable(_), _) => true,
        (Ty::Generic(kind, ours), Ty::Generic(other, theirs)) if kind == other => {
            *kind == Generic::Type || ours.iter().zip(&**theirs).all(|(a, b)| covers(a, b))
        }
        _ => a == b,
    }
}

pub(super) fn instantiate<'s>(ty: &Ty<'s>, first: usize) -> Ty<'s> {
    match ty {
        Ty::Variable(index) => Ty::Variable(first + index),
        Ty::Generic(kind, arguments) => Ty::Generic(
            *kind,
            arguments.iter().map(|ty| instantiate(ty, first)).collect(),
        ),
        _ => ty.clone(),
    }
}

impl<'s> Unifier<'s> {
    /// Whether the limits were reached. From then on, the results mean nothing.
    pub(super) fn gave_up(&self) -> bool {
        self.steps > MAX_STEPS
    }

    fn descend<T>(&mut self, fallback: T, step: impl FnOnce(&mut Self) -> T) -> T {
        self.steps += if self.depth > MAX_DEPTH { MAX_STEPS } else { 1 };
        if self.gave_up() {
            return fallback;
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    /// Makes `count` variables, and gives the number of the first.
    pub(super) fn reserve(&mut self, count: usize) -> usize {
        let first = self.bindings.len();
        self.bindings.resize(first + count, None);
        first
    }

    pub(super) fn variable(&mut self) -> Ty<'s> {
        Ty::Variable(self.reserve(1))
    }

    /// Whether each of `given` fits its `wanted`. What that infers is kept only if all do.
    pub(super) fn fit_all(&mut self, given: &[Ty<'s>], wanted: &[Ty<'s>]) -> bool {
        let fit = self.pairwise(given, wanted);
        while let Some((index, before)) = self.undo.pop() {
            if !fit {
                self.bindings[index] = before;
            }
        }
        fit
    }

    pub(super) fn fit(&mut self, given: &Ty<'s>, wanted: &Ty<'s>) -> bool {
        self.fit_all(std::slice::from_ref(given), std::slice::from_ref(wanted))
    }

    fn pairwise(&mut self, given: &[Ty<'s>], wanted: &[Ty<'s>]) -> bool {
        given.len() == wanted.len() && given.iter().zip(wanted).all(|(a, b)| self.unify(a, b))
    }

    fn unify(&mut self, a: &Ty<'s>, b: &Ty<'s>) -> bool {
        self.descend(true, |this| match (a, b) {
            (_, Ty::Variable(index)) => {
                let free = this.bindings[*index].is_none();
                this.bind(*index, a)
                    || (free && matches!(a, Ty::Variable(other) if this.bind(*other, b)))
            }
            (Ty::Variable(index), _) => this.bind(*index, b),
            (Ty::Dyn, _) | (_, Ty::Dyn) => true,
            (Ty::Null, other) | (other, Ty::Null) => other.admits_null(),
            (Ty::Generic(kind, ours), Ty::Generic(other, theirs)) => {
                kind == other && (*kind == Generic::Type || this.pairwise(ours, theirs))
            }
            _ => a == b,
        })
    }

    /// A variable that is already bound widens to take `ty` in.
    fn bind(&mut self, index: usize, ty: &Ty<'s>) -> bool {
        let bound = self.bindings[index].clone();
        let next = match &bound {
            _ if *ty == Ty::Variable(index) => return true,
            Some(bound) if bound == ty => return true,
            Some(bound) if !self.unify(ty, bound) => return false,
            Some(bound) => more_general(ty, bound).clone(),
            None => ty.clone(),
        };
        if self.occurs(index, &next) {
            return bound.is_some();
        }
        let before = self.bindings[index].replace(next);
        self.undo.push((index, before));
        true
    }

    fn occurs(&mut self, index: usize, ty: &Ty<'s>) -> bool {
        self.descend(true, |this| match ty {
            Ty::Variable(other) if *other == index => true,
            Ty::Variable(other) => this.bindings[*other]
                .clone()
                .is_some_and(|bound| this.occurs(index, &bound)),
            _ => ty.arguments().iter().any(|ty| this.occurs(index, ty)),
        })
    }

    /// `ty` with what has been inferred so far.
    pub(super) fn resolve(&mut self, ty: &Ty<'s>) -> Ty<'s> {
        self.substitute(ty, false)
    }

    /// Works like [`Self::resolve`], and turns every type that is still undecided into `dyn`.
    pub(super) fn finalize(&mut self, ty: &Ty<'s>) -> Ty<'s> {
        self.substitute(ty, true)
    }

    fn substitute(&mut self, ty: &Ty<'s>, last: bool) -> Ty<'s> {
        self.descend(Ty::Dyn, |this| match ty {
            Ty::Variable(index) => match this.bindings[*index].clone() {
                Some(bound) => this.substitute(&bound, last),
                None if last => Ty::Dyn,
                None => ty.clone(),
            },
            Ty::Generic(kind, arguments) => Ty::Generic(
                *kind,
                arguments
                    .iter()
                    .map(|ty| this.substitute(ty, last))
                    .collect(),
            ),
            _ => ty.clone(),
        })
    }
}
