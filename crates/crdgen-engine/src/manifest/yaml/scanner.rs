//! Text to tokens. Indentation becomes tokens that open and close blocks.

use std::borrow::Cow;
use std::collections::VecDeque;

use super::cursor::{Cursor, Dialect};
use super::{Fault, Result, invalid};
use crate::manifest::Cause;
use crate::manifest::limits::MAX_DEPTH;
use crate::model::Mark;

/// How many characters may stand between the start of a key and its colon.
const LONGEST_KEY: usize = 1024;
const CORE_TAGS: &str = "tag:yaml.org,2002:";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    End,
    DocumentStart,
    DocumentEnd,
    BlockList,
    BlockMap,
    BlockEnd,
    ListStart,
    ListEnd,
    MapStart,
    MapEnd,
    Dash,
    Comma,
    Key,
    Colon,
    Alias,
    Anchor,
    Tag,
    Plain,
    /// A quoted scalar or a block scalar.
    Text,
}

pub(super) struct Token<'t> {
    pub kind: Kind,
    /// The text of a scalar, a name or a tag.
    pub text: Cow<'t, str>,
    pub mark: Mark,
}

/// A token that becomes a key if a colon follows on the same line.
#[derive(Clone, Copy)]
struct PossibleKey {
    /// The number of tokens before the key.
    position: usize,
    mark: Mark,
    /// Nothing else can stand at this indentation.
    is_required: bool,
    /// The number of open brackets around the key.
    brackets: usize,
}

pub(super) struct Scanner<'t> {
    cursor: Cursor<'t>,
    tokens: VecDeque<Token<'t>>,
    taken: usize,
    /// The column of each open block.
    blocks: Vec<usize>,
    brackets: usize,
    /// The tokens that may turn out to be keys, oldest first. Each open bracket has at most one.
    keys: VecDeque<PossibleKey>,
    may_start_key: bool,
}

impl<'t> Scanner<'t> {
    pub(super) fn new(text: &'t str, dialect: Dialect) -> Result<Self> {
        Ok(Self {
            cursor: Cursor::new(text, dialect).check_characters()?,
            tokens: VecDeque::new(),
            taken: 0,
            blocks: Vec::new(),
            brackets: 0,
            keys: VecDeque::new(),
            may_start_key: true,
        })
    }

    /// The next token's kind and place. One that may be a key is held back until that is known.
    #[inline]
    pub(super) fn peek(&mut self) -> Result<(Kind, Mark)> {
        loop {
            if let Some(token) = self.tokens.front()
                && self
                    .keys
                    .front()
                    .is_none_or(|key| key.position != self.taken)
            {
                return Ok((token.kind, token.mark));
            }
            self.scan()?;
            self.forget_stale_keys()?;
        }
    }

