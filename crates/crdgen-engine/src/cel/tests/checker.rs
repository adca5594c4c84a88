use super::check;
use crate::cel::CompileFault::{self, Constant, Mismatch, Syntax, UnknownField, UnknownName};

#[test]
fn well_typed_rules_compile() {
    for rule in [
        "self.count < 2.5",
        "self.max__dash__size == oldSelf.count",
        "self.labels.all(key, value, key != value)",
        "self.?name.orValue('') in ['a', 'b']",
        "([] + self.ports)[0] > 1",
        "self.since + duration('1h') > self.since",
        "type(ip(self.name)) == net.IP",
        "'%s is %.2f%%'.format([self.name, 1.5]) != ''",
    ] {
        assert_eq!(check(rule).err(), None, "{rule}");
    }
}

#[test]
fn an_error_has_its_kind_its_place_and_its_reason() {
    #[rustfmt::skip]
    let cases = [
        ("self.count >", Syntax, ">", "has nothing after it"),
        ("self.nmae == ''", UnknownField, "self.nmae", "there is no field `nmae`"),
        ("count > 1", UnknownName, "count", "`count` is not defined"),
        ("self.ports.shuffle() == []", UnknownName, "self.ports.shuffle()", "no function `shuffle`"),
        ("[1].all(.x, x == 1)", UnknownName, "x", "`x` is not defined"),
        (".has(self.name)", UnknownName, ".has(self.name)", "no function `has`"),
        ("true && self.count == 1.0", Mismatch, "self.count == 1.0", "to int and double"),
        ("1 in [1, 'a']", Mismatch, "'a'", "cannot mix the types int and string"),
        ("self.count.all(x, x)", Mismatch, "self.count", "runs over a list or a map"),
        ("self.count", CompileFault::Result, "self.count", "must be a bool"),
        ("self.name.matches('(')", Constant, "'('", "the pattern is not valid"),
        ("duration('1d') > duration('1h')", Constant, "'1d'", "not a valid duration"),
        ("'%d'.format(['a']) == ''", Mismatch, "'a'", "`%d` cannot print"),
        ("'%.f'.format([1.0]) == ''", Constant, "'%.f'.format([1.0])", "starts no clause"),
        ("'%s'.format([]) == ''", Constant, "'%s'.format([])", "more clauses than values"),
        ("'%%'.format([1]) == ''", Constant, "'%%'.format([1])", "fewer clauses than values"),
    ];
    for (rule, fault, place, reason) in cases {
        let error = check(rule).expect_err(rule);
        assert_eq!(
            (error.fault, &rule[error.span.clone()]),
            (fault, place),
            "{rule}"
        );
        assert!(error.message.contains(reason), "{rule}: {error}");
    }
}

#[test]
fn a_help_says_what_to_write() {
    for (rule, help) in [
        ("self.nmae == ''", "did you mean `name`?"),
        ("count > 1", "write `self.count`"),
        (
            "self.max-size > 1",
            "a rule spells `max-size` as `max__dash__size`",
        ),
        ("self.name.startswith('a')", "did you mean `startsWith`?"),
        (
            "self.name.charAt('a') == ''",
            "it is called as `string.charAt(int)`",
        ),
    ] {
        assert_eq!(check(rule).expect_err(rule).help.as_deref(), Some(help));
    }
}
