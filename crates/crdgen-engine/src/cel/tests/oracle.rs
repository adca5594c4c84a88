//! Compares the parser with that of the `cel` crate, which is generated from the server's grammar.
//! The crate differs from the server on macros, literals and repeated prefixes, so none are drawn.

use std::thread;

use ::cel::common::ast::{EntryExpr, Expr, IdedEntryExpr, IdedExpr, LiteralValue};
use ::cel::parser::Parser;
use fastrand::Rng;

use super::{outline, parse};

/// `E` stands for another expression.
#[rustfmt::skip]
const FORMS: &[&str] = &[
    "E + E", "E - E", "E * E", "E / E", "E % E", "E < E", "E >= E", "E == E", "E != E", "E in E",
    "E && E", "E || E", "E || E || E", "E ? E : E", "! E", "- a", "( E )", "E . b", "E . ? b",
    "E . f ( E )", "f ( )", "f ( E , E )", "E [ E ]", "E [ ? E ]", "[ ]", "[ E , ? E ]", "[ E , ]",
    "{ }", "{ E : E , ? E : E }", "a . M { b : E , ? c : E }",
];
const LEAVES: &[&str] = &["a", "b", "1", "'s'"];
const STRAYS: &[&str] = &[
    "a", "(", ")", "[", "]", "{", "}", ",", ":", "?", ".", "+", "!",
];

fn draw(rng: &mut Rng, depth: usize, tokens: &mut Vec<&'static str>) {
    let choices = if depth == 0 { LEAVES } else { FORMS };
    for token in rng.choice(choices).unwrap().split(' ') {
        match token {
            "E" => {
                let depth = rng.usize(..depth);
                draw(rng, depth, tokens);
            }
            _ => tokens.push(token),
        }
    }
}

/// As [`outline`], for the crate's tree.
fn their_outline(tree: &IdedExpr) -> String {
    let mark = |optional| if optional { "?" } else { "" };
    let entries = |entries: &[IdedEntryExpr]| {
        let entries = entries.iter().map(|entry| {
            let (optional, key, value) = match &entry.expr {
                EntryExpr::MapEntry(e) => (e.optional, their_outline(&e.key), &e.value),
                EntryExpr::StructField(f) => (f.optional, f.field.clone(), &f.value),
            };
            format!("{}{key}: {}", mark(optional), their_outline(value))
        });
        format!("{{{}}}", entries.collect::<Vec<_>>().join(", "))
    };
    match &tree.expr {
        Expr::Literal(LiteralValue::Int(number)) => number.inner().to_string(),
        Expr::Literal(LiteralValue::String(text)) => format!("'{}'", text.inner()),
        Expr::Ident(name) => name.trim_start_matches('.').to_owned(),
        Expr::Select(select) => format!("{}.{}", their_outline(&select.operand), select.field),
        Expr::Call(call) => {
            let target = call
                .target
                .as_deref()
                .map(|target| their_outline(target) + "->");
            let args: Vec<_> = call.args.iter().map(their_outline).collect();
            let function = call.func_name.trim_start_matches('.');
            format!(
                "{}{function}({})",
                target.unwrap_or_default(),
                args.join(", ")
            )
        }
        Expr::List(list) => {
            let items = list.elements.iter().enumerate().map(|(index, item)| {
                mark(list.optional_indices.contains(&index)).to_owned() + &their_outline(item)
            });
            format!("[{}]", items.collect::<Vec<_>>().join(", "))
        }
        Expr::Map(map) => entries(&map.entries),
        Expr::Struct(message) => {
            message.type_name.trim_start_matches('.').to_owned() + &entries(&message.entries)
        }
        other => format!("{other:?}"),
    }
}

/// The crate needs a large stack, and may panic while it recovers from a syntax error.
fn their_parse(source: String) -> Option<String> {
    let parse = move || {
        Parser::new()
            .enable_optional_syntax(true)
            .parse(&source)
            .ok()
    };
    let thread = thread::Builder::new().stack_size(32 << 20).spawn(parse);
    thread.unwrap().join().ok()?.as_ref().map(their_outline)
}

#[test]
fn accepts_the_same_texts_as_the_generated_parser_and_builds_the_same_trees() {
    let mut rng = Rng::with_seed(1);
    let (mut accepted, mut refused) = (0, 0);
    for _ in 0..2_000 {
        let mut tokens = Vec::new();
        draw(&mut rng, 4, &mut tokens);
        let at = rng.usize(..tokens.len());
        match rng.u8(..4) {
            0 => _ = tokens.remove(at),
            1 => tokens.insert(at, rng.choice(STRAYS).unwrap()),
            _ => {}
        }
        let source = tokens.join(" ");
        if source.contains("! !") || source.contains("- -") {
            continue;
        }
        let ours = parse(&source).ok().map(|program| outline(&program.root));
        assert_eq!(ours, their_parse(source.clone()), "{source}");
        match ours {
            Some(_) => accepted += 1,
            None => refused += 1,
        }
    }
    assert!(accepted > 500 && refused > 500, "{accepted}, {refused}");
}
