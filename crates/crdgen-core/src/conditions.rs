//! Sets, removes and finds status conditions.
//!
//! The functions read a condition through serde. So they take the `Condition` of any k8s-openapi,
//! and any struct of your own that serialises with a `type` and a `status`, whether those are
//! strings, enums or booleans. `lastTransitionTime` is optional. These three names may also be in
//! snake case or Pascal case.
//!
//! ```
//! # use crdgen_core as crdgen;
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

use std::time::SystemTime;

use serde::de::DeserializeOwned;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

// How each field that the functions read may be spelled.
const TYPE: &[&str] = &["type", "type_", "Type"];
const STATUS: &[&str] = &["status", "Status"];
const TIME: &[&str] = &[
    "lastTransitionTime",
    "last_transition_time",
    "LastTransitionTime",
];

type Fields = Map<String, Value>;

/// The machine's clock. It serialises as the current time in whole seconds, which is all that
/// Kubernetes stores, so that a condition equals its stored copy.
#[derive(Clone, Copy, Debug, Default)]
pub struct SystemClock;

impl Serialize for SystemClock {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let now = SystemTime::now().max(SystemTime::UNIX_EPOCH);
        serializer.collect_str(&humantime::format_rfc3339_seconds(now))
    }
}

/// Replaces the condition of the same type, or appends `condition`. Returns whether this is a
/// transition: a new condition, or a changed status.
///
/// A transition gets the current time as its `lastTransitionTime`. Otherwise the old time stays.
/// All other fields come from `condition`, as serde writes and reads them.
///
/// A time field that cannot read an RFC 3339 time keeps your own value in a transition. A condition
/// without a `type` is appended unless the list has an equal one, and never replaces another.
pub fn set<C: Serialize + DeserializeOwned>(conditions: &mut Vec<C>, condition: C) -> bool {
    set_with_clock(conditions, condition, &SystemClock)
}

/// As [`set`], with the time that `clock` serialises to. A test can give a `Time` or a string.
pub fn set_with_clock<C: Serialize + DeserializeOwned>(
    conditions: &mut Vec<C>,
    condition: C,
    clock: &(impl Serialize + ?Sized),
) -> bool {
    let new = fields(&condition);
    let index = match get(&new, TYPE) {
        Some(type_) => position(conditions, type_),
        None => conditions
            .iter()
            .position(|old| is_equal_but_for_time(&fields(old), &new)),
    };
    let old = index.map(|index| fields(&conditions[index]));
    let with_same_status = old.filter(|old| get(old, STATUS) == get(&new, STATUS));
    let time = match &with_same_status {
        Some(old) => get(old, TIME).cloned(),
        None => serde_json::to_value(clock).ok(),
    };
    let condition = with_time(&new, time.as_ref()).unwrap_or(condition);
    match index {
        Some(index) => conditions[index] = condition,
        None => conditions.push(condition),
    }
    with_same_status.is_none()
}

/// Takes out the condition of this type, if there is one. The others keep their order.
pub fn remove<C: Serialize>(
    conditions: &mut Vec<C>,
    type_: &(impl Serialize + ?Sized),
) -> Option<C> {
    position(conditions, type_).map(|index| conditions.remove(index))
}

/// The condition of this type. `type_` is a string, or a value of your own enum.
pub fn find<'c, C: Serialize>(
    conditions: &'c [C],
    type_: &(impl Serialize + ?Sized),
) -> Option<&'c C> {
    position(conditions, type_).map(|index| &conditions[index])
}

fn position<C: Serialize>(conditions: &[C], type_: &(impl Serialize + ?Sized)) -> Option<usize> {
    let type_ = serde_json::to_value(type_).ok()?;
    conditions
        .iter()
        .position(|condition| get(&fields(condition), TYPE) == Some(&type_))
}

fn fields(condition: &impl Serialize) -> Fields {
    match serde_json::to_value(condition) {
        Ok(Value::Object(fields)) => fields,
        _ => Fields::new(),
    }
}

fn get<'f>(fields: &'f Fields, spellings: &[&str]) -> Option<&'f Value> {
    spellings.iter().find_map(|name| fields.get(*name))
}

fn is_equal_but_for_time(old: &Fields, new: &Fields) -> bool {
    let mut names = old.keys().chain(new.keys());
    !new.is_empty()
        && names.all(|name| TIME.contains(&name.as_str()) || old.get(name) == new.get(name))
}

/// The condition with `time` as its transition time, or `None` if `C` has no field that takes it.
fn with_time<C: DeserializeOwned>(fields: &Fields, time: Option<&Value>) -> Option<C> {
    let read_with = |name: &str, value: Option<&Value>| {
        let mut fields = fields.clone();
        fields.remove(name);
        fields.extend(value.map(|value| (name.to_owned(), value.clone())));
        C::deserialize(Value::Object(fields)).ok()
    };
    // serde may leave out a time that is `None`, so `fields` need not show how `C` spells it. A real
    // time field refuses a boolean, whereas an unknown field is ignored or lands in a flattened map.
    let is_time_field = |name: &str| {
        fields.contains_key(name)
            || time.is_some() && read_with(name, Some(&Value::Bool(true))).is_none()
    };
    TIME.iter()
        .filter(|name| is_time_field(name))
        .find_map(|name| read_with(name, time))
}
