//! Reads Go's syntax and writes the regex crate's. Nothing here recurses, so any depth is safe.

use std::fmt::Write;
use std::mem;

use super::SyntaxError;
use super::class::{Cursor, write_char};

const MAX_REPEATS: u64 = 1_000;
const MAX_HEIGHT: u64 = 1_000;
/// 128 MiB of Go's 40-byte instructions.
const MAX_INSTRUCTIONS: u64 = (128 << 20) / 40;

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

/// The sizes that Go limits. Go simplifies alternatives before it measures, so the height and the
/// instructions here are lower bounds.
#[derive(Clone, Copy, Default)]
struct Measure {
    /// The largest product of nested counts.
    repeats: u64,
    height: u64,
    instructions: u64,
}

/// The last thing read, which a repeat would apply to.
#[derive(Clone, Copy)]
struct Atom {
    /// Where the atom starts in the output.
    start: usize,
    measure: Measure,
    repeated: bool,
}

#[derive(Default)]
struct Group {
    start: usize,
    captures: bool,
    outer_flags: Flags,
    /// The measure of everything before `last`.
    measure: Measure,
    atoms: usize,
    /// The instructions of the current alternative alone.
    instructions: u64,
    last: Option<Atom>,
}

struct Translator<'p> {
    rest: Cursor<'p>,
    out: String,
    flags: Flags,
    group: Group,
    outer: Vec<Group>,
}

pub(super) fn translate(pattern: &str) -> Result<String, SyntaxError> {
    let mut translator = Translator {
        rest: Cursor(pattern),
        out: String::with_capacity(2 * pattern.len()),
        flags: Flags::default(),
        group: Group::default(),
        outer: Vec::new(),
    };
    let mut last_repeat = None;
    while !translator.rest.0.is_empty() {
        let start = translator.rest;
        if let Some((min, max)) = counts(&mut translator.rest) {
            let lazy = translator.rest.eat("?");
            if let Some(first) = last_repeat.replace(start) {
                return Err(SyntaxError::StackedRepeat(translator.rest.since(first)));
            }
            translator.repeat(min, max, lazy, start)?;
        } else {
            last_repeat = None;
            translator.item()?;
        }
    }
    if !translator.outer.is_empty() {
        return Err(SyntaxError::UnclosedGroup);
    }
    translator.group.finish()?;
    Ok(translator.out)
}

/// The counts of the repeat that is next. Braces that hold anything else are plain characters.
fn counts(rest: &mut Cursor) -> Option<(u64, Option<u64>)> {
    let number = |ahead: &mut Cursor| {
        let (digits, after) = ahead
            .0
            .split_at(ahead.0.bytes().take_while(u8::is_ascii_digit).count());
        ahead.0 = after;
        let valid = digits == "0" || !(digits.is_empty() || digits.starts_with('0'));
        valid.then(|| digits.parse().unwrap_or(u64::MAX))
    };
    let mut ahead = *rest;
    let counts = match ahead.take()? {
        '*' => (0, None),
        '+' => (1, None),
        '?' => (0, Some(1)),
        '{' => {
            let min = number(&mut ahead)?;
            let max = if !ahead.eat(",") {
                Some(min)
            } else if ahead.0.starts_with('}') {
                None
            } else {
                Some(number(&mut ahead)?)
            };
            ahead.eat("}").then_some((min, max))?
        }
        _ => return None,
    };
    *rest = ahead;
    Some(counts)
}

impl Group {
    fn settle_last(&mut self) {
        if let Some(Atom { measure, .. }) = self.last.take() {
            self.atoms += 1;
            self.instructions = self.instructions.saturating_add(measure.instructions);
            self.measure = Measure {
                repeats: self.measure.repeats.max(measure.repeats),
                height: self.measure.height.max(measure.height),
                instructions: self.measure.instructions.max(self.instructions),
            };
        }
    }

    fn finish(&mut self) -> Result<Measure, SyntaxError> {
        self.settle_last();
        let mut measure = self.measure;
        measure.height = measure.height.max(1);
        if self.captures {
            measure.height += 1 + u64::from(self.atoms > 1 && measure.height > 1);
            measure.instructions += 2;
        }
        if measure.height > MAX_HEIGHT {
            Err(SyntaxError::TooDeep)
        } else if measure.instructions > MAX_INSTRUCTIONS {
            Err(SyntaxError::TooLong)
        } else {
            Ok(measure)
        }
    }
}

