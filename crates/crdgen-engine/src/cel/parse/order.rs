//! Checks that each token may follow those before it. The cel crate's recovery from an error can
//! panic, and its messages speak of the grammar's internals, so it is shown only what passes here.

use super::token::{Lexeme, Token};
use super::{MAX_DEPTH, SyntaxError};
use crate::model::cel_name::is_reserved;

/// The operators on the way to a token can outnumber its depth in the tree, so this only protects
/// the stack; the server's limit is applied to the tree.
const MAX_OPERATORS: usize = 8 * MAX_DEPTH;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Bracket {
    #[default]
    None,
    Group,
    Call,
    Index,
    List,
    /// A map or message, before and after the colon.
    Key,
    Value,
}

#[derive(Clone, Copy, Default)]
struct Frame {
    bracket: Bracket,
    opener: usize,
    /// A `?` waits for its `:`.
    asking: bool,
    /// The levels of nesting where the bracket opened, and those that `?:` and operators add.
    base: usize,
    branches: usize,
    operators: usize,
}

struct Order<'s> {
    source: &'s str,
    tokens: &'s mut [Token],
    frame: Frame,
    outer: Vec<Frame>,
}

/// Sets each opening bracket's `closer`, and gives a bound on the expression's depth.
pub(super) fn check(source: &str, tokens: &mut [Token]) -> Result<usize, SyntaxError> {
    let mut order = Order {
        source,
        tokens,
        frame: Frame::default(),
        outer: Vec::new(),
    };
    let mut deepest = 0;
    for at in 0..order.tokens.len() {
        order.step(at)?;
        deepest = deepest.max(order.depth());
        if order.outer.len() >= MAX_DEPTH || deepest > MAX_OPERATORS {
            return Err(SyntaxError::too_deep(order.tokens[at].span.clone()));
        }
    }
    let end = source.len()..source.len();
    if order.frame.bracket != Bracket::None {
        return Err(order.error(order.frame.opener, "is never closed"));
    }
    match order.tokens.last() {
        None => Err(SyntaxError::new(end, "the expression is empty")),
        Some(last) if !last.ends_operand() => {
            Err(order.error(order.tokens.len() - 1, "has nothing after it"))
        }
        Some(_) if order.frame.asking => Err(SyntaxError::new(end, "a `?` has no `:`")),
        Some(_) => Ok(deepest),
    }
}

