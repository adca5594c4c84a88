//! The order of API versions.

use std::cmp::Reverse;

/// A key that sorts first the version that clients prefer: `v2`, `v1`, `v2beta1`, `v1alpha3`, and
/// then any other names, by the alphabet.
pub fn version_priority(name: &str) -> impl Ord + use<> {
    (Reverse(numbers(name)), name.to_owned())
}

/// Splits a version's name into its stability, its major number and its minor number.
fn numbers(name: &str) -> Option<(u8, u64, u64)> {
    let number = |digits: &str| (!digits.starts_with('+')).then_some(digits.parse().ok()?);
    let rest = name.strip_prefix('v')?;
    for (stability, word) in [(0, "alpha"), (1, "beta")] {
        if let Some((major, minor)) = rest.split_once(word) {
            return Some((stability, number(major)?, number(minor)?));
        }
    }
    Some((2, number(rest)?, 0))
}

#[cfg(test)]
mod tests {
    #[test]
    fn stable_versions_come_first_and_other_names_last() {
        let order = [
            "v10",
            "v2",
            "v11beta2",
            "v3beta1",
            "v12alpha1",
            "v1alpha2",
            "foo1",
            "v1beta",
        ];
        let mut names = order;
        names.reverse();
        names.sort_by_key(|name| super::version_priority(name));
        assert_eq!(names, order);
    }
}
