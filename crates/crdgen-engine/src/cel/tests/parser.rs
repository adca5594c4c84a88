use super::{outline, parse};

fn assert_trees(cases: &[(&str, &str)]) {
    for (source, tree) in cases {
        let parsed = parse(source).map(|program| outline(&program.root));
        assert_eq!(parsed.as_deref(), Ok(*tree), "{source}");
    }
}

#[test]
fn operators_group_by_precedence() {
    assert_trees(&[
        ("a + b * c - d", "_-_(_+_(a, _*_(b, c)), d)"),
        ("a < b in c", "@in(_<_(a, b), c)"),
        ("a || b && !c.d", "_||_(a, _&&_(b, !_(c.d)))"),
        ("a || b || c || d", "_||_(_||_(a, b), _||_(c, d))"),
        ("a ? b : c ? d : e", "_?_:_(a, b, _?_:_(c, d, e))"),
        ("a.?b[?0].c(d)", "_[?_](_?._(a, 'b'), 0)->c(d)"),
    ]);
}

#[test]
fn repeated_prefixes_cancel_and_a_single_minus_joins_its_number() {
    assert_trees(&[
        ("!!a", "a"),
        ("---a", "-_(a)"),
        ("--1", "1"),
        ("a - -1", "_-_(a, -1)"),
        ("a -1", "_-_(a, 1)"),
        ("!-1", "!_(-1)"),
        ("-1u", "-_(Uint(1))"),
        ("-9223372036854775808", "-9223372036854775808"),
    ]);
}

#[test]
fn literals_have_their_values() {
    assert_trees(&[
        ("0x1F", "31"),
        (".5e1", "Double(5.0)"),
        (r"'\x41\101\u00e9'", "'AAé'"),
        (r"r'\d'", r"'\d'"),
        ("'''a'b''' // why", "'a'b'"),
        (r"b'\xffé'", "Bytes([255, 195, 169])"),
        ("[,]", "[]"),
        ("[?a, b,]", "[?a, b]"),
        ("{?a: b, 1: c,}", "{?a: b, 1: c}"),
        (".a.B{?c: 1}", "a.B{?c: 1}"),
    ]);
}

#[test]
fn macros_expand_and_namespaces_join_their_functions() {
    assert_trees(&[
        ("has(a.b)", "has(a, b)"),
        (".has(a.b)", "has(a.b)"),
        ("a.all(x, x)", "for x in a: _&&_(@result, x)"),
        ("a.all(x)", "a->all(x)"),
        (
            "a.map(x, b, c)",
            "for x in a: _?_:_(b, _+_(@result, [c]), @result)",
        ),
        ("sets.contains(a, b)", "sets.contains(a, b)"),
        ("sets.size()", "sets->size()"),
    ]);
}

#[test]
fn a_span_includes_the_parentheses_of_operands_but_not_its_own() {
    let source = " ((a + b) * -(c)) || d.e(f)[0] ";
    let program = parse(source).unwrap();
    let spans: Vec<_> = program
        .root
        .descendants()
        .map(|expr| &source[expr.span.clone()])
        .collect();
    let left = ["(a + b) * -(c)", "a + b", "a", "b", "-(c)", "c"];
    let right = ["d.e(f)[0]", "d.e(f)", "d", "f", "0"];
    assert_eq!(spans, [&[source.trim()][..], &left, &right].concat());
}

#[test]
fn an_error_names_its_place_and_its_fix() {
    #[rustfmt::skip]
    let cases = [
        ("", "", "the expression is empty", ""),
        ("* a", "*", "`*` cannot start an expression", ""),
        ("a &&", "&&", "`&&` has nothing after it", ""),
        ("f([a ? b", "[", "`[` is never closed", ""),
        ("a ? b", "", "a `?` has no `:`", ""),
        ("(a ? b)", ")", "`)` cannot follow `b` here", "a `?` before it has no `:`"),
        ("a ? b ? c : d : e", "?", "`?` cannot follow `b` here", "put the inner `?:` in parentheses"),
        ("a and b", "and", "`and` cannot follow `a` here", "write `&&`"),
        ("a.?in", "in", "`in` cannot follow `?` here", "spell the field `__in__`"),
        ("f(a,)", ")", "`)` cannot follow `,` here", ""),
        ("[,a]", ",", "`,` cannot follow `[` here", ""),
        ("a.?b()", "(", "`(` cannot follow `b` here", ""),
        ("-!a", "!", "`!` cannot follow `-` here", ""),
        ("A{1: b}", "1", "`1` cannot follow `{` here", ""),
        ("a = b", "=", "`=` has no meaning in CEL", "compare with `==`"),
        ("namespace", "namespace", "`namespace` is a reserved word", ""),
        ("9223372036854775808", "9223372036854775808", "the number does not fit in 64 bits", ""),
        ("'a", "'a", "the string is never closed", "end it with ' on the same line"),
        ("a.all(x.y, b)", "x.y", "`all` needs a variable's name here", ""),
    ];
    for (source, place, message, help) in cases {
        let error = parse(source).expect_err(source);
        let found = (
            &source[error.span],
            &*error.message,
            error.help.as_deref().unwrap_or(""),
        );
        assert_eq!(found, (place, message, help), "{source}");
    }
}