impl Translator<'_> {
    /// Reads any item except a repeat.
    fn item(&mut self) -> Result<(), SyntaxError> {
        let (start, flags) = (self.rest, self.flags);
        let mut text = String::new();
        match self.rest.take() {
            Some('(') => return self.open(start),
            Some(')') => return self.close(),
            Some('|') => {
                self.group.settle_last();
                self.group.instructions = 0;
                self.out.push('|');
                return Ok(());
            }
            Some('\\') if self.rest.eat("Q") => {
                let quoted = self
                    .rest
                    .until(r"\E")
                    .unwrap_or_else(|| mem::take(&mut self.rest.0));
                for character in quoted.chars() {
                    write_char(&mut text, character.into());
                    self.atom(&mem::take(&mut text));
                }
                return Ok(());
            }
            Some('^') => text += if flags.multi_line { "(?m:^)" } else { "^" },
            Some('$') => text += if flags.multi_line { "(?m:$)" } else { "$" },
            Some('.') => {
                text += if flags.dot_matches_newline {
                    "(?s:.)"
                } else {
                    "."
                }
            }
            Some('[') => self.rest.bracketed(&mut text)?,
            Some('\\') if self.rest.eat("A") => text += "^",
            Some('\\') if self.rest.eat("z") => text += "$",
            Some('\\') if self.rest.eat("b") => text += r"(?-u:\b)",
            Some('\\') if self.rest.eat("B") => text += r"(?-u:\B)",
            _ => {
                self.rest = start;
                match self.rest.named_class()? {
                    Some(class) => text = class,
                    None => write_char(&mut text, self.rest.code_point()?),
                }
            }
        }
        self.atom(&text);
        Ok(())
    }

    fn atom(&mut self, text: &str) {
        self.set_last(
            self.out.len(),
            Measure {
                repeats: 1,
                height: 1,
                instructions: 1,
            },
        );
        if self.flags.ignore_case {
            let _ = write!(self.out, "(?i:{text})");
        } else {
            self.out += text;
        }
    }

    fn set_last(&mut self, start: usize, measure: Measure) {
        self.group.settle_last();
        self.group.last = Some(Atom {
            start,
            measure,
            repeated: false,
        });
    }

    fn repeat(
        &mut self,
        min: u64,
        max: Option<u64>,
        lazy: bool,
        start: Cursor,
    ) -> Result<(), SyntaxError> {
        let count = max.unwrap_or(min.max(1));
        if count < min {
            return Err(SyntaxError::ReversedRepeat(self.rest.since(start)));
        }
        let Some(atom) = &mut self.group.last else {
            return Err(SyntaxError::NothingToRepeat(self.rest.since(start)));
        };
        let measure = &mut atom.measure;
        measure.repeats = measure.repeats.max(1).saturating_mul(count);
        if measure.repeats > MAX_REPEATS {
            return Err(SyntaxError::TooManyRepeats(self.rest.since(start)));
        }
        measure.height += 1;
        measure.instructions = measure.instructions * count + (count - min);
        if measure.height > MAX_HEIGHT {
            return Err(SyntaxError::TooDeep);
        }
        // `a*(?i)*` is two repeats of one atom.
        if mem::replace(&mut atom.repeated, true) {
            self.out.insert_str(atom.start, "(?:");
            self.out.push(')');
        }
        let _ = match max {
            Some(max) => write!(self.out, "{{{min},{max}}}"),
            None => write!(self.out, "{{{min},}}"),
        };
        if lazy != self.flags.lazy {
            self.out.push('?');
        }
        Ok(())
    }

    /// Reads what follows the `(` at `start`: a new group, or flags for the remainder of the current
    /// group.
    fn open(&mut self, start: Cursor) -> Result<(), SyntaxError> {
        let outer_flags = self.flags;
        let mut captures = true;
        if ["?=", "?!", "?<=", "?<!"]
            .iter()
            .any(|look| self.rest.eat(look))
        {
            return Err(SyntaxError::Lookaround(self.rest.since(start)));
        } else if self.rest.eat("?P<") || self.rest.eat("?<") {
            let name = self.rest.until(">").unwrap_or_default();
            if name.is_empty() || !name.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_') {
                return Err(SyntaxError::GroupName(self.rest.since(start)));
            }
        } else if self.rest.eat("?") {
            captures = false;
            match self.read_flags() {
                Some(':') => {}
                Some(_) => return Ok(()),
                None => return Err(SyntaxError::UnknownFlag(self.rest.since(start))),
            }
        }
        let inner = Group {
            start: self.out.len(),
            captures,
            outer_flags,
            ..Group::default()
        };
        self.outer.push(mem::replace(&mut self.group, inner));
        self.out += "(?:";
        Ok(())
    }

    /// Gives the `:` or `)` that ends the flags.
    fn read_flags(&mut self) -> Option<char> {
        let (mut on, mut dangling_minus) = (true, false);
        loop {
            let next = self.rest.take()?;
            match next {
                'i' => self.flags.ignore_case = on,
                'm' => self.flags.multi_line = on,
                's' => self.flags.dot_matches_newline = on,
                'U' => self.flags.lazy = on,
                '-' if on => on = false,
                ':' | ')' if !dangling_minus => return Some(next),
                _ => return None,
            }
            dangling_minus = next == '-';
        }
    }

    fn close(&mut self) -> Result<(), SyntaxError> {
        let outer = self.outer.pop().ok_or(SyntaxError::UnopenedGroup)?;
        let mut inner = mem::replace(&mut self.group, outer);
        self.flags = inner.outer_flags;
        self.set_last(inner.start, inner.finish()?);
        self.out.push(')');
        Ok(())
    }
}
