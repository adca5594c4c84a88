//! Where each value of a document stands. Built by a second parse, only when someone asks.

use std::collections::HashMap;

use granit_parser::{Event, Span};

use super::scalar::Scalar;
use super::yaml::{self, Events};
use crate::model::{Mark, Step};

pub(super) struct Outline {
    /// What to underline: a member's key, with its value if that is short.
    mark: Mark,
    children: Children,
}

enum Children {
    None,
    Items(Vec<Outline>),
    Members(HashMap<String, Outline>),
}

impl Outline {
    /// The outline of the `nth` document in `text`. JSON is YAML too. With `last`, it ends at that
    /// member of the root.
    pub(super) fn parse(text: &str, nth: usize, last: Option<&str>) -> Option<Self> {
        let mut events = Events::new(text);
        let mut next = |last| {
            let (event, span) = events.next_root().ok()??;
            Self::build(&mut events, &event, span, last)
        };
        (0..=nth)
            .map(|index| next(last.filter(|_| index == nth)))
            .last()?
    }

    fn build(events: &mut Events, event: &Event, span: Span, last: Option<&str>) -> Option<Self> {
        let mut mark = Mark::from(span);
        let children = match event {
            Event::SequenceStart { .. } => Children::Items(Self::items(events)?),
            Event::MappingStart { .. } => {
                let members = Self::members(events, last)?;
                let marks = members.values().map(|member| member.mark);
                let first = marks.min_by_key(|first| first.start);
                // A block mapping has no token of its own.
                mark = first.filter(|_| span.is_empty()).unwrap_or(mark);
                Children::Members(members)
            }
            _ => Children::None,
        };
        Some(Self { mark, children })
    }

    fn items(events: &mut Events) -> Option<Vec<Self>> {
        let mut items = Vec::new();
        loop {
            match events.next().ok()? {
                (Event::SequenceEnd { .. }, _) => return Some(items),
                (event, span) => items.push(Self::build(events, &event, span, None)?),
            }
        }
    }

    fn members(events: &mut Events, last: Option<&str>) -> Option<HashMap<String, Self>> {
        let mut members = HashMap::new();
        loop {
            let (key, key_span) = events.next().ok()?;
            if matches!(key, Event::MappingEnd { .. }) {
                return Some(members);
            }
            let (event, span) = events.next().ok()?;
            let mut member = Self::build(events, &event, span, None)?;
            let mut mark = Mark::from(key_span);
            if matches!(member.children, Children::None) && span.end.line() == mark.line {
                mark.end = mark.end.max(member.mark.end);
            }
            member.mark = mark;
            if let Ok(key) = yaml::scalar(key).and_then(Scalar::into_key) {
                let is_last = last == Some(&key);
                members.insert(key, member);
                if is_last {
                    return Some(members);
                }
            }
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
