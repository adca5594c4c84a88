//! What a type asks for while it is read, and where reading stands.

use crdgen_engine::model::{Path, Step};

pub(super) type Names = &'static [&'static str];

/// What a type asked for at one place. serde hides this inside a flattened field and inside a
/// tagged or untagged enum, which it reads from a copy.
#[derive(Clone, Copy, Default)]
pub(super) struct Asked {
    pub type_name: Option<&'static str>,
    /// A struct's fields, or an enum's variants, with their aliases.
    pub fields: Option<Names>,
    pub variants: Option<Names>,
    pub key_type_name: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct Log {
    /// Where reading stands. After an error or a panic, where that happened.
    pub at: Path,
    /// The place being tried. The members that lead to it are fed to serde first, so that an error
    /// elsewhere cannot hide an error there.
    pub focus: Path,
    /// Members of these names are fed last.
    pub last: Vec<String>,
    /// What serde asks for at the focus and at each of its direct parts. `None` means that nothing
    /// is noted.
    pub asked: Option<Vec<(Option<Step>, Asked)>>,
}

impl Log {
    pub(super) fn note(&mut self, note: impl FnOnce(&mut Asked)) {
        let depth = self.at.steps().len().checked_sub(self.focus.steps().len());
        let (Some(asked), Some(0 | 1)) = (&mut self.asked, depth) else {
            return;
        };
        if self.at.starts_with(&self.focus) {
            let mut noted = Asked::default();
            note(&mut noted);
            asked.push((
                self.at.steps().get(self.focus.steps().len()).cloned(),
                noted,
            ));
        }
    }
}

impl Asked {
    pub(super) fn update(&mut self, new: Self) {
        self.type_name = new.type_name.or(self.type_name);
        self.fields = new.fields.or(self.fields);
        self.variants = new.variants.or(self.variants);
        self.key_type_name = new.key_type_name.or(self.key_type_name);
    }
}
