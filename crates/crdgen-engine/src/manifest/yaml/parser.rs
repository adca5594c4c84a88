//! Tokens to nodes. A caller takes a collection's entries one by one, and so builds what it needs.

use std::borrow::Cow;

use super::cursor::Dialect;
use super::scanner::{Kind, Scanner};
use super::{Result, invalid};
use crate::model::Mark;

pub(in crate::manifest) struct Parser<'t>(Scanner<'t>);

pub(in crate::manifest) struct Node<'t> {
    pub content: Content<'t>,
    pub anchor: Option<Cow<'t, str>>,
    /// The place of the node's first token, which is empty for a block.
    pub mark: Mark,
}

pub(in crate::manifest) enum Content<'t> {
    Scalar {
        text: Cow<'t, str>,
        is_plain: bool,
        /// `int` for `!!int`, and empty for a tag that is not YAML's own.
        tag: Option<Cow<'t, str>>,
    },
    Alias(Cow<'t, str>),
    /// Read the list to its end with [`Parser::item`].
    List(Collection),
    /// Read the map to its end with [`Parser::key`] and [`Parser::value`] in turn.
    Map(Collection),
}

pub(in crate::manifest) struct Collection {
    style: Style,
    is_at_start: bool,
    /// The key just read has no colon, as in `{a, b}`.
    is_key_alone: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Style {
    Block,
    /// A list whose dashes stand under its key.
    Unindented,
    Flow,
    /// A map of one entry in a flow list: `[a: b]`.
    Pair,
}

impl Collection {
    fn new(style: Style) -> Self {
        Self {
            style,
            is_at_start: true,
            is_key_alone: false,
        }
    }
}

impl<'t> Node<'t> {
    fn of(content: Content<'t>, mark: Mark) -> Self {
        Self {
            content,
            anchor: None,
            mark,
        }
    }

    fn empty(mark: Mark) -> Self {
        Self::of(
            Content::Scalar {
                text: "".into(),
                is_plain: true,
                tag: None,
            },
            Mark {
                end: mark.start,
                ..mark
            },
        )
    }
}

impl<'t> Parser<'t> {
    pub(in crate::manifest) fn new(text: &'t str, dialect: Dialect) -> Result<Self> {
        Scanner::new(text, dialect).map(Self)
    }

    /// The value of the first document.
    pub(in crate::manifest) fn root(&mut self) -> Result<Node<'t>> {
        let ends: &[_] = match self.take_if(Kind::DocumentStart)? {
            Some(_) => &[Kind::End, Kind::DocumentStart, Kind::DocumentEnd],
            None => &[Kind::End],
        };
        self.node_unless(ends, false)
    }

    /// The position of any text after the first document. kubectl ignores that text.
    pub(super) fn leftover(&mut self) -> Result<Option<Mark>> {
        let mut next = self.0.peek()?;
        while next.0 == Kind::DocumentEnd {
            self.0.take();
            next = self.0.peek().unwrap_or_else(|fault| (Kind::Plain, fault.1));
        }
        Ok((next.0 != Kind::End).then_some(next.1))
    }

