//! Uses every path, bound and trait of the first release. Never edit this crate: if it stops
//! compiling or passing, so does somebody's operator. A later release adds a module of its own.

#![cfg(test)]

mod apis;
mod markers;
mod registry;

/// Compiles only if each type has all these traits.
macro_rules! assert_traits {
    ($($ty:ty),+: $($bounds:tt)+) => {{
        fn check<T: $($bounds)+>() {}
        $(check::<$ty>();)+
    }};
}
use assert_traits;
