//! Setting, finding and removing conditions.

use crdgen::conditions::{find, remove, set, set_with_clock};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

fn at(second: i64) -> Time {
    Time(Timestamp::from_second(second).unwrap())
}

fn condition(type_: &str, status: &str, message: &str) -> Condition {
    Condition {
        type_: type_.to_owned(),
        status: status.to_owned(),
        message: message.to_owned(),
        reason: String::new(),
        observed_generation: None,
        last_transition_time: at(999),
    }
}

#[test]
fn the_time_moves_only_when_the_status_does() {
    let mut list = Vec::new();
    let mut set = |status, message, now| {
        let is_transition =
            set_with_clock(&mut list, condition("Ready", status, message), &at(now));
        assert_eq!((list.len(), list[0].message.as_str()), (1, message));
        (is_transition, list[0].last_transition_time.clone())
    };
    assert_eq!(set("False", "starting", 1), (true, at(1)));
    assert_eq!(set("False", "still starting", 2), (false, at(1)));
    assert_eq!(set("True", "up", 3), (true, at(3)));
}

#[test]
fn removing_keeps_the_order_and_an_absent_type_changes_nothing() {
    let mut list = ["A", "B", "C"]
        .map(|type_| condition(type_, "True", ""))
        .to_vec();
    assert!(remove(&mut list, "D").is_none());
    assert!(remove(&mut list, "A").is_some());
    assert_eq!(
        list.iter()
            .map(|one| one.type_.as_str())
            .collect::<Vec<_>>(),
        ["B", "C"]
    );
    assert!(find(&list, "A").is_none() && find(&list, "C").is_some());
}

/// Reads both conditions as `C`, and sets them at seconds 1 and 2. Gives whether the second was a
/// transition, and the list.
fn set_both<C: Serialize + serde::de::DeserializeOwned>(
    first: Value,
    second: Value,
) -> (bool, Value) {
    let mut list = Vec::<C>::new();
    assert!(set_with_clock(
        &mut list,
        C::deserialize(first).unwrap(),
        &at(1)
    ));
    let is_transition = set_with_clock(&mut list, C::deserialize(second).unwrap(), &at(2));
    (is_transition, json!(list))
}

#[test]
fn an_own_struct_may_have_enums_booleans_snake_case_and_further_fields() {
    #[derive(Serialize, Deserialize)]
    enum Stage {
        Ready,
    }
    #[derive(Serialize, Deserialize)]
    struct Own {
        type_: Stage,
        status: bool,
        #[serde(skip_serializing_if = "Option::is_none")]
        last_transition_time: Option<chrono::DateTime<chrono::Utc>>,
        #[serde(flatten)]
        others: Map<String, Value>,
    }
    let own = |status, tries| json!({"type_": "Ready", "status": status, "tries": tries});
    let stamped = |status, second| json!([{"type_": "Ready", "status": status, "tries": 2, "last_transition_time": at(second)}]);
    assert_eq!(
        set_both::<Own>(own(true, 1), own(true, 2)),
        (false, stamped(true, 1))
    );
    assert_eq!(
        set_both::<Own>(own(true, 1), own(false, 2)),
        (true, stamped(false, 2))
    );
    let list = [Own::deserialize(own(true, 1)).unwrap()];
    assert!(find(&list, &Stage::Ready).is_some() && find(&list, "Ready").is_some());
}

#[test]
fn a_struct_without_a_time_is_stored_as_it_is() {
    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Bare {
        r#type: String,
        status: String,
    }
    let bare = |status| json!({"type": "Ready", "status": status});
    assert_eq!(
        set_both::<Bare>(bare("False"), bare("True")),
        (true, json!([bare("True")]))
    );
}

#[test]
fn a_condition_without_a_type_replaces_no_other() {
    use crdgen::apis::giantswarm::ClusterCondition;
    let count = |second| {
        let (_, list) =
            set_both::<ClusterCondition>(json!({"status": "True"}), json!({"status": second}));
        list.as_array().unwrap().len()
    };
    assert_eq!((count("True"), count("False")), (1, 2));
}

#[test]
fn the_system_clock_gives_the_current_time_in_whole_seconds() {
    let (mut list, before) = (Vec::new(), Timestamp::now().as_second());
    set(&mut list, condition("Ready", "True", ""));
    let Time(stamp) = list[0].last_transition_time;
    assert!(
        stamp.as_second() >= before && stamp.subsec_nanosecond() == 0,
        "{stamp}"
    );
}
