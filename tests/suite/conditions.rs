//! Setting, finding and removing conditions.

use crdgen::conditions::{find, remove, set_with_clock};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{Condition, Time};
use k8s_openapi::jiff::Timestamp;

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
