//! Where each value of a document stands. Built by a second parse, only when someone asks.

use std::collections::HashMap;

use super::yaml::{self, Collection, Content, Dialect, Node, Parser};
use crate::model::{Mark, Step};

pub(super) struct Outline {
    /// The range to underline. For a member, this is the key, and also a scalar value on the same
    /// line.
    mark: Mark,
    children: Children,
}

enum Children {
    None,
    Items(Vec<Outline>),
    Members(HashMap<String, Outline>),
}

impl Outline {
    /// The outline of the document in `text`. JSON is YAML too. With `last`, it ends at that member
    /// of the root.
    pub(super) fn parse(text: &str, last: Option<&str>) -> Option<Self> {
        let mut parser = Parser::new(text, Dialect::Lenient).ok()?;
        let root = parser.root().ok()?;
        Self::build(&mut parser, root, last)
    }

    fn build(parser: &mut Parser, node: Node, last: Option<&str>) -> Option<Self> {
        let mut mark = node.mark;
        let children = match node.content {
            Content::List(mut list) => {
                let mut items = Vec::new();
                while let Some(item) = parser.item(&mut list).ok()? {
                    items.push(Self::build(parser, item, None)?);
                }
                Children::Items(items)
            }
            Content::Map(map) => {
                let members = Self::members(parser, map, last)?;
                let first = members
                    .values()
                    .map(|member| member.mark)
                    .min_by_key(|first| first.start);
                // A block mapping has no token of its own.
                if mark.start == mark.end {
                    mark = first.unwrap_or(mark);
                }
                Children::Members(members)
            }
            Content::Scalar { .. } | Content::Alias(_) => Children::None,
        };
        Some(Self { mark, children })
    }

    fn members(
        parser: &mut Parser,
        mut map: Collection,
        last: Option<&str>,
    ) -> Option<HashMap<String, Self>> {
        let mut members = HashMap::new();
        while let Some(Node {
            content, mut mark, ..
        }) = parser.key(&mut map).ok()?
        {
            if matches!(content, Content::List(_) | Content::Map(_)) {
                return None;
            }
            let value = parser.value(&map).ok()?;
            let mut member = Self::build(parser, value, None)?;
            if matches!(member.children, Children::None) && member.mark.line == mark.line {
                mark.end = mark.end.max(member.mark.end);
            }
            member.mark = mark;
            if let Ok(key) = yaml::key(content) {
                let is_last = last == Some(&key);
                members.insert(key, member);
                if is_last {
                    break;
                }
            }
        }
        Some(members)
    }

    /// The range from the start of the `List` item at `steps` to the start of the next item, in a text
    /// of `length` bytes. If `steps` is empty, the range is the whole text.
    pub(super) fn item_extent(&self, steps: &[Step], length: usize) -> Mark {
        let (mut start, mut end) = (0, length);
        for (depth, step) in steps.iter().enumerate() {
            if let Step::Index(index) = step {
                let start_of = |index| {
                    self.find(steps[..depth].iter().chain([&Step::Index(index)]))
                        .start
                };
                start = start_of(*index);
                // After the last item, `find` gives the start of the list, which lies before the item.
                let next = start_of(index + 1);
                if next > start {
                    end = next;
                }
            }
        }
        Mark {
            start,
            end,
            ..self.mark
        }
    }

    /// The place at the end of `steps`, or the last that exists on the way.
    pub(super) fn find<'p>(&self, steps: impl Iterator<Item = &'p Step>) -> Mark {
        let mut node = self;
        for step in steps {
            let child = match (&node.children, step) {
                (Children::Members(members), Step::Field(name)) => members.get(name),
                (Children::Items(items), Step::Index(index)) => items.get(*index),
                _ => None,
            };
            match child {
                Some(child) => node = child,
                None => break,
            }
        }
        node.mark
    }
}
