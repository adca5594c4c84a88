//! The names that serde gives to fields and variants on the wire.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Attribute, Error, Expr, Fields, Ident, Result};

use crate::attributes::{Conditions, has_setting, settings};
use crate::entry::{Arguments, Entry, identifier, string};
use crate::suggest;

/// Values in order of precedence. The first whose conditions hold is the one in force.
pub(crate) type Alternatives = Vec<(Conditions, String)>;

/// A name that may depend on `cfg_attr`. As tokens, it is an expression of the type `&str`.
#[derive(Clone)]
pub(crate) struct WireName {
    renamed: Alternatives,
    otherwise: String,
}

impl WireName {
    pub(crate) fn of_field(
        field: &Ident,
        attributes: &[Attribute],
        rename_all: &Alternatives,
    ) -> Self {
        let name = field.unraw().to_string();
        Self::new(&name, &name, attributes, rename_all)
    }

    pub(crate) fn of_variant(
        variant: &Ident,
        attributes: &[Attribute],
        rename_all: &Alternatives,
    ) -> Self {
        let name = variant.unraw().to_string();
        Self::new(&name, &snake_case(&name), attributes, rename_all)
    }

    pub(crate) fn fixed(name: String) -> Self {
        Self {
            renamed: Vec::new(),
            otherwise: name,
        }
    }

    fn new(
        name: &str,
        in_snake_case: &str,
        attributes: &[Attribute],
        rename_all: &Alternatives,
    ) -> Self {
        let by_rule = (rename_all.iter())
            .map(|(conditions, rule)| (conditions.clone(), renamed(rule, name, in_snake_case)));
        Self {
            renamed: strings(attributes, "rename")
                .into_iter()
                .chain(by_rule)
                .collect(),
            otherwise: name.to_owned(),
        }
    }

    /// The path to a field of this name, as `At` and a rule's `fieldPath` read it.
    pub(crate) fn path(&self, bracketed: fn(&str) -> String) -> Self {
        let step = |name: &String| {
            if name.chars().all(|c| c.is_alphanumeric() || c == '_') {
                format!(".{name}")
            } else {
                bracketed(name)
            }
        };
        Self {
            renamed: (self.renamed.iter())
                .map(|(conditions, name)| (conditions.clone(), step(name)))
                .collect(),
            otherwise: step(&self.otherwise),
        }
    }

    /// Each name that is in force under some conditions.
    fn possible(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for (conditions, name) in &self.renamed {
            names.push(name.as_str());
            if conditions.always_hold() {
                return names;
            }
        }
        names.push(&self.otherwise);
        names
    }
}

