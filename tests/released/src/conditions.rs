use std::fmt::Debug;

use crdgen::conditions::{self, Clock, Condition, SystemClock};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::{self as meta, Time};

use crate::assert_traits;

struct Own {
    name: u8,
    is_true: bool,
    since: Option<Time>,
}

impl Condition for Own {
    type Type = u8;
    type Status = bool;
    type Time = Option<Time>;

    fn type_(&self) -> &u8 {
        &self.name
    }

    fn status(&self) -> &bool {
        &self.is_true
    }

    fn last_transition_time_mut(&mut self) -> &mut Option<Time> {
        &mut self.since
    }
}

#[test]
fn conditions_of_any_type_are_set_found_and_removed() {
    assert_traits!(meta::Condition: Condition<Type = str, Status = str, Time = Time>);
    assert_traits!(SystemClock: Clock + Copy + Debug + Default);
    let own = |is_true| Own {
        name: 1,
        is_true,
        since: None,
    };
    let (mut list, then) = (Vec::new(), Time(Default::default()));
    assert!(conditions::set(&mut list, own(false)));
    assert!(conditions::set_with_clock(
        &mut list,
        own(true),
        &then as &dyn Clock
    ));
    assert_eq!(conditions::find(&list, &1).unwrap().since, Some(then.now()));
    assert!(conditions::remove(&mut list, &1).is_some());
}
