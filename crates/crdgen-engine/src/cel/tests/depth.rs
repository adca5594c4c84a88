//! The deepest and longest expressions fit the stack of a library call.

use super::{check, evaluate, parse};
use crate::cel::{Bounds, Fault};
use crate::threads::on_deep_stack;

fn assert_every_pass_works(rule: &str) {
    let checked = check(rule).unwrap_or_else(|error| panic!("{rule:.80}: {error}"));
    assert!(checked.estimate(&Bounds::default()).cost > 0, "{rule:.80}");
    assert_eq!(evaluate(rule), Ok(true), "{rule:.80}");
    // Parsed programs are cached, so only a copy is dropped here.
    let root = &checked.program.root;
    assert_eq!(
        root.clone().descendants().count(),
        root.descendants().count()
    );
}

#[test]
fn nesting_works_up_to_the_limit_of_the_server_and_is_refused_beyond() {
    // What is repeated before and after the core, what ends the rule, and the most repeats.
    let forms = [
        ("(", "1", ")", " == 1", 249),
        ("[", "1", "]", ".size() == 1", 249),
        ("-(", "1", ")", " != 0", 249),
        ("dyn(", "1", ")", " == 1", 249),
        ("", "1", " + 1", " > 0", 249),
        ("1 + (", "1", ")", " > 0", 124),
        ("1 + 1 * (", "1", ")", " > 0", 83),
        ("true == (", "true", ")", "", 124),
        ("false ? false : ", "!false", "", "", 249),
        ("", "dyn(self)", ".a", " == 1 || true", 249),
        ("", "[1]", ".map(x, x)", " == [1]", 249),
        ("[1].all(x, ", "true", ")", "", 249),
    ];
    on_deep_stack(move || {
        for (before, core, after, end, most) in forms {
            let rule = |count| [&before.repeat(count), core, &after.repeat(count), end].concat();
            assert_every_pass_works(&rule(most));
            for count in [most + 1, 99_000 / (before.len() + after.len())] {
                let error = parse(&rule(count)).err().map(|error| error.message);
                let expected = "the expression nests deeper than the limit of 250 levels";
                assert_eq!(error.as_deref(), Some(expected), "{:.80}", rule(count));
            }
        }
    });
}

#[test]
fn logical_chains_are_limited_by_length_alone() {
    on_deep_stack(|| {
        let longest = format!("{}1<2  ", "1>2||".repeat(19_999));
        assert_every_pass_works(&longest);
        let error = parse(&format!("{longest} ")).unwrap_err();
        assert!(error.message.contains("limit of 100000 characters"));
        assert_every_pass_works(&format!("{}false", "!".repeat(99_995)));
        // Each pair of parentheses adds about a dozen levels that the server does not count.
        let level = format!("){}{}", "&&1<2".repeat(39), "||1>2".repeat(39));
        assert_every_pass_works(&format!("{}false{}", "!(".repeat(249), level.repeat(249)));
    });
}

#[test]
fn values_nested_by_chained_macros_are_compared_printed_and_dropped() {
    on_deep_stack(|| {
        for (open, close) in [("[", "]"), ("{1:", "}"), ("optional.of(", ")")] {
            let link = format!(".map(x, dyn({}x{}))", open.repeat(200), close.repeat(200));
            let value = format!("[1]{}", link.repeat(19));
            let compared = format!("{value}.all(x, x == x && [x].indexOf(x) == 0)");
            assert_eq!(evaluate(&compared), Ok(true), "{open}");
            let deepest = format!("[1]{} != []", link.repeat(95_000 / link.len()));
            assert!(
                matches!(evaluate(&deepest), Err(Fault::Unsupported(_))),
                "{open}"
            );
            let value = format!("[1]{}", link.repeat(15));
            let printed = evaluate(&format!("'%s'.format({value}).startsWith('{open}')"));
            // An optional has no text.
            assert_eq!(printed.ok(), (close != ")").then_some(true));
        }
    });
}