    pub(in crate::manifest) fn item(&mut self, list: &mut Collection) -> Result<Option<Node<'t>>> {
        if list.style == Style::Flow {
            if !self.has_flow_entry(list, Kind::ListEnd)? {
                return Ok(None);
            }
            return match self.take_if(Kind::Key)? {
                Some(mark) => Ok(Some(Node::of(
                    Content::Map(Collection::new(Style::Pair)),
                    Mark {
                        end: mark.start,
                        ..mark
                    },
                ))),
                None => self.node(false).map(Some),
            };
        }
        match (self.take_if(Kind::Dash)?, list.style) {
            (Some(_), Style::Block) => self
                .node_unless(&[Kind::Dash, Kind::BlockEnd], false)
                .map(Some),
            (Some(_), _) => self
                .node_unless(&[Kind::Dash, Kind::Key, Kind::Colon, Kind::BlockEnd], false)
                .map(Some),
            (None, Style::Block) => self.end_block("a `-`"),
            (None, _) => Ok(None),
        }
    }

    pub(in crate::manifest) fn key(&mut self, map: &mut Collection) -> Result<Option<Node<'t>>> {
        let style = map.style;
        match style {
            Style::Pair if !std::mem::take(&mut map.is_at_start) => Ok(None),
            Style::Pair => self
                .node_unless(&[Kind::Colon, Kind::Comma, Kind::ListEnd], false)
                .map(Some),
            Style::Flow if !self.has_flow_entry(map, Kind::MapEnd)? => Ok(None),
            Style::Flow => {
                map.is_key_alone = self.take_if(Kind::Key)?.is_none();
                let ends: &[_] = if map.is_key_alone {
                    &[]
                } else {
                    &[Kind::Colon, Kind::Comma, Kind::MapEnd]
                };
                self.node_unless(ends, false).map(Some)
            }
            _ if self.take_if(Kind::Key)?.is_none() => self.end_block("a key"),
            _ => self
                .node_unless(&[Kind::Key, Kind::Colon, Kind::BlockEnd], true)
                .map(Some),
        }
    }

    pub(in crate::manifest) fn value(&mut self, map: &Collection) -> Result<Node<'t>> {
        let (next, mark) = self.0.peek()?;
        if map.is_key_alone || next != Kind::Colon {
            return Ok(Node::empty(mark));
        }
        self.0.take();
        match map.style {
            Style::Pair => self.node_unless(&[Kind::Comma, Kind::ListEnd], false),
            Style::Flow => self.node_unless(&[Kind::Comma, Kind::MapEnd], false),
            _ => self.node_unless(&[Kind::Key, Kind::Colon, Kind::BlockEnd], true),
        }
    }

    fn take_if(&mut self, kind: Kind) -> Result<Option<Mark>> {
        let (next, mark) = self.0.peek()?;
        Ok((next == kind).then(|| self.0.take()).map(|_| mark))
    }

    fn end_block(&mut self, expected: &str) -> Result<Option<Node<'t>>> {
        match self.take_if(Kind::BlockEnd)? {
            Some(_) => Ok(None),
            None => invalid(
                format!("expected {expected} here; check the indentation and the quotes"),
                self.0.peek()?.1,
            ),
        }
    }

    /// Passes the comma before an entry, or the closing bracket.
    fn has_flow_entry(&mut self, collection: &mut Collection, end: Kind) -> Result<bool> {
        let is_parted =
            std::mem::take(&mut collection.is_at_start) || self.take_if(Kind::Comma)?.is_some();
        if self.take_if(end)?.is_some() {
            return Ok(false);
        }
        if !is_parted {
            let bracket = if end == Kind::ListEnd { ']' } else { '}' };
            return invalid(
                format!(
                    "expected `,` or `{bracket}`; inside brackets, quote a value that has `?`, `,` or a bracket"
                ),
                self.0.peek()?.1,
            );
        }
        Ok(true)
    }

    /// Reads a node, which is empty if the next token is among `ends`.
    fn node_unless(&mut self, ends: &[Kind], may_be_unindented: bool) -> Result<Node<'t>> {
        match self.0.peek()? {
            (next, mark) if ends.contains(&next) => Ok(Node::empty(mark)),
            _ => self.node(may_be_unindented),
        }
    }

    fn node(&mut self, may_be_unindented: bool) -> Result<Node<'t>> {
        let (mut anchor, mut tag) = (None, None);
        loop {
            let (next, mark) = self.0.peek()?;
            let is_bare = anchor.is_none() && tag.is_none();
            let mut open = |style| {
                self.0.take();
                Collection::new(style)
            };
            let content = match next {
                Kind::Dash if may_be_unindented => {
                    Content::List(Collection::new(Style::Unindented))
                }
                Kind::ListStart => Content::List(open(Style::Flow)),
                Kind::MapStart => Content::Map(open(Style::Flow)),
                Kind::BlockList => Content::List(open(Style::Block)),
                Kind::BlockMap => Content::Map(open(Style::Block)),
                Kind::Plain | Kind::Text => Content::Scalar {
                    text: self.0.take(),
                    is_plain: next == Kind::Plain,
                    tag,
                },
                Kind::Alias if is_bare => Content::Alias(self.0.take()),
                Kind::Anchor if anchor.is_none() => {
                    anchor = Some(self.0.take());
                    continue;
                }
                Kind::Tag if tag.is_none() => {
                    tag = Some(self.0.take());
                    continue;
                }
                _ if is_bare => return invalid("expected a value here", mark),
                _ => Content::Scalar {
                    text: "".into(),
                    is_plain: true,
                    tag,
                },
            };
            return Ok(Node {
                content,
                anchor,
                mark,
            });
        }
    }
}