impl ToTokens for WireName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let mut expression = self.otherwise.to_token_stream();
        for (conditions, name) in self.renamed.iter().rev() {
            let predicate = conditions.predicate();
            expression = if conditions.always_hold() {
                quote!(#name)
            } else {
                quote!(if ::core::cfg!(#predicate) { #name } else { #expression })
            };
        }
        tokens.extend(expression);
    }
}

/// The strings that serde or schemars is given for `key`. Of `key(serialize = .., deserialize = ..)`
/// it takes the second, because markers apply to what serde reads.
pub(crate) fn strings(attributes: &[Attribute], key: &str) -> Alternatives {
    fn read(entry: &Entry) -> Option<String> {
        match &entry.arguments {
            Arguments::Assigned(value) => string(value),
            _ => (entry.entries("").ok()?.iter())
                .find(|side| side.key == "deserialize")
                .and_then(read),
        }
    }
    (settings(attributes, key).into_iter())
        .filter_map(|(conditions, entry)| Some((conditions, read(&entry)?)))
        .collect()
}

/// Applies one of serde's `rename_all` rules. serde itself reports a rule that it does not know.
fn renamed(rule: &str, name: &str, in_snake_case: &str) -> String {
    match rule {
        "lowercase" => name.to_ascii_lowercase(),
        "UPPERCASE" => name.to_ascii_uppercase(),
        "PascalCase" => pascal_case(in_snake_case),
        "camelCase" => {
            let mut name = pascal_case(in_snake_case);
            if let Some(first) = name.get_mut(..1) {
                first.make_ascii_lowercase();
            }
            name
        }
        "snake_case" => in_snake_case.to_owned(),
        "SCREAMING_SNAKE_CASE" => in_snake_case.to_ascii_uppercase(),
        "kebab-case" => in_snake_case.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => in_snake_case.to_ascii_uppercase().replace('_', "-"),
        _ => name.to_owned(),
    }
}

pub(crate) fn pascal_case(in_snake_case: &str) -> String {
    let capitalised = |word: &str| {
        let mut word = word.to_owned();
        if let Some(first) = word.get_mut(..1) {
            first.make_ascii_uppercase();
        }
        word
    };
    in_snake_case.split('_').map(capitalised).collect()
}

pub(crate) fn snake_case(in_pascal_case: &str) -> String {
    let mut name = String::new();
    for (index, letter) in in_pascal_case.char_indices() {
        if index > 0 && letter.is_uppercase() {
            name.push('_');
        }
        name.push(letter.to_ascii_lowercase());
    }
    name
}

/// The named fields of the struct or the variant that a key stands on.
pub(crate) struct VisibleFields {
    owner: Ident,
    fields: Vec<(String, WireName)>,
    /// The schema may have fields that the macro cannot see, such as those of a flattened struct.
    may_have_more: bool,
}

impl VisibleFields {
    /// `None` unless the fields have names.
    pub(crate) fn of(
        owner: &Ident,
        attributes: &[Attribute],
        fields: &Fields,
        rename_all: &Alternatives,
    ) -> Option<Self> {
        const OTHER_SCHEMA: &[&str] = &[
            "from",
            "try_from",
            "with",
            "schema_with",
            "transparent",
            "transform",
            "extend",
        ];
        let Fields::Named(named) = fields else {
            return None;
        };
        let mut visible = Self {
            owner: owner.clone(),
            fields: Vec::new(),
            may_have_more: has_setting(attributes, OTHER_SCHEMA),
        };
        for field in &named.named {
            let is_skipped = (settings(&field.attrs, "skip").iter())
                .any(|(conditions, _)| conditions.always_hold());
            if has_setting(&field.attrs, &["flatten"]) {
                visible.may_have_more = true;
            } else if !is_skipped {
                let ident = field.ident.as_ref()?;
                let name = WireName::of_field(ident, &field.attrs, rename_all);
                visible.fields.push((ident.unraw().to_string(), name));
            }
        }
        Some(visible)
    }

    pub(crate) fn has(&self, field: &Ident) -> bool {
        self.fields.iter().any(|(name, _)| field.unraw() == name)
    }

    pub(crate) fn wire_name(&self, field: &Ident) -> Result<&WireName> {
        let word = field.unraw().to_string();
        if let Some((_, name)) = self.fields.iter().find(|(name, _)| *name == word) {
            return Ok(name);
        }
        let mut problem = format!("`{}` has no field `{word}`", self.owner);
        if self.may_have_more {
            problem += " of its own (name a flattened field as it is on the wire, in a string)";
        }
        let known = Vec::from_iter(self.fields.iter().map(|(name, _)| name.as_str()));
        Err(suggest::unknown(field.span(), &problem, &word, &known))
    }

    /// Refuses a string that is certainly no field's name on the wire.
    fn check(&self, text: &Expr, word: &str) -> Result<()> {
        let known = Vec::from_iter(self.fields.iter().flat_map(|(_, name)| name.possible()));
        if self.may_have_more || known.contains(&word) {
            return Ok(());
        }
        let problem = format!("`{}` has no field that is `{word}` on the wire", self.owner);
        Err(suggest::unknown(text.span(), &problem, word, &known))
    }
}

/// The name on the wire of the field that an argument names, by its identifier or in a string.
pub(crate) fn field_name(argument: &Expr, visible: Option<&VisibleFields>) -> Result<TokenStream> {
    match (identifier(argument), string(argument), visible) {
        (Some(field), _, Some(visible)) => Ok(visible.wire_name(field)?.to_token_stream()),
        (Some(field), _, None) => Err(Error::new(
            field.span(),
            format!(
                "the attribute cannot see the fields of another type: name this one as it is on the wire, in a string such as \"{}\"",
                field.unraw()
            ),
        )),
        (None, Some(word), visible) => {
            visible.map_or(Ok(()), |visible| visible.check(argument, &word))?;
            Ok(argument.to_token_stream())
        }
        (None, None, _) => Err(Error::new_spanned(
            argument,
            "expected a field: its identifier, or its name on the wire in a string",
        )),
    }
}
