//! The recursive-descent parser.
//!
//! ```text
//! expr     = or ["?" or ":" expr]
//! or       = and {"||" and}
//! and      = relation {"&&" relation}
//! relation = sum {("<" | "<=" | ">" | ">=" | "==" | "!=" | "in") sum}
//! sum      = product {("+" | "-") product}
//! product  = unary {("*" | "/" | "%") unary}
//! unary    = ({"!"} | {"-"}) member
//! member   = primary {"." ["?"] NAME | "." NAME "(" [args] ")" | "[" ["?"] expr "]"}
//! primary  = LITERAL | "(" expr ")" | ["."] NAME ["(" [args] ")"]
//!          | "[" [items] [","] "]" | "{" [entries] [","] "}"
//!          | ["."] NAME {"." NAME} "{" [fields] [","] "}"
//! ```

use std::mem;
use std::ops::Range;

use super::cursor::Cursor;
use super::{MAX_DEPTH, SyntaxError, macros};
use crate::cel::ast::{Element, Expr, Kind, Literal, op};
use crate::model::cel_name::is_reserved;

type Parsed<T = Expr> = Result<T, SyntaxError>;

/// Symbols, and the functions that they stand for.
type Operators = &'static [(&'static str, &'static str)];

const RELATIONS: Operators = &[
    ("==", op::EQUAL),
    ("!=", op::NOT_EQUAL),
    ("<", op::LESS),
    ("<=", op::LESS_EQUAL),
    (">", op::GREATER),
    (">=", op::GREATER_EQUAL),
    ("in", op::IN),
];
const SUMS: Operators = &[("+", op::ADD), ("-", op::SUBTRACT)];
const PRODUCTS: Operators = &[("*", op::MULTIPLY), ("/", op::DIVIDE), ("%", op::MODULO)];
const PREFIXES: Operators = &[("!", op::NOT), ("-", op::NEGATE)];

/// The rules of the server's grammar that can nest deepest. It limits each on its own.
#[derive(Clone, Copy)]
enum Rule {
    Expr,
    Relation,
    /// Sums and products together.
    Arithmetic,
}

struct Parser<'s> {
    tokens: Cursor<'s>,
    /// How many times each [`Rule`] has been entered and not yet left.
    nesting: [usize; 3],
    /// The height of the tallest subtree so far in the innermost [`Parser::subtree`]. The server
    /// limits this too, but counts only binary operators other than `&&` and `||`, `?:`,
    /// selections, indexes and method calls.
    height: usize,
    /// How many more nodes macros may copy.
    spare_nodes: usize,
}

pub(super) fn parse(tokens: Cursor) -> Parsed {
    let mut parser = Parser {
        tokens,
        nesting: [0; 3],
        height: 0,
        spare_nodes: macros::MAX_COPIES,
    };
    let root = parser.expr()?;
    parser.tokens.expect_end()?;
    Ok(root)
}

/// Joins the terms of `&&` or `||` as the server does, so that a long chain is a shallow tree.
fn balanced(function: &str, mut terms: Vec<(Range<usize>, Expr)>) -> (Range<usize>, Expr) {
    if terms.len() == 1 {
        return terms.remove(0);
    }
    let second_half = terms.split_off(terms.len().div_ceil(2));
    let (first, left) = balanced(function, terms);
    let (last, right) = balanced(function, second_half);
    let span = first.start..last.end;
    let joined = Expr::new(span.clone(), Kind::call(function, [left, right]));
    (span, joined)
}

