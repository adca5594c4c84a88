use super::{check, evaluate};
use crate::cel::Fault;

fn assert_all_hold(rules: &[&str]) {
    for rule in rules {
        assert_eq!(check(rule).err(), None, "{rule}");
        assert_eq!(evaluate(rule), Ok(true), "{rule}");
        assert_eq!(evaluate(&format!("!({rule})")), Ok(false), "{rule}");
    }
}

#[test]
fn operators_and_macros_read_the_object() {
    assert_all_hold(&[
        "self.count * 2 - 7 / 2 % 2 == 5",
        "self.count > 2.5 && self.count <= 3 && self.count >= 3 && -self.count < 0",
        "!has(self.text) && self.?text.orValue('none') == 'none'",
        "self.labels[?'tier'].or(self.labels[?'app']).value() == 'shop'",
        "self.ports.filter(port, port > 100).map(port, port + 1) == [444]",
        "self.ports.transformMap(index, port, port + index) == {0: 80, 1: 444}",
        "self.?name.optMap(name, name.size()) == optional.of(3)",
    ]);
}

#[test]
fn a_deciding_term_hides_an_error_in_the_other() {
    assert_all_hold(&["self.text == '' || true", "!(self.text == '' && false)"]);
}

#[test]
fn each_library_gives_its_values() {
    assert_all_hold(&[
        "'héllo'.substring(1, 3).upperAscii() == 'éL'",
        "'aéaé'.lastIndexOf('a', 1) == 0 && 'aéaé'.indexOf('é') == 1",
        "'a1b22'.findAll('[0-9]+').join('-') == '1-22'",
        "'%s: %.1f%% %x'.format([[1], 1234.56, 255]) == '[1]: 1,234.6% ff'",
        "string(1e6) == '1e+06' && int('-3') == -3",
        "self.ports.isSorted() && self.ports.sum() == 523 && self.ports.min() == 80",
        "sets.equivalent([1, 1, 2], [2, 1])",
        "quantity('1Ki').add(24).isGreaterThan(quantity('1k'))",
        "semver('v1.2', true).compareTo(semver('1.10.0')) == -1",
        "cidr('10.0.0.0/8').containsIP('10.1.2.3') && ip('::1').isLoopback()",
        "url('https://example.com:8443/a?b=c').getPort() == '8443'",
        "format.dns1123Label().validate('A').hasValue()",
    ]);
}

#[test]
fn timestamps_keep_their_offset_and_reach_from_year_1_to_9999() {
    assert_all_hold(&[
        "string(self.since) == '2024-02-29T23:30:00.25-01:00'",
        "self.since == timestamp('2024-03-01T00:30:00.25Z')",
        "[self.since.getMonth(), self.since.getDate(), self.since.getDayOfYear()] == [2, 1, 60]",
        "self.since.getDayOfWeek() == 5 && self.since.getMilliseconds() == 250",
        "self.since.getHours('-02:30') == 22",
        "string(timestamp(0) - duration('1ns')) == '1969-12-31T23:59:59.999999999Z'",
        "timestamp(1) - timestamp('1970-01-01T00:00:00.75Z') == duration('250ms')",
        "int(timestamp('0001-01-01T00:00:00Z')) == -62135596800",
        "string(timestamp(253402300799)) == '9999-12-31T23:59:59Z'",
        "timestamp('9999-12-31T23:59:59Z').getFullYear('+01:00') == 10000",
    ]);
}

#[test]
fn a_failure_gives_its_reason() {
    for (rule, reason) in [
        ("self.text == ''", "no such key: text"),
        ("self.ports[2] == 0", "index out of bounds: 2"),
        ("1 / (self.count - 3) == 0", "division by zero"),
        ("9223372036854775807 + self.count > 0", "out of range"),
        (
            "timestamp(253402300799) + duration('1s') > self.since",
            "out of range",
        ),
        (
            "timestamp(9223372036854775807) > self.since",
            "out of range",
        ),
        (
            "timestamp('2023-02-29T00:00:00Z') > self.since",
            "is not a timestamp",
        ),
        ("(self.name + '%').format([1]) == ''", "starts no clause"),
        (
            "dyn(self.name) + 1 == 2",
            "no such overload: `+` on string and int",
        ),
    ] {
        let result = evaluate(rule);
        assert!(
            matches!(&result, Err(Fault::Error(text)) if text.contains(reason)),
            "{rule}: {result:?}"
        );
    }
}

#[test]
fn a_call_is_stopped_once_it_costs_too_much() {
    // A search costs a tenth of one length times a tenth of the other.
    let search = |length| evaluate(&format!("'{0}'.contains('{0}')", "a".repeat(length)));
    assert_eq!(search(10_000), Ok(true));
    assert_eq!(search(10_001), Err(Fault::CallLimit));
}
