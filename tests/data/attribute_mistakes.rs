//! Mistakes in `#[crd(..)]`, each with the error that it must give.

use crdgen::__private::schemars::{self, JsonSchema};

#[crdgen::api]
#[derive(JsonSchema)]
pub struct Keys {
    #[crd(maximun = 9)]
    //^ maximun => unknown key `maximun`; did you mean `maximum`?
    #[crd(MaxLength = 9)]
    //^ MaxLength => unknown key `MaxLength`; did you mean `max_length`?
    #[crd(items(patern = "a"))]
    //^ patern => unknown key `patern`; did you mean `pattern`?
    #[crd(zzz)]
    //^ zzz => unknown key `zzz`; expected one of `allow`, `at`,
    #[cfg_attr(all(), crd(imutable))]
    //^ imutable => unknown key `imutable`; did you mean `immutable`?
    #[crd(rule("true", mesage = "m"))]
    //^ mesage => `rule` has no option `mesage`; did you mean `message`?
    #[crd(minimum = 1, minimum = 2)]
    //^ minimum => `minimum` is given twice
    #[crd("nullable")]
    //^ "nullable" => expected a key, such as `minimum = 1`
    #[crd]
    //^ crd => expected keys in brackets, as in `#[crd(minimum = 1)]`
    pub a: u8,
}

const NAME: &str = "a";

#[crdgen::api]
#[derive(JsonSchema)]
pub struct Arguments {
    #[crd(minimum = "1")]
    //^ "1" => `minimum` takes a number, as in `minimum = 1`
    #[crd(maximum = 99999999999999999999)]
    //^ 99999999999999999999 => this number does not fit in 64 bits
    #[crd(max_length = -1)]
    //^ -1 => `max_length` takes a whole number that is not negative, as in `max_length = 63`
    #[crd(pattern = 1)]
    //^ 1 => `pattern` takes a string, as in `pattern = "^[a-z]+$"`
    #[crd(format)]
    //^ format => `format` takes one value, as in `format = "hostname"`
    #[crd(nullable = true)]
    //^ true => `nullable` takes no value: write `nullable` alone
    #[crd(list_type = "sets")]
    //^ "sets" => `list_type` does not take `sets`; did you mean `set`?
    #[crd(list_type = "map")]
    //^ "map" => a list-map is declared by its keys: write `list_map_keys("name")` alone
    #[crd(without(default))]
    //^ default => `without` does not take `default`; did you mean `defaults`?
    #[crd(rule("true", reason = "forbiden"))]
    //^ "forbiden" => `reason` does not take `forbiden`; did you mean `forbidden`?
    #[crd(rule(message = "m"))]
    //^ message => `rule` is written as in `rule("self.min <= self.max", message = "..")`
    #[crd(items())]
    //^ items => `items` is written as in `items(max_length = 63)`
    #[crd(items(default = 1))]
    //^ default => `default` cannot stand inside another key
    #[crd(max_items = NAME)]
    //^ NAME => mismatched types
    pub a: u8,
    #[crd(default = true)]
    //^ true => mismatched types
    pub b: u8,
    #[schemars(default)]
    #[crd(default = 1)]
    //^ default => `default` sets serde's default too: remove `default` from `#[serde(..)]`
    pub c: u8,
    #[serde(flatten)]
    #[crd(immutable)]
    //^ immutable => a flattened field has no schema of its own for `immutable`
    pub d: Keys,
}

#[crdgen::api]
#[derive(JsonSchema)]
#[serde(rename_all = "camelCase")]
#[crd(exactly_one_of(image_nam, chart))]
//^ image_nam => `Fields` has no field `image_nam`; did you mean `image_name`?
#[crd(at_most_one_of("image_name"))]
//^ "image_name" => `Fields` has no field that is `image_name` on the wire; did you mean `imageName`?
#[crd(rule("true", field_path = chat))]
//^ chat => `Fields` has no field `chat`; did you mean `chart`?
#[crd(default = 1)]
//^ default => `default` goes on a named field
pub struct Fields {
    pub image_name: Option<String>,
    pub chart: Option<String>,
    #[crd(list_map_keys(name))]
    //^ name => the attribute cannot see the fields of another type: name this one as it is on the wire, in a string such as "name"
    pub list: Vec<Keys>,
}

#[crdgen::api]
#[derive(JsonSchema)]
pub enum Variants {
    #[crd(at_most_one_of(tag, brunch))]
    //^ brunch => `Git` has no field `brunch`; did you mean `branch`?
    Git { tag: Option<u8>, branch: Option<u8> },
}

#[derive(JsonSchema)]
#[crdgen::api]
//^ #[crdgen::api] => `#[crdgen::api]` must stand above `#[derive(JsonSchema)]`
pub struct BelowTheDerive;

#[derive(JsonSchema)]
#[crdgen::api]
//^ #[crdgen::api] => evaluation panicked: `#[crdgen::api]` must stand above `#[derive(JsonSchema)]`
#[derive(Clone)]
pub struct BetweenDerives;

#[crdgen::api(immutable)]
//^ immutable => `#[crdgen::api]` does not take `immutable`, and markers go in `#[crd(..)]`
#[derive(JsonSchema)]
pub struct WithArguments;

#[crdgen::api]
//^ #[crdgen::api] => `#[crdgen::api]` goes on a struct or an enum
pub fn function() {}
