//! Sets, removes and finds status conditions, for any condition type.
//!
//! ```
//! use crdgen::conditions;
//! use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
//!
//! let mut list = Vec::new();
//! let ready = Condition {
//!     type_: "Ready".into(),
//!     status: "True".into(),
//!     reason: "Started".into(),
//!     message: String::new(),
//!     observed_generation: None,
//!     last_transition_time: Time(Default::default()), // `set` decides this
//! };
//! assert!(conditions::set(&mut list, ready.clone()));
//! assert!(!conditions::set(&mut list, ready));
//! assert!(conditions::find(&list, "Ready").is_some());
//! ```

use std::mem;
use std::time::SystemTime;

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as meta, Time};
use k8s_openapi::jiff::Timestamp;

/// One aspect of an object's state. A list holds at most one condition of each type.
pub trait Condition {
    /// What tells conditions apart: `str`, or an enum.
    type Type: PartialEq + ?Sized;
    /// What a transition changes: `str`, or an enum.
    type Status: PartialEq + ?Sized;
    /// `Time` or `Option<Time>`.
    type Time: From<Time>;

    /// The `type` field.
    fn type_(&self) -> &Self::Type;

    /// The `status` field.
    fn status(&self) -> &Self::Status;

    /// The `lastTransitionTime` field.
    fn last_transition_time_mut(&mut self) -> &mut Self::Time;
}

impl Condition for meta::Condition {
    type Type = str;
    type Status = str;
    type Time = Time;

    fn type_(&self) -> &str {
        &self.type_
    }

    fn status(&self) -> &str {
        &self.status
    }

    fn last_transition_time_mut(&mut self) -> &mut Time {
        &mut self.last_transition_time
    }
}

/// Tells the time of a transition. A [`Time`] is a clock that stands still, for tests.
pub trait Clock {
    /// The current time.
    fn now(&self) -> Time;
}

/// The machine's clock, in whole seconds: Kubernetes stores no more, so a condition equals its
/// stored copy.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Clock for SystemClock {
    fn now(&self) -> Time {
        let elapsed = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let seconds = i64::try_from(elapsed.as_secs()).unwrap_or(i64::MAX);
        Time(Timestamp::from_second(seconds).unwrap_or(Timestamp::MAX))
    }
}

impl Clock for Time {
    fn now(&self) -> Time {
        self.clone()
    }
}

/// Replaces the condition of the same type, or appends this one.
///
/// A new condition or a changed status is a transition: it is stamped with the current time, and
/// the result is `true`. Otherwise the old time stays. The time in `condition` is never used.
pub fn set<C: Condition>(conditions: &mut Vec<C>, condition: C) -> bool {
    set_with_clock(conditions, condition, &SystemClock)
}

/// As [`set`], with the time from `clock`.
pub fn set_with_clock<C: Condition>(
    conditions: &mut Vec<C>,
    mut condition: C,
    clock: &(impl Clock + ?Sized),
) -> bool {
    let same_type = |old: &&mut C| old.type_() == condition.type_();
    match conditions.iter_mut().find(same_type) {
        Some(old) if old.status() == condition.status() => {
            mem::swap(
                old.last_transition_time_mut(),
                condition.last_transition_time_mut(),
            );
            *old = condition;
            false
        }
        old => {
            *condition.last_transition_time_mut() = clock.now().into();
            match old {
                Some(old) => *old = condition,
                None => conditions.push(condition),
            }
            true
        }
    }
}

/// Takes out the condition of this type, if there is one. The others keep their order.
pub fn remove<C: Condition>(conditions: &mut Vec<C>, type_: &C::Type) -> Option<C> {
    let index = conditions.iter().position(|old| old.type_() == type_)?;
    Some(conditions.remove(index))
}

/// The condition of this type.
pub fn find<'c, C: Condition>(conditions: &'c [C], type_: &C::Type) -> Option<&'c C> {
    conditions.iter().find(|old| old.type_() == type_)
}
