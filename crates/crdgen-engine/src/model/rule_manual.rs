//! A rule's entry in the manual, and the macro that declares a table of rules.

/// What happens when a rule is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// The server refuses the CRD or the object.
    Refusal,
    /// No CRD can be made of the registered types.
    RegistryError,
    /// The server accepts the CRD or the object, but there is likely a mistake.
    Warning,
    /// The CRD departs from Kubernetes' API conventions, which are checked only on request.
    Convention,
}

/// A rule's entry in the manual.
#[derive(Clone, Copy, Debug)]
pub struct Manual {
    /// What happens if the rule is broken.
    pub consequence: Consequence,
    /// What the rule finds.
    pub problem: &'static str,
    /// How to fix what the rule finds.
    pub fix: &'static str,
}

/// Declares an enum of rules. Each entry gives the id, the consequence, the problem and the fix.
macro_rules! rules {
    ($(#[$meta:meta])* $name:ident: $($case:ident = $id:literal, $consequence:ident, $problem:literal, $fix:literal;)+) => {
        $crate::model::keywords! { $(#[$meta])* $name { $($case = $id),+ } }

        impl $name {
            /// The rule's entry in the manual.
            pub fn manual(self) -> $crate::model::Manual {
                match self {
                    $(Self::$case => $crate::model::Manual {
                        consequence: $crate::model::Consequence::$consequence,
                        problem: $problem,
                        fix: $fix,
                    }),+
                }
            }
        }
    };
}
pub(super) use rules;
