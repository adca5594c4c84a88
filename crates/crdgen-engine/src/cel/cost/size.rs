//! How large a value can be.

/// A size in items, entries or characters. The least size matters only to `replace`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Size {
    pub min: u64,
    pub max: u64,
}

/// The sizes within a list or map that the expression itself builds.
#[derive(Clone, Copy, Debug)]
pub(super) struct ElementSizes {
    pub is_list: bool,
    pub keys: Size,
    pub values: Size,
}

impl Size {
    pub(super) const UNKNOWN: Self = Self::up_to(u64::MAX);

    pub(super) const fn exactly(size: u64) -> Self {
        Self {
            min: size,
            max: size,
        }
    }

    pub(super) const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    pub(super) fn plus(self, other: Self) -> Self {
        self.zip(other, u64::saturating_add)
    }

    pub(super) fn times(self, other: Self) -> Self {
        self.zip(other, u64::saturating_mul)
    }

    pub(super) fn either(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub(super) fn map(self, change: impl Fn(u64) -> u64) -> Self {
        Self {
            min: change(self.min),
            max: change(self.max),
        }
    }

    fn zip(self, other: Self, combine: fn(u64, u64) -> u64) -> Self {
        Self {
            min: combine(self.min, other.min),
            max: combine(self.max, other.max),
        }
    }
}

impl ElementSizes {
    pub(super) fn either(first: Option<Self>, second: Option<Self>) -> Option<Self> {
        let (first, second) = first.zip(second)?;
        Some(Self {
            is_list: first.is_list,
            keys: first.keys.either(second.keys),
            values: first.values.either(second.values),
        })
    }
}
