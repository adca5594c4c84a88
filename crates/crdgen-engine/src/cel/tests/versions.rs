use super::{check_for, evaluate_on};
use crate::{Target, Targets};

#[test]
fn a_rule_compiles_from_its_version_and_before_that_says_which() {
    for (since, rule) in [
        (Target::V1_30, "'%s'.format([1]) == '1'"),
        (Target::V1_30, "sets.contains(self.ports, [80])"),
        (Target::V1_30, "self.name.matches('(?<first>a)')"),
        (Target::V1_31, "isIP(self.name)"),
        (Target::V1_32, "format.uuid().validate('a').hasValue()"),
        (Target::V1_32, "self.namespace == ''"),
        (Target::V1_33, "self.ports.all(i, port, port > i)"),
        (Target::V1_33, "self.ports.first().hasValue()"),
        (Target::V1_34, "isSemver(self.name)"),
        (Target::V1_35, "self.ports.sort() == self.ports"),
        (Target::V1_35, "self.ports.sortBy(port, -port) == []"),
        (Target::V1_35, "lists.range(2) == [0, 1]"),
        (Target::V1_37, "self.labels.`app.example.com/tier` == ''"),
        (Target::V1_38, "self.ports.includes(80)"),
    ] {
        for target in Targets::all().iter() {
            let error = check_for(target, rule).err();
            assert_eq!(error.is_none(), target >= since, "{rule} on {target}");
            if let Some(error) = error {
                let help = error.help.as_deref().expect(rule);
                let advice = format!("{error} {help}");
                assert!(advice.contains(&since.to_string()), "{rule}: {advice}");
            }
        }
    }
}

#[test]
fn the_list_functions_give_new_lists() {
    for rule in [
        "[3, 1, 2].sort() == [1, 2, 3]",
        "['bb', 'a'].sortBy(text, size(text)) == ['a', 'bb']",
        "self.ports.reverse() == [443, 80]",
        "[1, 2, 1].distinct() == [1, 2]",
        "[1, 2, 3].slice(1, 3) == [2, 3]",
        "[[1], [2, 3]].flatten() == [1, 2, 3]",
        "lists.range(3) == [0, 1, 2]",
    ] {
        assert_eq!(check_for(Target::V1_35, rule).err(), None, "{rule}");
        assert_eq!(evaluate_on(Target::V1_35, rule).ok(), Some(true), "{rule}");
    }
    assert!(evaluate_on(Target::V1_35, "[1].slice(0, 2) == []").is_err());
}