impl Order<'_> {
    fn depth(&self) -> usize {
        self.frame.base + self.frame.branches + self.frame.operators
    }

    fn text(&self, at: usize) -> &str {
        &self.source[self.tokens[at].span.clone()]
    }

    fn error(&self, at: usize, complaint: &str) -> SyntaxError {
        SyntaxError::new(
            self.tokens[at].span.clone(),
            format!("`{}` {complaint}", self.text(at)),
        )
    }

    /// The token `steps` before `at`.
    fn before(&self, at: usize, steps: usize) -> Option<&Token> {
        self.tokens.get(at.checked_sub(steps)?)
    }

    fn step(&mut self, at: usize) -> Result<(), SyntaxError> {
        let previous = self.before(at, 1);
        let after = previous.and_then(Token::symbol);
        let selects = after == Some(".") || self.follows_optional_dot(at);
        let fits = if previous.is_some_and(Token::ends_operand) {
            self.after_operand(at)
        } else if selects {
            let optional =
                after == Some(".") && self.before(at, 2).is_some_and(Token::ends_operand);
            self.tokens[at].lexeme == Lexeme::Name || (optional && self.tokens[at].is("?"))
        } else {
            self.at_operand(at, after)
        };
        if fits {
            return Ok(());
        }
        let text = self.text(at);
        let error = match at.checked_sub(1) {
            Some(previous) => {
                self.error(at, &format!("cannot follow `{}` here", self.text(previous)))
            }
            None => self.error(at, "cannot start an expression"),
        };
        Err(match text {
            _ if selects && is_reserved(text) => {
                error.with_help(format!("spell the field `__{text}__`"))
            }
            "and" => error.with_help("write `&&`"),
            "or" => error.with_help("write `||`"),
            "?" if self.frame.asking => error.with_help("put the inner `?:` in parentheses"),
            _ if self.frame.asking => error.with_help("a `?` before it has no `:`"),
            _ => error,
        })
    }

    fn follows_optional_dot(&self, at: usize) -> bool {
        self.before(at, 1).is_some_and(|t| t.is("?"))
            && self.before(at, 2).is_some_and(|t| t.is("."))
    }

    /// Where an operand must start.
    fn at_operand(&mut self, at: usize, after: Option<&str>) -> bool {
        let first = self.frame.bracket != Bracket::None && at == self.frame.opener + 1;
        let starts_element = first || after == Some(",");
        let negated = after == Some("-") && !self.before(at, 2).is_some_and(Token::ends_operand);
        match (self.tokens[at].symbol(), self.frame.bracket) {
            (None | Some("."), _) => true,
            (Some("!"), _) => !negated,
            (Some("-"), _) => after != Some("!"),
            (Some("("), _) => self.open(at, Bracket::Group),
            (Some("["), _) => self.open(at, Bracket::List),
            (Some("{"), _) => self.open(at, Bracket::Key),
            (Some("?"), Bracket::Index | Bracket::List | Bracket::Key) => starts_element,
            (Some(")"), Bracket::Call) => first && self.close(at),
            (Some("]"), Bracket::List) | (Some("}"), Bracket::Key) => {
                starts_element && self.close(at)
            }
            (Some(","), Bracket::List | Bracket::Key) => {
                first
                    && self
                        .tokens
                        .get(at + 1)
                        .is_some_and(|next| next.is("]") || next.is("}"))
            }
            _ => false,
        }
    }

    fn after_operand(&mut self, at: usize) -> bool {
        let named = self
            .before(at, 1)
            .is_some_and(|token| token.lexeme == Lexeme::Name)
            && !self.follows_optional_dot(at - 1);
        let frame = &mut self.frame;
        match (self.tokens[at].symbol(), frame.bracket, frame.asking) {
            (Some("("), ..) => named && self.open(at, Bracket::Call),
            (Some("{"), ..) => named && self.open(at, Bracket::Key),
            (Some("["), ..) => self.open(at, Bracket::Index),
            (Some(")"), Bracket::Group | Bracket::Call, false)
            | (Some("]"), Bracket::Index | Bracket::List, false)
            | (Some("}"), Bracket::Value, false) => self.close(at),
            (Some(","), Bracket::Call | Bracket::List, false) => frame.restart(frame.bracket),
            (Some(","), Bracket::Value, false) => frame.restart(Bracket::Key),
            (Some(":"), Bracket::Key, false) => frame.restart(Bracket::Value),
            (Some("?"), _, false) | (Some(":"), _, true) => {
                frame.asking = !frame.asking;
                frame.branches += usize::from(frame.asking);
                frame.operators = 0;
                true
            }
            (None | Some(")" | "]" | "}" | "," | ":" | "?" | "!"), ..) => false,
            (Some("&&" | "||"), ..) => {
                frame.operators = 0;
                true
            }
            (Some(_), ..) => {
                frame.operators += 1;
                true
            }
        }
    }

    fn open(&mut self, opener: usize, bracket: Bracket) -> bool {
        self.frame.operators += 1;
        let inner = Frame {
            bracket,
            opener,
            base: self.depth(),
            ..Frame::default()
        };
        self.outer.push(std::mem::replace(&mut self.frame, inner));
        true
    }

    fn close(&mut self, at: usize) -> bool {
        self.tokens[self.frame.opener].closer = at;
        self.frame = self.outer.pop().unwrap_or_default();
        true
    }
}

impl Frame {
    /// Starts the next element.
    fn restart(&mut self, bracket: Bracket) -> bool {
        *self = Self {
            bracket,
            branches: 0,
            operators: 0,
            ..*self
        };
        true
    }
}
