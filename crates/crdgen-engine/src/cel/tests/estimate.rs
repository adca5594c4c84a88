use super::{SCHEMA, check};
use crate::cel::Bounds;

#[test]
fn the_cost_follows_the_sizes_that_the_schema_allows() {
    // `self.field` costs 2. `name` holds up to 400 bytes, and reading 10 of them costs 1.
    for (rule, cost) in [
        ("true || false", 0),
        ("self.count > 1", 2 + 1),
        ("self.name == 'a'", 2 + 1),
        ("self.name == oldSelf.name", 2 + 2 + 40),
        ("self.name.contains('a')", 2 + 40),
        ("self.name.matches('^[a-z]+$')", 2 + 41 * 2),
        ("self.text.contains('a')", 2 + 314_573),
        ("1 in self.ports", 2 + 10),
        ("self.ports.all(port, port > 0)", 2 + 10 * 5 + 1),
        ("true ? self.count > 1 : 1 in self.ports", 2 + 10),
    ] {
        let estimate = check(rule).unwrap().estimate(&Bounds::default());
        assert_eq!(estimate.cost, cost, "{rule}");
    }
}

#[test]
fn an_overridden_bound_replaces_the_declared_one() {
    let mut bounds = Bounds::default();
    bounds.set(&SCHEMA.properties["ports"], 500);
    assert_eq!(
        check("1 in self.ports").unwrap().estimate(&bounds).cost,
        502
    );
}

#[test]
fn a_value_of_unknown_size_is_named_as_the_cause() {
    let rule = "string(self.count).contains('1')";
    let estimate = check(rule).unwrap().estimate(&Bounds::default());
    assert_eq!(&rule[estimate.sizeless.unwrap()], "string(self.count)");
}