impl Parser<'_> {
    fn nested(&mut self, rule: Rule, parse: impl FnOnce(&mut Self) -> Parsed) -> Parsed {
        self.nesting[rule as usize] += 1;
        if self.nesting[rule as usize] > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.tokens.previous_span()));
        }
        let expr = parse(self);
        self.nesting[rule as usize] -= 1;
        expr
    }

    /// Measures what `parse` builds apart from its siblings. `parse` is told where it starts.
    fn subtree(&mut self, parse: impl FnOnce(&mut Self, usize) -> Parsed) -> Parsed {
        let siblings = mem::take(&mut self.height);
        let expr = parse(self, self.tokens.position());
        self.height = self.height.max(siblings);
        expr
    }

    /// Counts a node above all that the current subtree holds.
    fn add_level(&mut self) -> Parsed<()> {
        self.height += 1;
        if self.height > MAX_DEPTH {
            return Err(SyntaxError::too_deep(self.tokens.previous_span()));
        }
        Ok(())
    }

    /// A node that runs from `start` to the last token read.
    fn node(&self, start: usize, kind: Kind) -> Expr {
        Expr::new(self.tokens.span_from(start), kind)
    }

    fn expr(&mut self) -> Parsed {
        self.nested(Rule::Expr, |this| this.subtree(Self::conditional))
    }

    fn conditional(&mut self, start: usize) -> Parsed {
        let test = self.or()?;
        if !self.tokens.open("?") {
            return Ok(test);
        }
        let yes = self.or()?;
        self.tokens.close(":")?;
        let no = self.expr()?;
        self.add_level()?;
        Ok(self.node(start, Kind::call(op::CONDITIONAL, [test, yes, no])))
    }

    fn or(&mut self) -> Parsed {
        self.logical("||", op::OR, Self::and)
    }

    fn and(&mut self) -> Parsed {
        self.logical("&&", op::AND, Self::relation)
    }

    fn logical(&mut self, symbol: &str, function: &str, term: fn(&mut Self) -> Parsed) -> Parsed {
        let mut terms = Vec::new();
        while terms.is_empty() || self.tokens.eat(symbol) {
            let start = self.tokens.position();
            let expr = term(self)?;
            terms.push((self.tokens.span_from(start), expr));
        }
        Ok(balanced(function, terms).1)
    }

    fn relation(&mut self) -> Parsed {
        self.nested(Rule::Relation, |this| {
            this.binary(Rule::Relation, RELATIONS, Self::sum)
        })
    }

    fn sum(&mut self) -> Parsed {
        self.nested(Rule::Arithmetic, |this| {
            this.binary(Rule::Arithmetic, SUMS, Self::product)
        })
    }

    fn product(&mut self) -> Parsed {
        self.binary(Rule::Arithmetic, PRODUCTS, Self::unary)
    }

    /// A chain that groups to the left. The server enters `rule` again for each right operand.
    fn binary(
        &mut self,
        rule: Rule,
        operators: Operators,
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        self.subtree(|this, start| {
            let mut left = operand(this)?;
            while let Some((_, function)) = this.operator(operators) {
                let right = this.nested(rule, operand)?;
                this.add_level()?;
                left = this.node(start, Kind::call(function, [left, right]));
            }
            Ok(left)
        })
    }

    fn operator(&mut self, operators: Operators) -> Option<(&'static str, &'static str)> {
        let mut operators = operators.iter().copied();
        operators.find(|(symbol, _)| self.tokens.eat(symbol))
    }

    /// Repeats of `!` or `-` cancel in pairs.
    fn unary(&mut self) -> Parsed {
        let start = self.tokens.position();
        let Some((symbol, function)) = self.operator(PREFIXES) else {
            return self.subtree(Self::member);
        };
        let mut cancelled = false;
        while self.tokens.eat(symbol) {
            cancelled = !cancelled;
        }
        let operand = self.subtree(Self::member)?;
        Ok(if cancelled {
            operand
        } else {
            self.node(start, Kind::call(function, [operand]))
        })
    }

    fn member(&mut self, start: usize) -> Parsed {
        let mut expr = self.primary(start)?;
        loop {
            expr = if self.tokens.eat(".") {
                self.selection(start, expr)?
            } else if self.tokens.open("[") {
                self.index(start, expr)?
            } else {
                return Ok(expr);
            };
            self.add_level()?;
        }
    }

    /// What follows a `.`: a field, an optional field or a method call.
    fn selection(&mut self, start: usize, operand: Expr) -> Parsed {
        let optional = self.tokens.eat("?");
        let quoted = self.tokens.quoted_name();
        let name = quoted.map_or_else(|| self.tokens.name(), Ok)?;
        let kind = if optional {
            let field = Kind::Literal(Literal::String(name.to_owned()));
            let field = Expr::new(self.tokens.previous_span(), field);
            Kind::call(op::OPTIONAL_SELECT, [operand, field])
        } else if quoted.is_none() && self.tokens.open("(") {
            return self.call(start, name, Some(operand));
        } else {
            Kind::Select {
                operand: Box::new(operand),
                field: name.to_owned(),
                test: false,
            }
        };
        Ok(self.node(start, kind))
    }

    fn index(&mut self, start: usize, operand: Expr) -> Parsed {
        let Element { value, optional } = self.element()?;
        self.tokens.close("]")?;
        let function = if optional {
            op::OPTIONAL_INDEX
        } else {
            op::INDEX
        };
        Ok(self.node(start, Kind::call(function, [operand, value])))
    }

    fn call(&mut self, start: usize, function: &str, target: Option<Expr>) -> Parsed {
        let args = self.arguments()?;
        let span = self.tokens.span_from(start);
        macros::expand(span, function, target, args, &mut self.spare_nodes)
    }

    /// What follows a call's `(`. It may not end in a comma.
    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut args = Vec::new();
        if !self.tokens.is_at(0, ")") {
            while args.is_empty() || self.tokens.eat(",") {
                args.push(self.expr()?);
            }
        }
        self.tokens.close(")")?;
        Ok(args)
    }

    fn primary(&mut self, start: usize) -> Parsed {
        let kind = if let Some(literal) = self.tokens.literal() {
            Kind::Literal(literal)
        } else if self.tokens.open("(") {
            let inner = self.expr()?;
            self.tokens.close(")")?;
            return Ok(inner);
        } else if self.tokens.open("[") {
            Kind::List(self.items("]", Self::element)?)
        } else if self.tokens.open("{") {
            Kind::Map(self.items("}", |this| this.entry(Self::expr))?)
        } else {
            return self.named(start);
        };
        Ok(self.node(start, kind))
    }

    /// A variable, a function call or a message.
    fn named(&mut self, start: usize) -> Parsed {
        let has_leading_dot = self.tokens.eat(".");
        let name = self.tokens.name()?;
        let kind = if self.starts_message() {
            self.message(name)?
        } else if is_reserved(name) {
            let message = format!("`{name}` is a reserved word");
            return Err(SyntaxError::new(self.tokens.previous_span(), message));
        } else if !self.tokens.open("(") {
            Kind::Ident(name.to_owned())
        } else if has_leading_dot {
            // The server looks for a macro before it drops the dot, so `.has` is none.
            Kind::call(name, self.arguments()?)
        } else {
            return self.call(start, name, None);
        };
        Ok(self.node(start, kind))
    }

    /// Whether the name just read goes on, perhaps with more parts, to a `{`.
    fn starts_message(&self) -> bool {
        let mut ahead = 0;
        while self.tokens.is_at(ahead, ".") && self.tokens.is_name_at(ahead + 1) {
            ahead += 2;
        }
        self.tokens.is_at(ahead, "{")
    }

    fn message(&mut self, first_part: &str) -> Parsed<Kind> {
        let mut name = first_part.to_owned();
        while !self.tokens.open("{") {
            self.tokens.expect(".")?;
            name.extend([".", self.tokens.name()?]);
        }
        let field = |this: &mut Self| this.tokens.name().map(str::to_owned);
        let fields = self.items("}", |this| this.entry(field))?;
        Ok(Kind::Message { name, fields })
    }

    /// The contents of a literal up to `closer`. They may end in a comma, even if there are none.
    fn items<T>(&mut self, closer: &str, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        if self.tokens.is_at(1, closer) {
            self.tokens.eat(",");
        }
        while !self.tokens.is_at(0, closer) {
            items.push(item(self)?);
            if !self.tokens.eat(",") {
                break;
            }
        }
        self.tokens.close(closer)?;
        Ok(items)
    }

    fn element(&mut self) -> Parsed<Element> {
        let optional = self.tokens.eat("?");
        let value = self.expr()?;
        Ok(Element { value, optional })
    }

    fn entry<K>(&mut self, key: impl Fn(&mut Self) -> Parsed<K>) -> Parsed<(K, Element)> {
        let optional = self.tokens.eat("?");
        let key = key(self)?;
        self.tokens.expect(":")?;
        let value = self.expr()?;
        Ok((key, Element { value, optional }))
    }
}