    /// Takes the token that [`Self::peek`] has shown, and gives its text.
    pub(super) fn take(&mut self) -> Cow<'t, str> {
        self.taken += 1;
        self.tokens
            .pop_front()
            .map(|token| token.text)
            .unwrap_or_default()
    }

    fn forget_stale_keys(&mut self) -> Result<()> {
        while let Some(key) = self.keys.front().copied() {
            if key.mark.start >= self.cursor.line_start
                && self.cursor.column < key.mark.column + LONGEST_KEY
            {
                break;
            }
            self.keys.pop_front();
            key.abandon()?;
        }
        Ok(())
    }

    /// Scans the next token. This is not inlined into `peek`, which rarely needs to scan.
    #[inline(never)]
    fn scan(&mut self) -> Result<()> {
        self.skip_to_token();
        self.forget_stale_keys()?;
        let (column, is_in_flow) = (self.cursor.column, self.brackets > 0);
        self.close_blocks(Some(column));
        let is_alone = self.cursor.is_space(1);
        match self.cursor.peek(0) {
            _ if self.cursor.is_at_end() => self.document_mark(Kind::End, 0),
            b'%' if column == 0 => invalid(
                "kubectl cuts a file at each `---`, and so takes no directive; remove the line",
                self.cursor.here(),
            ),
            b'-' if self.cursor.is_at_document_mark() => self.document_mark(Kind::DocumentStart, 3),
            b'.' if self.cursor.is_at_document_mark() => self.document_mark(Kind::DocumentEnd, 3),
            b'[' => self.open_bracket(Kind::ListStart),
            b'{' => self.open_bracket(Kind::MapStart),
            b']' => self.close_bracket(Kind::ListEnd),
            b'}' => self.close_bracket(Kind::MapEnd),
            b',' => self.sign(Kind::Comma, true),
            b'-' if is_alone => self
                .open_entry(Kind::BlockList)
                .and_then(|()| self.sign(Kind::Dash, true)),
            b'?' if is_alone || is_in_flow => self
                .open_entry(Kind::BlockMap)
                .and_then(|()| self.sign(Kind::Key, !is_in_flow)),
            b':' if is_alone || is_in_flow => self.colon(),
            b'*' => self.word(Kind::Alias, Self::name),
            b'&' => self.word(Kind::Anchor, Self::name),
            b'!' => self.word(Kind::Tag, Self::tag),
            b'\'' | b'"' => self.word(Kind::Text, Cursor::quoted),
            b'|' | b'>' if !is_in_flow => self.block_scalar(),
            b'\t' => self.cursor.tab(),
            first @ (b'|' | b'>' | b'%' | b'@' | b'`') => invalid(
                format!(
                    "a value cannot start with `{}`; put it in quotes",
                    char::from(first)
                ),
                self.cursor.here(),
            ),
            _ => match self.length_of_simple_key() {
                Some(length) => self.simple_key(length),
                None => self.plain_scalar(),
            },
        }
    }

    fn skip_to_token(&mut self) {
        loop {
            let takes_tabs = self.brackets > 0 || !self.may_start_key;
            self.cursor
                .take_while(|byte| byte == b' ' || byte == b'\t' && takes_tabs);
            if self.cursor.peek(0) == b'#' {
                self.cursor.take_while(|_| true);
            }
            if self.cursor.take_break().is_none() {
                return;
            }
            self.may_start_key |= self.brackets == 0;
        }
    }

    fn push(&mut self, kind: Kind, text: Cow<'t, str>, mark: Mark) {
        self.tokens.push_back(Token { kind, text, mark });
    }

    /// Reads a token of one character, which ends any key before it.
    fn sign(&mut self, kind: Kind, may_start_key: bool) -> Result<()> {
        self.take_key().map_or(Ok(()), PossibleKey::abandon)?;
        self.push_sign(kind, 1);
        self.may_start_key = may_start_key;
        Ok(())
    }

    fn push_sign(&mut self, kind: Kind, length: usize) {
        let start = self.cursor.here();
        self.cursor.skip(length);
        self.push(kind, "".into(), self.cursor.since(start));
    }

    fn document_mark(&mut self, kind: Kind, length: usize) -> Result<()> {
        self.close_blocks(None);
        self.keys.drain(..).try_for_each(PossibleKey::abandon)?;
        self.may_start_key = false;
        self.push_sign(kind, length);
        Ok(())
    }

    fn open_bracket(&mut self, kind: Kind) -> Result<()> {
        self.note_key()?;
        self.brackets += 1;
        self.check_depth()?;
        self.sign(kind, true)
    }

    fn close_bracket(&mut self, kind: Kind) -> Result<()> {
        self.sign(kind, false)?;
        self.brackets = self.brackets.saturating_sub(1);
        Ok(())
    }

    fn check_depth(&self) -> Result<()> {
        if self.brackets + self.blocks.len() > MAX_DEPTH + 1 {
            Err(Box::new(Fault(Cause::TooDeep, self.cursor.here())))
        } else {
            Ok(())
        }
    }

    /// Handles a `-`, `?` or `:` that starts an entry of a block.
    fn open_entry(&mut self, block: Kind) -> Result<()> {
        if self.brackets == 0 && !self.may_start_key {
            let sign = char::from(self.cursor.peek(0));
            return invalid(
                format!(
                    "`{sign} ` cannot stand here; check the indentation, or put the value in quotes"
                ),
                self.cursor.here(),
            );
        }
        self.open_block(block, self.tokens.len(), self.cursor.here())
    }

    fn open_block(&mut self, kind: Kind, before: usize, mark: Mark) -> Result<()> {
        let column = mark.column - 1;
        if self.brackets == 0 && self.blocks.last() < Some(&column) {
            self.blocks.push(column);
            self.tokens.insert(
                before,
                Token {
                    kind,
                    text: "".into(),
                    mark,
                },
            );
        }
        self.check_depth()
    }

    /// Closes the blocks that are deeper than `column`, or all blocks for `None`.
    fn close_blocks(&mut self, column: Option<usize>) {
        while self.brackets == 0 && self.blocks.pop_if(|block| Some(*block) > column).is_some() {
            self.push(Kind::BlockEnd, "".into(), self.cursor.here());
        }
    }

    fn note_key(&mut self) -> Result<()> {
        if self.may_start_key {
            self.take_key().map_or(Ok(()), PossibleKey::abandon)?;
            self.keys.push_back(PossibleKey {
                position: self.taken + self.tokens.len(),
                mark: self.cursor.here(),
                is_required: self.brackets == 0 && self.blocks.last() == Some(&self.cursor.column),
                brackets: self.brackets,
            });
        }
        Ok(())
    }

    /// The possible key inside the innermost bracket.
    fn take_key(&mut self) -> Option<PossibleKey> {
        self.keys
            .back()
            .filter(|key| key.brackets == self.brackets)?;
        self.keys.pop_back()
    }

    fn colon(&mut self) -> Result<()> {
        let Some(PossibleKey { position, mark, .. }) = self.take_key() else {
            self.open_entry(Kind::BlockMap)?;
            return self.sign(Kind::Colon, self.brackets == 0);
        };
        let before = position - self.taken;
        self.tokens.insert(
            before,
            Token {
                kind: Kind::Key,
                text: "".into(),
                mark,
            },
        );
        self.open_block(Kind::BlockMap, before, mark)?;
        self.sign(Kind::Colon, false)
    }

    fn word(
        &mut self,
        kind: Kind,
        read: fn(&mut Cursor<'t>) -> Result<Cow<'t, str>>,
    ) -> Result<()> {
        self.note_key()?;
        self.may_start_key = false;
        let start = self.cursor.here();
        let text = read(&mut self.cursor)?;
        self.push(kind, text, self.cursor.since(start));
        Ok(())
    }

    /// The least column of a line that continues a scalar.
    fn indent(&self) -> usize {
        self.blocks.last().map_or(0, |block| block + 1)
    }

    /// The length of the name, if the cursor is at a `name: ` that starts an entry of a block.
    fn length_of_simple_key(&self) -> Option<usize> {
        if !self.may_start_key || self.brackets > 0 || !self.keys.is_empty() {
            return None;
        }
        let mut bytes = self.cursor.rest().bytes().take(LONGEST_KEY);
        let length = bytes.position(|byte| !is_name_byte(byte))?;
        (length > 0 && self.cursor.peek(length) == b':' && self.cursor.is_space(length + 1))
            .then_some(length)
    }

    /// Nearly every line starts with such a key, so its tokens are made at once and never held back.
    fn simple_key(&mut self, length: usize) -> Result<()> {
        let start = self.cursor.here();
        let name = self.cursor.skip(length);
        self.open_block(Kind::BlockMap, self.tokens.len(), start)?;
        self.push(Kind::Key, "".into(), start);
        self.push(Kind::Plain, name.into(), self.cursor.since(start));
        self.push_sign(Kind::Colon, 1);
        self.may_start_key = false;
        Ok(())
    }

    fn plain_scalar(&mut self) -> Result<()> {
        self.note_key()?;
        let (text, mark, ends_line) = self.cursor.plain(self.indent(), self.brackets > 0)?;
        if text.is_empty() {
            return invalid("no value can start here", mark);
        }
        self.may_start_key = ends_line;
        self.push(Kind::Plain, text, mark);
        Ok(())
    }

    fn block_scalar(&mut self) -> Result<()> {
        self.take_key().map_or(Ok(()), PossibleKey::abandon)?;
        self.may_start_key = true;
        let start = self.cursor.here();
        let text = self.cursor.block(self.indent())?;
        self.push(
            Kind::Text,
            text.into(),
            Mark {
                end: start.start + 1,
                ..start
            },
        );
        Ok(())
    }

    /// Reads the name of an anchor or an alias.
    fn name(cursor: &mut Cursor<'t>) -> Result<Cow<'t, str>> {
        let start = cursor.here();
        cursor.skip(1);
        let name = cursor.take_while(is_name_byte);
        if !name.is_empty() && (cursor.is_space(0) || b"?:,]}%@`".contains(&cursor.peek(0))) {
            Ok(name.into())
        } else {
            invalid(
                "`*` and `&` start a name of letters, digits, `-` and `_`; put a value in quotes",
                start,
            )
        }
    }

    /// Reads a tag. Returns the name of a tag that YAML defines, and the empty string for any other
    /// tag.
    fn tag(cursor: &mut Cursor<'t>) -> Result<Cow<'t, str>> {
        let start = cursor.here();
        let is_verbatim = cursor.peek(1) == b'<';
        cursor.skip(1 + usize::from(is_verbatim));
        let text =
            cursor.take_while(|byte| is_name_byte(byte) || b";/?:@&=+$,.!~*'()[]%".contains(&byte));
        let is_closed = !is_verbatim
            || !text.is_empty() && cursor.peek(0) == b'>' && !cursor.skip(1).is_empty();
        let handle = text
            .split_once('!')
            .filter(|(handle, _)| !is_verbatim && handle.bytes().all(is_name_byte));
        let has_bad_escape = text
            .split('%')
            .skip(1)
            .any(|rest| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() < 2);
        match handle {
            _ if !is_closed || has_bad_escape || !cursor.is_space(0) => None,
            Some(("", name)) => Some(name).filter(|name| !name.is_empty()),
            Some(_) => None,
            None if is_verbatim => Some(text.strip_prefix(CORE_TAGS).unwrap_or_default()),
            None => Some(""),
        }
        .map_or_else(
            || {
                invalid(
                    "`!` starts a tag, and this is none; put a value in quotes",
                    start,
                )
            },
            |name| Ok(name.into()),
        )
    }
}

impl PossibleKey {
    fn abandon(self) -> Result<()> {
        if self.is_required {
            invalid(
                "this line needs a `:` after its key, or deeper indentation",
                self.mark,
            )
        } else {
            Ok(())
        }
    }
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-'
}
